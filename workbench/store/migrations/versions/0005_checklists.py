"""Saved checklists, and the examples that reviewers' decisions give."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def _owner(table: str, column: str, target: str, *, nullable: bool = False) -> sa.Column[str]:
    key = sa.ForeignKey(target, name=f"fk_{table}_{column}", ondelete="CASCADE")
    return sa.Column(column, sa.Text(), key, nullable=nullable)


def upgrade() -> None:
    op.create_table(
        "checklists",
        _owner("checklists", "tenant_id", "tenants.id"),
        sa.Column("folded_name", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("rules", sa.JSON(), nullable=False),
        _owner("checklists", "source", "versions.id", nullable=True),
        sa.Column("saved_by", sa.Text()),
        sa.Column("saved_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("tenant_id", "folded_name", "version", name="pk_checklists"),
    )
    op.create_index("ix_checklists_source", "checklists", ["source"])
    op.create_table(
        "examples",
        sa.Column("id", sa.Text(), nullable=False),
        _owner("examples", "case_id", "cases.id"),
        _owner("examples", "version_id", "versions.id"),
        sa.Column("item_id", sa.Text(), nullable=False),
        sa.Column("rule", sa.Text(), nullable=False),
        sa.Column("lesson", sa.Text(), nullable=False),
        sa.Column("span", sa.JSON(), nullable=False),
        sa.Column("reviewer", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_examples"),
    )
    for column in ("case_id", "version_id", "item_id", "rule"):
        op.create_index(f"ix_examples_{column}", "examples", [column])
