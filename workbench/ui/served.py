"""The workbench and the job runner that live as long as the server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from workbench.engine import Workbench
from workbench.errors import WorkbenchError
from workbench.jobs.runner import Jobs, Runner


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """Opened when the server starts, so that unfinished jobs resume with no visitor."""
    with Workbench() as opened, Runner(opened):
        yield


def workbench() -> Workbench:
    """The visitor's workbench. Pages get it nowhere else."""
    if Runner.open is None:
        raise WorkbenchError("The app is not fully started. Start it with “workbench serve”.")
    return Runner.open.workbench


def jobs() -> Jobs:
    return Jobs(workbench())
