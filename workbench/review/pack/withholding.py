"""Keeps a restricted document's words out of what is exported, wherever an author or a reviewer has repeated them."""

from collections.abc import Iterable
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from typing import Any, TypeVar, cast

from pydantic import BaseModel

from workbench.library.blanking import QUOTE_FIELDS
from workbench.library.cases import Case
from workbench.library.catalogue import Catalogue
from workbench.library.names import folded_name
from workbench.library.results import Results
from workbench.library.wording import Wordings
from workbench.text.diffs import Change, DiffRun

MASK = "[withheld]"

T = TypeVar("T")


class Withholding:
    def __init__(self, catalogue: Catalogue, case: Case) -> None:
        versions = catalogue.versions(case)
        withheld, unrestricted = ([v for v in versions if v.withheld is wanted] for wanted in (True, False))
        self._any = bool(withheld)
        self._wording = Wordings(catalogue, withheld, MASK).beside(lambda: unrestricted)
        ids = {version.id for version in withheld}
        names = [version.name for version in withheld]
        names += [name for name, version_id in (catalogue.former_names(case) if ids else ()) if version_id in ids]
        self._names = set(map(folded_name, names)) - {folded_name(version.name) for version in unrestricted}
        self._quotes: set[str] = set()

    def knowing(self, results: Results, result_ids: Iterable[str]) -> None:
        """Reads the requests of those results, for an export that holds their items and not the requests."""
        for result_id in set(result_ids) if self._any else ():
            self._masked(results.filed(results.get(result_id)).request)

    def masked(self, value: T) -> T:
        """Of any JSON or record. Give it the requests first, which tell the short quotes and the misquotes."""
        return cast(T, self._masked(value)) if self._any else value

    def _masked(self, value: Any) -> Any:
        if isinstance(value, str) and not isinstance(value, Enum):
            return MASK if value in self._quotes else self._wording.blank(value)
        if isinstance(value, dict):
            self._note_quotes(value)
            return {key: self._masked(inner) for key, inner in value.items()}
        if isinstance(value, tuple) and value and isinstance(value[0], DiffRun):
            # A diff cuts the words into runs that are too short to be known.
            sides = ("".join(run.text for run in value if run.change is not c) for c in (Change.ADDED, Change.REMOVED))
            clean = all(self._masked(side.strip()) == side.strip() for side in sides)
            return value if clean else (DiffRun(change=Change.SAME, text=MASK),)
        if isinstance(value, tuple | list):
            return type(value)(map(self._masked, value))
        if isinstance(value, BaseModel):
            return value.model_copy(update={name: self._masked(inner) for name, inner in value})
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **{each.name: self._masked(getattr(value, each.name)) for each in fields(value)})
        return value

    def _note_quotes(self, node: dict[str, Any]) -> None:
        reference = str(node.get("canonical_ref") or node.get("reference") or "")
        named = folded_name(reference.rpartition(":")[0] or reference) in self._names
        for quote in (node.get(name) for name in QUOTE_FIELDS):
            if isinstance(quote, str) and quote and (named or self._wording.is_quoted_by(quote)):
                self._quotes.add(quote)
