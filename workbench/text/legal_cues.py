"""The short list of legal cues by which words outside a sentence are seen to limit it, with no model.

It is mostly English. No list is complete, which is why the next sentence always shows beside a quote.
"""

import re


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.VERBOSE)


_DOES = r"(?: shall | will | do(?:es)? )"
_IS = r"(?: is | are | (?:shall|will) \s be ) \s (?: hereby \s )?"
_NOT_APPLIED = rf"""(?: {_DOES} (?: ,\s however, )? \s (?: not \s apply | only \s apply | apply \s only )
    | appl(?:y|ies) \s only | only \s appl(?:y|ies) | no \s longer \s appl(?:y|ies) | do(?:es)?n['’]t \s apply
    | (?:is|are) \s not \s applicable
    | ne \s s['’]appliquen?t? \s (?:pas|que) | (?:gilt|gelten) \s (?: jedoch \s )? (?:nicht|nur) )"""
_NARROWED = rf"""(?: {_NOT_APPLIED} | {_DOES} \s not \s (?: include | cover | limit | extend | count )
    | {_IS} (?: subject \s to | conditional | waived | suspended ) | excludes? | lapses? )"""

WITHDRAWS = _cue(rf"\b {_NOT_APPLIED} \b")
"""Follows what it limits: "Paragraph 4 shall not apply to banks"."""
OVERRIDES = _cue(
    r"""\b (?: notwithstanding | despite | derogation \s from | nothing \s in | exempt(?:ed)? \s from
             | exceptions? \s to | par \s dérogation | abweichend \s von ) \b"""
)
"""Stands before what it limits: "Notwithstanding clause 4"."""
LIMITS_THE_LAST = _cue(
    rf"""
      ^ (?: however | but | nevertheless | nonetheless | provided | exceptionally | exceptions? \s? :
          | (?: by \s way \s of | as \s an | by ) \s (?: derogation | exception ) (?! \s (?:from|to) )
          | the \s (?: only | sole ) \s exception | toutefois | cependant | néanmoins | jedoch | ausgenommen ) (?!\w)
    | ^ [^,]{{0,60}} , \s however ,
    | \b (?: notwithstanding | despite | derogation \s from ) \s (?: anything \s in \s )?
      (?: the \s (?: foregoing | above | preceding | first \s subparagraph ) | this \b (?! \s agreement ) | that , )
    | ^ (?: this | that | these | those | such | it | the \s (?: foregoing | above | preceding | first \s subparagraph )
          | cette? | ces | dies(?:er?)? ) \b
      (?! \s (?: regulation | directive | act | agreement ) \b ) [^.;]{{0,100}}? \b {_NARROWED} \b
    | ^ nothing \s in \s (?: this \s (?: clause | section | paragraph ) | the \s foregoing )
    """
)
"""A sentence that limits the one before it."""
CARVES_OUT = _cue(
    rf"""\b (?: {_NOT_APPLIED} | {_DOES} \s not \s (?: include | cover | count ) | no \s (?: \w+ \s ){{1,2}} applies
              | {_IS} (?: excluded | exempt(?:ed)? | excepted | unlimited | uncapped | not \s (?:covered|counted) ) ) \b
       | ^ (?: except | excluding | excludes | not \s (?:for|on|in|during) | only \s (?:for|on|in|if|during) ) \b
         (?! .* \b (?: shall | will | may | must ) \b )"""
)
"""Names no sentence, so it limits only its neighbour in a paragraph or a row: "Weekends are excluded"."""
FORBIDS = _cue(
    r"""\b (?: prohibit(?:ed|ions?|s) | forbid(?:den|s) | banned | disallowed | unacceptable | ineligible | never
             | exclu(?:des?|ded|sions?) | out \s of \s scope | outside \s (?: the \s )? scope | don['’]?ts?
             | not \s (?: permitted | allowed | covered | included | supported | accepted | eligible | to \s do
                        | in \s scope )
             | (?: do(?:es)? | must | may | shall | will ) \s not | cannot
             | interdit\w* | verboten\w* | ausschlüsse ) \b"""
)
"""In a heading, a lead-in or a column's name, it turns what stands under it into its opposite."""
_VOID = r"(?: deleted | removed | repealed | revoked | withdrawn | superseded | rejected | struck \s out )"
VOIDS = _cue(
    rf"""
      (?: ^ | [(\[] ) \W* (?: {_VOID} | deletions? | not \s agreed ) \W* $
    | \b (?: {_VOID} | old | former | previous ) \s
      (?: wording | text | terms | clauses? | provisions? | proposals? ) \b
    | \b no \s longer \s (?: in \s force | valid | appl\w+ )
    """
)
"""In a heading or a column's name, it says that what stands under it does not hold."""
DELETES = _cue(
    rf"""\b (?: {_IS} (?: {_VOID} | omitted | struck | stricken | replaced ) | delete | omit | strike | replace
              | ceases? \s to \s (?: apply | have \s effect ) | supprimée?s? | gestrichen ) \b"""
)
INSERTS = _cue(
    r"""\b (?: (?: replaced? | substituted? ) \b .*? \b (?: by | with ) | insert(?:ed)? | substitute | to \s read
             | in \s (?:its|their) \s place | and \s replaced | new \s (?: wording | text ) ) \b"""
)
"""In an amendment, the new wording comes after it."""
RETRACTS = _cue(
    r"\b (?: ignore | disregard | withdraw\w* | retract\w* | supersed\w+ | correction | mistake | wrong | outdated ) \b"
)
SOFTENS = _cue(
    r"""\b (?: endeavou?rs? | (?: best | reasonable ) \s efforts
             | (?: aim | seek | strive | try | intend | plan )s? \s to
             | up \s to (?! \s date ) | at \s most | a \s maximum \s of | normally | usually | in \s principle ) \b"""
)
"""Makes an aim or a ceiling of what would read as a promise."""
YES = _cue(r"(?: yes | y | true | oui | ja ) (?!\w)")
NO = _cue(
    r"""(?: no | n | false | non | nein | partly | partial(?:ly)? | planned | in \s progress | fail(?:ed)? | rejected
          | non-?compliant | not \s \w+ (?: \s \w+ )? | \[no \s answer\] | [✗✘❌] )
        (?= \s* (?: $ | [,.;:(–—] | -\s ) )"""
)
"""An answer that is less than yes, at the start of a cell or a line."""
