"""Indexes, so that a new check and the list of cases cost no more in a long history."""

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_index("ix_results_thread_id", "results", ["thread_id"])
    op.create_index("ix_results_waiting", "results", ["case_id", "indexed", "number"])
    op.create_index("ix_results_kind", "results", ["case_id", "kind", "number"])
    op.create_index("ix_history_case_id", "history", ["case_id", "event", "number"])
