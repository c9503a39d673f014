"""Evidence from the documents' structure: entities, tables, claims, line items and rules. No LLM takes part."""

import re
from collections.abc import Iterator, Sequence

from workbench.ask.plan import LAYER_CAPS, Offer
from workbench.ask.scope import Scope, holds
from workbench.ask.tables import line_summary
from workbench.claims import StatementKind, glossary
from workbench.claims.document import statements_at
from workbench.documents import Reading
from workbench.evidence import Clause
from workbench.results.plan import Layer, Origin
from workbench.results.working import Input, InputKind, RuleStep, Sentence, Working
from workbench.text.stems import stems

# Sentences on other subjects than the question's stay below this with the default embedder.
LEAST_COSINE = 0.25
# On search's scale, from 0 to 1: the nearest sentences go first, and a name's introduction last.
CLAIM_WEIGHT = 1.0
LINE_ITEM_WEIGHT = 0.7
TABLE_WEIGHT = 0.6
ENTITY_WEIGHT = 0.4
MOST_LINE_ITEM_DOCUMENTS = 3

_ABOUT_ITEMS = re.compile(r"\b(?:items?|lines?|quantit(?:y|ies)|break\s?down|positions?|unit prices?|goods)\b", re.I)
_ABOUT_TABLES = re.compile(r"\b(?:tables?|rows?|columns?|registers?|list|each|every|all|how many|totals?)\b", re.I)


def claims(clauses: Sequence[Clause], said: int, scope: Scope) -> list[Offer]:
    """In their given order. The first `said` are the answer, which the layer's cap must not cut short."""
    spans = [clause.span for clause in clauses if clause.span]
    origins = [Origin.SEARCH] * (said - LAYER_CAPS[Layer.CLAIM]) + [Origin.LAYER] * len(spans)
    return [
        Offer(span, Layer.CLAIM, origin, CLAIM_WEIGHT, scope.context(span))
        for span, origin in zip(spans, origins, strict=False)
    ]


def entities(question: str, readings: Sequence[Reading], scope: Scope) -> Iterator[Offer]:
    """For each name in the question, the sentence in which a document introduces it."""
    for reading in readings:
        for mention in glossary(reading).mentions(question, any_case=True):
            entity = mention.entity
            for statement in statements_at(reading, entity.place)[:1]:
                line = f"{entity.kind.upper()}: {' = '.join([entity.name, *entity.aliases])}"
                if scope.admits(statement.span):
                    yield Offer(statement.span, Layer.ENTITY, Origin.LAYER, ENTITY_WEIGHT, line)


def tables(question: str, near: Sequence[Clause], readings: Sequence[Reading], scope: Scope) -> Iterator[Offer]:
    """Whole tables, for a question that names their columns, or that is about tables and near one of their rows."""
    asked, table_shaped = set(stems(question)), _ABOUT_TABLES.search(question)
    rows = [each.span for each in near if each.span and each.kind is StatementKind.ROW]
    for reading in readings:
        for table in reading.tables:
            span = reading.span(table.start, table.end)
            named = len(asked & set(stems(" ".join([table.name, *table.columns]))))
            fit = named + any(holds(span, row) for row in rows) + bool(table_shaped)
            if fit >= 2 and scope.confines(span):
                yield Offer(span, Layer.TABLE, Origin.LAYER, TABLE_WEIGHT * fit / (fit + 1))


def line_items(question: str, readings: Sequence[Reading], scope: Scope) -> tuple[list[Offer], list[Working]]:
    """The rows, and for each document its true count and total, however few of the rows are shown."""
    offers, summaries = [], []
    listing = [reading for reading in readings if reading.line_items] if _ABOUT_ITEMS.search(question) else []
    for reading in listing[:MOST_LINE_ITEM_DOCUMENTS]:
        rows = [reading.span(item.place.start, item.place.end) for item in reading.line_items if item.place]
        shown = filter(scope.admits, rows)
        offers += [Offer(row, Layer.LINE_ITEM, Origin.LAYER, LINE_ITEM_WEIGHT, scope.context(row)) for row in shown]
        if scope.page is None and (summary := line_summary(reading)):
            summaries.append(summary)
    return offers, summaries


def rules(steps: Sequence[RuleStep], scope: Scope) -> Iterator[Working]:
    for step in steps[: LAYER_CAPS[Layer.RULE]]:
        spans = [step.requirement, *([step.fact] if step.fact else [])]
        if all(map(scope.admits, spans)):
            inputs = tuple(Input(span=span, kind=InputKind.RULE, what=scope.text(span)) for span in spans)
            said = f"Rule {step.verdict.replace('_', ' ')}. {step.reason}"
            yield Working(
                inputs=inputs, rules=(step,), sentences=(Sentence(text=said, cites=tuple(range(len(spans)))),)
            )
