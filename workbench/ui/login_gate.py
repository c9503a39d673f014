"""What `st.login` leaves undone: it guards no file, ends no other tab, and says nothing when a sign-in fails."""

import asyncio
import json
from urllib.parse import quote, unquote

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Streamlit has no public way to read its login cookie outside a page.
from streamlit.web.server.starlette.starlette_auth_routes import _get_cookie_value_from_request
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME

from workbench.access.members import Members, SignedOutError, Visitor
from workbench.errors import ForbiddenError, WorkbenchError
from workbench.ui import notices
from workbench.ui.login import CALLBACK
from workbench.ui.media import Offers
from workbench.ui.served import opened
from workbench.ui.shell import PAGES

RETURN_COOKIE = "workbench_return"
RETURN_SECONDS = 15 * 60
# How long an idle tab goes on showing its page after a sign-out.
IDLE_CHECK_SECONDS = 5
_PAGE_PATHS = {"/", *(f"/{name}" for name in PAGES)}


class LoginGate:
    def __init__(self, app: ASGIApp, offers: Offers) -> None:
        self._app = app
        self._offers = offers

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, path, app = HTTPConnection(scope), scope["path"], self._app
        if scope["type"] == "websocket":
            if await _is_member(request):
                receive = _while_member(request, receive, send)
            else:  # With its cookie, Streamlit would resume the tab's session, and its buttons with it.
                del MutableHeaders(scope=scope)["cookie"]
        elif "/media/" in path or "/_stcore/upload_file/" in path or "/_stcore/metrics" in path:
            refused = await run_in_threadpool(self._file_refusal, request)
            app = app if refused is None else refused
        elif path in _PAGE_PATHS:
            try:
                await run_in_threadpool(_visitor, request)
            except SignedOutError:
                send = _adding(send, {"set-cookie": _return_cookie(f"{path}?{request.url.query}", RETURN_SECONDS)})
            except WorkbenchError as refusal:
                app = notices.not_admitted(str(refusal))
        elif path == "/auth/logout":
            await run_in_threadpool(Members(opened().database).sign_out, _identity(request))
        elif path in ("/auth/login", CALLBACK):
            app = await self._signing_in(request, receive)
        await app(scope, receive, send)

    def _file_refusal(self, request: HTTPConnection) -> Response | None:
        try:
            visitor, path = _visitor(request), request.scope["path"]
        except ForbiddenError:
            return PlainTextResponse("Sign in to get this file.", 401)
        if "/media/" not in path:
            return None
        offered = self._offers.made_at(path, visitor)
        if offered is None or opened().for_tenant(visitor.tenant or "").upkeep.withdrew_since(offered):
            return PlainTextResponse("This address is not yours, or is out of date. Open the page again.", 403)
        return None

    async def _signing_in(self, request: HTTPConnection, receive: Receive) -> ASGIApp:
        """Streamlit's reply, or a page that says why the sign-in failed."""
        messages: list[Message] = []

        async def keep(message: Message) -> None:
            messages.append(message)

        await self._app(request.scope, receive, keep)
        cookies = MutableHeaders(scope=messages[0]).getlist("set-cookie")
        signed_in = any(c.startswith(f"{USER_COOKIE_NAME}=") and "Max-Age=0" not in c for c in cookies)
        if messages[0]["status"] >= 400:
            return notices.provider_down()
        if "error" in request.query_params:
            return notices.provider_refused(request.query_params["error"])
        # The browser's Back button repeats a callback that has worked.
        if "code" in request.query_params and not signed_in and not await _is_member(request):
            return notices.sign_in_incomplete()

        async def reply(scope: Scope, receive: Receive, send: Send) -> None:
            if signed_in and (remembered := _remembered(request)):
                send = _adding(send, {"set-cookie": _return_cookie("", 0), "location": remembered})
            for message in messages:
                await send(message)

        return reply


def _identity(request: HTTPConnection) -> dict[str, object]:
    return dict(json.loads(_get_cookie_value_from_request(request, USER_COOKIE_NAME) or "{}"))  # type: ignore[arg-type]


def _visitor(request: HTTPConnection) -> Visitor:
    return Members(opened().database).visitor(_identity(request))


async def _is_member(request: HTTPConnection) -> bool:
    try:
        await run_in_threadpool(_visitor, request)
    except WorkbenchError:
        return False
    return True


def _while_member(request: HTTPConnection, receive: Receive, send: Send) -> Receive:
    """Closes a tab's connection once its visitor is shut out. A click on the page as it was drawn then does nothing."""

    async def receiving() -> Message:
        coming = asyncio.ensure_future(receive())
        try:
            while True:
                await asyncio.wait([coming], timeout=IDLE_CHECK_SECONDS)
                if coming.done() and coming.result()["type"] != "websocket.receive":
                    return coming.result()
                if not await _is_member(request):
                    await send({"type": "websocket.close"})
                    return {"type": "websocket.disconnect", "code": 1000}
                if coming.done():
                    return coming.result()
        finally:
            coming.cancel()

    return receiving


def _return_cookie(link: str, seconds: int) -> str:
    return f"{RETURN_COOKIE}={quote(link, safe='')}; Max-Age={seconds}; Path={CALLBACK}; HttpOnly; SameSite=Lax"


def _remembered(request: HTTPConnection) -> str | None:
    """Only ever one of our own pages."""
    link = quote(unquote(request.cookies.get(RETURN_COOKIE, "")), safe="/?&=%+")
    return link if link.partition("?")[0] in _PAGE_PATHS else None


def _adding(send: Send, added: dict[str, str]) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            if "location" in added:
                del headers["location"]
            for name, value in added.items():
                headers.append(name, value)
        await send(message)

    return sending
