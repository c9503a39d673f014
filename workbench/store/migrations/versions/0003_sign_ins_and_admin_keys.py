"""Members are bound to their provider's subject, and a key may be an admin's."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("members", sa.Column("issuer", sa.Text()))
    op.add_column("members", sa.Column("subject", sa.Text()))
    op.add_column("members", sa.Column("latest_sign_in", sa.BigInteger()))
    op.add_column("members", sa.Column("ended_sign_in", sa.BigInteger()))
    op.create_index("ix_members_issuer", "members", ["issuer", "subject"], unique=True)
    # Keys that exist keep all that they could do.
    op.add_column("api_keys", sa.Column("admin", sa.Boolean(), nullable=False, server_default=sa.true()))
