"""The checklists that a tenant keeps, with their versions, and those that come with the product."""

import tomllib
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from sqlalchemy import delete, select

from workbench.documents import Record
from workbench.errors import ConflictError, ForbiddenError, NotFoundError, WorkbenchError
from workbench.library.actors import actor
from workbench.library.catalogue import Catalogue
from workbench.library.names import checked_name, folded_name
from workbench.requests import Rule
from workbench.store import tables
from workbench.store.database import insert_missing

SHIPPED = Path(__file__).with_name("shipped")


class SavedChecklist(Record):
    name: str
    version: int = 1
    rules: tuple[Rule, ...]
    source: str | None = None
    """The id of the document from which the rules were taken. They are withheld and removed with it."""
    saved_by: str | None = None
    saved_at: datetime | None = None
    """None for one that comes with the product."""


class SavedChecklists:
    def __init__(self, catalogue: Catalogue, most_rules: int) -> None:
        self._catalogue, self._most_rules = catalogue, most_rules
        self._database, self._tenant = catalogue.cases.database, catalogue.cases.tenant

    def names(self) -> list[str]:
        """The tenant's own first."""
        kept = tables.checklists.c
        with self._database.read() as connection:
            own = connection.scalars(select(kept.name).filter_by(tenant_id=self._tenant).order_by(kept.folded_name))
            return list(dict.fromkeys([*own, *(each.name for each in _shipped())]))

    def all(self) -> list[SavedChecklist]:
        """The latest version of each, less those that were taken from a restricted document."""
        found = []
        for name in self.names():
            with suppress(ForbiddenError):
                found += self.versions(name)[:1]
        return found

    def versions(self, name: str) -> list[SavedChecklist]:
        """The newest first. Empty for a name that is not taken."""
        kept, folded = tables.checklists, folded_name(name)
        query = select(kept).filter_by(tenant_id=self._tenant, folded_name=folded).order_by(kept.c.version.desc())
        with self._database.read() as connection:
            own = [SavedChecklist.model_validate(dict(row)) for row in connection.execute(query).mappings()]
        if any(self._catalogue.document(source).withheld for source in {each.source for each in own} if source):
            raise ForbiddenError(f"“{name}” was taken from a document that is restricted. Ask its owner to release it.")
        return own + [each for each in _shipped() if folded_name(each.name) == folded]

    def find(self, name: str) -> SavedChecklist | None:
        return next(iter(self.versions(name)), None)

    def save(self, name: str, rules: Sequence[Rule], *, after: int = 0, source: str | None = None) -> SavedChecklist:
        """`after` is the version that was edited, or 0 for a new checklist. Unchanged rules make no version."""
        name, rules = checked_name("name", name), tuple(rule for rule in rules if rule.text)
        if not 0 < len(rules) <= self._most_rules:
            raise WorkbenchError(f"rules: there are {len(rules):,}, and a checklist takes 1 to {self._most_rules:,}.")
        latest = self.find(name)
        if latest and latest.rules == rules:
            return latest
        if latest and not after:
            raise ConflictError(f"name: there is already a checklist “{latest.name}”. Edit it, or choose another name.")
        saved = SavedChecklist(
            name=latest.name if latest else name,
            version=after + 1,
            rules=rules,
            source=source or (latest.source if latest else None),
            saved_by=actor(),
            saved_at=datetime.now(UTC),
        )
        row = saved.model_dump(mode="json") | {"saved_at": saved.saved_at, "folded_name": folded_name(name)}
        with self._database.write() as connection:
            if not insert_missing(connection, tables.checklists, tenant_id=self._tenant, **row):
                raise ConflictError(f"“{name}” was changed while you were editing it. Look at it again, and then save.")
        return saved

    def remove(self, name: str) -> None:
        """All of the tenant's versions. Results keep the rules with which they ran."""
        ours = delete(tables.checklists).filter_by(tenant_id=self._tenant, folded_name=folded_name(name))
        with self._database.write() as connection:
            if not connection.execute(ours).rowcount:
                raise NotFoundError(f"name: you have saved no checklist “{name}”. Check the name.")


@cache
def _shipped() -> list[SavedChecklist]:
    files = sorted(SHIPPED.glob("*.toml"))
    return [SavedChecklist.model_validate(tomllib.loads(file.read_text(encoding="utf-8"))) for file in files]
