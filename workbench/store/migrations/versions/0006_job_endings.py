"""A job keeps only how it ended. DBOS knows whether an unfinished one waits or runs."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("ending", sa.Text()))
    op.execute("UPDATE jobs SET ending = state WHERE state NOT IN ('queued', 'running')")
    op.drop_column("jobs", "state")
