"""A report's codes in a reviewer's words. None of them says that a conclusion holds."""

import re
from collections.abc import Mapping

from workbench.results.graph import Check, Kind, Severity, Strength
from workbench.ui.cards import Badge, Tone
from workbench.ui.text import sentence
from workbench.ui.titles import retitled

OVERCLAIM = "Its author called this certain, and its sources do not make it so."
STRENGTHS = {
    Strength.UNVERIFIED: "Not verified",
    Strength.INT: "A reading",
    Strength.DET: "Certain",
}
KINDS = {
    Kind.CLAUSE: "Provision",
    Kind.EVIDENCE: "Evidence",
    Kind.FACT: "Your input",
    Kind.ASSUMPTION: "Assumption",
    Kind.INTERPRETATION: "Interpretation",
    Kind.CONCLUSION: "Conclusion",
}
SEVERITIES = {
    Severity.ERROR: Badge(sign="✕", words="Error", tone=Tone.RED),
    Severity.WARNING: Badge(sign="!", words="Warning", tone=Tone.ORANGE),
    Severity.INFO: Badge(words="Note"),
}
CHECKS = {
    Check.STRUCTURE: "The graph is incomplete",
    Check.UNKNOWN_DEPENDENCY: "Rests on a step that is missing",
    Check.CYCLE: "Circular reasoning",
    Check.NO_CLAUSE: "Rests on no provision",
    Check.NOT_BOUND: "The citation was not confirmed",
    Check.OVERCLAIM: "Called certain, and it is not",
    Check.PINPOINT: "The wrong paragraph is cited",
    Check.QUANTITY: "A figure is not in the cited words",
    Check.OMITTED_TAIL: "The quote stops early",
    Check.OMITTED_HEAD: "The quote starts late",
    Check.MATERIAL_OMISSION: "Words that matter are left out",
    Check.RECITAL: "The quote is from a recital",
    Check.EDITION: "The edition is in doubt",
    Check.ANSWER_QUOTATION: "A quotation in the prose answer",
}
_FIELDS = {"`quote_language`": "the quote’s language", "`jurisdiction`": "the jurisdiction", "`pinpoint`": "paragraph"}
_STATUS = re.compile(r"^(?:not served|withheld|unavailable): ")
_COMMAND = re.compile(r", or run “workbench [^”]*”")
_EXCERPT = re.compile(r"(“[^”]*”?)")


def reworded(message: str, titles: Mapping[str, str]) -> str:
    """The engine's message without names of fields, and with `titles` in place of those documents' names."""
    parts = _EXCERPT.split(_COMMAND.sub("", _STATUS.sub("", message)))
    parts[::2] = map(_without_fields, parts[::2])
    return sentence(retitled("".join(parts), titles))


def _without_fields(words: str) -> str:
    return re.sub(r"`(\w+)`", lambda field: _FIELDS.get(field[0], f"the list of {field[1]}"), words)
