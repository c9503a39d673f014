"""Builds an answer's proof: where each figure was read, each calculation redone, and each rule's verdict."""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cached_property

from workbench.ask.draft import MARKERS, Draft, Line
from workbench.ask.scope import Scope
from workbench.claims.document import statements_at
from workbench.documents import Range, Span
from workbench.judge.quantity_comparison import same_figure
from workbench.results.answer import Basis
from workbench.results.plan import Note, Plan, Source
from workbench.results.proof import Computed, Ground, Observed, Proof, ProofStats, ProofVerdict, Ruled
from workbench.results.working import ComputedStep
from workbench.text.arithmetic import Calculation, find_calculations, plain
from workbench.text.quantities import Quantity, find_quantities
from workbench.text.quoted import quoted_passages
from workbench.text.quotes import Binder, Quotation

AnyStep = Observed | Computed | Ruled

# Turning a share into a percentage takes a number that no document has to state.
CONSTANTS = (Decimal(1), Decimal(100))
# Fewer words in quotation marks are a term, not a quotation.
SHORTEST_QUOTATION = 4
LONGEST_STATEMENT = 300
_FIRMNESS = list(Ground)


class Chain:
    """The steps of one draft, and what they showed about each of its sentences."""

    def __init__(self, draft: Draft, plan: Plan, scope: Scope, question: str = "") -> None:
        self._plan = plan
        self._scope = scope
        self._steps: list[AnyStep] = []
        self._holes: list[str] = []
        self._results: set[Decimal] = set()
        self._asked = {figure.value for figure in find_quantities(question)}
        self._stated: dict[int, list[Quantity]] = {}
        self.wrong: dict[Line, Computed] = {}
        """The sentences with a calculation that does not hold."""
        self.worked: set[Line] = set()
        """The sentences with a result that code confirmed, and no figure that it could not."""
        if draft.basis is Basis.WRITTEN:
            self._follow(draft)
        elif draft.basis is Basis.WORKED_OUT:
            self._add_note(next(note for note in plan.notes if note.asked))
        else:
            for source in self._known(draft.cites):
                self._observe(source, Ground.EXACT, source.quote)

    def proof(self) -> Proof | None:
        """None where there is nothing to show."""
        if not self._steps and not self._holes:
            return None
        order = ["observed", "computed", "rule"]
        steps = sorted(dict.fromkeys(self._steps), key=lambda step: order.index(step.kind))
        holes = tuple(dict.fromkeys(self._holes))
        weakest = max([step.ground for step in steps] + [Ground.UNVERIFIED] * bool(holes), key=_FIRMNESS.index)
        verdicts = {Ground.REFUTED: ProofVerdict.BROKEN, Ground.UNVERIFIED: ProofVerdict.PARTIAL}
        kinds = Counter(step.kind for step in steps)
        return Proof(
            verdict=verdicts.get(weakest, ProofVerdict.VERIFIED),
            weakest_link=weakest,
            holes=holes,
            stats=ProofStats(
                total=len(steps),
                observed=kinds["observed"],
                computed=kinds["computed"],
                rule=kinds["rule"],
                computed_refuted=sum(step.ground is Ground.REFUTED for step in steps),
                holes=len(holes),
            ),
            steps=tuple(step.model_copy(update={"no": no}) for no, step in enumerate(steps, 1)),
        )

    def _add_note(self, note: Note) -> None:
        for given, number in zip(note.working.inputs, note.source_nos, strict=True):
            figure = f": {self._scope.text(given.figure)}" if given.figure else ""
            self._observe(self._plan.spans[number - 1], Ground.EXACT, given.what + figure, given.figure)
        self._steps += [self._computed_by_code(note, step) for step in note.working.computed]
        self._add_rules(note)

    def _add_rules(self, note: Note) -> None:
        for rule in note.working.rules:
            inputs = [i for i, given in enumerate(note.working.inputs) if given.span in (rule.requirement, rule.fact)]
            self._steps.append(
                Ruled(
                    ground=Ground.EXACT if rule.fact else Ground.UNVERIFIED,
                    statement=rule.reason,
                    verdict=rule.verdict,
                    requirement=rule.requirement,
                    fact=rule.fact,
                    source_nos=tuple(note.markers(inputs)),
                )
            )

    def _computed_by_code(self, note: Note, step: ComputedStep) -> Computed:
        inputs = [note.working.inputs[index] for index in step.inputs]
        return Computed(
            ground=Ground.EXACT,
            statement=f"{step.expression} = {step.shown}",
            expression=f"{step.expression} = {step.shown}",
            inputs=tuple(self._scope.text(given.figure) if given.figure else given.what for given in inputs),
            given=step.given,
            result=step.shown,
            terms=len(inputs) + len(step.given),
            recomputed=plain(step.result),
            arithmetic_ok=True,
            inputs_grounded=True,
            source_nos=tuple(note.markers(step.inputs)),
        )

    def _follow(self, draft: Draft) -> None:
        """An LLM's text: nothing in it is taken on trust."""
        self._holes += [f"[S{number}]" for number in draft.cites if self._plan.source(number) is None]
        blanked = MARKERS.sub(lambda markers: " " * len(markers[0]), draft.text)
        calculations = find_calculations(blanked)
        for calculation in calculations:
            lines = [line for line in draft.lines if line.span.overlaps(calculation)]
            step = self._redo(calculation, [number for line in lines for number in line.cites] or draft.cites)
            if not step.arithmetic_ok:
                self.wrong |= dict.fromkeys(lines, step)
        for line in draft.lines:
            self._follow_line(line, blanked, calculations)
        observed = {step.source_no for step in self._steps if isinstance(step, Observed)}
        for source in self._known(draft.cites):
            if source.source_no not in observed:
                self._observe(source, Ground.EXACT, source.quote)
        for note in self._plan.notes:
            if draft.answered and (note.asked or set(note.source_nos) & set(draft.cites)):
                self._add_rules(note)

    def _follow_line(self, line: Line, text: str, calculations: Sequence[Calculation]) -> None:
        words, holes = line.span.slice(text), len(self._holes)
        shown = [calculation for calculation in calculations if calculation.overlaps(line.span)]
        worked = bool(shown)
        for figure in find_quantities(words):
            place = Range(start=line.span.start + figure.start, end=line.span.start + figure.end)
            if figure.weak or any(calculation.overlaps(place) for calculation in shown):
                continue
            if wrong := next((step for step in self.wrong.values() if _value(step.result) == figure.value), None):
                self.wrong.setdefault(line, wrong)
            elif figure.value in self._results or self._relayed(figure):
                worked = True
            elif self._ground(figure, line.cites) is None and not self._is_given(figure):
                self._holes.append(figure.text)
        for quoted in quoted_passages(words):
            if len(quoted.words.split()) >= SHORTEST_QUOTATION:
                self._bind(quoted.words, line.cites)
        sound = all(step.inputs_grounded for step in self._steps if isinstance(step, Computed))
        if worked and sound and len(self._holes) == holes:
            self.worked.add(line)

    def _redo(self, calculation: Calculation, cites: Sequence[int]) -> Computed:
        grounds, sources, given = [], [], []
        for operand in calculation.operands:
            figure = next(iter(find_quantities(operand.text)), None)
            if figure and (figure.value in self._results or self._relayed(figure)):
                continue
            if figure and (step := self._ground(figure, cites)):
                grounds.append(step.ground)
                sources.append(step.source_no)
            elif figure and figure.value in self._asked:
                given.append(operand.text)
            elif operand.value not in (*CONSTANTS, len(calculation.operands) - 1):  # An average divides by its count.
                grounds.append(Ground.UNVERIFIED)
                self._holes.append(operand.text)
        recomputed = None if calculation.recomputed is None else plain(calculation.recomputed)
        expression = " ".join(calculation.text.split())
        if calculation.is_right:
            self._results.add(_value(calculation.result.text))
            statement = expression
        else:
            statement = f"{expression} is wrong: " + (
                f"it comes to {calculation.recomputed:,f}." if recomputed else "it has no value."
            )
        computed = Computed(
            ground=max(grounds, key=_FIRMNESS.index, default=Ground.EXACT) if calculation.is_right else Ground.REFUTED,
            statement=statement,
            expression=expression,
            inputs=tuple(operand.text for operand in calculation.operands),
            given=tuple(given),
            result=calculation.result.text,
            terms=len(calculation.operands),
            recomputed=recomputed,
            arithmetic_ok=calculation.is_right,
            inputs_grounded=Ground.UNVERIFIED not in grounds,
            source_nos=tuple(sorted(set(sources))),
        )
        self._steps.append(computed)
        return computed

    def _is_given(self, figure: Quantity) -> bool:
        """Whether a calculation took it from the question. Any other figure there may be a false premise."""
        given = [words for note in self._plan.notes for step in note.working.computed for words in step.given]
        given += [words for step in self._steps if isinstance(step, Computed) for words in step.given]
        return figure.value in map(_value, given)

    def _relayed(self, figure: Quantity) -> bool:
        """Whether the figure is a result that code gave the writer. Its step then joins the chain."""
        for note in self._plan.notes:
            for step in note.working.computed:
                if figure.value in (abs(step.result), _value(step.shown)):
                    self._steps.append(self._computed_by_code(note, step))
                    return True
        return False

    def _ground(self, figure: Quantity, cites: Sequence[int]) -> Observed | None:
        for source in self._cited_first(cites):
            if same := [stated for stated in self._figures_of(source) if same_figure(figure, stated)]:
                exact = any(stated.text == figure.text for stated in same)
                ground = Ground.RELOCATED if source.source_no not in cites else Ground.TOLERANT
                ground = Ground.EXACT if exact and ground is Ground.TOLERANT else ground
                return self._observe(source, ground, figure.text, _within(source, same[0].text))
        return None

    def _bind(self, words: str, cites: Sequence[int]) -> None:
        quotation = Quotation.parse(words)
        for source in self._cited_first(cites):
            if places := self._binders[source.span.reading_id].places(quotation, source.span):
                span = source.span.model_copy(update={"start": places[0][0].start, "end": places[0][-1].end})
                self._observe(source, Ground.EXACT if source.source_no in cites else Ground.RELOCATED, words, span)
                return
        self._holes.append(f"“{words}”")

    @cached_property
    def _binders(self) -> dict[str, Binder]:
        return {reading.id: Binder(reading) for reading in self._scope.readings}

    def _figures_of(self, source: Source) -> list[Quantity]:
        if source.source_no not in self._stated:
            found = statements_at(self._scope.reading(source.span), source.span)
            typed = [figure for statement in found for figure in statement.quantities]
            self._stated[source.source_no] = typed + find_quantities(f"{source.context}\n{source.quote}")
        return self._stated[source.source_no]

    def _cited_first(self, cites: Sequence[int]) -> list[Source]:
        return self._known(cites) + [s for s in self._plan.spans if s.tokens and s.source_no not in cites]

    def _known(self, cites: Iterable[int]) -> list[Source]:
        return [source for number in cites if (source := self._plan.source(number))]

    def _observe(self, source: Source, ground: Ground, words: str, span: Span | None = None) -> Observed:
        words = " ".join(words.split())
        step = Observed(
            ground=ground,
            statement=words if len(words) <= LONGEST_STATEMENT else f"{words[:LONGEST_STATEMENT]}…",
            source_no=source.source_no,
            page_no=self._scope.reading(source.span).page_at((span or source.span).start),
            layer=source.kind,
            span=span or source.span,
        )
        self._steps.append(step)
        return step


def _value(words: str) -> Decimal:
    return next((abs(figure.value) for figure in find_quantities(words)), Decimal("Infinity"))


def _within(source: Source, words: str) -> Span | None:
    """The words' place in the source, where they stand there only once."""
    if source.quote.count(words) != 1:
        return None
    start = source.span.start + source.quote.index(words)
    return source.span.model_copy(update={"start": start, "end": start + len(words)})
