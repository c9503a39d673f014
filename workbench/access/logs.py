"""An exception's message may quote a document, so a log gets only its kind and place."""

import logging
from traceback import format_tb
from typing import Any


def kind_and_place(error: BaseException) -> str:
    """With those of its cause, since a library may wrap our fault in its own."""
    own = f"{type(error).__name__}\n{''.join(format_tb(error.__traceback__))}"
    return f"{own}Caused by {kind_and_place(error.__cause__)}" if error.__cause__ else own


def keep_messages_out_of_logs() -> None:
    """For every logger of the process: Streamlit, uvicorn, DBOS and the MCP SDK each log the faults that they catch."""
    make = logging.getLogRecordFactory()

    def discreet(*arguments: Any, **keywords: Any) -> logging.LogRecord:
        record = make(*arguments, **keywords)
        if record.exc_info and (error := record.exc_info[1]):
            record.msg, record.args, record.exc_info = f"{record.getMessage()}: {kind_and_place(error)}", (), None
        return record

    logging.setLogRecordFactory(discreet)
