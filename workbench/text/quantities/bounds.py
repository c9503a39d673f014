"""The words that make a quantity a limit: "within", "no later than", "or more"."""

import re

from workbench.documents import Range
from workbench.text.quantities.quantity import Bound
from workbench.text.quantities.units import QuantityKind

# Room for "shall in no event be later than a period of".
LOOK_BACK = 64

_BEFORE = re.compile(
    r"""
    \b (?P<cue>
        (?P<denied> (?<!need\s) (?: no | not | never | nor | cannot | (?:in|under)\s+no\s+(?:event|case|circumstances) )
                    \s+ (?: (?:to|be|in\s+total|in\s+any\s+(?:event|case)) \s+ ){0,2} )?
        (?: (?P<at_least> at\s+(?:the\s+very\s+)?least | (?:at\s+)?(?:a\s+)?minimum (?: \s+[a-z]+ ){0,2}? \s+of
                | minimum | min\.? | on\s+or\s+after | at\s+the\s+earliest
                | equal\s+to\s+or\s+(?:greater|more|higher)\s+than | (?:greater|more)\s+than\s+or\s+equal\s+to
                | (?:equals?|meets?|reach(?:es)?)\s+or\s+exceeds? | at\s+or\s+above )
          | (?P<at_most> within | at\s+(?:the\s+)?most | up\s+to (?:\s+and\s+including)? | at\s+the\s+latest
                | (?:a\s+)?maximum (?: \s+[a-z]+ ){0,2}? \s+of | maximum | max\.? | (?:capped\s+at|limited\s+to)
                | on\s+or\s+(?:before|prior\s+to) | at\s+or\s+below
                | equal\s+to\s+or\s+(?:less|lower)\s+than | less\s+than\s+or\s+equal\s+to )
          | (?P<more_than> (?: more (?:\s+(?:often|frequently))? | greater | higher | longer | later | larger | older
                             | heavier | taller | wider | deeper | warmer | hotter ) \s+than
                | exceed(?:s|ed|ing)? | in\s+excess\s+of | above | over | beyond | upwards\s+of )
          | (?P<less_than> (?: less (?:\s+(?:often|frequently))? | fewer | lower | shorter | earlier | sooner | smaller
                             | younger | lighter | colder | cooler | cheaper ) \s+than
                | below | under )
          | (?P<about> about | approximately | approx\.? | around | roughly | nearly | almost | circa | an\s+estimated )
          | (?P<by> by ) | (?P<before> before | prior\s+to ) | (?P<after> after )
        )
    )
    (?: \s+ (?: an? | the | of | on | by | for | first | next | last | further | additional | total | age | period
              | time | limit | term | amount | sum | initial ) ){0,5}
    [\s:(]* $
    """,
    re.VERBOSE,
)
_SIGN = re.compile(r"(?P<cue>[<>]=?|[≤≥~≈])\s?$")
_SIGNS = {"<": Bound.LESS_THAN, ">": Bound.MORE_THAN, "~": Bound.ABOUT, "≈": Bound.ABOUT}
_SIGNS |= {"<=": Bound.AT_MOST, "≤": Bound.AT_MOST, ">=": Bound.AT_LEAST, "≥": Bound.AT_LEAST}
_AFTER = re.compile(
    r"""
    (?: \s+ (?: of\s+age | old ) )? \s*
    (?P<cue>
        (?P<at_least> \+ (?!\s?[0-9])
            | (?: or \s+ (?: more | greater | higher | longer | later | older | above | over )
                | and \s+ (?: above | over | older ) | at\s+the\s+(?:earliest|least) | minimum ) \b )
      | (?P<at_most> (?: or \s+ (?: less | fewer | lower | shorter | earlier | sooner | younger | below | under )
                | and \s+ (?: below | under ) | at\s+(?:the\s+)?(?:latest|most) | maximum ) \b )
    ) (?! \s+ (?: than | the | an? | this | that | [0-9]+ ) \b )
    """,
    re.VERBOSE,
)
# "Over three years" is mostly a span of time, and a limit only after these.
_BEFORE_OVER = re.compile(r"\b(?:for|of|is|are|was|were|be|aged|took|takes?|just|well|not)\s+$")
_DATED = {"by": Bound.AT_MOST, "before": Bound.LESS_THAN, "after": Bound.MORE_THAN}
_NOT_FOR_DATES = ("over", "under", "above", "below", "within", "limited", "capped", "min", "max")


def bound_before(lowered: str, floor: int, start: int, kind: QuantityKind) -> tuple[Bound, Range] | None:
    """The bound whose words end just before `start` and begin no earlier than `floor`."""
    if sign := _SIGN.search(lowered, max(floor, start - 3), start):
        return _SIGNS[sign["cue"]], _cue(sign)
    match = _BEFORE.search(lowered, max(floor, start - LOOK_BACK), start)
    if match is None:
        return None
    name = next(name for name, words in match.groupdict().items() if words and name not in ("cue", "denied"))
    dated = kind in (QuantityKind.DATE, QuantityKind.TIME)
    if (name in _DATED and not dated) or (dated and (name == "about" or match[name].startswith(_NOT_FOR_DATES))):
        return None
    if match["cue"] == "over" and kind is QuantityKind.DURATION:
        at = match.start()
        if not _BEFORE_OVER.search(lowered, max(0, at - 8), at) or lowered[match.end("cue") : start].strip():
            return None
    bound = _DATED.get(name) or Bound(name)
    if not match["denied"]:
        return bound, _cue(match)
    # In "not within 30 days" and "not limited to", the "not" denies the statement and sets no limit.
    if bound in (Bound.MORE_THAN, Bound.LESS_THAN):
        return bound.opposite, _cue(match)
    return bound, Range(start=match.start(name), end=match.end(name))


def bound_after(lowered: str, end: int) -> tuple[Bound, Range] | None:
    """The bound whose words follow `end`."""
    match = _AFTER.match(lowered, end)
    return (Bound.AT_LEAST if match["at_least"] else Bound.AT_MOST, _cue(match)) if match else None


def _cue(match: re.Match[str]) -> Range:
    return Range(start=match.start("cue"), end=match.end("cue"))
