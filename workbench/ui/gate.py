"""What `st.login` leaves undone: it guards no download or page image, and forgets the link that a visitor came by."""

import json
from urllib.parse import quote, unquote

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Streamlit has no public way to read its login cookie outside a page.
from streamlit.web.server.starlette.starlette_auth_routes import _get_cookie_value_from_request
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME

from workbench.access.members import Members
from workbench.errors import ForbiddenError
from workbench.ui.login import CALLBACK
from workbench.ui.served import opened
from workbench.ui.shell import PAGES

FILES = ("/media/", "/_stcore/upload_file/")
RETURN_COOKIE = "workbench_return"
RETURN_SECONDS = 15 * 60
_PAGE_PATHS = {"/", *(f"/{name}" for name in PAGES)}


class LoginGate:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and opened().settings.login.metadata_url:
            request, path = Request(scope), scope["path"]
            if path.startswith(FILES) and not await run_in_threadpool(_is_member, request):
                return await PlainTextResponse("Sign in to get this file.", 401)(scope, receive, send)
            if path in _PAGE_PATHS and not _identity(request):
                link = f"{path}?{scope['query_string'].decode('latin-1')}"
                send = _adding(send, {"set-cookie": _return_cookie(link, RETURN_SECONDS)})
            elif path == CALLBACK and (remembered := _remembered(request)):
                send = _adding(send, {"set-cookie": _return_cookie("", 0), "location": remembered})
        return await self._app(scope, receive, send)


def _identity(request: Request) -> dict[str, object]:
    return dict(json.loads(_get_cookie_value_from_request(request, USER_COOKIE_NAME) or "{}"))


def _is_member(request: Request) -> bool:
    try:
        Members(opened().database).visitor(_identity(request))
    except ForbiddenError:
        return False
    return True


def _return_cookie(link: str, seconds: int) -> str:
    return f"{RETURN_COOKIE}={quote(link, safe='')}; Max-Age={seconds}; Path={CALLBACK}; HttpOnly; SameSite=Lax"


def _remembered(request: Request) -> str | None:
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
