"""Everything that is stored. A change here needs a migration, and a test holds the two together."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    false,
    true,
)


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite forgets time zones, so the zone is put back on reading."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)


def _owner(column: str, target: str, *, key: bool = False) -> Column[str]:
    """A row goes when its owner does."""
    return Column(column, Text, ForeignKey(target, ondelete="CASCADE"), nullable=False, primary_key=key, index=not key)


tenants = Table(
    "tenants",
    metadata,
    Column("id", Text, primary_key=True),
    Column("preferences", JSON, nullable=False),
)

# A tenant's shared library is the one case without a name, so that all that has a place has a case.
cases = Table(
    "cases",
    metadata,
    Column("id", Text, primary_key=True),
    _owner("tenant_id", "tenants.id"),
    Column("name", Text),
    Column("created_at", Moment, nullable=False),
    Column("signed_at", Moment),
)

restricted_sources = Table(
    "restricted_sources",
    metadata,
    _owner("tenant_id", "tenants.id", key=True),
    Column("source_id", Text, primary_key=True),
)

documents = Table(
    "documents",
    metadata,
    Column("id", Text, primary_key=True),
    _owner("case_id", "cases.id"),
    Column("source_id", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("folded_name", Text, nullable=False),
    Column("language", Text, nullable=False),  # Empty when unknown: NULL would escape the constraint below.
    Column("jurisdiction", Text),
    UniqueConstraint("case_id", "source_id", "folded_name", "language"),
    Index(None, "folded_name", "case_id"),
    Index("ix_documents_jurisdiction", "case_id", "source_id", "jurisdiction"),
)

versions = Table(
    "versions",
    metadata,
    Column("id", Text, primary_key=True),
    _owner("document_id", "documents.id"),
    Column("reading_id", Text, nullable=False),
    Column("file_name", Text, nullable=False),
    Column("sha256", Text, nullable=False, index=True),
    Column("recorded_at", Moment, nullable=False),
    Column("edition", JSON(none_as_null=True)),
    Column("restricted", Boolean, nullable=False),
    Column("receipt", JSON, nullable=False),
)

files = Table(
    "files",
    metadata,
    _owner("version_id", "versions.id", key=True),
    Column("data", LargeBinary, nullable=False),
)

readings = Table(
    "readings",
    metadata,
    Column("id", Text, primary_key=True),
    _owner("version_id", "versions.id"),
    Column("reader_version", Integer, nullable=False),
    Column("content", Text, nullable=False),
)

derived = Table(
    "derived",
    metadata,
    _owner("reading_id", "readings.id", key=True),
    Column("key", Text, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

tombstones = Table(
    "tombstones",
    metadata,
    Column("version_id", Text, primary_key=True),
    _owner("case_id", "cases.id"),
    Column("name", Text, nullable=False),
    Column("sha256", Text, nullable=False),
    Column("removed_at", Moment, nullable=False),
)

results = Table(
    "results",
    metadata,
    Column("id", Text, primary_key=True),
    _owner("case_id", "cases.id"),
    Column("kind", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("number", Integer, nullable=False),  # Its entry in the case's history. Clocks differ between machines.
    Column("revises", Text),
    Column("thread_id", Text, nullable=False, index=True),  # The first of the results that revise one another.
    Column("indexed", Boolean, nullable=False),  # Whether `items` has taken it in.
    Column("unreadable", Boolean, nullable=False, server_default=false()),  # It could not, and has no items.
    Column("sha256", Text, nullable=False),
    Column("request", JSON, nullable=False),
    Column("body", Text),  # NULL once a document that it cites has been removed.
    Index("ix_results_waiting", "case_id", "indexed", "number"),
    Index("ix_results_kind", "case_id", "kind", "number"),
)

citations = Table(
    "citations",
    metadata,
    _owner("result_id", "results.id", key=True),
    Column("version_id", Text, primary_key=True),
    Index(None, "version_id"),
)

history = Table(
    "history",
    metadata,
    _owner("case_id", "cases.id", key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("schema_version", Integer, nullable=False),
    Column("at", Text, nullable=False),  # Text, so that what was hashed is what is stored.
    Column("event", Text, nullable=False),
    Column("actor", Text),
    Column("details", JSON(none_as_null=True)),
    Column("details_hash", Text, nullable=False),
    Column("previous_hash", Text, nullable=False),
    Column("hash", Text, nullable=False),
    Column("note", Text),  # Only its hash is in `details`, so that a removed document's words can be blanked.
    Index(None, "case_id", "event", "number"),
)

# The history holds each decision. This finds them by item, and by the document that they attach.
decisions = Table(
    "decisions",
    metadata,
    _owner("case_id", "cases.id", key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("item_id", Text, nullable=False, index=True),
    Column("version_id", Text, index=True),
)

# What there is to decide in the latest revision of each result. It is derived, so that a case opens without them.
items = Table(
    "items",
    metadata,
    Column("id", Text, primary_key=True),
    Column("case_id", Text, ForeignKey("cases.id", ondelete="CASCADE"), nullable=False),
    _owner("result_id", "results.id"),
    Column("kind", Text, nullable=False),
    Column("rank", Integer, nullable=False),
    Column("age", Integer, nullable=False),  # The negated number of its result, so that the newest comes first.
    Column("position", Integer, nullable=False),
    Column("basis", Text, nullable=False),
    Column("action", Text),  # Of the decision that stands.
    Column("summary", Text, nullable=False),
    Index(None, "case_id", "rank", "age", "position", "action"),
)

# The document versions that each item relies on. Many items share a watch, which is then looked at once.
watches = Table(
    "watches",
    metadata,
    _owner("item_id", "items.id", key=True),
    Column("watch", Text, primary_key=True),
    Column("case_id", Text, nullable=False),
    Index(None, "case_id", "watch", "item_id"),
)

# Each version of a tenant's checklists. One that was taken from a document holds its words, and goes with it.
checklists = Table(
    "checklists",
    metadata,
    _owner("tenant_id", "tenants.id", key=True),
    Column("folded_name", Text, primary_key=True),
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("name", Text, nullable=False),
    Column("rules", JSON, nullable=False),
    Column("source", Text, ForeignKey("versions.id", ondelete="CASCADE"), index=True),
    Column("saved_by", Text),
    Column("saved_at", Moment, nullable=False),
)

# The clause of each decided cell of a checklist, by its place alone.
examples = Table(
    "examples",
    metadata,
    Column("id", Text, primary_key=True),
    _owner("case_id", "cases.id"),
    _owner("version_id", "versions.id"),
    Column("item_id", Text, nullable=False, index=True),
    Column("rule", Text, nullable=False, index=True),  # A hash of the requirement's words.
    Column("lesson", Text, nullable=False),
    Column("span", JSON, nullable=False),
    Column("reviewer", Text, nullable=False),
    Column("at", Moment, nullable=False),
)

# What a reviewer has typed but not yet sent, so that a reload loses nothing.
drafts = Table(
    "drafts",
    metadata,
    _owner("case_id", "cases.id", key=True),
    Column("key", Text, primary_key=True),
    Column("text", Text, nullable=False),
)

# Files whose names are taken, until the reviewer says what they are.
held_uploads = Table(
    "held_uploads",
    metadata,
    Column("id", Text, primary_key=True),
    _owner("case_id", "cases.id"),
    Column("held_at", Moment, nullable=False),
    Column("question", JSON, nullable=False),
    Column("sha256", Text, nullable=False),
    Column("data", LargeBinary, nullable=False),
)

# A job's input waits here, not in the workflow engine's tables, so that it goes when its case does.
jobs = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),
    _owner("case_id", "cases.id"),
    Column("kind", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("ending", Text),  # Completed, failed or cancelled. Until then, DBOS holds its state.
    Column("stage", Text, nullable=False, default="Waiting"),
    Column("done", Integer, nullable=False, default=0),
    Column("total", Integer, nullable=False, default=0),
    # DBOS's own count takes in a clean stop of the app, and leaves out a start that lost the database.
    Column("attempts", Integer, nullable=False, default=0),
    Column("charged_key", Text),  # The API key that gets its use back unless the job completes.
    Column("outcome", JSON(none_as_null=True)),
    Column("error", Text),
    Column("arguments", JSON, nullable=False),
    Column("upload", LargeBinary),
)

# A process that takes jobs. When one has not been seen for a while, another queues its jobs again.
workers = Table(
    "workers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("seen_at", Moment, nullable=False),
)

api_keys = Table(
    "api_keys",
    metadata,
    Column("id", Text, primary_key=True),
    _owner("tenant_id", "tenants.id"),
    Column("name", Text, nullable=False),
    Column("sha256", Text, nullable=False, unique=True),
    Column("created_at", Moment, nullable=False),
    Column("revoked_at", Moment),
    Column("uses", Integer, nullable=False),
    Column("use_limit", Integer),
    Column("admin", Boolean, nullable=False, server_default=true()),
)

members = Table(
    "members",
    metadata,
    Column("email", Text, primary_key=True),
    _owner("tenant_id", "tenants.id"),
    Column("role", Text, nullable=False),
    Column("issuer", Text),  # With `subject`, NULL until the first sign-in.
    Column("subject", Text),
    # When a sign-in was issued, in seconds on the provider's clock, which need not agree with ours.
    Column("latest_sign_in", BigInteger),
    Column("ended_sign_in", BigInteger),  # This one and all before it were ended by signing out.
    Index(None, "issuer", "subject", unique=True),
)
