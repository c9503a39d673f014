"""Without a login, a token keeps out the machine's other accounts, as Jupyter's does.

A browser sends a cookie to every port of its host, where another account may listen. So the cookie only gets the app's
files. A session also needs a key from the browser's storage, which each port has for itself. While the app is stopped,
another program can take its port. So the key never leaves the browser: it signs a challenge that is new at each start.
"""

import hmac
import json
import secrets
from pathlib import Path

import streamlit
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import Scope

from workbench.access.secrets import TOKEN_FILE, private_secret
from workbench.text.hashing import digest
from workbench.ui import notices
from workbench.ui.components import STATIC

# The longest that browsers keep a cookie.
COOKIE_SECONDS = 400 * 24 * 3600
# The only header that a page can set on a WebSocket. In the address, the signature would be logged.
SIGNATURE_HEADER = "sec-websocket-protocol"
CHALLENGE_PATH = "/_workbench/challenge"
NO_STORE = {"Cache-Control": "no-store"}
STREAMLIT_PAGE = Path(streamlit.__file__).parent / "static" / "index.html"


class Token:
    def __init__(self, home: Path, port: int) -> None:
        self._file = home / TOKEN_FILE
        self.value = private_secret(self._file)
        # Cookies know no ports, so each home's has its own name.
        self.name = f"workbench_token_{digest(self.value.encode())[:8]}"
        self._cookie = digest(f"cookie {self.value}".encode())
        # Each port has its own key. Otherwise a program on the usual port could have this one's challenge signed.
        self._key_name, self.key = f"{self.name}_{port}", digest(f"key {port} {self.value}".encode())
        self._challenge = secrets.token_hex(32)
        self._single_use: set[str] = set()

    def for_one_visit(self) -> str:
        """For the browser's command line, which every account on the machine can read."""
        self._single_use.add(token := secrets.token_urlsafe(32))
        return token

    def signed(self, challenge: str) -> str:
        return hmac.new(self.key.encode(), challenge.encode(), "sha256").hexdigest()

    def admits_session(self, scope: Scope) -> bool:
        """Takes the signature out of the handshake, since Streamlit reads the protocols by their position."""
        headers = MutableHeaders(scope=scope)
        headers[SIGNATURE_HEADER], _, signature = headers.get(SIGNATURE_HEADER, "").rpartition(",")
        return _matches(signature, self.signed(self._challenge))

    def answer(self, request: HTTPConnection) -> Response | None:
        """What to send in place of what was asked for. None lets the request pass."""
        parameters = dict(request.query_params)
        given = parameters.pop("token", None)
        if given is not None and (given in self._single_use or _matches(given, self.value)):
            self._single_use.discard(given)
            response = self._page(self.key)
            response.set_cookie(self.name, self._cookie, COOKIE_SECONDS, httponly=True)
            return response
        if given is None and _matches(request.cookies.get(self.name, ""), self._cookie):
            if request.url.path == CHALLENGE_PATH:
                return PlainTextResponse(self._challenge, headers=NO_STORE)
            is_page = "text/html" in request.headers.get("accept", "") and request.url.path.count("/") == 1
            return self._page(None) if is_page else None
        if request.url.hostname == "localhost" and (request.scope.get("server") or [""])[0] == "127.0.0.1":
            # A browser keeps these two names' cookies apart, and the printed link has the number.
            return RedirectResponse(request.url.replace(hostname="127.0.0.1"))
        return notices.token_needed(self._file, parameters)

    def _page(self, key: str | None) -> Response:
        arguments = json.dumps([self._key_name, key, CHALLENGE_PATH])
        ours = f"<script>({(STATIC / 'token.js').read_text(encoding='utf-8')})(...{arguments})"
        page = STREAMLIT_PAGE.read_text(encoding="utf-8").replace("</title>", f"</title>{ours}</script>", 1)
        return HTMLResponse(page, headers=NO_STORE)


def _matches(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.strip().encode(errors="replace"), secret.encode())
