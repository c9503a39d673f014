"""Extracts claims in any mode. Where a model cannot be had it falls back to whole sentences, and records that."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from workbench.claims.extraction import candidates
from workbench.claims.extraction.alignment import Aligner
from workbench.claims.extraction.assertion import Assertion
from workbench.claims.extraction.candidates import Candidates, foremost
from workbench.claims.extraction.propositions import prompts_hash, write_claims
from workbench.claims.extraction.results import Alignment, Choice, Claim, ClaimReceipt, Extraction, Recipe
from workbench.claims.extraction.terms import Entity, EntityKind
from workbench.documents import Range, Reading
from workbench.errors import ModelUnavailableError
from workbench.models.chat import ChatClient, ChatError, count_fallback
from workbench.models.local import LocalModels
from workbench.models.ner import find_names
from workbench.progress import Progress, silent
from workbench.results.memo import Fallback
from workbench.settings.claims import MOST_CLAIMS_A_PASSAGE, ClaimSettings, ExtractionMode
from workbench.text.hashing import derived_id

# Raise it when the same text and settings would give other claims, so that stored ones show as stale.
EXTRACTOR_VERSION = 1
BY_SETTINGS = Choice()

_NAME_KINDS = {"PER": EntityKind.PERSON, "ORG": EntityKind.ORGANISATION, "LOC": EntityKind.PLACE}
_NO_LLM = "No LLM is connected. Connect one on the Settings page."


@dataclass
class _Yield:
    claims: list[Claim] = field(default_factory=list)
    left_out: int = 0
    fallbacks: list[Fallback] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)
    tokens: int = 0

    def keep(self, claims: Sequence[Claim], limit: int | None) -> None:
        kept = foremost(claims, limit)
        self.claims += kept
        self.left_out += len(claims) - len(kept)

    def fall_back(self, wanted: ExtractionMode, reason: str, passages: int, *, failed: bool) -> None:
        count_fallback("extraction", ExtractionMode.HEURISTIC)
        self.fallbacks.append(Fallback(wanted=wanted, reason=reason, passages=passages, worth_retrying=failed))


class Extractor:
    def __init__(self, settings: ClaimSettings, models: LocalModels, chat: ChatClient | None = None) -> None:
        self.settings = settings
        self.models = models
        own = {"model": settings.llm_model or None, "temperature": settings.llm_temperature}
        self._chat = chat.using(**own) if chat and chat.configured else None

    def from_reading(self, reading: Reading, choice: Choice = BY_SETTINGS, progress: Progress = silent) -> Extraction:
        return self._extract(candidates.of_reading(reading), choice, self.recipe(choice), progress)

    def from_text(self, text: str, choice: Choice = BY_SETTINGS, progress: Progress = silent) -> Extraction:
        """For a memo or an answer. Only `choice` limits its claims, since one that is left out goes unchecked."""
        recipe = self.recipe(choice).model_copy(update={"max_per_passage": choice.max_per_passage})
        return self._extract(candidates.of_text(text), choice, recipe, progress)

    def recipe(self, choice: Choice = BY_SETTINGS) -> Recipe:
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
                "prompts": prompts_hash(self._chat, _written_as(mode)),
            }
        )

    def _extract(self, source: Candidates, choice: Choice, recipe: Recipe, progress: Progress) -> Extraction:
        made = _Yield()
        if recipe.mode is ExtractionMode.HEURISTIC:
            _by_sentence(made, source, recipe, progress)
        elif recipe.mode is ExtractionMode.NER:
            self._by_names(made, source, recipe, progress)
        elif self._chat:
            self._by_llm(made, source, recipe, self._chat.with_budget(), progress)
        else:
            made.fall_back(recipe.mode, _NO_LLM, len(source.passages), failed=False)
            _by_sentence(made, source, recipe, progress)
        receipt = ClaimReceipt(
            recipe=recipe,
            choice=choice,
            passages=len(source.passages),
            claims=len(made.claims),
            unaligned=sum(not claim.is_evidence for claim in made.claims),
            left_out=made.left_out,
            fallbacks=tuple(made.fallbacks),
            tokens=made.tokens,
        )
        return Extraction(receipt=receipt, claims=tuple(made.claims), glossary=source.glossary.adding(made.entities))

    def _by_names(self, made: _Yield, source: Candidates, recipe: Recipe, progress: Progress) -> None:
        texts = [claim.text for passage in source.passages for claim in passage]
        try:
            found = iter(find_names(self.models, texts, progress))
        except ModelUnavailableError as error:
            # Never to the LLM: whoever chose a local model did not ask for the text to be sent anywhere.
            made.fall_back(recipe.mode, str(error), len(source.passages), failed=True)
            _by_sentence(made, source, recipe, progress)
            return
        for passage in source.passages:
            named = []
            for claim in passage:
                kinds = {name.slice(claim.text): _NAME_KINDS.get(name.label, EntityKind.OTHER) for name in next(found)}
                if kinds and claim.span:
                    named.append(claim.model_copy(update={"mode": recipe.mode, "names": tuple(kinds)}))
                    place = Range(start=claim.span.start, end=claim.span.end)
                    made.entities += [Entity(name=name, kind=kind, place=place) for name, kind in kinds.items()]
            made.left_out += len(passage) - len(named)
            made.keep(named, recipe.max_per_passage)

    def _by_llm(self, made: _Yield, source: Candidates, recipe: Recipe, chat: ChatClient, progress: Progress) -> None:
        mode, limit = _written_as(recipe.mode), recipe.max_per_passage

        def write(passage: list[Claim]) -> list[str] | None:
            # A row is one record already, and a request for each would spend the budget on a single register.
            if all(claim.values for claim in passage):
                return None
            words = "\n".join(claim.text for claim in passage)
            return write_claims(chat, mode, words, limit or max(MOST_CLAIMS_A_PASSAGE, len(passage)))

        failures: Counter[str] = Counter()
        replies = chat.map(write, source.passages, progress=progress, stage="Extracting claims")
        for passage, reply in zip(source.passages, replies, strict=True):
            if isinstance(reply, list):
                made.claims += self._aligned(reply[:limit], passage, source, mode)
                made.left_out += len(reply) - len(reply[:limit])
                continue
            made.keep(passage, limit)
            if isinstance(reply, ChatError):
                failures[str(reply)] += 1
        for reason, count in failures.items():
            made.fall_back(recipe.mode, reason, count, failed=True)
        made.tokens = chat.usage.total

    def _aligned(self, texts: list[str], passage: list[Claim], source: Candidates, mode: ExtractionMode) -> list[Claim]:
        aligner = Aligner(passage, source.glossary, self.settings.alignment, self.settings.alignment_threshold)
        claims = []
        for text in texts:
            alignment, indexes = aligner.align(Assertion(text=text))
            claims.append(_written(text, mode, alignment, [passage[i] for i in indexes], passage[0].id, source.text))
        return claims


def _by_sentence(made: _Yield, source: Candidates, recipe: Recipe, progress: Progress) -> None:
    progress("Extracting claims", 0, 1)
    for passage in source.passages:
        made.keep(passage, recipe.max_per_passage)
    progress("Extracting claims", 1, 1)


def _written_as(mode: ExtractionMode) -> ExtractionMode:
    return ExtractionMode.LLM if mode is ExtractionMode.AUTO else mode


def _written(
    text: str, mode: ExtractionMode, alignment: Alignment, origins: Sequence[Claim], passage_id: str, source: str
) -> Claim:
    """The LLM's words, with the place, quote and page taken from our own records."""
    claim = Claim(id=derived_id("cl", passage_id, text), text=text, mode=mode, alignment=alignment)
    places = [origin.span for origin in origins if origin.span]
    if not places:
        return claim
    span = places[0].model_copy(update={"end": places[-1].end})
    first = origins[0]
    located = {"context": first.context, "section": first.section, "page_no": first.page_no}
    return claim.model_copy(update={"span": span, "quote": span.slice(source), **located})
