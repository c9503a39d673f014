"""Who acts in a sentence and where its clauses end, told from word order alone. Where unsure, it names nobody."""

import re
from collections.abc import Sequence

from workbench.documents import Range
from workbench.text.modality import conditions, exceptions, modal_cues
from workbench.text.quantities import Quantity

# A longer subject is a clause that was not understood.
MOST_SUBJECT_WORDS = 12
LONGEST_CLAUSE = 400

FINITE_VERB = re.compile(
    r"\b(?:is|are|was|were|has|have|had|does|do|did|will|would|could|can|cannot|may|might|must|shall|should|means)\b"
)
_OPENER = re.compile(
    r"""(?: if | where | when | unless | once | while | although | whereas | as | in | on | upon | at | by | for | from
          | to | with | within | without | under | after | before | during | following | subject | notwithstanding
          | except | provided | pursuant | prior | until | however | furthermore | therefore | and | or | but
          | moreover | since | based | \w+ly , ) (?!\w)""",
    re.VERBOSE | re.IGNORECASE,
)
_ASIDE = re.compile(r",\s(?:where|as|if)\s\w+,|,\s[^,;:]*,(?=\s(?:shall|must|may|should)\b)")
_DETERMINER = re.compile(r"(?:(?:the|an?|each|every|any|all|no|neither|either|both|such|only)\s)*", re.IGNORECASE)
_SUBJECT_ENDS = re.compile(
    r"""\s \( | \s (?: that | which | who | whose | referred | listed | established | concerned | as | other \s than
                   | under | with | within | through | in | on | to | for | from | hereby | also ) \b""",
    re.VERBOSE,
)
_NOBODY = re.compile(r"(?:its?|the|they|there|this|that|these|those|nothing|he|she|none)\b", re.IGNORECASE)
_PASSIVE = re.compile(r"\s(?:not\s)?be\s(?!able|responsible|liable)")
_CLAUSE_ENDS = re.compile(r"[;:)]|,\s|\.\s*$")
_JOINED_CLAUSE = re.compile(r"[;:]|\b(?:and|but|that|which|who)\b")


def party(sentence: str) -> str | None:
    """The subject of the first "shall", "may" or "will", unless that is passive."""
    sentence = _ASIDE.sub("", sentence.replace(" will ", " shall "))
    cues = modal_cues(sentence)
    if not cues or _PASSIVE.match(sentence, cues[0].end):
        return None
    subject = re.split(r"[:;]\s", sentence[: cues[0].start])[-1]
    subject = subject.rpartition(", ")[2] if _OPENER.match(subject) else subject
    words = _SUBJECT_ENDS.split(_DETERMINER.sub("", subject, count=1))[0].strip(' ,“”"‘’')
    is_unsure = _NOBODY.match(words) or _OPENER.match(subject) or FINITE_VERB.search(words)
    return words if 0 < len(words.split()) <= MOST_SUBJECT_WORDS and not is_unsure else None


def clauses(sentence: str, cues: Sequence[Range]) -> tuple[str, ...]:
    """The words from each cue to the next comma or stop."""
    found: list[Range] = []
    for cue in cues:
        if not found or cue.start >= found[-1].end:
            limit = min(len(sentence), cue.end + LONGEST_CLAUSE)
            end = _CLAUSE_ENDS.search(sentence, cue.end + 1, limit)
            found.append(Range(start=cue.start, end=end.start() if end else limit))
    return tuple(place.slice(sentence) for place in found)


def is_forbidden(sentence: str, quantity: Quantity) -> bool:
    """Whether a bounded quantity is part of what the sentence forbids, and not of its subject or a proviso."""
    cues = modal_cues(sentence)
    if not cues or quantity.cue is None or quantity.cue.start < cues[0].end:
        return False
    between = sentence[cues[0].end : quantity.cue.start]
    within = quantity.cue.slice(sentence).lower() == "within"
    return not (within or _JOINED_CLAUSE.search(between) or conditions(between) or exceptions(between))
