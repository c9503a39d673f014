"""The one root exception, and the few kinds that callers treat differently."""

from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

Model = TypeVar("Model", bound=BaseModel)


class WorkbenchError(Exception):
    """A call that is wrong or cannot be served. The message names the cause and the remedy."""


class NotFoundError(WorkbenchError):
    """No such case, document or result exists for this tenant."""


class UnreadableFileError(WorkbenchError):
    """A file is empty, encrypted, damaged, mislabelled, unsupported or past a limit."""


class GraphTooLargeError(WorkbenchError):
    """A graph is past a limit, and may be well formed."""


class ModelUnavailableError(WorkbenchError):
    """A local model or the chat endpoint cannot be had. Checks report this as their reason for not running."""


class StorageError(WorkbenchError):
    """The home or its database cannot be read or written."""


class DatabaseLostError(StorageError):
    """The database server cannot be reached, as while it restarts."""


class UnreadableResultError(StorageError):
    """A kept result does not fit its schema, or was written by a newer release."""


class ConflictError(WorkbenchError):
    """The call is well formed, but what is stored forbids it: a signed case, a name that is taken."""


class ForbiddenError(WorkbenchError):
    """The caller's role does not allow it."""


class UseLimitError(WorkbenchError):
    """An API key has been used as often as it may be."""


def checked(record: type[Model], /, **arguments: Any) -> Model:
    """The record made of a caller's arguments, or a `WorkbenchError` that names the wrong one."""
    try:
        return record(**arguments)
    except ValidationError as error:
        fault = error.errors()[0]
        field = ".".join(map(str, fault["loc"]))
        raise WorkbenchError(f"{field}: {fault['msg'].removeprefix('Value error, ')}.".removeprefix(": ")) from None
