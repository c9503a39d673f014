"""Points to the figure that a question's facts go into: a period, a rate or a price."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from workbench.ask.entailment import Selection, odds_of, read_answer
from workbench.ask.form import Kind
from workbench.ask.lookup import Candidate, Lookup
from workbench.ask.lookup.candidates import SUREST, ranked
from workbench.ask.scope import overlap
from workbench.ask.steps import input_of, words_beside
from workbench.ask.working.pairing import starting_event
from workbench.evidence import Clause
from workbench.models.nli import Encoding, Nli
from workbench.results.working import Sentence, Working
from workbench.text.quantities import Bound, Quantity, QuantityKind

# A figure is used from this chance on, after this part of its best rival's chance is taken off.
POINTED_FROM, RIVAL_WEIGHT = 0.35, 0.5
# From this chance on, another document's figure is shown beside the result.
RIVAL_FROM = 0.15

Figures = Callable[[Clause], Sequence[Quantity]]


@dataclass(frozen=True, eq=False)
class Pointed:
    rule: Candidate
    figure: Quantity


@dataclass(frozen=True)
class Pointer:
    """Serves one question. Raises `ModelUnavailableError`."""

    lookup: Lookup
    nli: Nli
    _rivals: list[Pointed] = field(default_factory=list)

    def point(self, question: str, kind: Kind, figures: Figures) -> list[Pointed]:
        """The likeliest, then its rivals with other values in other documents. Empty if none is likely."""
        chances = self.selection(question, kind, figures).chances()

        def lead(own: Pointed) -> float:
            beside = (each for each in chances if each.rule.span.reading_id == own.rule.span.reading_id)
            rival = max((chances[each] for each in beside if not each.figure.same_value(own.figure)), default=0)
            return chances[own] - RIVAL_WEIGHT * rival

        likely = [each for each in chances if lead(each) >= POINTED_FROM]
        best = min(likely, key=lambda each: each.rule.clause.is_recital, default=None)  # A recital binds nobody.
        chances = {best: chances[best]} | chances if best else {}
        by_document: dict[str, Pointed] = {}
        for each in chances:
            if best and chances[each] >= RIVAL_FROM and (each is best or not each.figure.same_value(best.figure)):
                by_document.setdefault(each.rule.span.reading_id, each)
        self._rivals.extend(list(by_document.values())[1:])
        return list(by_document.values())

    def with_rivals(self, working: Working) -> Working:
        """Quotes the rival figures that the result does not use."""
        inputs, sentences = list(working.inputs), list(working.sentences)
        for each in self._rivals:
            if not any(overlap(each.rule.span, read.span) for read in inputs):
                text = f"{each.rule.clause.document_name} may give another figure: “{each.rule.clause.text}”"
                sentences.append(Sentence(text=text, cites=(len(inputs),)))
                inputs.append(input_of(each.rule.clause, each.figure, "Another figure"))
        return working.model_copy(update={"inputs": tuple(inputs), "sentences": tuple(sentences)})

    def selection(self, question: str, kind: Kind, figures: Figures) -> Selection[Pointed]:
        odds = {
            Pointed(rule, figure): max(-SUREST, rule.odds_of(figure))
            for rule in ranked(self.lookup.read(question, kind, figures))
            for figure in figures(rule.clause)
        }
        found = {}
        for each, own in odds.items():
            clause, figure = each.rule.clause, each.figure
            beside = [other for other in odds if other.rule is each.rule]
            event = starting_event(clause.text, figure) if figure.kind is QuantityKind.DURATION else None
            found[each] = {
                name: each.rule.signals[name] for name in ("reranker", "fine_meaning", "words", "reader", "short_text")
            } | {
                "share": odds_of(each.rule.share),
                "odds": own,
                "behind_in_clause": max(odds[other] for other in beside) - own,
                "behind": max(odds.values()) - own,
                "alone": len(beside) == 1,
                "weak": figure.weak,
                "period": kind is Kind.LENGTH,
                "sum": figure.kind is QuantityKind.MONEY and not figure.per,
                "threshold": figure.bound in (Bound.MORE_THAN, Bound.LESS_THAN),
                "beside_meaning": self.lookup.nearness(question, words_beside(clause.text, clause.quantities, figure)),
                "has_event": bool(event),
                "event_meaning": self.lookup.nearness(question, event) if event else 0,
            }
        return Selection("figure", found, self.nli, self._read)

    def _read(self, pointed: Pointed) -> list[Encoding]:
        return [read_answer(self.nli, pointed.rule.clause.wording, pointed.rule.question, pointed.figure.text)]
