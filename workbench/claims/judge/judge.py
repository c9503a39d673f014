"""The one judge: does the source say what the claim says?"""

from collections import Counter
from collections.abc import Callable, Sequence

from workbench.claims.extraction import Assertion, Glossary
from workbench.claims.judge.arguments import Argument, ClaimText
from workbench.claims.judge.attribution import as_judged
from workbench.claims.judge.combiner import Combiner, fitted
from workbench.claims.judge.decision import Decision, decide
from workbench.claims.judge.llm import ask_llm
from workbench.claims.judge.passages import NO_NAMES, passages_in, passages_of
from workbench.claims.judge.rationale import rationale, wording
from workbench.claims.judge.retrieval import Found, Retriever
from workbench.claims.judge.signals import trials
from workbench.documents import DerivedStore, Reading
from workbench.errors import ModelUnavailableError
from workbench.models.chat import ChatClient, ChatError, count_fallback
from workbench.models.local import LocalModels
from workbench.models.nli import Inference, Nli, Pair
from workbench.progress import Progress, silent
from workbench.results.verification import PARTIAL_SCORE, Evidence, JudgedBy, JudgedClaim, Label, Status, Verification
from workbench.settings.judge import JudgeSettings, Strategy

STAGE = "Checking claims against the sources"
# The NLI model reads 512 tokens of claim and source together. What it did not read, it must not call supported.
LONGEST_CLAIM = 1000


class Judge:
    """Safe to share between threads. A missing model gives an `unavailable` result, except in `entail`."""

    def __init__(
        self,
        models: LocalModels,
        derived: DerivedStore,
        settings: JudgeSettings,
        chat: ChatClient | None = None,
        *,
        nli: Nli | None = None,
        combiner: Combiner | None = None,
    ) -> None:
        self._models = models
        self._derived = derived
        self._strategy = settings.strategy
        self._chat = chat if chat and chat.configured and settings.strategy is not Strategy.NLI else None
        self._nli = nli or Nli(models)
        self._combiner = combiner or fitted()

    def verify(
        self, claims: Sequence[ClaimText], readings: Sequence[Reading], progress: Progress = silent
    ) -> Verification:
        """Find each claim's evidence in the readings, and judge it. Results are in the claims' order."""
        passages = [passage for reading in readings for passage in passages_of(reading)]
        if claims and not readings:
            return Verification.unavailable("There is no document to check against. Add one first.")
        retriever = Retriever(passages, self._models, self._derived)
        notices = [notice for reading in readings for notice in _limits(reading)]
        verification = self._run(claims, lambda _, claim: retriever.find(claim), notices, progress)
        retriever.save()
        return verification

    def weigh(
        self, arguments: Sequence[Argument], progress: Progress = silent, *, names: Glossary = NO_NAMES
    ) -> Verification:
        """Judge each claim against its own premises alone. `names` tells which names stand for the same party."""

        def find(index: int, claim: Assertion) -> Found:
            return Retriever(passages_in(arguments[index].premises, names), self._models, None).find(claim)

        return self._run([argument.claim for argument in arguments], find, [], progress)

    def entail(self, pairs: Sequence[Pair], progress: Progress = silent) -> list[Inference]:
        """The NLI model's own view of each (premise, hypothesis). Raises `ModelUnavailableError`."""
        return self._nli.infer(pairs, progress)

    def _run(
        self,
        claims: Sequence[ClaimText],
        find: Callable[[int, Assertion], Found],
        notices: list[str],
        progress: Progress,
    ) -> Verification:
        if not claims:
            return Verification.unavailable("No claim was found, so nothing was checked.")
        if self._strategy is Strategy.LLM and self._chat is None:
            return Verification.unavailable(
                "The judge is set to use an LLM, and none is connected. "
                "Connect one on the Settings page, or set WORKBENCH_JUDGE_STRATEGY to nli."
            )
        try:
            local = self._has_nli(notices, progress)
            founds, decisions = [], []
            for index, claim in enumerate(claims):
                progress(STAGE, index, len(claims))
                assertion = as_judged(claim.text)
                found = Found(assertion, {}, ()) if _unfit(assertion) else find(index, assertion)
                founds.append(found)
                decisions.append(self._decide(found) if local or not found.candidates else None)
            progress(STAGE, len(claims), len(claims))
            settled = self._with_llm(founds, decisions, notices, progress)
        except ModelUnavailableError as error:
            return Verification.unavailable(str(error))
        if all(decision.judged_by is JudgedBy.NOBODY for decision in settled):
            return Verification.unavailable(settled[0].reason)
        if local and not self._calibrated:
            notices.append("Confidence was measured with another NLI model, so no claim is called likely supported.")
        return Verification(
            status=Status.VERIFIED,
            claims=tuple(map(self._judged, range(1, len(claims) + 1), claims, founds, settled)),
            models=self._used(local=local, llm=any(decision.reason and decision.group for decision in settled)),
            notices=tuple(notices),
        )

    def _has_nli(self, notices: list[str], progress: Progress) -> bool:
        if self._strategy is Strategy.LLM:
            return False
        try:
            self._nli.load(progress)
        except ModelUnavailableError as error:
            if self._chat is None:
                raise
            count_fallback("verification", Strategy.LLM)
            notices.append(f"The LLM judged alone. {error}")
            return False
        return True

    def _decide(self, found: Found) -> Decision:
        if reason := _unfit(found.claim):
            return Decision(Label.NEI, 0, 0, JudgedBy.NOBODY, reason=reason)
        if not found.candidates:
            return Decision(Label.NEI, 1, 0, JudgedBy.RULES)
        scale = self._combiner.rules if found.is_rule else self._combiner.facts
        return decide(trials(found, self._nli, with_gist=self._calibrated), scale, self._combiner)

    def _with_llm(
        self, founds: list[Found], decisions: list[Decision | None], notices: list[str], progress: Progress
    ) -> list[Decision]:
        """Asks about the undecided and the unsure. Where the LLM fails, a local decision stands if there is one."""
        settled = {index: decision for index, decision in enumerate(decisions) if decision}
        if self._chat:
            chat = self._chat.with_budget()
            asked = [index for index, decision in enumerate(decisions) if decision is None or self._unsure(decision)]
            replies = chat.map(lambda index: ask_llm(chat, founds[index]), asked, progress=progress)
            failures = [reply for reply in replies if isinstance(reply, ChatError)]
            if failures and len(failures) == len(asked) and None in decisions:
                raise ModelUnavailableError(str(failures[0]))
            for index, reply in zip(asked, replies, strict=True):
                if isinstance(reply, Decision):
                    settled[index] = reply
                elif index in settled:
                    count_fallback("verification", Strategy.NLI)
                else:
                    settled[index] = Decision(Label.NEI, 0, 0, JudgedBy.NOBODY, reason=f"Not checked. {reply}")
            for cause, count in Counter(map(str, failures)).items():
                notices.append(f"The LLM gave no usable opinion on {count} of {len(asked)} claims. {cause}")
        return [settled[index] for index in range(len(decisions))]

    def _unsure(self, decision: Decision) -> bool:
        if decision.judged_by is not JudgedBy.NLI:
            return False
        if decision.label is Label.NEI:
            return decision.score >= PARTIAL_SCORE / 2
        return not decision.likely

    @property
    def _calibrated(self) -> bool:
        return self._models.settings.nli == self._combiner.nli_model

    def _used(self, *, local: bool, llm: bool) -> tuple[str, ...]:
        settings = self._models.settings
        chat = [self._chat.settings.model or "the connected LLM"] if self._chat and llm else []
        return (settings.embedder, *([settings.nli] if local else []), *chat)

    def _judged(self, number: int, claim: ClaimText, found: Found, decision: Decision) -> JudgedClaim:
        said = wording(found.claim, decision, calibrated=self._calibrated)
        evidence: dict[Evidence, Evidence] = {}
        for candidate in decision.group:
            piece = candidate.passage.evidence
            evidence.setdefault(piece, piece.model_copy(update={"score": min(1.0, candidate.nearness)}))
        return JudgedClaim(
            id=f"c{number}",
            text=claim.text,
            span=claim.span,
            label=decision.label,
            confidence=decision.confidence,
            score=decision.score,
            wording=said,
            numeric_gated=decision.numeric_gated,
            evidence=tuple(evidence.values()),
            differences=decision.differences,
            candidates_considered=len(found.candidates),
            rationale=rationale(found.claim, decision, said),
            judged_by=decision.judged_by,
        )


def _unfit(claim: Assertion) -> str:
    """Why a claim cannot be judged; empty when it can."""
    if not any(map(str.isalnum, claim.text)):
        return "Not checked: the claim has no words."
    if len(claim.text) > LONGEST_CLAIM:
        return f"Not checked: a claim may have {LONGEST_CLAIM:,} characters at most. Split it into sentences."
    return ""


def _limits(reading: Reading) -> list[str]:
    found = []
    if reading.unread_pages:
        found.append(f"{reading.name}: these pages could not be read: {', '.join(map(str, reading.unread_pages))}.")
    if reading.language not in (None, "en"):
        found.append(f"{reading.name} is not in English, the only language that the judge was measured on.")
    return found
