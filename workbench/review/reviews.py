"""What a reviewer can do with a case once it has been checked. Each verb calls the module that does it."""

from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path

from workbench.documents import Span
from workbench.errors import ConflictError, NotFoundError
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.library.versions import Day
from workbench.progress import Progress, silent
from workbench.review import (
    approval,
    case_file,
    checklist_runs,
    deciding,
    downloads,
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
from workbench.review.erasing import Erasure
from workbench.review.events import History, history_of
from workbench.review.grid import Grid
from workbench.review.listing import PAGE_SIZE, Detail, ItemFilter, Listing, Page, Related
from workbench.review.overview import Overview, StaleCheck, made_stale, overview_of
from workbench.review.pack.layout import Pack
from workbench.review.records import Action, Decision, Item, ItemKind
from workbench.review.register import CaseRow
from workbench.review.replies import Reply
from workbench.review.revisions import Revision
from workbench.review.signing import Signature


class Reviews:
    """One tenant's reviews. A case is given by its name, and None is the shared library."""

    def __init__(self, context: ReviewContext, run_again: revisions.RunAgain) -> None:
        self.context, self._listing, self._run_again = context, Listing(context), run_again
        context.results.after_keeping = partial(index.catch_up, context)
        context.results.before_revising = partial(revisions.refuse_empty_revision, context)

    def overview(self, case: str | None) -> Overview:
        """The counts for the list of cases, and the checks that need a re-check, with why."""
        return overview_of(self._listing, case)

    def made_stale(self, document_id: str) -> list[StaleCheck]:
        """The checks, in every case, that are stale through what has happened to this version's document."""
        return made_stale(self._listing, document_id)

    def items(
        self,
        case: str | None,
        showing: ItemFilter = ItemFilter.ALL,
        *,
        kinds: Collection[ItemKind] = (),
        result_id: str | None = None,
        page: int = 1,
        size: int = PAGE_SIZE,
    ) -> Page:
        """One page of the items of the latest revision of each result, the worst first."""
        return self._listing.page(case, showing, kinds, result_id, page, size)

    def of_result(self, result_id: str) -> dict[str, Item]:
        """A result's items by their keys, for a page that shows the result. One that was revised since has none."""
        return self._listing.of_result(result_id)

    def item(self, case: str | None, item_id: str) -> Item:
        return self._listing.item(case, item_id)

    def detail(self, case: str | None, item_id: str) -> Detail:
        """An item with its reasons, its quotes in their context, and what it rests on or carries."""
        return self._listing.detail(case, item_id)

    def related(self, item: Item) -> Related:
        """What the item rests on, and what rests on it."""
        return self._listing.related(item)

    def next_undecided(self, case: str | None, after: str | None = None) -> Item | None:
        """The worst undecided item. From one that is left undecided, the next after it, starting over at the end."""
        return self._listing.next_undecided(case, after)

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
        place = self._caught_up(case)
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
        request = own_findings.checked_request(issue, rating, passages, reviewer, origin)
        return own_findings.write(self._listing, case, request, revises)

    def findings_by_origin(self, case: str | None) -> dict[str, Result]:
        """The reviewers' findings that promote a lead or reword a finding, by the id of that."""
        return own_findings.by_origin(self.context, self.context.cases.get(case))

    def requests(self, case: str | None) -> list[Item]:
        """The items on which more was asked for, the soonest due first."""
        return self._listing.requests(case)

    def replies(self, case: str | None) -> dict[int, tuple[Reply, ...]]:
        """By the number of the decision that asked."""
        return replies.in_case(self.context, self.context.cases.get(case))

    def record_reply(self, case: str | None, item_id: str, reviewer: str, reply: str) -> None:
        replies.record(self.context, self.context.cases.get(case), self.item(case, item_id), reviewer, reply)

    def by_supplier(self, asked: Sequence[Item]) -> dict[str, list[Item]]:
        """Those of the items that are cells of a checklist, by the name of their supplier."""
        return checklist_runs.by_supplier(self.context, asked)

    def letter(self, case: str | None, reviewer: str = "", *, supplier: str | None = None) -> bytes:
        """The requests that have no reply yet, as one letter in a Word file. With `supplier`, those on its cells."""
        return downloads.letter(self._listing, case, reviewer, supplier)

    def extract(self, case: str | None, item_id: str) -> bytes:
        """One item and its decision, as a PDF of one page."""
        return downloads.extract(self._listing, case, item_id)

    def grid(self, result_ids: Sequence[str]) -> Grid:
        """The suppliers of those checklists, the worst first, with the decisions on their cells."""
        return checklist_runs.grid_of(self._listing, result_ids)

    def checklist_workbook(self, result_ids: Sequence[str]) -> bytes:
        return downloads.checklist_workbook(self._listing, result_ids)

    def runs_like(self, result_id: str) -> list[str]:
        """That checklist, and the latest revision of every other run of the same rules, in any case."""
        return checklist_runs.runs_like(self.context, result_id)

    def row_decision(self, result: Result, row_id: str) -> Decision | None:
        """One that was made on an earlier revision, when a decision still covered a checklist's whole row."""
        return checklist_runs.row_decision(self.context, result, row_id)

    def draft(self, case: str | None, item_id: str, reviewer: str) -> str:
        return self.context.cases.draft(self.context.cases.get(case), deciding.draft_key(item_id, reviewer))

    def keep_draft(self, case: str | None, item_id: str, reviewer: str, note: str) -> None:
        """Keep a half-typed note. It goes when that reviewer decides the item."""
        self.context.cases.keep_draft(self.context.cases.get(case), deciding.draft_key(item_id, reviewer), note)

    def recheck(self, result_id: str, progress: Progress = silent) -> Revision:
        """Run the result's latest revision again on the versions that now apply. Only a graph needs no model."""
        return revisions.recheck(self.context, self._run_again, result_id, progress)

    def restore(self, result_id: str, progress: Progress = silent) -> Revision:
        """Check what an earlier revision was asked again, as the newest. The history says that it was restored."""
        return revisions.restore(self.context, self._run_again, result_id, progress)

    def changes(self, result_id: str) -> Revision:
        """A result beside the one that it revises."""
        return revisions.changes_in(self.context, result_id)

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
        return case_file.of_case(self.context, self.context.cases.get(case))

    def describe(self, case: str | None, subject: str, owner: str) -> None:
        case_file.describe(self.context, self.context.cases.get(case), subject, owner)

    def conclude(self, case: str | None, verdict: str, reviewer: str, reasons: str, next_review: Day = None) -> None:
        case_file.conclude(self.context, self.context.cases.get(case), verdict, reviewer, reasons, next_review)

    def submit(self, case: str | None, reviewer: str, note: str = "", *, seen: int | None = None) -> None:
        """Hand the case, with the reviewer's own conclusion, to a second person."""
        approval.submit(self.context, self._caught_up(case), reviewer, note, seen)

    def send_back(self, case: str | None, reviewer: str, note: str) -> None:
        approval.send_back(self.context, self.context.cases.get(case), reviewer, note)

    def sign(self, case: str | None, reviewer: str, note: str = "", *, seen: int | None = None) -> Signature:
        """Freeze the case. With the `seen` of its overview, a case that has changed since is refused.

        Where a second person must approve, another reviewer must have submitted it as it now stands.
        """
        return approval.sign(self.context, self._caught_up(case), reviewer, note, seen)

    def reopen(self, case: str | None, reviewer: str, reason: str) -> None:
        signing.reopen(self.context, self.context.cases.get(case), reviewer, reason)

    def history(self, case: str | None) -> History:
        """Every event in words, and each way in which the stored record is not as it was written."""
        return history_of(self.context, self._caught_up(case))

    def export(self, case: str | None, out: str | Path | None = None, *, reviewer: str | None = None) -> Pack:
        """The audit pack, which is also written to `out` where that is given. The history records its fingerprint."""
        from workbench.review.pack.writing import export  # It loads the PDF library.

        return export(self.context, self._caught_up(case), None if out is None else Path(out), reviewer)

    def preview_erasure(self, case: str) -> Erasure:
        return erasing.preview(self.context, self.context.cases.get(case))

    def erase(self, case: str, reviewer: str | None = None) -> Erasure:
        """Erase a case for good, signed or not. The caller has asked for a confirmation."""
        self._listing.forget()
        return erasing.erase(self.context, self.context.cases.get(case), reviewer)

    def _caught_up(self, case: str | None) -> Case:
        return self._listing.open(case)[0]
