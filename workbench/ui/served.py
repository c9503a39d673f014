"""The workbench and the job runner that live as long as the server."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager

from workbench.engine import Workbench
from workbench.errors import WorkbenchError
from workbench.jobs.runner import Jobs, Runner


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """Opened when the server starts, so that unfinished jobs resume with no visitor."""
    with Workbench() as opened:
        running = ExitStack()
        # DBOS refuses to be started from an event loop.
        await asyncio.to_thread(running.enter_context, Runner(opened))
        try:
            yield
        finally:
            await asyncio.to_thread(running.close)


def workbench() -> Workbench:
    """The visitor's workbench. Pages get it nowhere else."""
    if Runner.open is None:
        raise WorkbenchError("The app is not fully started. Start it with “workbench serve”.")
    return Runner.open.workbench


def jobs() -> Jobs:
    return Jobs(workbench())
