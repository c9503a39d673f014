"""Shares a budget out fairly."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import TypeVar

Item = TypeVar("Item")


def in_turns(queues: Iterable[Iterable[Item]]) -> list[Item]:
    """The first of each queue, then the second of each, and so on. Cut off anywhere, each has had an equal part."""
    return [item for turn in zip_longest(*queues) for item in turn if item is not None]
