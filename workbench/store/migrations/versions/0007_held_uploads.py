"""A file that waits for the reviewer's answer outlasts a restart."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    owner = sa.ForeignKey("cases.id", name="fk_held_uploads_case_id", ondelete="CASCADE")
    op.create_table(
        "held_uploads",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("case_id", sa.Text(), owner, nullable=False),
        sa.Column("held_at", sa.DateTime(), nullable=False),
        sa.Column("question", sa.JSON(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_held_uploads"),
    )
    op.create_index("ix_held_uploads_case_id", "held_uploads", ["case_id"])
