"""Documents are found by name and jurisdiction, and a result can be marked as unreadable."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_index("ix_documents_folded_name", "documents", ["folded_name", "case_id"])
    op.create_index("ix_documents_jurisdiction", "documents", ["case_id", "source_id", "jurisdiction"])
    op.add_column("results", sa.Column("unreadable", sa.Boolean(), nullable=False, server_default=sa.false()))
