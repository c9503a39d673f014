"""What a sentence requires, forbids or allows, and the words that deny it, except from it or condition it."""

import re
from enum import StrEnum

from workbench.documents import Range
from workbench.text.quantities.scan import find_quantities, lower_in_place


class Modality(StrEnum):
    MUST = "must"
    MUST_NOT = "must_not"
    MAY = "may"
    NEED_NOT = "need_not"
    STATEMENT = "statement"
    """Says how things are."""

    @property
    def binds(self) -> bool:
        return self in (Modality.MUST, Modality.MUST_NOT)


class ModalCue(Range):
    modality: Modality


def _phrases(listing: str) -> re.Pattern[str]:
    """Matches the listed phrases, which commas part, as whole words and with any space between their words."""
    phrases = sorted((r"\s+".join(phrase.split()) for phrase in listing.split(",")), key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(phrases)})(?:(?<=['’])|\b)")


_NEGATING = """not, no, never, neither, nor, none, nothing, nobody, nowhere, cannot, without, [a-z]+n['’]t, unable,
    fail(?:s|ed|ing|ure)? to, refus(?:e|es|ed|al) to, prohibit(?:s|ed)?, forbid(?:s|den)?, refrain(?:s|ed)? from"""
_EXCEPTING = """except, excepting, excepted, unless, save (?:for|as|where|that|in|to|with|when|if|insofar), other than,
    apart from, aside from, with the exception of, excluding, exclusive of, but not(?! limited), notwithstanding,
    by way of derogation, without prejudice to, exempt(?:ed)?"""
_CONDITIONING = r"""if, where, when, whenever, wherever, provided(?:\W+however\W?)? that, providing that, subject to,
    in the event, in case, in cases? (?:of|where), to the extent, (?:as|so) long as, in so far as, insofar as, until,
    on (?:the )?condition, conditional (?:up)?on, contingent (?:up)?on, only (?:if|where|when|after|with|once)"""
_ALSO_QUALIFYING = """only, solely, exclusively, but, however, save, provided, exceptions?, exemptions?, derogations?,
    exclud(?:e|es|ed), absence, absent, lack(?:s|ing)?, failing, non, otherwise, regardless, irrespective, despite,
    although, depending, pending, once, conditions?, as (?:appropriate|applicable|necessary|far as), limited to"""
_FRENCH = """ne, n['’], pas, jamais, aucune?, nul, nulle, ni, sans, rien, interdite?s?, sauf, hormis, excepté,
    exception, à moins, si, s['’]ils?, lorsque, lorsqu['’], quand, sous réserve, à condition, pour autant, pourvu,
    dans la mesure, le cas échéant, en cas, uniquement, seulement, toutefois, nonobstant, dérogation"""
_GERMAN = """nicht, nichts, kein(?:e[mnrs]?)?, nie, niemals, weder, ohne, verboten, untersagt, außer, ausser,
    ausgenommen, ausnahme, es sei denn, wenn, falls, sofern, soweit, solange, vorbehaltlich, vorausgesetzt,
    unbeschadet, abweichend, nur, jedoch, gegebenenfalls"""

_NEGATION = _phrases(_NEGATING)
_EXCEPTION = _phrases(_EXCEPTING)
_CONDITION = _phrases(_CONDITIONING)
_QUALIFIER = _phrases(",".join((_NEGATING, _EXCEPTING, _CONDITIONING, _ALSO_QUALIFYING, _FRENCH, _GERMAN)))

_COMPARISON = r"(?:later|earlier|sooner|more|less|fewer|longer|shorter|greater|higher|lower)(?:\s+\w+)?\s+than\b"
_DENIES_NOTHING = re.compile(
    rf"""
      not? \s+ {_COMPARISON}                                # no later than, not less often than
    | no \.? \s* [0-9] | no \. \s+ [a-z]{{0,4}} [-/]? [0-9] # No 1093/2010, No. A-12
    | not \s+ (?: only | limited\s+to ) \b
    | (?<=\bor\s) not \b (?! \s+ (?:be|have) \b )           # whether or not
    | without \s+ (?: (?:undue|unreasonable|any|further) \s+ )? (?: delay | prejudice | limitation | limiting ) \b
    """,
    re.VERBOSE,
)
_CAN_BOUND = re.compile(r"exceed|than|excess|above|below|over|under|beyond|before|after|prior")
_NOT_A_CONDITION = re.compile(r"(?<=\bdata\s)subject|(?<=\bas\s)if|(?<=\beven\s)(?:if|when|where)")

_BE = r"(?:is|are|was|were|be|been|being|am|remains?)"
_MODAL = re.compile(
    rf"""
    \b (?:
        (?P<need_not> need \s+ not | needn['’]t | (?: do(?:es)?\s+not | do(?:es)?n['’]t ) \s+ (?:have|need) \s+ to
            | (?: (?:shall|will) \s+ )? (?: not | never | (?<=n['’]t\s) ) \s* (?:be\s+)?
              (?: required | obliged | obligated | mandatory | compulsory | necessary(?=\s+(?:to|for)\b) )
            | (?: (?:shall|will) \s+ )? (?: (?:be\s+)?under | ha(?:s|ve) | is )
              \s+ no \s+ (?: obligation | duty | requirement )
            | {_BE} \s+ (?: optional | voluntary | exempt(?:ed)? \s+ from ) )
      | (?P<banned> (?: (?:shall|will) \s+ )? {_BE} \s+ (?:\w+ly\s+)? (?: prohibited | forbidden | banned | barred )
            | (?: (?:shall|will|must) \s+ )? refrains? \s+ from | prohibits | forbids
            | (?: (?:shall|will) \s+ )? ha(?:s|ve) \s+ no \s+ right )
      | (?P<may> (?: (?:shall|will) \s+ (?:not\s+)? )? {_BE} \s+ (?:not\s+)?
              (?: permitted | allowed | entitled | authori[sz]ed(?=\s+to\b) | free(?=\s+to\b) | empowered )
            | (?: (?:shall|will) \s+ (?:not\s+)? )? (?: ha(?:s|ve) | reserves? | retains? ) \s+ (?:the|a) \s+ right
            | may | can | cannot | can['’]t )
      | (?P<must> shall | shan['’]t | must | mustn['’]t | should | shouldn['’]t | ought \s+ (?:not\s+)? to
            | {_BE} \s+ (?:\w+ly\s+)? (?: required | obliged | obligated | mandatory | compulsory | bound(?=\s+to\b) )
            | (?:has|have|needs?) \s+ to | (?:agrees?|undertakes?|covenants?|commits?) \s+ (?:not\s+)? to
            | requires? | (?:is|are) \s+ to (?=\s+be\b) )
    ) \b
    """,
    re.VERBOSE,
)
_NOT_WITHIN = re.compile(r"\bnot\b|cannot|n['’]t")
_NOT_AFTER = re.compile(
    r"""
    (?: \s* , [^,.;]{1,60} , | \s+ (?: \w+ly | also | therefore | however | then | thus ) )?    # shall, however, not
    \s+ (?P<not> not (?!\s+only) | never | neither | (?:at|in|under) \s+ no \s+ \w+ | no (?:\s+longer)? ) \b
    """,
    re.VERBOSE,
)
_NO_SUBJECT = re.compile(
    r"(?:^|[,;:]|\b(?:and|but|that)\b)\W{0,3}(?:[0-9.]+\s)?(?P<not>no|neither|none|nothing|nobody|(?:in|under|at)\s+no)\b[^,;:]*$"
)
_SUBORDINATE = re.compile(
    r"""
    \b (?: (?: which | who | as | that (?=\s+$) | it (?<=\bthat\sit) ) \s+ (?:(?:it|they|case)\s+)?  # which may arise
         | as \s+ the \s+ case \s+
         | (?: if | where | when | unless | whether ) \b [^,;:]* ) $                                  # if it must
    """,
    re.VERBOSE,
)
# Laws use "shall" for what is simply so, too.
_DECLARES = re.compile(
    r"""
    shall \s+ (?: (?:not|also|only) \s+ )?
    (?: mean | (?:enter|come) \s+ into \s+ (?:force|effect) | be \s+ (?:deemed|construed) | have \s+ the \s+ meaning
      | apply (?= \s+ (?:to|from|mutatis|where|if|only|unless|until) \b | \s* (?:[.,:;]|$) ) ) \b
    """,
    re.VERBOSE,
)
_WILL = re.compile(r"(?<!\bat\s)\bwill\b")
_NUMBER_SIGN = re.compile(r"no\.?\s*[0-9]")
_LIFTED = re.compile(r"requir|oblig|mandatory|compulsory|need|ha(?:s|ve)\s")
_MONTH_AFTER = re.compile(r"\s+[0-9]")
_NOUN_BEFORE = re.compile(r"\b(?:in|of|at|by|since|until|from|the|a|free|good|[0-9]+(?:st|nd|rd|th))\s+$")
# How far back a sentence's subject or a clause's opening word is looked for.
CLAUSE_REACH = 160


def modality(sentence: str) -> Modality:
    """What the main clause does. "Should" counts as must, and "will" as a statement.

    A negated limit is a duty with a bound: "shall not exceed 30 days" is MUST, and its quantity is at most 30 days.
    """
    cues = modal_cues(sentence)
    return cues[0].modality if cues else Modality.STATEMENT


def undertaking(sentence: str) -> Modality:
    """The same where "will" binds as "shall" does. What will be done is a term or a plan, and never a deed."""
    return modality(_WILL.sub("shall", sentence))


def modal_cues(text: str) -> list[ModalCue]:
    """The words that require, forbid or allow, in order, except those in "which may…" and "if it must…"."""
    lowered = lower_in_place(text)
    denials: set[int] | None = None
    cues = []
    for match in _MODAL.finditer(lowered):
        start, end = match.span()
        reach = max(0, start - CLAUSE_REACH)
        if match[0] in ("may", "must", "can") and _is_noun(text, lowered, start, end):
            continue
        if _DECLARES.match(lowered, start) or _SUBORDINATE.search(lowered, reach, start):
            continue
        word = _NOT_AFTER.match(lowered, end) or _NO_SUBJECT.search(lowered, reach, start)
        inside = _NOT_WITHIN.search(lowered, start, end)
        denied = limit = False
        if word or inside:
            denials = denials or {offset for cue in negations(text) for offset in range(cue.start, cue.end)}
            place = inside.span() if inside else word.span("not") if word else (0, 0)
            denied = not denials.isdisjoint(range(*place))
            limit = not denied and lowered[place[0] : place[1]] != "no"
            end = max(end, place[1]) if denied else end
        cues.append(ModalCue(start=start, end=end, modality=_meaning(match, denied=denied, limit=limit)))
    return cues


def negations(text: str) -> list[Range]:
    """The words that deny. Those that make a bound ("no later than", "not exceeding 5 %") are left to the quantity."""
    lowered = lower_in_place(text)
    found = [
        Range(start=match.start(), end=match.end())
        for match in _NEGATION.finditer(lowered)
        if not _DENIES_NOTHING.match(lowered, match.start())
    ]
    if not found or not _CAN_BOUND.search(lowered):
        return found
    bounding = {at for each in find_quantities(text) if each.cue for at in range(each.cue.start, each.cue.end)}
    return [negation for negation in found if negation.start not in bounding]


def exceptions(text: str) -> list[Range]:
    """The words that open an exception: "unless", "save for", "other than"."""
    return [Range(start=match.start(), end=match.end()) for match in _EXCEPTION.finditer(lower_in_place(text))]


def conditions(text: str) -> list[Range]:
    """The words that open a condition: "if", "where", "subject to"."""
    lowered = lower_in_place(text)
    return [
        Range(start=match.start(), end=match.end())
        for match in _CONDITION.finditer(lowered)
        if not _NOT_A_CONDITION.match(lowered, match.start())
    ]


def qualifiers(text: str) -> list[Range]:
    """Every word that may negate, except or condition, in English, French or German. It errs towards too many."""
    lowered = lower_in_place(text)
    return [
        Range(start=match.start(), end=match.end())
        for match in _QUALIFIER.finditer(lowered)
        if not _NUMBER_SIGN.match(lowered, match.start())
    ]


def _is_noun(text: str, lowered: str, start: int, end: int) -> bool:
    """Tells "5 May", "a must" and "Theresa May" from the verbs."""
    named = start > 0 and text[start:end].istitle()
    return named or bool(_MONTH_AFTER.match(lowered, end) or _NOUN_BEFORE.search(lowered, max(0, start - 8), start))


def _meaning(match: re.Match[str], *, denied: bool, limit: bool) -> Modality:
    if match["need_not"]:
        return Modality.NEED_NOT
    if match["banned"]:
        return Modality.MAY if denied and "no" not in match[0].split() else Modality.MUST_NOT
    if match["may"]:
        return Modality.MUST_NOT if denied else Modality.MUST if limit else Modality.MAY
    if not denied:
        return Modality.MUST
    # "No approval is required" lifts a duty, where "no approval shall be given" sets one.
    return Modality.NEED_NOT if _LIFTED.search(match[0]) else Modality.MUST_NOT
