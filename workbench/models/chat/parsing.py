"""Reads a model's reply as the record that was asked for."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from pydantic import ValidationError

from workbench.models.chat.counters import PARSE_EVENTS
from workbench.models.chat.messages import Reply, Shape, UnusableReplyError
from workbench.settings.chat import ParseMode

# Prose around an answer has a few brackets; a reply with more is a model that ran wild.
MOST_CANDIDATES = 100
_OPENING = re.compile(r"[{\[]")


def parse(reply: Reply, shape: type[Shape], mode: ParseMode) -> Shape:
    try:
        value = shape.model_validate_json(reply.text)
    except ValidationError:
        pass
    else:
        PARSE_EVENTS.labels(outcome="parsed").inc()
        return value
    if reply.truncated:
        raise _unusable("truncated", "was cut off before its end")
    found = list(_fitting(reply.text, shape)) if mode is ParseMode.LENIENT else []
    if not found:
        raise _unusable("failed", "is not in the form that was asked for")
    if any(other != found[0] for other in found):
        raise _unusable("ambiguous", "holds several answers that differ")
    PARSE_EVENTS.labels(outcome="recovered").inc()
    return found[0]


def _unusable(outcome: str, fault: str) -> UnusableReplyError:
    PARSE_EVENTS.labels(outcome=outcome).inc()
    return UnusableReplyError(f"The LLM's reply {fault}. Try again, or connect a more capable model.")


def _fitting(text: str, shape: type[Shape]) -> Iterator[Shape]:
    for value in islice(_json_values(text), MOST_CANDIDATES):
        if isinstance(value, list) and len(shape.model_fields) == 1:
            value = dict.fromkeys(shape.model_fields, value)  # The list without the object around it.
        # Any object at all would fit a shape whose fields all have defaults.
        if isinstance(value, dict) and value.keys() & shape.model_fields.keys():
            try:
                yield shape.model_validate(value)
            except ValidationError:
                continue


def _json_values(text: str) -> Iterator[Any]:
    """The outermost value at each opening bracket, or None where none begins."""
    decoder = json.JSONDecoder(strict=False)
    position = 0
    while opening := _OPENING.search(text, position):
        try:
            value, position = decoder.raw_decode(text, opening.start())
        except json.JSONDecodeError as error:
            value, position = None, max(error.pos, opening.end())
        except (RecursionError, ValueError):
            return
        yield value
