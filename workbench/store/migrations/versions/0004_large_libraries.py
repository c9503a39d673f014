"""A citation finds its document without a walk through the whole shared library."""

from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_index("ix_documents_folded_name", "documents", ["folded_name", "case_id"])
    op.create_index("ix_documents_jurisdiction", "documents", ["case_id", "source_id", "jurisdiction"])
