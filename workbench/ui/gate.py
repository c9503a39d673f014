"""Lets a request through to the pages by the login, or else by the token. The REST routes have keys of their own."""

import re
import threading
import webbrowser
from collections.abc import Sequence
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.routing import Match, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import runtime

from workbench.ui.login_gate import LoginGate
from workbench.ui.media import Offers
from workbench.ui.served import opened, visitor
from workbench.ui.token import Token

HEALTH = "/_stcore/health"
# The only REST routes that read files, and so need Streamlit's check of a path.
API_FILES = "/docs"
# Streamlit would read another host out of anything more.
ORIGIN = re.compile(r"https?://[\w.:\[\]-]+")


class Gate:
    def __init__(self, app: ASGIApp, api: Sequence[Route]) -> None:
        self._app = self._pages = app
        self._api = api
        self._token: Token | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, self._opening_at_start(send))
        route = next((route for route in self._api if route.matches(scope)[0] is Match.FULL), None)
        if route and "\0" in scope["path"] and not scope["path"].startswith(API_FILES):
            return await route.app(scope, receive, send)  # It names the fault. Streamlit would say "Bad Request".
        if route or scope["path"] == HEALTH:
            return await self._app(scope, receive, send)
        if scope["type"] == "websocket":
            if not _is_from_our_page(scope) or (self._token and not self._token.admits_session(scope)):
                return await send({"type": "websocket.close", "code": 1008})
            return await self._pages(scope, receive, send)
        answer = self._token.answer(HTTPConnection(scope)) if self._token else None
        return await (answer or self._pages)(scope, receive, _with_safe_headers(scope, send))

    def _opening_at_start(self, send: Send) -> Send:
        """The home is open only once the server has started."""

        async def sending(message: Message) -> None:
            if message["type"] == "lifespan.startup.complete":
                self._open()
            await send(message)

        return sending

    def _open(self) -> None:
        settings = opened().settings
        link = first_visit = settings.server.url.rstrip("/")
        if settings.login.metadata_url:
            self._pages = LoginGate(self._app, Offers(runtime.get_instance().media_file_mgr, visitor))
        elif not settings.server.without_login:
            self._token = Token(opened().home, st.get_option("server.port"))
            link, first_visit = (f"{link}/?token={token}" for token in (self._token.value, self._token.for_one_visit()))
        print(f"\nClaim Workbench is running. Open it at:\n\n    {link}\n", flush=True)
        if not st.get_option("server.headless"):
            threading.Thread(target=webbrowser.open, args=(first_visit,), daemon=True).start()


def _is_from_our_page(scope: Scope) -> bool:
    """Streamlit lets in any port of localhost, and asks a service on the internet about any other origin."""
    headers = MutableHeaders(scope=scope)
    if "origin" not in headers:
        return True
    origin = headers["origin"].partition("://")[2]
    if origin == urlsplit(opened().settings.server.url).netloc:
        headers["host"] = origin  # A proxy may have put its own there.
    return origin == headers.get("host") and ORIGIN.fullmatch(headers["origin"]) is not None


def _with_safe_headers(scope: Scope, send: Send) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            if not opened().settings.server.without_login:
                headers["Content-Security-Policy"] = "frame-ancestors 'self'"
            if "/media/" in scope["path"]:
                headers["Cache-Control"] = "private, no-store"
        await send(message)

    return sending
