"""Limits on a submitted claim graph."""

from pydantic import NonNegativeFloat, PositiveInt

from workbench.documents import Record


class GraphSettings(Record):
    max_nodes: PositiveInt = 100
    max_refetches: PositiveInt = 60
    max_bytes: PositiveInt = 128 * 1024
    max_answer_bytes: PositiveInt = 64 * 1024
    refetch_seconds: NonNegativeFloat = 25
