"""Asks the finder and the judge whether each supplier's documents meet each requirement."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from workbench.checklists.incorporation import CLAUSE_TYPE, missing_documents
from workbench.checklists.requirement_lists import lists_requirements
from workbench.checklists.requirements import Requirements
from workbench.checklists.roles import Roles
from workbench.checklists.verdicts import PreparedRule, Verdict, llm_verdict, verdict_on
from workbench.documents import Reading
from workbench.errors import ModelUnavailableError, WorkbenchError
from workbench.evidence import Clause
from workbench.evidence.clauses import clause_index
from workbench.evidence.sides import side_of
from workbench.evidence.topics import TopicFinder, TopicRanking, TopicScope
from workbench.judge import Judge, Question
from workbench.judge.decision import LIKELY_FROM, Decision
from workbench.judge.judge import LONGEST_CLAIM
from workbench.judge.language import foreign_language, is_english
from workbench.judge.llm import Consultation, ask_llm
from workbench.library.catalogue import Catalogue
from workbench.library.examples import Example, Examples, Lesson
from workbench.models.chat import ChatClient
from workbench.progress import Progress
from workbench.results.checklist import (
    Checklist,
    ChecklistCell,
    ChecklistRow,
    Incorporated,
    Outcome,
    Requirement,
    Supplier,
)
from workbench.results.crosscheck import Basis, CheckedDocument, Status
from workbench.settings.crosscheck import CrossCheckSettings
from workbench.text.hashing import derived_id
from workbench.text.stems import words

CLAUSES_SHOWN = 3

Watcher = Callable[[str, Requirement, Outcome], None]
"""Told each cell's supplier, requirement and local outcome, as soon as there is one."""

_DRAFTING_NOTE = re.compile(r"\[\s*(?:drafting|insert|optional|note)", re.IGNORECASE)


@dataclass
class _Cell:
    asked: PreparedRule
    verdict: Verdict
    found: TopicRanking | None = None


@dataclass(frozen=True)
class Checker:
    judge: Judge
    topics: TopicFinder
    examples: Examples
    catalogue: Catalogue
    settings: CrossCheckSettings
    chat: ChatClient | None = None

    def check(
        self,
        requirements: Requirements,
        suppliers: Mapping[str, Sequence[Reading]],
        left_out: Sequence[str],
        progress: Progress,
        watcher: Watcher | None = None,
    ) -> Checklist:
        """A requirement that is listed twice gets one row. A missing model gives an `unavailable` result."""
        wanted = {derived_id("rq", each.label, each.text): each for each in requirements.listed}
        if len(wanted) > self.settings.max_requirements:
            raise WorkbenchError(
                f"requirements: there are {len(wanted):,}, and a checklist takes {self.settings.max_requirements:,}. "
                "Name one provision, or raise WORKBENCH_CROSSCHECK_MAX_REQUIREMENTS."
            )
        if not suppliers:
            raise WorkbenchError("document_ids: a checklist needs a document to check. Add one first.")
        readings = {reading.id: reading for own in suppliers.values() for reading in own}.values()
        unusable = {each.id: why for each in readings if (why := self._why_unusable(each, requirements))}
        documents = tuple(_described(each, examined=each.id not in unusable) for each in readings)
        learned = [self.examples.of(each.text) for each in wanted.values()]
        cells: list[list[_Cell]] = []
        columns: list[Supplier] = []
        try:
            self.judge.nli.load(progress)
            asked = [self._prepared(*each) for each in zip(wanted.values(), learned, strict=True)]
            for number, (name, own) in enumerate(suppliers.items()):
                column = _Column(self, name, own, unusable, progress)
                cells.append([])
                for each in asked:
                    progress(f"Checking {name}", number * len(asked) + len(cells[-1]), len(suppliers) * len(asked))
                    cells[-1].append(column.cell(each))
                    if watcher:
                        watcher(name, each.requirement, cells[-1][-1].verdict.outcome)
                columns.append(column.supplier)
        except ModelUnavailableError as error:
            return Checklist(status=Status.UNAVAILABLE, reason=str(error), documents=documents)
        notices = [
            *left_out,
            *(f"{each.name} was left out. {unusable[each.id]}" for each in readings if each.id in unusable),
            *(notice for each in readings for notice in each.unread_notices),
            *self._cautions(columns),
            *requirements.notices,
        ]
        llm = self._ask_llm(Consultation(self.chat, notices, progress), cells) if self.chat else ()
        rows = [
            ChecklistRow(
                id=id_,
                requirement=wanted[id_],
                cells=tuple(map(_stored, row, columns)),
                learned_from=tuple(example.id for example in examples),
            )
            for id_, examples, row in zip(wanted, learned, zip(*cells, strict=True), strict=True)
        ]
        return Checklist(
            status=Status.COMPLETED,
            documents=documents,
            not_examined=tuple(notices),
            models=(
                *self.judge.finder.models,
                self.topics.models.settings.question_embedder,
                self.judge.nli.name,
                *llm,
            ),
            saved=requirements.saved,
            suppliers=tuple(columns),
            rows=tuple(rows),
        )

    def _why_unusable(self, reading: Reading, requirements: Requirements) -> str | None:
        """A list of requirements says what is wanted, and is no evidence that it was agreed."""
        if reading.document_id == requirements.source:
            return "It is where the requirements come from, so it is no evidence for them."
        if not is_english(reading):
            return "It is not in English."
        if not clause_index(reading).units:
            return "It has no statement that could be read."
        if lists_requirements(reading, self.catalogue.document(reading.document_id).file_name):
            return "It reads as a list of requirements, which does not show that they were agreed."
        return None

    def _prepared(self, requirement: Requirement, learned: Sequence[Example]) -> PreparedRule:
        on_topic = [example.text for example in learned if example.lesson is not Lesson.BESIDE_THE_POINT]
        beside = [example.text for example in learned if example.lesson is Lesson.BESIDE_THE_POINT]
        decided = [(clause, example.lesson) for example in learned for clause in self._clauses_of(example)]
        topic = self.topics.topic(requirement.point or requirement.text, [*requirement.examples, *on_topic], beside)
        return PreparedRule(requirement, topic, decided)

    def _clauses_of(self, example: Example) -> list[Clause]:
        """With its lead-in and heading. None where the reviewer selected more or less than a clause."""
        reading = self.catalogue.reading(self.catalogue.document(example.span.document_id), example.span.reading_id)
        there = (each for each in clause_index(reading).units if each.span and each.span.overlaps(example.span))
        return [clause for clause in there if words(clause.quote) == words(example.text)]

    def _cautions(self, suppliers: Sequence[Supplier]) -> list[str]:
        other_embedder = "The clause types were learned with another embedder, so they and the examples were not used."
        return [other_embedder] * (not self.topics.calibrated) + [
            f"{supplier.name} incorporates what is not among its documents: {names}."
            for supplier in suppliers
            if (names := ", ".join(f"“{each.name}”" for each in supplier.missing))
        ]

    def _ask_llm(self, llm: Consultation, columns: list[list[_Cell]]) -> list[str]:
        """Puts its verdicts into the cells, and gives its name if it had any. Where it fails, the local one stands."""
        cells = (cell for column in columns for cell in column if _is_doubtful(cell.verdict))
        doubtful = [(cell, cell.found) for cell in cells if cell.found and cell.found.ranking.rows]
        doubtful.sort(key=lambda each: (each[0].verdict.confidence is not None, -each[1].presence))
        rankings = [found.ranking for _, found in doubtful]
        budget = self.settings.max_llm_pairs, "WORKBENCH_CROSSCHECK_MAX_LLM_PAIRS"
        replies = llm.ask_each(lambda each: ask_llm(llm.chat, each, Question.MET), rankings, "doubtful cell", budget)
        for (cell, _), reply in zip(doubtful, replies, strict=False):
            if isinstance(reply, Decision):
                cell.verdict = llm_verdict(reply, cell.asked)
        return [llm.chat.name] if any(isinstance(reply, Decision) for reply in replies) else []


class _Column:
    """One supplier's documents, ready for the requirements."""

    def __init__(
        self,
        checker: Checker,
        name: str,
        readings: Sequence[Reading],
        unusable: Mapping[str, str],
        progress: Progress,
    ) -> None:
        self._checker, self._roles = checker, Roles(readings)
        self._texts = {reading.id: reading.text for reading in readings}
        usable = [reading for reading in readings if reading.id not in unusable]
        self._scope: TopicScope | None = None
        missing: tuple[Incorporated, ...] = ()
        if usable:
            self._scope = TopicScope(checker.topics, checker.judge.finder.scope(usable, progress), self._is_term)
            missing = missing_documents(self._scope.of_type(CLAUSE_TYPE), readings)
        else:
            self._why_not = unusable[readings[0].id]
        self.supplier = Supplier(name=name, document_ids=tuple(r.document_id for r in readings), missing=missing)

    def cell(self, asked: PreparedRule) -> _Cell:
        requirement = asked.requirement
        if self._scope is None:
            return _Cell(asked, Verdict(Outcome.NOT_CHECKED, self._why_not))
        found = self._scope.find(asked.topic, self._roles.named(requirement.text))
        if foreign_language(requirement.text):
            return _Cell(asked, Verdict(Outcome.NOT_CHECKED, "The requirement is not in English."), found)
        if len(requirement.text) > LONGEST_CLAIM:
            too_long = f"The requirement has more than {LONGEST_CLAIM:,} characters. Split it into its duties."
            return _Cell(asked, Verdict(Outcome.NOT_CHECKED, too_long), found)
        return _Cell(asked, verdict_on(asked, found, self._checker.judge, self._checker.catalogue), found)

    def _is_term(self, clause: Clause) -> bool:
        """A definition, a drafting note and a box that nobody ticked bind nobody. A note opens a paragraph."""
        assert clause.span
        text = self._texts[clause.span.reading_id]
        noted = _DRAFTING_NOTE.match(text, text.rfind("\n", 0, clause.span.start) + 1)
        return not (clause.is_unticked or noted or _DRAFTING_NOTE.match(clause.text) or clause.is_definition)


def _is_doubtful(verdict: Verdict) -> bool:
    """No LLM is asked to overrule what a reviewer decided on the same words."""
    return verdict.basis is not Basis.REVIEWER and (verdict.confidence or 0) < LIKELY_FROM


def _described(reading: Reading, *, examined: bool) -> CheckedDocument:
    count = len(clause_index(reading).units)
    return CheckedDocument(
        document_id=reading.document_id, label=reading.name, statements=count, examined=count if examined else 0
    )


def _stored(cell: _Cell, supplier: Supplier) -> ChecklistCell:
    verdict = cell.verdict
    likeliest = [*verdict.clauses, *verdict.likeliest, *(cell.found.ranking.clauses if cell.found else ())]
    distinct = list({clause.span: clause for clause in likeliest}.values())[:CLAUSES_SHOWN]
    sides = [side_of(clause, [verdict.marked] * (at == 0)) for at, clause in enumerate(distinct)]
    decided = len(verdict.clauses) if verdict.outcome in (Outcome.EVIDENCE_FOUND, Outcome.CONFLICT) else 0
    return ChecklistCell(
        document_id=sides[0].document_id if decided else supplier.document_ids[0],
        outcome=verdict.outcome,
        explanation=verdict.explanation,
        basis=verdict.basis,
        confidence=None if verdict.confidence is None else round(verdict.confidence, 2),
        quotes=tuple(sides[:decided]),
        nearest=sides[0] if sides and not decided else None,
        candidates=tuple(sides[decided:]),
    )
