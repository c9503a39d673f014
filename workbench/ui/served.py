"""The workbench and the job runner that live as long as the server, and each visitor's view of them."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from urllib.parse import unquote

import streamlit as st

from workbench.access.logs import keep_messages_out_of_logs
from workbench.access.members import OWNER, Members, Visitor
from workbench.engine import Workbench
from workbench.errors import WorkbenchError
from workbench.jobs.runner import Jobs, Runner
from workbench.library.actors import act_as
from workbench.library.names import LONGEST_NAME
from workbench.settings import load_settings

NAME_COOKIE, TYPED_NAME = "workbench_reviewer", "reviewer-name"


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """Opened when the server starts, so that unfinished jobs resume with no visitor."""
    keep_messages_out_of_logs()
    if not load_settings().login.metadata_url:  # A login's return address has been made from the default already.
        os.environ.setdefault("WORKBENCH_SERVER_URL", f"http://127.0.0.1:{st.get_option('server.port')}")
    with Workbench() as home:
        running = ExitStack()
        # DBOS refuses to be started from an event loop.
        await asyncio.to_thread(running.enter_context, Runner(home))
        try:
            yield
        finally:
            await asyncio.to_thread(running.close)


def opened() -> Workbench:
    """The process's own workbench, which is no visitor's."""
    if Runner.open is None:
        raise WorkbenchError("The app is not fully started. Start it with “workbench serve”.")
    return Runner.open.workbench


def visitor() -> Visitor:
    """Looked up at each call, so that a change of role holds from the next click."""
    if not opened().settings.login.metadata_url:
        return OWNER
    return Members(opened().database).visitor(st.user.to_dict())


def typed_name() -> str:
    """What a visitor calls themselves where there is no login. Empty until they have said."""
    if TYPED_NAME not in st.session_state:
        st.session_state[TYPED_NAME] = unquote(st.context.cookies.to_dict().get(NAME_COOKIE, ""))[:LONGEST_NAME]
    return " ".join("".join(filter(str.isprintable, st.session_state[TYPED_NAME])).split())


def workbench() -> Workbench:
    """The visitor's workbench. Pages get it nowhere else."""
    who = visitor()
    act_as(who.name or typed_name())
    return opened() if who.tenant is None else opened().for_tenant(who.tenant, writable=who.may_change)


def jobs() -> Jobs:
    return Jobs(workbench())
