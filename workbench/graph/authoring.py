"""What any chat assistant needs in order to write a claim graph."""

import json
from collections.abc import Callable, Iterable, Sequence

from workbench.documents import Document, Range, Reading, Span
from workbench.graph.composing import reference_to
from workbench.graph.schema import SCHEMA_V2, Graph
from workbench.settings.graph import GraphSettings

# A provision is given whole up to this length, so that its exceptions come with it.
LONGEST_PROVISION = 7000
# About 8,000 tokens, which any chat takes.
ROOM_FOR_PROVISIONS = 32_000

_EXAMPLE = {
    "schema": SCHEMA_V2,
    "question": "The question that you are answering",
    "nodes": [
        {
            "id": "C1",
            "kind": "clause",
            "canonical_ref": "NAME:cl_5.1",
            "lookup": {"source_id": "SOURCE", "canonical_ref": "NAME:cl_5.1"},
            "quote": "The exact words of the provision.",
            "quote_language": "en",
            "binding": "mandate",
        },
        {"id": "F1", "kind": "fact", "statement": "Something that I told you.", "provenance": "customer"},
        {"id": "A1", "kind": "assumption", "statement": "Something that you assumed.", "provenance": "assumed"},
        {
            "id": "K1",
            "kind": "conclusion",
            "typing": "INT",
            "statement": "Your answer.",
            "depends_on": ["C1", "F1", "A1"],
        },
    ],
    "gaps": ["Anything that you could not settle."],
}

_PROMPT = """\
Write your reasoning as a claim graph: one JSON object, in one code block, shaped like this.

{example}

- A "clause" quotes a provision. Copy whole sentences word for word, and mark any omission with [...].
  "binding" is mandate, prohibition, permission, designation or definition. "pinpoint", such as "(1)(c)", is optional.
- Cite an article as NAME:art_19, a recital as NAME:rct_12, an annex as NAME:anx_I, a numbered clause as NAME:cl_5.1,
  a page as NAME:p_4, and a whole document as NAME.
- Cite a report or a decision as {{"id": "E1", "kind": "evidence", "source_id": "SOURCE", "reference": "NAME",
  "quotation": "…"}}.
- Declare every "fact" that I gave you and every "assumption" that you made.
- A step on the way is an "interpretation", with the same fields as a "conclusion". "depends_on" lists all that it
  rests on. "typing" is DET only when the quoted words settle it alone, and otherwise INT.
- Use at most {limits.max_nodes} nodes, of which at most {limits.max_refetches} cite a document.
{documents}"""


def json_schema() -> str:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **Graph.model_json_schema()}
    return json.dumps(schema, indent=2, ensure_ascii=False)


def prompt(documents: Iterable[Document], limits: GraphSettings) -> str:
    """Instructions to paste into a chat, with the names under which the reviewer's documents can be cited."""
    names = sorted({f"- NAME {json.dumps(d.name)}, SOURCE {json.dumps(d.source_id)}\n" for d in documents})
    listing = "\nThe documents that you can cite:\n" + "".join(names) if names else ""
    return _PROMPT.format(example=json.dumps(_EXAMPLE, indent=2), limits=limits, documents=listing)


def question_with_provisions(question: str, places: Sequence[Span], reading_at: Callable[[Span], Reading]) -> str:
    """What follows the prompt, so that the assistant need not quote from memory. The best place comes first."""
    texts: dict[tuple[str, str], None] = {}
    room = ROOM_FOR_PROVISIONS
    for place in places:
        reading = reading_at(place)
        provision = reading.provision_at(place.start)
        is_short = provision and provision.holds(place) and provision.end - provision.start <= LONGEST_PROVISION
        given: Range = provision if provision and is_short else place
        entry = reference_to(reading, given), given.slice(reading.without_note_calls)
        if entry not in texts and len(entry[1]) <= room:
            texts[entry], room = None, room - len(entry[1])
    quoting = "Quote only from the provisions below, never from memory. If they do not settle a point, say so."
    provisions = [f"=== {reference} ===\n{text}" for reference, text in texts]
    return "\n\n".join([f"The question: {question}", *[quoting] * bool(texts), *provisions]) + "\n"
