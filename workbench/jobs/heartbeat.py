"""Takes over the jobs of processes that have died.

DBOS alone resumes a workflow only when a process with the same executor id starts again, unless its hosted Conductor
is used. So each process writes a heartbeat, and any other queues the jobs of one whose heartbeat has stopped.
"""

import logging
import threading
from datetime import UTC, datetime
from uuid import uuid4

from dbos import DBOS
from sqlalchemy import delete, select

from workbench.store import tables
from workbench.store.database import Database, upsert

log = logging.getLogger(__name__)

# A busy process may miss a few rounds without being taken for dead.
ROUNDS_OF_SILENCE = 8


class Heartbeat:
    def __init__(self, database: Database, silence_seconds: float) -> None:
        self.id = f"worker_{uuid4().hex}"
        self._database = database
        self._silence = silence_seconds
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="workbench-heartbeat", daemon=True)
        # Each worker's last heartbeat, and our own rounds since it changed. Counting rounds needs no agreement between
        # clocks, and takes nobody for dead over a time in which the database was away.
        self._heard: dict[str, tuple[datetime, int]] = {}

    def write(self) -> None:
        with self._database.write() as connection:
            upsert(connection, tables.workers, id=self.id, seen_at=datetime.now(UTC))

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def leave(self) -> None:
        """Delete our heartbeat, so that our jobs are taken over at once."""
        self._delete(self.id)

    def _run(self) -> None:
        while True:
            try:
                self.write()
                self._take_over()
            except Exception as error:  # The database may be back by the next round.
                log.warning("A heartbeat was missed: %s", type(error).__name__)
            if self._stopping.wait(self._silence / ROUNDS_OF_SILENCE):
                return

    def _take_over(self) -> None:
        # Listed before the heartbeats are read, so that a process that has just started has one.
        running = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
        with self._database.read() as connection:
            beats = {row.id: row.seen_at for row in connection.execute(select(tables.workers))}
        rounds = {worker: count + 1 for worker, (seen_at, count) in self._heard.items() if seen_at == beats.get(worker)}
        self._heard = {worker: (seen_at, rounds.get(worker, 0)) for worker, seen_at in beats.items()}
        silent = {worker for worker, count in rounds.items() if count >= ROUNDS_OF_SILENCE}
        for worker in silent:
            self._delete(worker)
        stopped = {workflow.executor_id for workflow in running if workflow.executor_id} - (beats.keys() - silent)
        for taken in DBOS.recover_workflows(list(stopped)):
            log.warning("Taking over job %s from a process that has stopped", taken.workflow_id)

    def _delete(self, worker: str) -> None:
        with self._database.write() as connection:
            connection.execute(delete(tables.workers).filter_by(id=worker))
