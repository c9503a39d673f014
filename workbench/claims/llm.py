"""Asks the connected LLM for a passage's claims, or for its atomic propositions."""

from pydantic import field_validator

from workbench.documents import Record
from workbench.models.chat import ChatClient, Prompt, as_data
from workbench.settings.claims import ExtractionMode
from workbench.text.hashing import derived_id

SYSTEM = Prompt(
    "claims_extractor_system",
    "You list what a passage asserts, for a compliance reviewer. Use the passage's own words and language. Keep "
    "every number, unit, date, negation, condition and exception, and keep must, may and must not apart. Add nothing.",
)
PROMPTS = {
    ExtractionMode.LLM: Prompt(
        "claims_extractor_prompt",
        "List at most $limit claims that this passage makes, the most important first. Write each as one sentence "
        "that can be understood without the passage. List none if it asserts nothing.\n\n$passage",
    ),
    ExtractionMode.APS: Prompt(
        "claims_propositions",
        "Split this passage into at most $limit atomic propositions, in its order. Each states one fact or one duty, "
        "as a full sentence that names its subject and uses no pronoun for it.\n\n$passage",
    ),
}


class Listed(Record):
    claims: list[str]

    @field_validator("claims", mode="before")
    @classmethod
    def _unwrapped(cls, given: object) -> object:
        """Users' own prompts often ask for `{"text": …}` in place of a string."""
        return (
            [item.get("text") if isinstance(item, dict) else item for item in given] if type(given) is list else given
        )


def write_claims(chat: ChatClient, mode: ExtractionMode, passage: str, limit: int) -> list[str]:
    """Without repeats. Raises `ChatError`. The LLM may give more than `limit`."""
    messages = chat.messages(PROMPTS[mode], SYSTEM, limit=limit, passage=as_data(passage, "passage"))
    written = (" ".join(claim.split()) for claim in chat.structured(messages, Listed).value.claims)
    return list(dict.fromkeys(filter(None, written)))


def prompts_hash(chat: ChatClient, mode: ExtractionMode) -> str:
    messages = chat.messages(PROMPTS[mode], SYSTEM, limit="", passage="")
    return derived_id("prompts", [message.content for message in messages])
