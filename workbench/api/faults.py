"""Every error has one shape: `{"error": {"code": …, "message": …}}`."""

import logging
from collections.abc import Mapping
from http import HTTPStatus

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from workbench import errors
from workbench.access.logs import kind_and_place
from workbench.documents import Record

log = logging.getLogger(__name__)

_CODES = {
    400: "BAD_REQUEST",
    401: "UNAUTHORIZED",
    402: "insufficient_credit",
    403: "FORBIDDEN",
    404: "NOT_FOUND",
    405: "METHOD_NOT_ALLOWED",
    409: "CONFLICT",
    413: "TOO_LARGE",
    422: "UNPROCESSABLE",
    429: "RATE_LIMITED",
    500: "INTERNAL",
    503: "UNAVAILABLE",
}
_STATUSES = (
    (errors.UseLimitError, 402),
    (errors.ForbiddenError, 403),
    (errors.NotFoundError, 404),
    (errors.ConflictError, 409),
    (errors.UnreadableFileError, 422),
    (errors.ModelUnavailableError, 503),
    (errors.StorageError, 503),
    (errors.WorkbenchError, 400),
)


class Fault(Record):
    code: str
    message: str


class Failure(Record):
    error: Fault


DOCUMENTED: dict[int | str, dict[str, object]] = {
    status: {"model": Failure, "description": HTTPStatus(status).phrase} for status in _CODES if status != 500
}


def fault_of(error: Exception) -> tuple[int, Fault]:
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        status = 422
        message = "; ".join(f"{'.'.join(map(str, e['loc'][1:] or e['loc']))}: {e['msg']}" for e in error.errors()[:5])
    elif isinstance(error, errors.WorkbenchError):
        status, message = next(status for kind, status in _STATUSES if isinstance(error, kind)), str(error)
    else:
        log.error("A request failed: %s", kind_and_place(error))
        status, message = 500, "An unexpected fault stopped this call. The server's log says where."
    return status, Fault(code=_CODES.get(status, "ERROR"), message=message.encode(errors="replace").decode())


def response_to(error: Exception) -> JSONResponse:
    status, fault = fault_of(error)
    headers: Mapping[str, str] | None = error.headers if isinstance(error, HTTPException) else None
    return JSONResponse(Failure(error=fault).model_dump(), status, headers)
