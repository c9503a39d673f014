"""Runs a cross-check or a checklist, within its budget."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations

from workbench.claims.judge import Judge
from workbench.crosscheck.budget import fair_parts
from workbench.crosscheck.candidates import Field
from workbench.crosscheck.checklist import cells_of
from workbench.crosscheck.entries import Source, comparable, source_of
from workbench.crosscheck.judging import promise, weigh
from workbench.crosscheck.llm import SecondOpinion
from workbench.crosscheck.opinions import Opinions
from workbench.crosscheck.places import language_codes
from workbench.crosscheck.points import has_parts
from workbench.crosscheck.registers import registers_of, row_against_contract, row_against_row
from workbench.crosscheck.rules import rule_against_language, rule_against_rows
from workbench.crosscheck.suspicions import Suspicion, suspicions
from workbench.crosscheck.verdicts import FINDING_FROM, LEAD_FROM, SURE_FROM, Verdict, as_finding, sorted_out
from workbench.documents import DerivedStore, Reading
from workbench.errors import ModelUnavailableError, WorkbenchError
from workbench.models.chat import ChatClient
from workbench.models.local import LocalModels
from workbench.progress import Progress, silent
from workbench.results.checklist import Checklist, ChecklistRow, Requirement
from workbench.results.crosscheck import Channel, CheckedDocument, CrossCheck, Stats, Status
from workbench.settings.crosscheck import CrossCheckSettings
from workbench.text.counting import counted
from workbench.text.hashing import derived_id


@dataclass
class _Run:
    """What a cross-check has found and spent so far."""

    notices: list[str]
    verdicts: list[Verdict] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)


class CrossChecker:
    """Safe to share between threads. A missing model gives an `unavailable` result."""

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
        if sum(bool(source.entries) for source in sources) < 2:
            reason = " ".join(["Fewer than two of the documents have statements to compare.", *notices])
            return CrossCheck(status=Status.UNAVAILABLE, reason=reason, documents=documents)
        run = _Run(notices)
        try:
            waiting = [_search(one, other, opinions, run) for one, other in combinations(sources, 2)]
            self._judge(waiting, opinions, run)
        except ModelUnavailableError as error:
            return CrossCheck(status=Status.UNAVAILABLE, reason=str(error), documents=documents)
        finally:
            opinions.save()
        models = (*opinions.used, *self._consult(sources, run, lang, progress))
        findings, leads = sorted_out(run.verdicts)
        run.counts["claims"] = sum(document.examined for document in documents)
        run.counts["judged"] = run.counts["candidates"] - run.counts["not_judged"]
        return CrossCheck(
            status=Status.COMPLETED,
            documents=documents,
            not_examined=tuple(run.notices),
            models=models,
            findings=tuple(map(as_finding, findings)),
            leads=tuple(map(as_finding, leads)),
            stats=Stats(**run.counts),
        )

    def checklist(
        self, requirements: Sequence[Requirement], readings: Sequence[Reading], progress: Progress = silent
    ) -> Checklist:
        """Each requirement against each document. One that is listed twice gets one row."""
        wanted = {derived_id("rq", each.label, each.text): each for each in requirements}
        if len(wanted) > (most := self._settings.max_requirements):
            raise WorkbenchError(
                f"requirements: there are {len(wanted):,}, and a checklist takes {most:,}. "
                "Name one provision, or raise WORKBENCH_CROSSCHECK_MAX_REQUIREMENTS."
            )
        if not readings:
            raise WorkbenchError("document_ids: a checklist needs a document to check. Add one first.")
        sources, opinions = self._sources(readings, progress), self._opinions(progress)
        documents, notices = _described(sources)
        llm = self._llm(None, progress, notices)
        try:
            columns = [cells_of(list(wanted.values()), source, opinions, llm) for source in sources]
        except ModelUnavailableError as error:
            return Checklist(status=Status.UNAVAILABLE, reason=str(error), documents=documents)
        finally:
            opinions.save()
        if any(map(has_parts, requirements)) and not opinions.has_reader:
            notices.append(
                "The reader or the reranker is not on this machine, so long requirements were not looked for part by "
                "part, and most evidence for them is missed. Download them on the Settings page, "
                "or run “workbench models”."
            )
        rows = [
            ChecklistRow(id=id_, requirement=wanted[id_], cells=tuple(cells))
            for id_, *cells in zip(wanted, *columns, strict=True)
        ]
        return Checklist(
            status=Status.COMPLETED,
            documents=documents,
            not_examined=tuple(notices),
            models=(*opinions.used, *([llm.name] if llm and llm.judged else [])),
            rows=tuple(rows),
        )

    def _sources(self, readings: Sequence[Reading], progress: Progress) -> list[Source]:
        needs = []
        for done, reading in enumerate(readings):
            progress("Finding the statements", done, len(readings))
            needs.append(len(comparable(reading)))
        return list(map(source_of, readings, fair_parts(needs, self._settings.max_statements)))

    def _judge(self, waiting: Sequence[list[Suspicion]], opinions: Opinions, run: _Run) -> None:
        parts = fair_parts(list(map(len, waiting)), self._settings.max_pairs)
        chosen = [each for queue, part in zip(waiting, parts, strict=True) for each in queue[:part]]
        for done, suspicion in enumerate(chosen):
            opinions.report("Comparing statements", done, len(chosen))
            run.verdicts += filter(None, [weigh(suspicion, opinions)])
        unread = (each for queue, part in zip(waiting, parts, strict=True) for each in queue[part:])
        if left := len({frozenset((each.first, each.second)) for each in unread}):
            run.counts["not_judged"] = left
            run.notices.append(
                f"The budget left out {counted(left, 'pair')} of statements, the least promising. "
                "Choose fewer documents, or raise WORKBENCH_CROSSCHECK_MAX_PAIRS."
            )

    def _consult(self, sources: Sequence[Source], run: _Run, lang: str | None, progress: Progress) -> list[str]:
        """Lets a connected LLM settle the doubtful pairs and add its own. Gives its name."""
        if (llm := self._llm(lang, progress, run.notices)) is None:
            return []
        doubtful = [each for each in run.verdicts if LEAD_FROM <= each.confidence < SURE_FROM and not each.repeats]
        doubtful.sort(key=lambda each: abs(each.confidence - FINDING_FROM))
        asked = llm.affordable(doubtful, "doubtful pair")
        replaced = set(map(id, asked))
        run.verdicts = [each for each in run.verdicts if id(each) not in replaced] + llm.settle(asked)
        known = {frozenset((each.a, each.b)) for each in run.verdicts if each.confidence >= LEAD_FROM}
        proposed = {frozenset((each.a, each.b)): each for each in llm.scan(sources, self._settings.max_llm_scans)}
        new = [verdict for sides, verdict in proposed.items() if sides not in known]
        run.verdicts += new
        run.counts.update(candidates=len(new), llm_candidates=len(proposed), llm_judged=llm.judged)
        return [llm.name]

    def _llm(self, lang: str | None, progress: Progress, notices: list[str]) -> SecondOpinion | None:
        if self._chat is None:
            return None
        return SecondOpinion(self._chat.with_budget(), _language(lang), progress, self._settings.max_llm_pairs, notices)


def _search(one: Source, other: Source, opinions: Opinions, run: _Run) -> list[Suspicion]:
    """Settles what code can between two documents. Gives what awaits a model, the most promising first."""
    found = Field(one, other, opinions)
    opinions.report(f"Pairing {one.name} with {other.name}", 0, 1)
    settled = list(_by_code(found, opinions))
    run.verdicts += settled
    channels = {frozenset((pair.a, pair.b)): set(pair.channels) for pair in found.pairs}
    for verdict in settled:
        channels.setdefault(frozenset((verdict.a, verdict.b)), set()).update(verdict.channels)
    run.counts.update(f"{channel}_candidates" for each in channels.values() for channel in Channel if channel in each)
    run.counts.update(candidates=len(channels), repeated=len(found.repeated))
    waiting: list[Suspicion] = []
    for pair in found.pairs:
        opinions.tick()
        waiting += filter(promise, suspicions(pair))
    return sorted(waiting, key=promise, reverse=True)


def _by_code(found: Field, opinions: Opinions) -> Iterator[Verdict]:
    registers = [registers_of(source) for source in found.sources]
    for one in registers[0]:
        for other in registers[1]:
            yield from row_against_row(one, other, found.repeated)
    for side, source in enumerate(found.sources):
        for register in registers[1 - side]:
            opinions.tick()
            yield from row_against_contract(register, source, found)
        for rule in (entry for entry in found.fresh[side] if not entry.is_row):
            yield from rule_against_language(rule, found.sources[1 - side])
            for register in registers[1 - side]:
                yield from rule_against_rows(rule, register)


def _language(lang: str | None) -> str:
    """Anything but a language's code is dropped, so that it cannot reach the prompt."""
    code = (lang or "").strip().lower().replace("_", "-").partition("-")[0]
    return code if code in language_codes().values() else "en"


def _described(sources: Sequence[Source]) -> tuple[tuple[CheckedDocument, ...], list[str]]:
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
    return tuple(documents), notices
