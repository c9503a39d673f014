"""From a question to its plan, with all that was found on the way."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from workbench.ask import composing, layers, recall
from workbench.ask.form import Form
from workbench.ask.lookup import Choice, Lookup, choose
from workbench.ask.plan import LAYER_CAPS, Offer, pack
from workbench.ask.question import asks_for_the_place, names_a_page, pointed_at, without_page
from workbench.ask.scope import Scope, holds
from workbench.ask.tables import from_tables, select_rows
from workbench.ask.working import Calendar, Worker, with_limits
from workbench.documents import Span
from workbench.errors import ModelUnavailableError
from workbench.evidence import FoundBy, Hit, Search
from workbench.judge import Judge
from workbench.progress import Progress
from workbench.requests import AskRequest
from workbench.results.plan import Layer, Origin, Plan
from workbench.results.working import InputKind, RuleStep, Working
from workbench.settings.ask import AskSettings
from workbench.text.references import find_references

# More than a plan holds: the rest tell why a passage was not cited.
HITS = 40
NOT_APPLIED = "Code could not tell how this clause applies to the figures in your question, so nothing was worked out."


@dataclass
class Findings:
    hits: Sequence[Hit] = ()
    choice: Choice = field(default_factory=Choice)
    place: Sequence[Span] = ()
    """The provision or page, where the question asks only what that says."""
    working: Working | None = None
    rules: Sequence[RuleStep] = ()
    limits: list[str] = field(default_factory=list)
    could_not_read: str = ""
    """Why the local models gave no opinion."""


@dataclass(frozen=True)
class Planner:
    search: Search
    judge: Judge
    settings: AskSettings

    def plan(self, request: AskRequest, scope: Scope, progress: Progress) -> tuple[Plan, Findings]:
        found = Findings()
        if scope.page is None and names_a_page(request.question) and len(scope.readings) > 1:
            found.limits.append("The question names a page, but not whose. Name the document, or choose only one.")
        question = without_page(request.question) if scope.page else request.question
        rows = [row for row in select_rows(request.query, scope.readings) if scope.admits(row)] if request.query else []
        offers = recall.from_rows(rows, scope) + recall.from_page(scope, self.search)
        workings: list[Working] = []
        if scope.readings:
            self._work_out(request, question, rows, scope, found, progress)
        if scope.readings and (request.search or request.query is None):
            self._look_up(request, question, scope, found, progress)
            offers, workings = self._offers(request, question, offers, scope, found)
        workings[:0] = layers.rules(found.rules, scope)
        found.working = found.working and with_limits(found.working, scope)
        budget = request.budget_tokens or self.settings.budget_tokens
        return pack(scope, found.working, offers, workings, budget), found

    def _work_out(
        self, request: AskRequest, question: str, rows: list[Span], scope: Scope, found: Findings, progress: Progress
    ) -> None:
        progress("Working out", 0, 1)
        try:
            working = from_tables(question, scope.readings, self.judge.finder)
        except ModelUnavailableError as error:
            working = None
            found.limits.append(f"Nothing could be worked out. {error}")
        inputs = working.inputs if working else ()
        if not all(scope.confines(given.span) for given in inputs):
            working = None
        if request.query:
            # A result over other rows than the selected ones answers another question.
            of_tables = [given.span for given in inputs if given.kind is InputKind.TABLE]
            if not (of_tables and all(any(holds(row, span) for row in rows) for span in of_tables)):
                working = composing.selected_rows(rows, scope) if rows else None
        found.working = working

    def _look_up(self, request: AskRequest, question: str, scope: Scope, found: Findings, progress: Progress) -> None:
        result = self.search.search(question, scope.readings, top_k=HITS, page=scope.page, progress=progress)
        found.hits = result.hits
        found.limits += result.notices
        named = [hit.span for hit in result.hits if hit.found_by is FoundBy.REFERENCE]
        page = [offer.span for offer in recall.from_page(scope, self.search)]
        provisions = _whole(question, named, scope)
        if asks_for_the_place(request.question, scope.readings):
            found.place = provisions or page
        elif not found.working:
            try:
                self._read(Form(" ".join(question.split())), provisions, page, scope, found, progress)
            except ModelUnavailableError as error:
                found.could_not_read = str(error)

    def _read(
        self, form: Form, provisions: list[Span], page: list[Span], scope: Scope, found: Findings, progress: Progress
    ) -> None:
        """An answer is looked for only in the provision, page or document that the question names, if it names one."""
        records, within = Lookup(self.judge.finder.scope(scope.readings, progress), page, progress), provisions or page
        meant = None if within or len(scope.readings) == 1 else pointed_at(form.question, scope.readings)
        lookup = Lookup(self.judge.finder.scope([meant], progress) if meant else records.scope, within, progress)
        worker = Worker(form, records, self.judge, Calendar(self.settings.holiday_country))
        progress("Reading the nearest clauses", 0, 1)
        working = worker.work_out(lookup)
        # A rule with no figure to hold against it may still have a record in words: "It was paid on time."
        if working is None or not all(rule.fact for rule in working.rules):
            choice = choose(form, lookup, self.judge, self.settings.least_confidence)
            working = working if choice.yes is None else None
            found.choice = replace(choice, said=()) if working else choice
            found.limits += [NOT_APPLIED] * bool(found.choice.said and worker.gives_facts)
        if working and all(scope.confines(given.span) for given in working.inputs):
            found.working = working
        if not (working and working.rules):
            cited = working.inputs if working else found.choice.said
            found.rules = worker.rules_at([each.span for each in cited if each.span])

    def _offers(
        self, request: AskRequest, question: str, given: list[Offer], scope: Scope, found: Findings
    ) -> tuple[list[Offer], list[Working]]:
        choice = found.choice
        others = [each for each in choice.candidates if each.signals["meaning"] >= layers.LEAST_COSINE]
        near = list(dict.fromkeys([*choice.said, *(each.clause for each in (*choice.rivals, *others))]))
        offers = [*layers.claims(near, len(choice.said), scope), *given]
        if scope.page is None:
            offers += recall.from_places(found.place, Origin.SEARCH, scope, self.search)
            vouching = [offer.span for offer in offers[: min(len(near), LAYER_CAPS[Layer.CLAIM])]]
            offers += recall.from_search(found.hits, vouching, scope, request.top_k)
        # Only the documents that search or the lookup came upon, so that the layers cost the same in any library.
        met = {offer.span.reading_id for offer in offers} | {hit.span.reading_id for hit in found.hits}
        readings = [reading for reading in scope.readings if reading.id in met]
        items, summaries = layers.line_items(question, readings, scope)
        tables = [
            t for t in layers.tables(question, near, readings, scope) if not any(holds(t.span, i.span) for i in items)
        ]
        offers += [*items, *tables, *layers.entities(question, readings, scope)]
        return offers + recall.expanded(offers, scope, self.search, request.expand_depth), summaries


def _whole(question: str, named: Sequence[Span], scope: Scope) -> list[Span]:
    """The provisions that the question names, in the documents in which search found them."""
    places = []
    for reference in find_references(question):
        readings = {span.reading_id: scope.reading(span) for span in named}
        for reading in readings.values():
            if provision := reading.provision(reference.key):
                place = next((part for part in provision.parts if part.path == reference.path), provision)
                places.append(reading.span(place.start, place.end))
    return places
