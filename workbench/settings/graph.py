"""Limits on a submitted claim graph."""

from pydantic import NonNegativeFloat, PositiveInt

from workbench.documents import Record


class GraphSettings(Record):
    max_nodes: PositiveInt = 100
    max_refetches: PositiveInt = 60
    max_bytes: PositiveInt = 128 * 1024
    max_answer_bytes: PositiveInt = 64 * 1024
    refetch_seconds: NonNegativeFloat = 25


# The limits above guard against what is submitted. These have room for the graph of the longest memo.
OWN_GRAPHS = GraphSettings(
    max_nodes=30_000, max_refetches=20_000, max_bytes=32 * 1024**2, max_answer_bytes=4 * 1024**2, refetch_seconds=300
)
