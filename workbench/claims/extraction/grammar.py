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
_NAME = r"[A-Z][\w&-]*(?:\s(?:of\s)?[A-Z][\w&-]*){0,5}"
# "We keep", "Orvale stores"
_ACTOR = re.compile(
    rf"[Ww]e\b|[Yy]ou\b|(?:[Tt]he\s)?{_NAME}(?=\s(?:will|has|[a-z]+(?:ed|[^si]s))\s(?!(?:is|are|was|were|of)\b))"
)
_COPULA = re.compile(r"\s(?:not\s)?(?:is|are|was|were|be|(?:has|have)\sbeen)\s(?!able|responsible|liable)")
# "… approved in writing by the Risk Committee", and not "by Dutch law" or "by Article 4"
_AGENT = re.compile(
    rf"""(?: \s? (?! and | or | that ) [\w-]++ ){{1,5}}? \s by \s
    (?: (?: the \s )? ( (?! Law ) (?> {_NAME} ) ) (?! \s (?: law | \d ) )
      | (?: the | an? ) \s ( (?: [a-z]+ \s )?? [a-z]+ (?: er | or | ity | party ) ) \b )""",
    re.VERBOSE,
)
_CLAUSE_ENDS = re.compile(r"[;:)]|,\s|\.\s*$")
_JOINED_CLAUSE = re.compile(r"[;:]|\b(?:and|but|that|which|who)\b")


def party(sentence: str) -> str | None:
    """The subject of the first "shall" or "may", or else a name that acts. In a passive, it is the one after "by"."""
    sentence = _ASIDE.sub("", sentence)
    if cues := modal_cues(sentence):
        subject, verb = re.split(r"[:;]\s", sentence[: cues[0].start])[-1], cues[0].end
        subject = subject.rpartition(", ")[2] if _OPENER.match(subject) else subject
    else:
        sentence = sentence.partition(", ")[2] if _OPENER.match(sentence) else sentence
        actor, copula = _ACTOR.match(sentence), _COPULA.search(sentence)
        subject, verb = (actor[0], actor.end()) if actor else ("", copula.start() if copula else 0)
    if copula := _COPULA.match(sentence, verb):
        agent = _AGENT.match(sentence, copula.end())
        return (agent[1] or agent[2]) if agent else None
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
