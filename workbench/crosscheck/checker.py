"""Runs a cross-check, within its budget."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations

from workbench.crosscheck.budget import in_turns
from workbench.crosscheck.candidates import candidates
from workbench.crosscheck.compared import ComparedDocument, comparable_rows, role_of
from workbench.crosscheck.judging import weigh, weigh_summary
from workbench.crosscheck.llm import SecondOpinion
from workbench.crosscheck.rows import row_against_row
from workbench.crosscheck.verdicts import FINDING_FROM, LEAD_FROM, SURE_FROM, Verdict, as_findings, findings_and_leads
from workbench.documents import Reading
from workbench.errors import ModelUnavailableError
from workbench.judge import Judge
from workbench.judge.language import NOT_ENGLISH, is_english
from workbench.judge.llm import Consultation
from workbench.models.chat import ChatClient
from workbench.progress import Progress, silent
from workbench.results.crosscheck import Channel, CheckedDocument, CrossCheck, Stats, Status
from workbench.settings.crosscheck import CrossCheckSettings
from workbench.text.counting import counted

# A pair of the usual length that is less likely than this to be on one point is not read.
LEAST_RELATED = 0.02

_Question = Callable[[], Verdict | None]


@dataclass
class _Run:
    """What a cross-check has found and spent so far."""

    progress: Progress
    notices: list[str] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)


class CrossChecker:
    """Safe to share between threads. A missing model gives an `unavailable` result."""

    def __init__(self, judge: Judge, settings: CrossCheckSettings, chat: ChatClient | None = None) -> None:
        self._judge = judge
        self._settings = settings
        self._chat = chat if chat and chat.configured else None

    def check(self, readings: Sequence[Reading], lang: str = "en", progress: Progress = silent) -> CrossCheck:
        """Every document against every other. `lang` is the code of the language of an LLM's explanations."""
        run = _Run(progress)
        described, chosen = self._chosen(readings, run)
        if len(chosen) < 2:
            reason = " ".join(["Fewer than two of the documents have statements to compare.", *run.notices])
            return CrossCheck(status=Status.UNAVAILABLE, reason=reason, documents=described)
        try:
            self._judge.nli.load(progress)
            scopes = [self._judge.finder.scope([reading], progress) for reading, _ in chosen]
            documents = [
                ComparedDocument(reading, scope, role_of(reading, scope.models), rows)
                for (reading, rows), scope in zip(chosen, scopes, strict=True)
            ]
            self._ask_judge([self._search(one, other, run) for one, other in combinations(documents, 2)], run)
        except ModelUnavailableError as error:
            return CrossCheck(status=Status.UNAVAILABLE, reason=str(error), documents=described)
        local = *self._judge.finder.models, scopes[0].models.settings.question_embedder, self._judge.nli.name
        models = *local, *self._consult(documents, run, lang)
        findings, leads = findings_and_leads(run.verdicts)
        shown = as_findings([*findings, *leads])
        run.counts["claims"] = sum(document.examined for document in described)
        run.counts["judged"] = run.counts["candidates"] - run.counts["not_judged"]
        return CrossCheck(
            status=Status.COMPLETED,
            documents=described,
            not_examined=tuple(run.notices),
            models=models,
            findings=shown[: len(findings)],
            leads=shown[len(findings) :],
            stats=Stats(**run.counts),
        )

    def _chosen(
        self, readings: Sequence[Reading], run: _Run
    ) -> tuple[tuple[CheckedDocument, ...], list[tuple[Reading, list[int]]]]:
        """Every document for the result, and those that take part, with their rows."""
        every = []
        for done, reading in enumerate(readings):
            run.progress("Finding the statements", done, len(readings))
            every.append(comparable_rows(reading))
        needs = [len(rows) if is_english(each) or self._chat else 0 for each, rows in zip(readings, every, strict=True)]
        parts = Counter(in_turns([at] * need for at, need in enumerate(needs))[: self._settings.max_statements])
        described, chosen = [], []
        for at, (reading, rows) in enumerate(zip(readings, every, strict=True)):
            part = parts[at]
            described.append(
                CheckedDocument(
                    document_id=reading.document_id, label=reading.name, statements=len(rows), examined=part
                )
            )
            chosen += [(reading, rows[:part])] if part else []
            run.notices += reading.unread_notices + self._left_out(reading, len(rows), part)
        return tuple(described), chosen

    def _left_out(self, reading: Reading, statements: int, examined: int) -> list[str]:
        if not statements:
            return [f"{reading.name} has no statement to compare."]
        if not is_english(reading):
            fate = "is not in English, so only the LLM read it." if self._chat else f"was left out. It is {NOT_ENGLISH}"
            return [f"{reading.name} {fate}"]
        spent = (
            f"{reading.name}: {statements - examined:,} of its {statements:,} statements were left out. "
            "Choose fewer documents, or raise WORKBENCH_CROSSCHECK_MAX_STATEMENTS."
        )
        return [spent] if examined < statements else []

    def _search(self, one: ComparedDocument, other: ComparedDocument, run: _Run) -> list[_Question]:
        """Settles what code can between two documents. Gives what awaits the judge, the most promising first."""
        if not (is_english(one.reading) and is_english(other.reading)):
            return []
        tick = partial(run.progress, f"Pairing {one.reading.name} with {other.reading.name}", 0, 1)
        run.counts["repeated"] += len(one.by_wording.keys() & other.by_wording.keys())
        for summary, source in ((one, other), (other, one)):
            if summary.summarises(source):
                rows = summary.apart_from(source)
                run.counts.update(candidates=len(rows), embedding_candidates=len(rows))
                return [partial(weigh_summary, summary, row, source, self._judge) for row in rows]
        by_code = {verdict.sides: verdict for verdict in row_against_row(one, other)}
        run.verdicts += by_code.values()
        found = [
            each
            for each in candidates(one, other, tick)
            if each.promise >= LEAST_RELATED and frozenset(clause.span for clause in each.clauses) not in by_code
        ]
        channels = [*(each.channels for each in found), *(each.channels for each in by_code.values())]
        run.counts.update(f"{channel}_candidates" for each in channels for channel in Channel if channel in each)
        run.counts.update(candidates=len(channels))
        return [partial(weigh, each, self._judge) for each in sorted(found, key=lambda each: -each.promise)]

    def _ask_judge(self, waiting: Sequence[list[_Question]], run: _Run) -> None:
        chosen = in_turns(waiting)[: self._settings.max_pairs]
        for done, question in enumerate(chosen):
            run.progress("Comparing statements", done, len(chosen))
            run.verdicts += filter(None, [question()])
        if left := sum(map(len, waiting)) - len(chosen):
            run.counts["not_judged"] = left
            run.notices.append(
                f"The budget left out {counted(left, 'pair')} of statements. "
                "Choose fewer documents, or raise WORKBENCH_CROSSCHECK_MAX_PAIRS."
            )

    def _consult(self, documents: Sequence[ComparedDocument], run: _Run, lang: str) -> list[str]:
        """Lets a connected LLM settle the doubtful pairs and add its own. Gives its name."""
        if self._chat is None:
            return []
        llm = SecondOpinion(Consultation(self._chat.with_budget(), run.notices, run.progress), documents, lang)
        doubtful = [each for each in run.verdicts if LEAD_FROM <= each.confidence < SURE_FROM]
        doubtful.sort(key=lambda each: abs(each.confidence - FINDING_FROM))
        settled = {verdict.sides: verdict for verdict in llm.settle(doubtful, self._settings.max_llm_pairs)}
        run.verdicts = [settled.get(verdict.sides, verdict) for verdict in run.verdicts]
        known = {verdict.sides for verdict in run.verdicts if verdict.confidence >= LEAD_FROM}
        proposed = {verdict.sides: verdict for verdict in llm.scan(self._settings.max_llm_scans)}
        new = [verdict for sides, verdict in proposed.items() if sides not in known]
        run.verdicts += new
        run.counts.update(candidates=len(new), llm_candidates=len(proposed), llm_judged=len(settled))
        return [self._chat.name]
