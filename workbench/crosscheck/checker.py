"""Runs a cross-check or a checklist, within its budget."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import combinations

from workbench.claims.judge import Judge
from workbench.crosscheck.budget import fair_parts
from workbench.crosscheck.candidates import Field
from workbench.crosscheck.checklist import as_source, cells_of
from workbench.crosscheck.entries import Source, comparable, source_of
from workbench.crosscheck.judging import judge_pair, promise
from workbench.crosscheck.opinions import Opinions
from workbench.crosscheck.results import (
    Channel,
    CheckedDocument,
    Checklist,
    ChecklistRow,
    CrossCheck,
    Requirement,
    Stats,
    Status,
)
from workbench.crosscheck.verdicts import as_finding, sorted_out
from workbench.documents import DerivedStore, Reading
from workbench.errors import ModelUnavailableError, WorkbenchError
from workbench.models.chat import ChatClient
from workbench.models.local import LocalModels
from workbench.progress import Progress, silent
from workbench.settings.crosscheck import CrossCheckSettings
from workbench.text.hashing import derived_id


class CrossChecker:
    """A missing model gives an `unavailable` result."""

    def __init__(
        self,
        models: LocalModels,
        derived: DerivedStore,
        judge: Judge,
        settings: CrossCheckSettings,
        chat: ChatClient | None = None,
    ) -> None:
        self._opinions = partial(Opinions, models, derived, judge)
        self._settings = settings
        self._chat = chat if chat and chat.configured else None

    def check(self, readings: Sequence[Reading], lang: str | None = None, progress: Progress = silent) -> CrossCheck:
        """Every document against every other. `lang` is the language of an LLM's explanations."""
        sources, opinions = self._sources(readings, progress), self._opinions(progress)
        documents, notices = _described(sources)
        try:
            vectors = {
                each: opinions.vectors(each.id, [entry.gist for entry in each.entries], stage=f"Reading {each.name}")
                for each in sources
            }
            fields = [
                Field(a, b, (vectors[a], vectors[b]), lambda: None)
                for a, b in combinations([each for each in sources if each.entries], 2)
            ]
            for field in fields:
                field.gather()
            waiting = [sorted(filter(promise, field.pairs), key=promise, reverse=True) for field in fields]
            parts = fair_parts(list(map(len, waiting)), self._settings.max_pairs)
            chosen = [pair for pairs, part in zip(waiting, parts, strict=True) for pair in pairs[:part]]
            verdicts = []
            for done, pair in enumerate(chosen):
                opinions.report("Comparing statements", done, len(chosen))
                verdicts += filter(None, [judge_pair(pair, opinions)])
        except ModelUnavailableError as error:
            return CrossCheck(status=Status.UNAVAILABLE, reason=str(error), documents=documents)
        finally:
            opinions.save()
        pairs = [pair for field in fields for pair in field.pairs]
        channels = Counter(channel for pair in pairs for channel in pair.channels)
        left = sum(map(len, waiting)) - len(chosen)
        findings, leads = sorted_out(verdicts)
        return CrossCheck(
            status=Status.COMPLETED,
            documents=documents,
            not_examined=(*notices, *([f"The budget left out {left:,} pairs."] if left else [])),
            models=opinions.used,
            findings=tuple(map(as_finding, findings)),
            leads=tuple(map(as_finding, leads)),
            stats=Stats(
                claims=sum(each.examined for each in documents),
                candidates=len(pairs),
                judged=len(pairs) - left,
                not_judged=left,
                repeated=sum(len(field.repeated) for field in fields),
                **{f"{channel}_candidates": channels[channel] for channel in Channel},
            ),
        )

    def checklist(
        self, requirements: Sequence[Requirement], readings: Sequence[Reading], progress: Progress = silent
    ) -> Checklist:
        """Each requirement against each document."""
        if len(requirements) > (most := self._settings.max_requirements):
            raise WorkbenchError(
                f"requirements: there are {len(requirements):,}, and a checklist takes {most:,}. "
                "Name one provision, or raise WORKBENCH_CROSSCHECK_MAX_REQUIREMENTS."
            )
        sources, opinions = self._sources(readings, progress), self._opinions(progress)
        documents, notices = _described(sources)
        try:
            columns = [cells_of(as_source(requirements), source, opinions) for source in sources]
        except ModelUnavailableError as error:
            return Checklist(status=Status.UNAVAILABLE, reason=str(error), documents=documents)
        finally:
            opinions.save()
        rows = [
            ChecklistRow(id=derived_id("rq", each.label, each.text), requirement=each, cells=tuple(cells))
            for each, *cells in zip(requirements, *columns, strict=True)
        ]
        return Checklist(
            status=Status.COMPLETED, documents=documents, not_examined=notices, models=opinions.used, rows=tuple(rows)
        )

    def _sources(self, readings: Sequence[Reading], progress: Progress) -> list[Source]:
        needs = []
        for done, reading in enumerate(readings):
            progress("Finding the statements", done, len(readings))
            needs.append(len(comparable(reading)))
        return list(map(source_of, readings, fair_parts(needs, self._settings.max_statements)))


def _described(sources: Sequence[Source]) -> tuple[tuple[CheckedDocument, ...], tuple[str, ...]]:
    """The documents, and what of them takes no part."""
    documents, notices = [], []
    for source in sources:
        assert source.reading
        reading, examined = source.reading, len(source.entries)
        documents.append(
            CheckedDocument(
                document_id=reading.document_id, label=reading.name, statements=source.statements, examined=examined
            )
        )
        if reading.unread_pages:
            pages = ", ".join(map(str, reading.unread_pages))
            notices.append(f"{reading.name}: these pages could not be read: {pages}.")
        if not source.statements:
            notices.append(f"{reading.name} has no statement to compare.")
        elif examined < source.statements:
            notices.append(
                f"{reading.name}: {source.statements - examined:,} of its {source.statements:,} statements were left "
                "out. Choose fewer documents, or raise WORKBENCH_CROSSCHECK_MAX_STATEMENTS."
            )
        if reading.language not in (None, "en"):
            notices.append(f"{reading.name} is not in English, so most of its conflicts will be missed.")
    return tuple(documents), tuple(notices)
