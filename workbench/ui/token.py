"""Without a login, a token keeps out the machine's other accounts, as Jupyter's does."""

import secrets
from pathlib import Path
from urllib.parse import urlencode

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response

from workbench.access.secrets import TOKEN_FILE, private_secret
from workbench.text.hashing import digest
from workbench.ui import notices

# The longest that browsers keep a cookie.
COOKIE_SECONDS = 400 * 24 * 3600


class Token:
    def __init__(self, home: Path) -> None:
        self._file = home / TOKEN_FILE
        self.value = private_secret(self._file)
        # Cookies know no ports, so each home's has its own name.
        self._cookie = f"workbench_token_{digest(self.value.encode())[:8]}"
        self._single_use: set[str] = set()

    def for_one_visit(self) -> str:
        """For the browser's command line, which every account on the machine can read."""
        self._single_use.add(token := secrets.token_urlsafe(32))
        return token

    def is_in_cookie(self, request: HTTPConnection) -> bool:
        return self._matches(request.cookies.get(self._cookie, ""))

    def answer(self, request: HTTPConnection) -> Response | None:
        """What to send in place of what was asked for. None lets the request pass."""
        parameters = dict(request.query_params)
        given = parameters.pop("token", None)
        admitted = self.is_in_cookie(request)
        if given is not None and (admitted or given in self._single_use or self._matches(given.strip())):
            self._single_use.discard(given)
            # The token leaves the address bar, so that a copied link does not hold it.
            path = "/" + request.url.path.lstrip("/\\")
            response = RedirectResponse(f"{path}?{urlencode(parameters)}".rstrip("?"), 303)
            response.set_cookie(self._cookie, self.value, COOKIE_SECONDS, httponly=True)
            return response
        if admitted:
            return None
        if request.url.hostname == "localhost" and (request.scope.get("server") or [""])[0] == "127.0.0.1":
            # A browser keeps these two names' cookies apart, and the printed link has the number.
            return RedirectResponse(request.url.replace(hostname="127.0.0.1"))
        return notices.token_needed(self._file, parameters)

    def _matches(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(errors="replace"), self.value.encode())
