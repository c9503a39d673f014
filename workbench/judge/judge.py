"""The one judge: does the source say what the claim says?"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

from workbench.documents import Reading
from workbench.errors import ModelUnavailableError
from workbench.evidence import Excerpt, Finder, Ranking
from workbench.evidence.excerpts import ROOM_FOR_QUALIFIERS
from workbench.evidence.parties import Parties
from workbench.judge.attribution import without_attribution
from workbench.judge.claims import Argument, ClaimText
from workbench.judge.decision import LIKELY_FROM, Decision, JudgedExcerpt, decide, decision_on
from workbench.judge.head import fitted_head, stock_opinion
from workbench.judge.judged import as_judged
from workbench.judge.language import NOT_ENGLISH, foreign_language, is_english
from workbench.judge.llm import Consultation, ask_llm
from workbench.judge.opinion import Opinion, Question
from workbench.judge.quantity_comparison import Figures
from workbench.models.chat import ChatClient, count_fallback
from workbench.models.nli import Encoding, Nli
from workbench.progress import Progress, silent
from workbench.results.verification import JudgedBy, JudgedClaim, Label, Status, Verification
from workbench.settings.judge import JudgeSettings, Strategy

STAGE = "Checking claims against the sources"
# The NLI model reads 512 tokens of claim and source together. What it did not read, it must not call supported.
LONGEST_CLAIM = 1000

Watcher = Callable[[int, JudgedClaim], None]
"""Told each claim's position and local result, as soon as there is one."""


class Judge:
    """Safe to share between threads. In `verify` and `weigh`, a missing model gives an `unavailable` result."""

    def __init__(
        self,
        finder: Finder,
        nli: Nli,
        settings: JudgeSettings,
        chat: ChatClient | None = None,
        top_k: int | None = None,
    ) -> None:
        self.top_k = top_k
        self.finder = finder
        self.nli = nli
        self.strategy = settings.strategy
        self.chat = chat if chat and chat.configured and settings.strategy is not Strategy.NLI else None

    @property
    def calibrated(self) -> bool:
        """Whether the head was fitted on this NLI model. Another one gives its own, unmeasured chances."""
        return self.nli.name == fitted_head().model

    def opinion(self, clause: str, statement: str, question: Question, encoding: Encoding | None = None) -> Opinion:
        """On two English texts, which are read unless their `encoding` is given. Raises `ModelUnavailableError`."""
        encoding = encoding or self.nli.read(clause, statement)
        said = (
            fitted_head().opinion(encoding, clause, statement, question) if self.calibrated else stock_opinion(encoding)
        )
        # The one veto. The model reads "promptly, and within 72 hours" as meeting "within 48 hours".
        if Figures.of(statement, clause).allows_longer:
            return replace(said, supports=0, contradicts=said.contradicts + said.supports)
        return said

    def reader(self, question: Question) -> Callable[[Excerpt], Opinion]:
        """For one statement. A runner-up may come up again in the search for a conflict, and is read once."""
        opinion = cache(partial(self.opinion, question=question))
        return lambda excerpt: opinion(excerpt.text, excerpt.statement)

    def decide(self, ranking: Ranking, question: Question, *, together: bool = False) -> Decision:
        """The local decision on a statement's likeliest clauses, which may be read `together` as one text."""
        opinion = self.reader(question)
        if together and ranking.rows:
            excerpt = ranking.excerpt(ranking.rows[0], together=range(ranking.scope.index.size))
            return decide([JudgedExcerpt(excerpt, opinion(excerpt))], question)
        return decision_on(ranking, opinion, question)

    def verify(
        self,
        claims: Sequence[ClaimText],
        readings: Sequence[Reading],
        progress: Progress = silent,
        watcher: Watcher | None = None,
    ) -> Verification:
        """Find each claim's evidence in the readings, and judge it. Results are in the claims' order."""
        if claims and not readings:
            return Verification.unavailable("There is no document to check against. Add one first.")
        foreign = [reading for reading in readings if not is_english(reading)]
        notices = [notice for reading in readings for notice in reading.unread_notices]
        if foreign and self.chat is None:
            readings = [reading for reading in readings if is_english(reading)]
            if not readings:
                return Verification.unavailable(f"{foreign[0].name} is {NOT_ENGLISH}")
            notices += [f"{reading.name} was left out. It is {NOT_ENGLISH}" for reading in foreign]
        try:
            scope = self.finder.scope(readings, progress) if claims else None
        except ModelUnavailableError as error:
            return Verification.unavailable(str(error))

        def find(index: int, statement: str) -> tuple[Ranking, bool]:
            assert scope
            return scope.find(statement, claims[index].within), False

        return _Run(self, claims, foreign, notices, progress).over(find, watcher)

    def weigh(
        self, arguments: Sequence[Argument], readings: Sequence[Reading] = (), progress: Progress = silent
    ) -> Verification:
        """Judge each claim against its own premises alone. `readings` are those that the premises are from."""

        def find(index: int, statement: str) -> tuple[Ranking, bool]:
            premises = arguments[index].premises
            text = " ".join(premise.text for premise in premises)
            scope = self.finder.given(premises, Parties.agreed(readings, text), progress)
            return scope.find(statement), len(text) <= ROOM_FOR_QUALIFIERS

        foreign = [reading for reading in readings if not is_english(reading)]
        return _Run(self, [argument.claim for argument in arguments], foreign, [], progress).over(find, None)


class _Run:
    """One check of several claims: the local judge first, and then a connected LLM where that is not sure."""

    def __init__(
        self,
        judge: Judge,
        claims: Sequence[ClaimText],
        foreign: Sequence[Reading],
        notices: list[str],
        progress: Progress,
    ) -> None:
        self._judge, self._claims, self._notices, self._progress = judge, claims, notices, progress
        self._chat, self._foreign = judge.chat, {reading.id for reading in foreign}
        self._rankings: dict[int, Ranking] = {}
        self._decisions: list[Decision] = []

    def over(self, find: Callable[[int, str], tuple[Ranking, bool]], watcher: Watcher | None) -> Verification:
        if not self._claims:
            return Verification.unavailable("No claim was found, so nothing was checked.")
        if self._judge.strategy is Strategy.LLM and self._chat is None:
            return Verification.unavailable(
                "The judge is set to use an LLM, and none is connected. "
                "Connect one on the Settings page, or set WORKBENCH_JUDGE_STRATEGY to nli."
            )
        try:
            local = self._has_nli()
            for index in range(len(self._claims)):
                self._progress(STAGE, index, len(self._claims))
                self._decisions.append(self._local_decision(index, find, local=local))
                if watcher and local:
                    watcher(index, self._judged(index))
            self._progress(STAGE, len(self._claims), len(self._claims))
        except ModelUnavailableError as error:
            return Verification.unavailable(str(error))
        if self._chat:
            self._ask_llm(self._chat.with_budget())
        judges = {decision.judged_by for decision in self._decisions}
        if judges == {JudgedBy.NOBODY}:
            return Verification.unavailable(self._decisions[0].reason.removeprefix("Not checked. "))
        if local and not self._judge.calibrated:
            self._notices.append(
                "Confidence was measured with another NLI model, so no claim is called likely supported."
            )
        llm = [self._chat.name] if self._chat and JudgedBy.LLM in judges else []
        return Verification(
            status=Status.VERIFIED,
            claims=tuple(map(self._judged, range(len(self._claims)))),
            models=(*self._judge.finder.models, *([self._judge.nli.name] if local else []), *llm),
            notices=tuple(self._notices),
        )

    def _has_nli(self) -> bool:
        if self._judge.strategy is Strategy.LLM:
            return False
        try:
            self._judge.nli.load(self._progress)
        except ModelUnavailableError as error:
            if self._chat is None:
                raise
            count_fallback("verification", Strategy.LLM)
            self._notices.append(f"The LLM judged alone. {error}")
            return False
        return True

    def _local_decision(self, index: int, find: Callable[[int, str], tuple[Ranking, bool]], *, local: bool) -> Decision:
        claim = self._claims[index]
        statement = without_attribution(claim.text)
        if not any(map(str.isalnum, statement)):
            return Decision.not_checked("Not checked. The claim has no words.")
        if len(statement) > LONGEST_CLAIM:
            limit = f"A claim may have {LONGEST_CLAIM:,} characters at most. Split it into sentences."
            return Decision.not_checked(f"Not checked. {limit}")
        ranking, together = find(index, statement)
        top_k = self._judge.top_k
        ranking = replace(ranking, rows=ranking.rows[:top_k], chances=ranking.chances[:top_k])
        if ranking.rows:
            self._rankings[index] = ranking
        if foreign_language(statement):
            return Decision.not_checked(f"Not checked. The claim is {NOT_ENGLISH}")
        spans = [clause.span for clause in ranking.clauses[: None if together else 1]] if ranking.rows else claim.within
        if any(span and span.reading_id in self._foreign for span in spans):
            return Decision.not_checked(f"Not checked. Its source is {NOT_ENGLISH}")
        if ranking.rows and not local:
            return Decision.not_checked("Not checked. No judge gave an opinion.")
        return self._judge.decide(ranking, Question.STATED, together=together)

    def _ask_llm(self, chat: ChatClient) -> None:
        """Where the LLM fails, a local decision stands if there is one."""
        asked = [index for index in self._rankings if not self._is_sure(self._decisions[index])]
        llm = Consultation(chat, self._notices, self._progress)
        replies = llm.ask_each(lambda index: ask_llm(chat, self._rankings[index], Question.STATED), asked, "claim")
        for index, reply in zip(asked, replies, strict=True):
            if isinstance(reply, Decision):
                self._decisions[index] = reply
            elif self._decisions[index].judged_by is JudgedBy.NOBODY:
                self._decisions[index] = Decision.not_checked(f"Not checked. {reply}")
            else:
                count_fallback("verification", Strategy.NLI)

    def _is_sure(self, decision: Decision) -> bool:
        return self._judge.calibrated and decision.label is not Label.NEI and decision.confidence >= LIKELY_FROM

    def _judged(self, index: int) -> JudgedClaim:
        claim, decision = self._claims[index], self._decisions[index]
        return as_judged(f"c{index + 1}", claim, decision, self._rankings.get(index), calibrated=self._judge.calibrated)
