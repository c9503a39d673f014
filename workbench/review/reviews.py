"""What a reviewer does with a case once it has been checked."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import date
from functools import lru_cache, partial
from math import ceil
from pathlib import Path

from sqlalchemy import ColumnElement, Connection, func, select, tuple_

from workbench.documents import Span
from workbench.errors import (
    ConflictError,
    ForbiddenError,
    NotFoundError,
    UnreadableResultError,
    WorkbenchError,
    checked,
)
from workbench.library import history
from workbench.library.actors import acting
from workbench.library.blanking import cases_using
from workbench.library.cases import Case
from workbench.library.history import Entry
from workbench.library.names import checked_name
from workbench.library.results import Result
from workbench.library.versions import Day
from workbench.progress import Progress, silent
from workbench.requests import OwnFindingRequest
from workbench.results.checklist import Checklist, cell_key
from workbench.results.own_finding import Rating
from workbench.results.stored import ResultKind
from workbench.review import (
    approval,
    case_file,
    deciding,
    erasing,
    index,
    own_findings,
    register,
    replies,
    revisions,
    signing,
)
from workbench.review.case_file import CaseFile
from workbench.review.context import ReviewContext
from workbench.review.events import events
from workbench.review.grid import Grid
from workbench.review.grid_workbook import as_workbook
from workbench.review.index import WORST_FIRST, items
from workbench.review.pack.withholding import Withholding
from workbench.review.passages import Passages
from workbench.review.records import (
    Action,
    Decision,
    Detail,
    Erasure,
    History,
    Item,
    ItemKind,
    Overview,
    Pack,
    Page,
    Related,
    Reply,
    Revision,
    Showing,
    Signature,
    StaleCheck,
)
from workbench.review.register import CaseRow
from workbench.review.staleness import Versions
from workbench.review.subjects import Quote
from workbench.store import tables

PAGE_SIZE = 25
LARGEST_PAGE = 1000
CACHED_RESULTS = 16
BLANKED = "A document that it cited has been removed, and its findings with it."
UNREADABLE = "Its stored result cannot be read, so its findings are not shown."


class Reviews:
    """One tenant's reviews. A case is given by its name, and None is the shared library."""

    def __init__(self, context: ReviewContext, run_again: Callable[[Case, Result, Result, Progress], str]) -> None:
        self.context, self._run_again = context, run_again
        context.results.after_keeping = partial(index.catch_up, context)
        context.results.before_revising = partial(revisions.refuse_empty_revision, context)
        # A result never changes, and one that is blanked is another key.
        self._findings = lru_cache(CACHED_RESULTS)(
            lambda case, kept: [index.item_id(case, kept, subject) for subject in index.subjects(context, kept)]
        )

    def overview(self, case: str | None) -> Overview:
        """The counts for the list of cases, and the checks that need a re-check, with why."""
        place, versions = self._open(case)
        with self.context.cases.database.read() as connection:
            by_action = select(items.c.action, func.count()).filter_by(case_id=place.id).group_by(items.c.action)
            actions: Counter[str | None] = Counter(dict(connection.execute(by_action).all()))
            stale = index.stale_items(connection, place, versions)
            entry = signing.signing_entry(connection, place) if place.signed_at else None
            return Overview(
                total=actions.total(),
                undecided=actions[None],
                waiting=actions[Action.ASK_FOR_MORE],
                decided=actions.total() - actions[None] - actions[Action.ASK_FOR_MORE],
                stale=len(stale),
                stale_decisions=sum(item.decided for item in stale.values()),
                stale_checks=self._stale_checks(place, stale.values()),
                signature=entry and signing.signature_of(entry),
                seen=signing.last_change(connection, place),
            )

    def made_stale(self, document_id: str) -> list[StaleCheck]:
        """The checks, in every case, that are stale through what has happened to this version's document."""
        catalogue = self.context.catalogue
        ids = [version.id for version in catalogue.versions_of(catalogue.document(document_id))]
        with self.context.cases.database.read() as connection:
            citing = cases_using(connection, ids)
        stale = (check for case in citing for check in self.overview(case.name).stale_checks)
        return sorted(
            (check for check in stale if set(ids) & set(check.version_ids)), key=lambda c: c.result.case or ""
        )

    def items(
        self,
        case: str | None,
        showing: Showing = Showing.ALL,
        *,
        kinds: Collection[ItemKind] = (),
        result_id: str | None = None,
        page: int = 1,
        size: int = PAGE_SIZE,
    ) -> Page:
        """One page of the items of the latest revision of each result, the worst first."""
        if not 1 <= size <= LARGEST_PAGE:
            raise WorkbenchError(f"size: a page holds 1 to {LARGEST_PAGE:,} items.")
        place, versions = self._open(case)
        with self.context.cases.database.read() as connection:
            conditions: list[ColumnElement[bool]] = [items.c.kind.in_(kinds)] if kinds else []
            conditions += [items.c.result_id == result_id] if result_id else []
            conditions += _shown(showing, connection, place, versions)
            total = connection.scalar(select(func.count()).where(items.c.case_id == place.id, *conditions)) or 0
            pages = max(1, ceil(total / size))
            number = min(max(1, page), pages)
            found = index.read(connection, place, versions, *conditions, offset=(number - 1) * size, limit=size)
        return Page(items=tuple(found), total=total, number=number, pages=pages)

    def of_result(self, result_id: str) -> dict[str, Item]:
        """A result's items by their keys, for a page that shows the result. One that was revised since has none."""
        result = self.context.results.get(result_id)
        place, versions = self._open(result.case)
        if self.context.results.revisions(result)[0].id != result.id:
            return {}
        ours: ColumnElement[bool] = items.c.result_id == result.id
        if result.kind == "cross_check":  # A later cross-check may hold the same finding.
            ours = items.c.id.in_(self._findings(place, result))
        return {item.key: item for item in self._read(place, versions, ours)}

    def item(self, case: str | None, item_id: str) -> Item:
        if found := self._read(*self._open(case), items.c.id == item_id, limit=1):
            return found[0]
        raise NotFoundError(deciding.NO_SUCH_ITEM)

    def detail(self, case: str | None, item_id: str) -> Detail:
        """An item with its reasons, its quotes in their context, and what it rests on or carries."""
        item, (place, versions) = self.item(case, item_id), self._open(case)
        explained, excerpt = self._explanation(place, item), versions.passages.excerpt
        evidence = item.decision and item.decision.evidence
        return Detail(
            item=item,
            because=() if index.draws_on_withheld(item.stale) else explained.because,
            suggestion=explained.suggestion,
            excerpts=tuple(map(excerpt, explained.quotes)),
            attached=evidence and excerpt(Quote("Attached by the reviewer", evidence)),
            **dict(self._related(place, versions, explained)),
        )

    def related(self, item: Item) -> Related:
        """What the item rests on, and what rests on it."""
        place, versions = self._open(self.context.results.get(item.result_id).case)
        return self._related(place, versions, self._explanation(place, item))

    def next_undecided(self, case: str | None, after: str | None = None) -> Item | None:
        """The worst undecided item. From one that is left undecided, the next after it, starting over at the end."""
        place, versions = self._open(case)
        undecided = items.c.action.is_(None)
        with self.context.cases.database.read() as connection:
            here = connection.execute(select(*WORST_FIRST).where(items.c.id == (after or ""), undecided)).first()
        later = self._read(place, versions, undecided, tuple_(*WORST_FIRST) > tuple(here), limit=1) if here else []
        return next(iter(later or self._read(place, versions, undecided, limit=1)), None)

    def decide(
        self,
        case: str | None,
        item_id: str,
        action: Action | str,
        reviewer: str,
        note: str = "",
        *,
        seen: str,
        evidence: Span | None = None,
        owner: str | None = None,
        due: Day = None,
    ) -> Decision:
        """`seen` is that of the item as the reviewer saw it. If it has moved on, a `ConflictError` says how.

        A decision that is returned is on disk. When one is overtaken, its note is kept as the reviewer's draft.
        A request for more has an `owner`, by default the reviewer, and may be `due` on a day.
        """
        place, _ = self._open(case)
        try:
            return deciding.decide(self.context, place, item_id, action, reviewer, note, seen, evidence, owner, due)
        except (ConflictError, NotFoundError):
            if note:
                self.keep_draft(case, item_id, reviewer, note)
            raise

    def write_finding(
        self,
        case: str | None,
        issue: str,
        rating: str,
        passages: Sequence[Span],
        reviewer: str,
        *,
        origin: str | None = None,
        revises: str | None = None,
    ) -> Item:
        """The reviewer's own finding. `origin` is the id of a lead that it promotes, or a finding that it rewords."""
        reviewer, issue = checked_name("reviewer", reviewer), deciding.checked_note("issue", issue)
        if rating not in list(Rating):
            raise WorkbenchError("rating: rate the finding high, medium or low.")
        spans = list(dict.fromkeys(passages))
        request = checked(OwnFindingRequest, issue=issue, rating=rating, author=reviewer, spans=spans, origin=origin)
        place = self.context.cases.get(case)
        with acting(reviewer):
            kept = own_findings.keep(self.context, place, request, revises)
        if (item := next(iter(self.of_result(kept.id).values()), None)) is None:
            raise ConflictError("issue: this very finding was written before, and revised since. Edit that one.")
        reworded = self._read(*self._open(case), items.c.id == index.finding_id(place, origin)) if origin else []
        if not item.decision or item.decision.action is Action.REJECT:
            self.decide(case, item.id, Action.RAISE, reviewer, seen=item.seen)
        for other in reworded:
            if not other.decision or other.decision.action is not Action.REWORD:
                self.decide(case, other.id, Action.REWORD, reviewer, seen=other.seen)
        return self.item(case, item.id)

    def findings_by_origin(self, case: str | None) -> dict[str, Result]:
        """The reviewers' findings that promote a lead or reword a finding, by the id of that."""
        results = self.context.results
        own = reversed(results.latest(self.context.cases.get(case), ResultKind.OWN_FINDING))
        asked = ((results.request(result), result) for result in own if not result.unreadable)
        return {its.origin: result for its, result in asked if isinstance(its, OwnFindingRequest) and its.origin}

    def requests(self, case: str | None) -> list[Item]:
        """The items on which more was asked for, the soonest due first."""
        waiting = self._read(*self._open(case), items.c.action == Action.ASK_FOR_MORE.value)
        return sorted(waiting, key=lambda item: (item.decision and item.decision.due) or date.max)

    def replies(self, case: str | None) -> dict[int, tuple[Reply, ...]]:
        """By the number of the decision that asked."""
        place, replied = self.context.cases.get(case), tables.history.c.event == replies.REPLIED
        with self.context.cases.database.read() as connection:
            return replies.by_request(history.entries(connection, place.id, replied))

    def record_reply(self, case: str | None, item_id: str, reviewer: str, reply: str) -> None:
        replies.record(self.context, self.context.cases.get(case), self.item(case, item_id), reviewer, reply)

    def by_supplier(self, asked: Sequence[Item]) -> dict[str, list[Item]]:
        """Those of the items that are cells of a checklist, by the name of their supplier."""
        results, cells = self.context.results, [item for item in asked if item.kind is ItemKind.CELL]
        bodies = (results.body(results.get(id_), Checklist) for id_ in {item.result_id for item in cells})
        names = {cell_key(row, each): each.name for body in bodies for each in body.suppliers for row in body.rows}
        found = defaultdict(list)
        for item in cells:
            found[names[item.key]].append(item)
        return dict(found)

    def letter(self, case: str | None, reviewer: str = "", *, supplier: str | None = None) -> bytes:
        """The requests that have no reply yet, as one letter in a Word file. With `supplier`, those on its cells."""
        from workbench.review.pack.as_docx import as_docx
        from workbench.review.pack.letter import letter_of

        answered = self.replies(case)
        unanswered = [item for item in self.requests(case) if item.decision and item.decision.number not in answered]
        if supplier is not None:
            unanswered = self.by_supplier(unanswered).get(supplier, [])
        withholding = Withholding(self.context.catalogue, self.context.cases.get(case))
        withholding.knowing(self.context.results, (item.result_id for item in unanswered))
        return as_docx(letter_of(*withholding.masked((self.file(case).subject, unanswered)), reviewer))

    def extract(self, case: str | None, item_id: str) -> bytes:
        """One item and its decision, as a PDF of one page."""
        from workbench.review.pack.as_pdf import as_pdf
        from workbench.review.pack.extract import extract_of

        detail, signature = self.detail(case, item_id), self.overview(case).signature
        place = self.context.cases.get(case)
        withholding = Withholding(self.context.catalogue, place)
        withholding.knowing(self.context.results, [detail.item.result_id])
        told = withholding.masked((self.file(case), signature, detail, self.replies(case)))
        return as_pdf(extract_of(place.name, *told))

    def grid(self, result_ids: Sequence[str]) -> Grid:
        """The suppliers of those checklists, the worst first, with the decisions on their cells."""
        runs = []
        for result in map(self.context.results.get, result_ids):
            body = self.context.results.body(result, Checklist)
            if withheld := self._withheld(result):
                raise ForbiddenError(f"“{withheld[0]}” is restricted. Ask its owner to release it.")
            runs.append((result, body, self.of_result(result.id)))
        return Grid.of(runs)

    def checklist_workbook(self, result_ids: Sequence[str]) -> bytes:
        grid = self.grid(result_ids)
        for case in {column.result.case for column in grid.columns}:
            grid = Withholding(self.context.catalogue, self.context.cases.get(case)).masked(grid)
        return as_workbook(grid, Passages(self.context.catalogue))

    def runs_like(self, result_id: str) -> list[str]:
        """That checklist, and the latest revision of every other run of the same rules, in any case."""
        results = self.context.results

        def rules(result: Result) -> object:
            body = results.body(result, Checklist)
            return body.saved.name if body.saved else [row.id for row in body.rows]

        ours, cases = results.get(result_id), (self.context.cases.shared, *self.context.cases.all())
        others = [
            r for case in cases for r in results.latest(case, ResultKind.CHECKLIST) if r.thread_id != ours.thread_id
        ]
        wanted = rules(ours)

        def is_alike(result: Result) -> bool:
            try:
                return not result.blanked and not self._withheld(result) and rules(result) == wanted
            except UnreadableResultError:
                return False

        return [ours.id, *(r.id for r in others if is_alike(r))]

    def row_decision(self, result: Result, row_id: str) -> Decision | None:
        """One that was made on an earlier revision, when a decision still covered a checklist's whole row."""
        place = self.context.cases.get(result.case)
        item_id = index.thread_item_id(place, result, row_id)
        with self.context.cases.database.read() as connection:
            return next(iter(index.decisions_on(connection, place, [item_id])[item_id]), None)

    def _withheld(self, result: Result) -> list[str]:
        cited = self.context.catalogue.where(tables.versions.c.id.in_(self.context.results.cited(result)))
        return [document.name for document in cited if document.withheld]

    def draft(self, case: str | None, item_id: str, reviewer: str) -> str:
        return self.context.cases.draft(self.context.cases.get(case), deciding.draft_key(item_id, reviewer))

    def keep_draft(self, case: str | None, item_id: str, reviewer: str, note: str) -> None:
        """Keep a half-typed note. It goes when that reviewer decides the item."""
        self.context.cases.keep_draft(self.context.cases.get(case), deciding.draft_key(item_id, reviewer), note)

    def recheck(self, result_id: str, progress: Progress = silent) -> Revision:
        """Run the result's latest revision again on the versions that now apply. Only a graph needs no model."""
        latest = self.context.results.revisions(self.context.results.get(result_id))[0]
        place = self.context.cases.get(latest.case)
        self.context.cases.refuse_signed(place.name)
        return self.changes(self._run_again(place, latest, latest, progress))

    def restore(self, result_id: str, progress: Progress = silent) -> Revision:
        """Check what an earlier revision was asked again, as the newest. The history says that it was restored."""
        earlier = self.context.results.get(result_id)
        place, all_of_them = self.context.cases.get(earlier.case), self.context.results.revisions(earlier)
        if all_of_them[0].id == earlier.id:
            raise ConflictError("id: this is the latest revision already. Name an earlier one.")
        self.context.cases.refuse_signed(place.name)
        made = self._run_again(place, earlier, all_of_them[0], progress)
        with self.context.cases.changing(place) as connection:
            number = len(all_of_them) - all_of_them.index(earlier)
            history.append(connection, place.id, revisions.RESTORED, result_id=earlier.id, revision=number, made=made)
        return self.changes(made)

    def changes(self, result_id: str) -> Revision:
        """A result beside the one that it revises."""
        after = self.context.results.get(result_id)
        if after.revises is None:
            raise NotFoundError("This is the first revision of its check, so there is nothing to compare it with.")
        before = self.context.results.get(after.revises)
        return revisions.compare(self.context, self.context.cases.get(after.case), before, after)

    def register(self, search: str = "") -> list[CaseRow]:
        """Every case, or those that have the words, also in one of their decisions."""
        return register.rows(self.context, search)

    def register_workbook(self, rows: Sequence[CaseRow]) -> bytes:
        return register.as_xlsx(self.context, rows)

    def four_eyes(self) -> bool:
        """Whether a second person must approve a case."""
        return approval.is_required(self.context)

    def set_four_eyes(self, required: bool) -> None:
        approval.require(self.context, required)

    def start(self, name: str, subject: str = "", owner: str = "") -> Case:
        """A new case. A name that is taken is refused."""
        case_file.checked_description(subject, owner)
        case = self.context.cases.start_new(name)
        self.describe(name, subject, owner)
        return case

    def file(self, case: str | None) -> CaseFile:
        """The case's subject, owner and conclusion, and how far its approval has come."""
        place = self.context.cases.get(case)
        with self.context.cases.database.read() as connection:
            return case_file.read(connection, place)

    def describe(self, case: str | None, subject: str, owner: str) -> None:
        case_file.describe(self.context, self.context.cases.get(case), subject, owner)

    def conclude(self, case: str | None, verdict: str, reviewer: str, reasons: str, next_review: Day = None) -> None:
        case_file.conclude(self.context, self.context.cases.get(case), verdict, reviewer, reasons, next_review)

    def submit(self, case: str | None, reviewer: str, note: str = "", *, seen: int | None = None) -> None:
        """Hand the case, with the reviewer's own conclusion, to a second person."""
        approval.submit(self.context, self._open(case)[0], reviewer, note, seen)

    def send_back(self, case: str | None, reviewer: str, note: str) -> None:
        approval.send_back(self.context, self.context.cases.get(case), reviewer, note)

    def sign(self, case: str | None, reviewer: str, note: str = "", *, seen: int | None = None) -> Signature:
        """Freeze the case. With the `seen` of its overview, a case that has changed since is refused.

        Where a second person must approve, another reviewer must have submitted it as it now stands.
        """
        return approval.sign(self.context, self._open(case)[0], reviewer, note, seen)

    def reopen(self, case: str | None, reviewer: str, reason: str) -> None:
        signing.reopen(self.context, self.context.cases.get(case), reviewer, reason)

    def history(self, case: str | None) -> History:
        """Every event in words, and each way in which the stored record is not as it was written."""

        def told(place: Case, chain: list[Entry]) -> History:
            broken = signing.breaks(self.context, place, chain)
            return History(events=events(self.context, place, chain), breaks=tuple(broken))

        return signing.read_consistently(self.context, self._open(case)[0], told)

    def export(self, case: str | None, out: str | Path | None = None, *, reviewer: str | None = None) -> Pack:
        """The audit pack, which is also written to `out` where that is given. The history records its fingerprint."""
        from workbench.review.pack.writing import export  # It loads the PDF library.

        return export(self.context, self._open(case)[0], None if out is None else Path(out), reviewer)

    def preview_erasure(self, case: str) -> Erasure:
        return erasing.preview(self.context, self.context.cases.get(case))

    def erase(self, case: str, reviewer: str | None = None) -> Erasure:
        """Erase a case for good, signed or not. The caller has asked for a confirmation."""
        self._findings.cache_clear()
        return erasing.erase(self.context, self.context.cases.get(case), reviewer)

    def _open(self, case: str | None) -> tuple[Case, Versions]:
        place = self.context.cases.get(case)
        index.catch_up(self.context, place)
        return place, Versions(self.context.catalogue, place)

    def _read(
        self, case: Case, versions: Versions, *conditions: ColumnElement[bool], limit: int | None = None
    ) -> list[Item]:
        with self.context.cases.database.read() as connection:
            return index.read(connection, case, versions, *conditions, limit=limit)

    def _explanation(self, case: Case, item: Item) -> index.Explained:
        with self.context.cases.database.read() as connection:
            if explained := index.explanation(connection, case, item.id):
                return explained
        raise NotFoundError(deciding.NO_SUCH_ITEM)

    def _related(self, case: Case, versions: Versions, explained: index.Explained) -> Related:
        rests_on, carries = (
            tuple(self._read(case, versions, items.c.id.in_(ids))) if ids else ()
            for ids in (explained.rests_on, explained.carries)
        )
        return Related(rests_on=rests_on, carries=carries)

    def _stale_checks(self, case: Case, stale: Iterable[index.StaleItem]) -> tuple[StaleCheck, ...]:
        by_result = defaultdict(list)
        for item in stale:
            if not all(why.attached for why in item.reasons):
                by_result[item.result_id].append(item)

        def check(result: Result, stale: list[index.StaleItem]) -> StaleCheck:
            causes = {why for item in stale for why in item.reasons if not why.attached}
            lost = BLANKED if result.blanked else UNREADABLE if result.unreadable else None
            return StaleCheck(
                result=result,
                items=len(stale),
                decisions=sum(item.decided for item in stale),
                reasons=(lost,) if lost else tuple(sorted({why.message for why in causes})),
                version_ids=tuple(sorted({why.before_id for why in causes})),
            )

        latest = self.context.results.latest(case)
        return tuple(
            check(result, by_result[result.id])
            for result in latest
            if result.blanked or result.unreadable or result.id in by_result
        )


def _shown(showing: Showing, connection: Connection, case: Case, versions: Versions) -> list[ColumnElement[bool]]:
    match Showing(showing):
        case Showing.ALL:
            return []
        case Showing.UNDECIDED:
            return [items.c.action.is_(None)]
        case Showing.WAITING:
            return [items.c.action == Action.ASK_FOR_MORE.value]
        case Showing.DECIDED:
            return [items.c.action != Action.ASK_FOR_MORE.value]
        case Showing.STALE:
            return [index.among(index.stale_items(connection, case, versions))]
