"""Who a sentence is about and where its clauses end, told from word order alone. Where unsure, it names nobody."""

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
    r"""
    \s* (?: if | where | when | whenever | unless | once | while | although | whereas | as | in | on | upon | at | by
        | for | from | to | with | within | without | under | after | before | during | following | subject
        | notwithstanding
        | except | save | provided | pursuant | prior | until | through | throughout | however | furthermore | moreover
        | therefore | accordingly | also | thus | including | other\s+than | which | who | and | or | but | based
        | taking | having | acting | together | where(?:in|by) | \w+ly (?=\s*$) ) \b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SUBJECT_ENDS = re.compile(
    r"""
    \s+ (?: that | which | who | whose | referred | identified | listed | designated | established | as | other\s+than
          | including | under | with | within | in | on | to | for | from | acting | hereby | also | further | concerned
          | \w+ly (?=\s*$) | (?<=s\s) [a-z]+ing ) \b
    | \s* \(
    """,
    re.VERBOSE,
)
_DETERMINER = re.compile(r"^(?:the|an?|each|every|any|all|no|neither|either|both|such|only(?:\s+the)?)\s+", re.I)
_PARTICIPLE = r"(?:[a-z]+ed|[a-z]+en|made|paid|kept|held|sent|met|set|done|borne|built|sold|told|put|shown|drawn)"
_PASSIVE = re.compile(
    rf"""
    (?: \s* , [^,]{{1,80}} , )? \s* (?: (?:not|never|also|always|only|\w+ly) \s+ )*
    (?: (?: to\s+ )? be | is | are | was | were | (?:has|have|had) \s+ (?:not\s+)? been ) \s+
    (?: (?:not|never|also|always|only|\w+ly) \s+ )* {_PARTICIPLE} \b
    """,
    re.VERBOSE,
)
_NAME = r"[A-Z][\w&-]*(?:\s+(?:of\s+)?[A-Z][\w&-]*){0,5}"
_AGENT = re.compile(
    rf"""
    (?: \s+ (?!and\b|or\b|that\b|which\b) [\w-]+ ){{0,4}}? \s+ by \s+
    (?: (?: (?:the|an?) \s+ )? (?! (?:January|February|March|April|May|June|July|August|September|October|November
        |December|Article|Regulation|Directive|Section|Clause) \b ) (?P<name>{_NAME})
        (?! [\w&-] | \s+ (?:[A-Z]|law\b|legislation\b|means\b) )
      | (?:the|an?|its) \s+ (?P<role> (?:[a-z-]+\s+){{0,2}}? [a-z]+ (?:er|or|ity|ities|ee|body|party|board)s? ) \b )
    """,
    re.VERBOSE,
)
_NAMED_ACTOR = re.compile(
    rf"""
    (?: (?P<pronoun> [Ww]e | [Yy]ou ) (?=\s)
      | (?:The\s+)? (?P<name> {_NAME} (?:\s(?:plc|Ltd\.|Inc\.))? )
        (?= \s+ (?: [a-z]+ly \s+ )? (?: [a-z]+(?:ed|[^s]s) | will | did | took | paid | sent | made ) \s
            (?! (?:is|are|was|were|of|has|have|must|shall|may) \b ) ) )
    """,
    re.VERBOSE,
)
_NOBODY = frozenset({"it", "they", "there", "this", "that", "these", "those", "nothing", "he", "she", "none"})
_COPULA = re.compile(r"\s+(?:is|was|as|be(?!\s+(?:able|responsible|liable))|means?|for|appl(?:y|ies))\b")
_THING = re.compile(r"(?:this|these|that|those)\b", re.IGNORECASE)
_ASIDE = re.compile(r", (?:where|as|if) (?:applicable|appropriate|relevant|necessary|any), ")
_CLAUSE_ENDS = re.compile(r"[;:)]|,\s|\.\s*$")
_JOINED_CLAUSE = re.compile(r"[;:]|\b(?:and|but|that|which|who)\b")


def subject(sentence: str) -> str | None:
    found = _subject_and_verb(_ASIDE.sub(" ", sentence))
    return found[0] if found else None


def party(sentence: str) -> str | None:
    sentence = _ASIDE.sub(" ", sentence)
    found = _subject_and_verb(sentence)
    if found is None:
        return None
    words, verb, is_duty = found
    if passive := _PASSIVE.match(sentence, verb):
        agent = _AGENT.match(sentence, passive.end())
        return (agent["name"] or agent["role"]) if agent else None
    if words.lower() in _NOBODY or _THING.match(words) or _COPULA.match(sentence, verb):
        return None
    return words if is_duty or _NAMED_ACTOR.match(sentence, _main_clause(sentence, verb)) else None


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


def _subject_and_verb(sentence: str) -> tuple[str, int, bool] | None:
    """The subject, where the verb after any "shall" starts, and whether there was such a word."""
    if cues := modal_cues(sentence):
        end, verb = cues[0].start, cues[0].end
        start = _main_clause(sentence, end)
    else:
        start = sentence.find(", ") + 2 if _OPENER.match(sentence) and ", " in sentence else 0
        actor, finite = _NAMED_ACTOR.match(sentence, start), FINITE_VERB.search(sentence, start)
        if actor is None and finite is None:
            return None
        end = verb = actor.end() if actor else finite.start() if finite else 0
    parts = sentence[start:end].split(",")
    # Commas within a subject part a list of names; a clause set off by them is no part of it.
    listed = next((index for index, part in enumerate(parts) if index and _OPENER.match(part)), len(parts))
    words = _SUBJECT_ENDS.split(",".join(parts[:listed]).strip(" ,"), maxsplit=1)[0]
    words = _DETERMINER.sub("", words).strip(' ,“”"‘’')
    if not 0 < len(words.split()) <= MOST_SUBJECT_WORDS or FINITE_VERB.search(words) or _OPENER.match(words):
        return None
    return words, verb, bool(cues)


def _main_clause(sentence: str, verb: int) -> int:
    """Where the subject starts, after any opening "If…," or "Within 30 days,"."""
    start = max(sentence.rfind(mark, 0, verb) for mark in ":;") + 1
    if not _OPENER.match(sentence, start):
        return start + sentence.startswith(" ", start)
    end = verb
    while (comma := sentence.rfind(", ", start, end)) >= 0:
        if sentence[comma + 2 : end].strip() and not _OPENER.match(sentence, comma + 2, end):
            return comma + 2
        end = comma
    return verb
