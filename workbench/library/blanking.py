"""Takes a removed document's words out of all that was made from it, and harms nothing else.

`Blanking.plan` works out every change, so that it can be shown before `apply` makes it.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from sqlalchemy import Connection, Executable, Row, delete, select, union, update

from workbench.documents import Document, Record
from workbench.errors import UnreadableResultError
from workbench.library import history
from workbench.library.cases import Case
from workbench.library.catalogue import Catalogue
from workbench.library.names import folded_name
from workbench.library.trimming import less_quotations
from workbench.library.wording import Wording, Wordings
from workbench.results.loading import load
from workbench.results.stored import ResultKind
from workbench.store import tables
from workbench.text.hashing import digest
from workbench.text.overlap import find_words, runs

BLANK = "[removed]"
# In a request, a draft or a job: an author's quotation, what an assistant wrote, and what only a reviewer types.
QUOTE_FIELDS = ("quote", "quotation", "examples")
PASTED_FIELDS = ("text", "answer", "fault", "error")
TYPED_FIELDS = ("requirements", "question")
# The parts of an answer that it rests on. In the others a document was only looked at.
_GROUNDS = ("citations", "sentences", "proof")


class Affected(Record):
    case: str | None
    what: str
    """Such as "A note"."""
    words: str
    """Its title, or the reviewer's own words."""


class Removal(Record):
    """What removing a document does to all else."""

    checks: tuple[Affected, ...]
    """Those that rest on it, each once. Their findings go, and they can be run again."""
    quotations: tuple[Affected, ...]
    """Notes and drafts that lose a quotation of it, as they will then read, and checks that lose no more."""
    repeats: tuple[Affected, ...]
    """The reviewer's own words that repeat it, and stay."""
    rules: tuple[Affected, ...] = ()
    """What goes from saved checklists: the rules that were taken from it, and the examples that quote it."""
    signed: tuple[str, ...]
    """The signed cases that cite or quote it. It cannot be removed until they are erased."""


@dataclass
class Plan:
    """The changes to one case."""

    case: Case
    wording: Wording
    cites: bool
    changes: list[Executable] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    trimmed: dict[str, str] = field(default_factory=dict)
    """The new hash of each result that held the document's words and does not rest on them."""
    requests: dict[str, dict[str, str]] = field(default_factory=dict)
    """The new hashes of the request and the title, for each of those whose request lost a quotation."""
    notes: dict[str, str] = field(default_factory=dict)
    """The new hash of each note, by the number of its entry."""
    checks: dict[str, Affected] = field(default_factory=dict)
    quotations: list[Affected] = field(default_factory=list)
    repeats: list[Affected] = field(default_factory=list)

    @property
    def alters_record(self) -> bool:
        return bool(self.results or self.trimmed or self.notes)

    def rewrite(self, result_id: str, body: Any, **values: Any) -> None:
        self.trimmed[result_id] = digest(body)
        stored = json.dumps(body, ensure_ascii=False, separators=(",", ":"))
        self.changes += _rewritten(result_id, body=stored, sha256=self.trimmed[result_id], **values)

    def point_out(self, what: str, kept: Any) -> None:
        repeating = (words for words in texts_in(kept) if self.wording.is_repeated_by(words))
        self.repeats += [Affected(case=self.case.name, what=what, words=words) for words in repeating]


def cases_using(connection: Connection, version_ids: Sequence[str]) -> list[Case]:
    """The cases in which a result cites one of the versions, or a decision attaches it."""
    citations, decisions, cases = tables.citations, tables.decisions, tables.cases
    using = union(
        select(tables.results.c.case_id).join(citations).where(citations.c.version_id.in_(version_ids)),
        select(decisions.c.case_id).where(decisions.c.version_id.in_(version_ids)),
    )
    query = select(cases).where(cases.c.id.in_(using)).order_by(cases.c.id)
    return [Case.model_validate(dict(row)) for row in connection.execute(query).mappings()]


def removal_of(plans: Sequence[Plan], rules: Sequence[Affected] = ()) -> Removal:
    return Removal(
        rules=tuple(dict.fromkeys(rules)),
        checks=tuple(check for plan in plans for check in plan.checks.values()),
        quotations=tuple(dict.fromkeys(each for plan in plans for each in plan.quotations)),
        repeats=tuple(dict.fromkeys(each for plan in plans for each in plan.repeats)),
        signed=tuple(p.case.name or "" for p in plans if p.case.signed_at and (p.cites or p.alters_record)),
    )


def apply(connection: Connection, plan: Plan) -> None:
    connection.execute(select(tables.cases.c.id).filter_by(id=plan.case.id).with_for_update())
    for change in plan.changes:
        connection.execute(change)
    if plan.alters_record:
        details: dict[str, Any] = {"results": plan.results, "notes": plan.notes, "trimmed": plan.trimmed}
        details["requests"] = plan.requests
        history.append(connection, plan.case.id, history.WORDS_BLANKED, **details)


class Blanking:
    """For all versions of one document. Words that a case has from another document too are left there."""

    def __init__(self, catalogue: Catalogue, versions: Sequence[Document]) -> None:
        self._catalogue, self._versions = catalogue, versions
        self._ids = [version.id for version in versions]
        self._wordings = Wordings(catalogue, versions, BLANK)
        renamed = catalogue.former_names(catalogue.cases.get(versions[0].case))
        self._names = {folded_name(versions[0].name), *(folded_name(name) for name, id_ in renamed if id_ in self._ids)}

    def plan(self, connection: Connection) -> list[Plan]:
        """Every case is searched, since a citation that failed is tied to no document."""
        using = {case.id for case in cases_using(connection, self._ids)}
        query = select(tables.cases).filter_by(tenant_id=self._catalogue.cases.tenant).order_by(tables.cases.c.id)
        plans = []
        for row in connection.execute(query).mappings().all():
            case = Case.model_validate(dict(row))
            cites = case.id in using
            # Two suppliers' contracts differ by a few words, so a misquote of one may be the words of the other.
            has_its_own = not cites and (not self._is_in_reach(case) or self._has_namesake(case))
            plan = Plan(case, self._wordings.beside(partial(self._others, case), spares_misquotes=has_its_own), cites)
            self._plan_results(connection, plan)
            _plan_notes(connection, plan)
            self._plan_unsent(connection, plan)
            plans.append(plan)
        return [plan for plan in plans if plan.cites or plan.changes or plan.repeats]

    def plan_checklists(self, connection: Connection) -> tuple[list[Executable], list[Affected]]:
        """The changes to saved checklists, and what goes. Make them first: their source's deletion takes them whole."""
        saved, cases = tables.checklists, self._catalogue.cases
        wording = self._wordings.beside(partial(self._others, cases.shared))
        vocabulary = {word for v in self._versions for word in runs(find_words(self._catalogue.reading(v).text), 1)}
        changes: list[Executable] = []
        going: list[tuple[str, str]] = []
        taken: dict[str, list[str]] = {}
        for row in connection.execute(select(saved).filter_by(tenant_id=cases.tenant).order_by(saved.c.version)).all():
            is_source, kept = row.source in self._ids, []
            # A short point and its lead-in make no run of the document's words, but have no others.
            copied = [rule["text"] for rule in row.rules if vocabulary.issuperset(runs(find_words(rule["text"]), 1))]
            first = taken.setdefault(row.folded_name, copied) if is_source else []
            for rule in row.rules:
                if is_source and (rule["text"] in first or wording.is_quoted_by(rule["text"])):
                    going.append((row.name, rule["text"]))
                    continue
                quoting = [each for each in rule["examples"] if wording.is_quoted_by(each)]
                going += [(row.name, each) for each in quoting]
                kept.append(rule | {"examples": [each for each in rule["examples"] if each not in quoting]})
            its = {"tenant_id": row.tenant_id, "folded_name": row.folded_name, "version": row.version}
            if not kept:
                changes.append(delete(saved).filter_by(**its))
            elif is_source or kept != row.rules:
                source = None if is_source else row.source
                changes.append(update(saved).filter_by(**its).values(rules=kept, source=source))
        return changes, [Affected(case=None, what=f"The checklist “{name}”", words=words) for name, words in going]

    def _others(self, case: Case) -> list[Document]:
        return [version for version in self._catalogue.versions(case) if version.id not in self._ids]

    def _is_in_reach(self, case: Case) -> bool:
        return self._versions[0].case in (None, case.name)

    def _has_namesake(self, case: Case) -> bool:
        own = self._catalogue.versions(case, with_shared=False)
        return any(version.id not in self._ids and folded_name(version.name) in self._names for version in own)

    def _is_meant(self, case: Case, reference: str) -> bool:
        """Whether a reference names this document, and none that stays."""
        name = folded_name(reference.rpartition(":")[0] or reference)
        in_reach = self._is_in_reach(case) and name in self._names
        return in_reach and all(folded_name(other.name) != name for other in self._others(case))

    def _plan_results(self, connection: Connection, plan: Plan) -> None:
        results, citations = tables.results, tables.citations
        cites = results.c.id.in_(select(citations.c.result_id).where(citations.c.version_id.in_(self._ids)))
        ours = select(*results.c["id", "kind", "title", "request", "thread_id"], cites.label("cites"))
        for row in connection.execute(ours.where(results.c.case_id == plan.case.id).order_by(results.c.number)).all():
            request = self._less_quotations(plan, row.request, thorough=row.cites)
            plan.point_out("What was asked", request)
            if request == row.request and not row.cites:
                _trim_examples(connection, plan, row)
                continue
            if request == row.request and self._trim(connection, plan, row):
                continue
            typed = any(" ".join(words.split()).startswith(row.title) for words in texts_in(request))
            title = row.title if typed else plan.wording.blank(row.title)
            # A graph's citation that failed may have meant it, wherever it is in reach.
            rests_on_it = row.cites or (row.kind == ResultKind.GRAPH and self._is_in_reach(plan.case))
            if not rests_on_it and _trim_quotations(connection, plan, row, request, title):
                continue
            plan.results.append(row.id)
            plan.checks[row.thread_id] = Affected(case=plan.case.name, what="A check", words=title)
            plan.changes += _rewritten(row.id, body=None, title=title, request=request)

    def _trim(self, connection: Connection, plan: Plan, row: Row[*tuple[Any, ...]]) -> bool:
        """Keep an answer that does not rest on the document, less the passages of it that were only considered."""
        stored = connection.scalar(select(tables.results.c.body).filter_by(id=row.id))
        if row.kind != ResultKind.ANSWER or stored is None:
            return False
        body = json.loads(stored)
        if any(self._points_here(body.get(part)) for part in _GROUNDS) or plan.wording.stretches(body["answer"]):
            return False
        trimmed = self._less_passages(body, plan.wording)
        try:
            load(ResultKind.ANSWER, json.dumps(trimmed))
        except UnreadableResultError:
            return False
        plan.rewrite(row.id, trimmed)
        cited = tables.citations.c
        plan.changes.append(delete(tables.citations).where(cited.result_id == row.id, cited.version_id.in_(self._ids)))
        return True

    def _points_here(self, value: Any) -> bool:
        return any(words in self._ids for words in texts_in(value))

    def _less_passages(self, value: Any, wording: Wording, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: self._less_passages(inner, wording, name) for name, inner in value.items()}
        if isinstance(value, list):
            # A judged claim stays without that piece of evidence. Any other entry goes whole.
            kept = (each for each in value if key == "claims" or not self._points_here(each))
            return [self._less_passages(each, wording, key) for each in kept]
        return wording.blank(value) if isinstance(value, str) and key != "question" else value

    def _less_quotations(self, plan: Plan, value: Any, key: str = "", *, thorough: bool) -> Any:
        """`thorough` is for what is known to draw on the document, where even a short run of its words is a copy."""
        if isinstance(value, dict):
            reference = value.get("canonical_ref") or value.get("reference")
            meant = isinstance(reference, str) and self._is_meant(plan.case, reference)
            own = ("text",) if key in TYPED_FIELDS else ()  # A requirement may come with examples.
            kept = {
                name: self._less_quotations(plan, inner, key if name in own else name, thorough=thorough)
                for name, inner in value.items()
            }
            return kept | {name: BLANK for name in QUOTE_FIELDS if meant and value.get(name)}
        if isinstance(value, list):
            return [self._less_quotations(plan, each, key, thorough=thorough) for each in value]
        if not isinstance(value, str):
            return value
        if key in QUOTE_FIELDS and plan.wording.is_quoted_by(value):
            return BLANK
        if key in TYPED_FIELDS:
            return plan.wording.blank_marked(value)
        is_copy = thorough and key in (*QUOTE_FIELDS, *PASTED_FIELDS)
        return plan.wording.blank(value) if is_copy else plan.wording.blank_quotations(value)

    def _plan_unsent(self, connection: Connection, plan: Plan) -> None:
        """Drafts, held uploads, and the input of jobs that have not completed."""
        drafts, jobs, case = tables.drafts, tables.jobs, plan.case
        for draft in connection.execute(select(drafts).filter_by(case_id=case.id)).all():
            key = next((name for name in (*TYPED_FIELDS, *PASTED_FIELDS) if name in draft.key.split(".")), "")
            written = draft.text
            with suppress(ValueError, RecursionError):
                written = json.loads(draft.text) if draft.text.lstrip().startswith(("{", "[")) else draft.text
            kept = self._less_quotations(plan, written, key, thorough=plan.cites)
            plan.point_out("A draft", kept)
            if kept != written:
                text = kept if isinstance(kept, str) else json.dumps(kept, ensure_ascii=False, indent=1)
                plan.changes.append(update(drafts).filter_by(case_id=case.id, key=draft.key).values(text=text))
                plan.quotations.append(Affected(case=case.name, what="A draft", words=text))
        files = {version.sha256 for version in self._versions if version.case == case.name}
        held = tables.held_uploads.c
        copies = select(held.id).where(held.case_id == case.id, held.sha256.in_([v.sha256 for v in self._versions]))
        plan.changes += [delete(tables.held_uploads).filter_by(id=id_) for id_ in connection.scalars(copies)]
        worded = select(*jobs.c["id", "title", "arguments", "error"]).filter_by(case_id=case.id)
        for job in connection.execute(worded).all():
            upload = files and connection.scalar(select(jobs.c.upload).filter_by(id=job.id))
            kept = self._less_quotations(plan, {"arguments": job.arguments, "error": job.error}, thorough=plan.cites)
            kept["title"] = plan.wording.blank(job.title)
            if upload and digest(upload) in files:
                plan.changes.append(delete(jobs).filter_by(id=job.id))
            elif any(value != getattr(job, name) for name, value in kept.items()):
                plan.changes.append(update(jobs).filter_by(id=job.id).values(kept))


def _trim_quotations(connection: Connection, plan: Plan, row: Row[*tuple[Any, ...]], request: Any, title: str) -> bool:
    """Keep a check's findings, less its quotations of a document on which none of them rests."""
    stored = connection.scalar(select(tables.results.c.body).filter_by(id=row.id))
    changed = {old: new for old, new in zip(texts_in(row.request), texts_in(request), strict=True) if old != new}
    try:
        body = less_quotations(ResultKind(row.kind), json.loads(stored), changed, plan.wording)
        load(ResultKind(row.kind), json.dumps(body))
    except (ValueError, TypeError, KeyError, UnreadableResultError):  # It is blanked already, or cannot be read.
        return False
    plan.rewrite(row.id, body, request=request, title=title)
    plan.requests[row.id] = {"request_sha256": digest(request), "title_sha256": digest(title)}
    plan.quotations.append(Affected(case=plan.case.name, what="A check", words=title))
    return True


def _trim_examples(connection: Connection, plan: Plan, row: Row[*tuple[Any, ...]]) -> None:
    """A run of a saved checklist holds its examples, which may have been pasted from any document."""
    if row.kind != ResultKind.CHECKLIST:
        return
    stored = connection.scalar(select(tables.results.c.body).filter_by(id=row.id))
    with suppress(ValueError, TypeError, KeyError):  # It is blanked already, or cannot be read.
        body = json.loads(stored)
        for requirement in (each["requirement"] for each in body["rows"] if each["requirement"].get("examples")):
            requirement["examples"] = [each for each in requirement["examples"] if not plan.wording.is_quoted_by(each)]
        if body != json.loads(stored):
            plan.rewrite(row.id, body)


def _plan_notes(connection: Connection, plan: Plan) -> None:
    for entry in history.entries(connection, plan.case.id, tables.history.c.note.is_not(None)):
        note = plan.wording.blank_quotations(entry.note or "")
        plan.point_out("A note", note)
        if note != entry.note:
            ours = update(tables.history).filter_by(case_id=plan.case.id, number=entry.number)
            plan.changes.append(ours.values(note=note))
            plan.notes[str(entry.number)] = digest(note)
            plan.quotations.append(Affected(case=plan.case.name, what="A note", words=note))


def _rewritten(result_id: str, **values: Any) -> list[Executable]:
    return [
        update(tables.results).filter_by(id=result_id).values(**values, indexed=False),
        delete(tables.items).filter_by(result_id=result_id),
    ]


def texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from texts_in(inner)
