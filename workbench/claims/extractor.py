"""Extracts claims in any mode. Where a model cannot be had it falls back to whole sentences, and records that."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from heapq import nlargest

from workbench.claims.alignment import Aligner
from workbench.claims.assertion import Statement, StatementKind
from workbench.claims.definitions import glossary, glossary_of_text
from workbench.claims.document import statements
from workbench.claims.grammar import FINITE_VERB
from workbench.claims.llm import prompts_hash, write_claims
from workbench.claims.memo import memo_passages
from workbench.claims.passages import by_passage
from workbench.claims.results import Alignment, Claim, ClaimReceipt, Extraction, ExtractionOptions, Recipe
from workbench.claims.terms import Entity, EntityKind, Glossary
from workbench.documents import Range, Reading
from workbench.errors import ModelUnavailableError
from workbench.models.chat import ChatClient, count_fallback, failures
from workbench.models.local import LocalModels
from workbench.models.ner import find_names
from workbench.progress import Progress, silent
from workbench.results.memo import Fallback
from workbench.settings.claims import MOST_CLAIMS_A_PASSAGE, ClaimSettings, ExtractionMode
from workbench.text.modality import Modality

# Raise it when the same text and settings would give other claims, so that stored ones show as stale.
EXTRACTOR_VERSION = 2
BY_SETTINGS = ExtractionOptions()

_NAME_KINDS = {"PER": EntityKind.PERSON, "ORG": EntityKind.ORGANISATION, "LOC": EntityKind.PLACE}
_STAGE = "Extracting claims"
_NO_LLM = "No LLM is connected. Connect one on the Settings page."


@dataclass
class _Run:
    """One extraction: its input, and what it has made so far."""

    text: str
    """What the claims' spans point into."""
    passages: list[Sequence[Claim]]
    """The claims of each passage: its whole statements, until a model picks or rewords them."""
    glossary: Glossary
    recipe: Recipe
    choice: ExtractionOptions
    progress: Progress
    left_out: int = 0
    fallbacks: list[Fallback] = field(default_factory=list)
    tokens: int = 0

    def fall_back(self, reason: str, passages: int, *, failed: bool) -> None:
        count_fallback("extraction", ExtractionMode.HEURISTIC)
        wanted = self.recipe.mode
        self.fallbacks.append(Fallback(wanted=wanted, reason=reason, passages=passages, worth_retrying=failed))


class Extractor:
    def __init__(self, settings: ClaimSettings, models: LocalModels, chat: ChatClient | None = None) -> None:
        self.settings = settings
        self.models = models
        own = {"model": settings.llm_model or None, "temperature": settings.llm_temperature}
        self._chat = chat.using(**own) if chat and chat.configured else None

    def from_reading(
        self, reading: Reading, choice: ExtractionOptions = BY_SETTINGS, progress: Progress = silent
    ) -> Extraction:
        found = by_passage(reading, [(each.span.start, _claim(each)) for each in statements(reading) if _asserts(each)])
        return self._extract(_Run(reading.text, list(found), glossary(reading), self.recipe(choice), choice, progress))

    def from_text(self, text: str, choice: ExtractionOptions = BY_SETTINGS, progress: Progress = silent) -> Extraction:
        """For a memo or an answer. Only `choice` limits its claims, since one that is left out goes unchecked."""
        recipe = self.recipe(choice).model_copy(update={"max_per_passage": choice.max_per_passage})
        return self._extract(_Run(text, list(memo_passages(text)), glossary_of_text(text), recipe, choice, progress))

    def recipe(self, choice: ExtractionOptions = BY_SETTINGS) -> Recipe:
        """How claims would be made now. It holds only what bears on the mode, so other settings make nothing stale."""
        settings = self.settings
        mode = choice.mode or settings.mode
        limit = choice.max_per_passage or settings.max_per_passage
        recipe = Recipe(version=EXTRACTOR_VERSION, mode=mode, max_per_passage=limit)
        if mode is ExtractionMode.NER:
            return recipe.model_copy(update={"model": self.models.settings.ner})
        if mode is ExtractionMode.HEURISTIC or self._chat is None:
            return recipe
        return recipe.model_copy(
            update={
                "model": self._chat.settings.model,
                "alignment": settings.alignment,
                "alignment_threshold": settings.alignment_threshold,
                "prompts": prompts_hash(self._chat, _prompt_mode(mode)),
            }
        )

    def _extract(self, run: _Run) -> Extraction:
        run.progress(_STAGE, 0, 1)
        if run.recipe.mode is ExtractionMode.NER:
            self._by_names(run)
        elif run.recipe.mode is not ExtractionMode.HEURISTIC:
            self._by_llm(run)
        claims = tuple(
            claim for passage in run.passages for claim in _most_important(passage, run.recipe.max_per_passage)
        )
        run.progress(_STAGE, 1, 1)
        receipt = ClaimReceipt(
            recipe=run.recipe,
            choice=run.choice,
            passages=len(run.passages),
            claims=len(claims),
            unaligned=sum(not claim.is_evidence for claim in claims),
            left_out=run.left_out + sum(map(len, run.passages)) - len(claims),
            fallbacks=tuple(run.fallbacks),
            tokens=run.tokens,
        )
        return Extraction(receipt=receipt, claims=claims, glossary=run.glossary)

    def _by_names(self, run: _Run) -> None:
        try:
            found = iter(find_names(self.models, [claim.text for each in run.passages for claim in each], run.progress))
        except ModelUnavailableError as error:
            # Never to the LLM: whoever chose a local model did not ask for the text to be sent anywhere.
            run.fall_back(str(error), len(run.passages), failed=True)
            return
        entities: dict[str, Entity] = {}
        for at, passage in enumerate(run.passages):
            named = []
            for claim in passage:
                kinds = {name.slice(claim.text): _NAME_KINDS.get(name.label, EntityKind.OTHER) for name in next(found)}
                if kinds and claim.span:
                    named.append(claim.model_copy(update={"mode": run.recipe.mode, "names": tuple(kinds)}))
                    place = Range(start=claim.span.start, end=claim.span.end)
                    for name, kind in kinds.items():
                        entities.setdefault(name, Entity(name=name, kind=kind, place=place))
            run.left_out += len(passage) - len(named)
            run.passages[at] = named
        known, terms = run.glossary, {term.term.lower() for term in run.glossary.terms}
        new = [entity for name, entity in entities.items() if not known.entity(name) and name.lower() not in terms]
        run.glossary = Glossary(entities=(*known.entities, *new), terms=known.terms)

    def _by_llm(self, run: _Run) -> None:
        if self._chat is None:
            run.fall_back(_NO_LLM, len(run.passages), failed=False)
            return
        chat, mode, limit = self._chat.with_budget(), _prompt_mode(run.recipe.mode), run.recipe.max_per_passage

        def write(passage: Sequence[Claim]) -> list[str] | None:
            # A row is one record already, and a request for each would spend the budget on a single register.
            if all(claim.values for claim in passage):
                return None
            words = "\n".join(claim.text for claim in passage)
            return write_claims(chat, mode, words, limit or max(MOST_CLAIMS_A_PASSAGE, len(passage)))

        replies = chat.map(write, run.passages, progress=run.progress, stage=_STAGE)
        for at, reply in enumerate(replies):
            if isinstance(reply, list):
                aligner = Aligner(run.passages[at], run.glossary, self.settings)
                run.passages[at] = [aligner.claim(text, mode, run.text) for text in reply[:limit]]
                run.left_out += len(reply) - len(reply[:limit])
        for reason, count in failures(replies).items():
            run.fall_back(reason, count, failed=True)
        run.tokens = chat.usage.total


def _asserts(statement: Statement) -> bool:
    if statement.kind is StatementKind.FRAGMENT:
        return ": " in statement.text
    if statement.kind is StatementKind.FOOTNOTE:
        return FINITE_VERB.search(statement.text) is not None
    return statement.kind is not StatementKind.LEAD_IN and not statement.text.endswith("?")


def _claim(statement: Statement) -> Claim:
    shared = {name: getattr(statement, name) for name in Claim.model_fields.keys() & Statement.model_fields.keys()}
    return Claim(**shared, mode=ExtractionMode.HEURISTIC, alignment=Alignment.EXACT)


def _most_important(claims: Sequence[Claim], limit: int | None) -> Sequence[Claim]:
    """At most `limit`, in their order. Duties and figures are what reviewers check, so those are kept first."""
    if limit is None or len(claims) <= limit:
        return claims
    weights = [(each.modality is not Modality.STATEMENT) + any(not q.weak for q in each.quantities) for each in claims]
    return [claims[at] for at in sorted(nlargest(limit, range(len(claims)), key=weights.__getitem__))]


def _prompt_mode(mode: ExtractionMode) -> ExtractionMode:
    return ExtractionMode.LLM if mode is ExtractionMode.AUTO else mode
