"""Serves the documents that a case can cite, as they stood on one day."""

import re
import threading
from collections import defaultdict
from datetime import date, timedelta
from functools import cache, cached_property, partial

from cachetools import LRUCache, cached

from workbench.documents import Document, ProvisionKind, Range, Reading
from workbench.library.cases import Case, storable
from workbench.library.catalogue import Catalogue
from workbench.library.names import folded_name, language_code
from workbench.library.rereading import Rereader
from workbench.library.versions import by_document, current
from workbench.sources.acts import ACTS_SOURCE, act_called, known_act
from workbench.sources.editions import standing
from workbench.sources.source import Address, Refusal, RefusalKind, Served
from workbench.sources.titles import act_heading
from workbench.text.quotes import Binder

CACHED_BINDERS = 64  # More than the documents that one graph can cite.
# An act that is not found by name is looked for by its heading, which takes loading each document.
MOST_OPENED = 100

_REFERENCE = re.compile(r"(?P<name>.+):\s?(?P<key>(?:art|rct|anx|cl|p)_[^:\s]+)", re.IGNORECASE | re.DOTALL)


def split_reference(reference: str) -> tuple[str, str | None]:
    """("DORA", "art_19") for `DORA:art_19`, and ("DORA", None) for `DORA`."""
    match = _REFERENCE.fullmatch(reference.strip())
    return (match["name"].strip(), match["key"]) if match else (reference.strip(), None)


def address_in(reference: str, source_id: str | None, language: str | None, jurisdiction: str | None) -> Address:
    name, key = split_reference(reference)
    language = language and language_code(language)
    return Address(source_id=source_id, name=name, key=key, language=language, jurisdiction=jurisdiction)


@cached(LRUCache(CACHED_BINDERS), key=lambda reading: reading.id, lock=threading.Lock())
def binder_for(reading: Reading) -> Binder:
    return Binder(reading)


class LibraryShelf:
    """The library as a `Source`. It looks each name up once, so make one for each check."""

    def __init__(self, catalogue: Catalogue, rereader: Rereader, case: Case, day: date, fresh_for: timedelta) -> None:
        self._catalogue = catalogue
        self._rereader = rereader
        self._case = case
        self._day = day
        self._fresh_for = fresh_for
        self._namesakes = cache(self._named)
        self._jurisdictions = cache(partial(catalogue.jurisdictions, case))

    def _named(self, name: str) -> list[list[Document]]:
        """The documents that have this folded name, or else once had it."""
        if named := self._catalogue.named(self._case, storable(name)):
            return named
        renamed = [id_ for former, id_ in self._catalogue.former_names(self._case) if folded_name(former) == name]
        return [series for id_ in renamed if (series := self._catalogue.series_with(self._case, id_))]

    @cached_property
    def _by_celex(self) -> dict[str, list[list[Document]]]:
        """The EU acts, whatever they were filed as. Those under their own source are looked at first."""
        series = by_document(self._catalogue.versions(self._case))
        series.sort(key=lambda v: (v[-1].source_id != ACTS_SOURCE, not v[-1].case, -v[-1].receipt.provisions))
        acts = defaultdict(list)
        for versions in [versions for versions in series if versions[-1].receipt.provisions][:MOST_OPENED]:
            if heading := act_heading(self._catalogue.reading(versions[-1])):
                acts[heading.act.celex].append(versions)
        return dict(acts)

    def serve(self, address: Address) -> Served | Refusal:
        versions = self._versions_at(address)
        if isinstance(versions, Refusal):
            return versions
        version = current(versions, self._day)
        if version.withheld:
            return _withheld(version)
        served = self._serve(version, address)
        if served is None and version is not versions[0] and self._needs_preamble(version, address):
            served = None if versions[0].withheld else self._serve(versions[0], address, standing_of=version)
        return served or _missing_provision(address, self._catalogue.reading(version))

    def document(self, document_id: str) -> Document:
        return self._catalogue.document(document_id, self._case)

    def serve_version(self, version: Document, key: str | None) -> Served | Refusal:
        """A provision of one version that is known already, so that no name needs resolving."""
        address = Address(source_id=version.source_id, name=version.name, key=key)
        if version.withheld:
            return _withheld(version)
        return self._serve(version, address) or _missing_provision(address, self._catalogue.reading(version))

    def other_editions(self, address: Address) -> list[Served]:
        versions = self._versions_at(address)
        if isinstance(versions, Refusal):
            return []
        others = [v for v in reversed(versions) if v is not current(versions, self._day) and not v.withheld]
        return [served for version in others if (served := self._serve(version, address))]

    def _needs_preamble(self, version: Document, address: Address) -> bool:
        """A consolidated act is printed without its recitals, which still stand as first published."""
        kinds = {provision.kind for provision in self._catalogue.reading(version).provisions}
        consolidated = ProvisionKind.ARTICLE in kinds and ProvisionKind.RECITAL not in kinds
        return consolidated and (address.key or "").lower().startswith(ProvisionKind.RECITAL)

    def _versions_at(self, address: Address) -> list[Document] | Refusal:
        """The versions of the one document that the address fits."""
        namesakes = self._namesakes(folded_name(address.name))
        source = address.source_id and folded_name(address.source_id)
        fitting = [versions for versions in namesakes if source in (None, folded_name(versions[0].source_id))]
        if not fitting and source in (None, ACTS_SOURCE):
            fitting = self._acts_at(address.name, namesakes)
        if not fitting:
            return _missing_document(address, {versions[0].source_id for versions in namesakes})
        codes = self._jurisdictions(fitting[0][0].source_id)
        if address.jurisdiction is None and len(codes) > 1:
            reason = f"the source “{fitting[0][0].source_id}” covers {' and '.join(codes)}, and none is named"
            return _not_served("jurisdiction_required", reason, "Add `jurisdiction` to the citation.")
        if address.jurisdiction:
            fitting = [v for v in fitting if v[0].jurisdiction in (None, address.jurisdiction.strip().upper())]
        if not fitting:
            reason = f"{address.name} is not registered under the jurisdiction {address.jurisdiction}"
            return _not_served("wrong_jurisdiction", reason, "Correct `jurisdiction` in the citation.")
        fitting = [versions for versions in fitting if versions[0].language == address.language] or fitting
        in_force = [current(versions, self._day) for versions in fitting]
        if len({version.sha256 for version in in_force}) > 1:
            return _ambiguous(address, in_force)
        # Copies of one file: a restriction on either holds, and otherwise the case's own copy is cited.
        return max(zip(in_force, fitting, strict=True), key=lambda pair: (pair[0].withheld, bool(pair[0].case)))[1]

    def _acts_at(self, name: str, namesakes: list[list[Document]]) -> list[list[Document]]:
        """An EU act is one wherever it was filed, and answers to its short name and its number."""
        if namesakes:
            return [versions for versions in namesakes if act_heading(self._catalogue.reading(versions[-1]))]
        return self._by_celex.get(act.celex, []) if (act := act_called(name)) else []

    def _serve(self, version: Document, address: Address, standing_of: Document | None = None) -> Served | None:
        version = self._rereader.renewed(version)
        reading = self._catalogue.reading(version)
        key = (address.key or "").lower()
        provision = reading.provision(key)
        page_no = int(key[2:]) if re.fullmatch(r"p_\d{1,6}", key, re.ASCII) else None
        ranges: tuple[Range, ...] = (
            (provision,) if provision else tuple(p for p in reading.pages if p.page_no == page_no)
        )
        if not key:
            ranges = (Range(start=0, end=len(reading.text)),)
        if not ranges:
            return None
        edition = standing((standing_of or version).edition, self._day, self._fresh_for)
        return Served(version, reading, binder_for(reading), edition, ranges, provision, page_no)


def _not_served(code: str, reason: str, remedy: str) -> Refusal:
    return Refusal(kind=RefusalKind.NOT_SERVED, code=code, reason=reason, remedy=remedy)


def _withheld(version: Document) -> Refusal:
    what = f"the source “{version.source_id}”" if version.source_restricted else f"this edition of {version.name}"
    return Refusal(
        kind=RefusalKind.WITHHELD,
        code="source_restricted" if version.source_restricted else "edition_held",
        reason=f"its owner has restricted {what}",
        remedy="Ask its owner to release it, or cite another source, and check again.",
    )


def _missing_document(address: Address, other_sources: set[str]) -> Refusal:
    if other_sources:
        held = " and ".join(f"“{source}”" for source in sorted(other_sources))
        reason = f"{address.name} is kept under the source {held}, not under “{address.source_id}”"
        remedy = f"Correct the citation's source, or add {address.name} under “{address.source_id}”."
        return _not_served("other_source", reason, remedy)
    under = f" and the source “{address.source_id}”" if address.source_id else ""
    fetch = f", or run “workbench fetch {act.name}”" if (act := known_act(address.name)) else ""
    remedy = f"Add its file on the Documents page with the name “{address.name}”{under}{fetch}. Then check again."
    return _not_served("no_document", f"no document is named {address.name}", remedy)


def _missing_provision(address: Address, reading: Reading) -> Refusal:
    kind, _, number = (address.key or "").lower().partition("_")
    if kind == "p" and number in map(str, reading.unread_pages):
        reason = f"page {number} of {address.name} could not be read"
        remedy = "Add a clearer copy of the document, and check again."
        return Refusal(kind=RefusalKind.UNAVAILABLE, code="page_not_read", reason=reason, remedy=remedy)
    if "(" in number and reading.provision(whole := (address.key or "").partition("(")[0]):
        remedy = f"Cite {address.name}:{whole}, and give ({number.partition('(')[2]} as its `pinpoint`."
        return _not_served("no_provision", "a reference names a whole provision, not a paragraph or point", remedy)
    noun = "page" if kind == "p" else ProvisionKind(kind).name.lower()
    reason = f"{address.name} has no {noun} {(address.key or '').partition('_')[2]}"
    return _not_served("no_provision", reason, "Look the passage up on the Documents page, and correct the reference.")


def _ambiguous(address: Address, candidates: list[Document]) -> Refusal:
    described = sorted(
        f"{version.language or 'no language'}, under “{version.source_id}”, in {version.case or 'the shared library'}"
        for version in candidates
    )
    reason = f"the reference is ambiguous: {address.name} fits {len(candidates)} documents ({'; '.join(described)})"
    return _not_served("ambiguous", reason, "Name the source and the quote's language, or remove one of the documents.")
