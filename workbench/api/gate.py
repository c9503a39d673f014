"""Checks a request's key, rate and size before any of its body is read."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import unquote

from fastapi import Depends, HTTPException, Request
from fastapi.security import APIKeyHeader, HTTPBearer
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from workbench.access.keys import Key, Keys
from workbench.api.faults import response_to
from workbench.engine import Workbench
from workbench.library.actors import act_as
from workbench.library.results import Body
from workbench.results.stored import Keepable, ResultKind

GUARDED = ("/v1/", "/api/")
UPLOADS = "/v1/documents"


@dataclass(frozen=True)
class Caller:
    key: Key
    workbench: Workbench
    """The view of the key's tenant."""

    @contextmanager
    def charged(self) -> Iterator[None]:
        """Counts one use of the key, unless the work fails."""
        Keys(self.workbench.database).charge(self.key)
        try:
            yield
        except BaseException:
            self.refund()
            raise

    def refund(self) -> None:
        Keys(self.workbench.database).refund(self.key)

    def refund_unless_run(self, result: Keepable) -> None:
        if result.why_not_run:
            self.refund()

    def kept(self, result_id: str, kind: ResultKind, record: type[Body]) -> Body:
        """A kept result, unless it holds the words of a document that has been restricted since."""
        body = self.workbench.results.body(self.workbench.lookups.result(result_id, kind), record)
        for version_id in body.cited_ids:
            self.workbench.lookups.unrestricted_reading(version_id)
        return body


class Gate:
    def __init__(self, app: ASGIApp, opened: Callable[[], Workbench]) -> None:
        self._app = app
        self._opened = opened
        self._limiter = MovingWindowRateLimiter(MemoryStorage())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            if scope["type"] == "http" and scope["path"].startswith(GUARDED):
                scope["caller"] = caller = await run_in_threadpool(self._admit, scope)
                act_as(f"API key “{caller.key.name}”")
                receive = _limited(scope, receive, caller.workbench)
            await self._app(scope, receive, send)
        except Exception as error:
            await response_to(error)(scope, receive, send)

    def _admit(self, scope: Scope) -> Caller:
        workbench, headers = self._opened(), Headers(scope=scope)
        scheme, _, token = headers.get("authorization", "").partition(" ")
        secret = headers.get("x-api-key") or (token if scheme.lower() == "bearer" else "")
        key = Keys(workbench.database).holder(secret.strip())
        if key is None:
            message = "Send a valid key as x-api-key or as a bearer token. “workbench key create NAME” makes one."
            raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
        rate = RateLimitItemPerMinute(workbench.settings.server.requests_per_minute)
        if not self._limiter.hit(rate, key.id):
            wait = max(1, math.ceil(self._limiter.get_window_stats(rate, key.id).reset_time - time.time()))
            message = f"A key may make {rate.amount} requests a minute. Try again in {wait} seconds."
            raise HTTPException(429, message, {"Retry-After": str(wait)})
        if "\0" in scope["path"] + unquote(scope["query_string"]):
            raise HTTPException(400, "The address holds a NUL character. Remove it.")
        return Caller(key, workbench.for_tenant(key.tenant_id))


def _limited(scope: Scope, receive: Receive, workbench: Workbench) -> Receive:
    settings = workbench.settings
    limit = settings.server.max_body_bytes + (settings.reading.max_bytes if scope["path"] == UPLOADS else 0)
    too_large = HTTPException(413, f"The body is over {limit:,} bytes. Send it in smaller parts.")
    if int(Headers(scope=scope).get("content-length", 0)) > limit:
        raise too_large
    received = 0

    async def counting() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise too_large
        return message

    return counting


async def _caller(
    request: Request,
    # The gate has checked the key already. These two put it in the OpenAPI description.
    _header: Annotated[object, Depends(APIKeyHeader(name="x-api-key", auto_error=False))],
    _bearer: Annotated[object, Depends(HTTPBearer(auto_error=False))],
) -> Caller:
    caller: Caller = request.scope["caller"]
    return caller


Calling = Annotated[Caller, Depends(_caller)]
