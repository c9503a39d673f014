"""The short list of legal cues by which words outside a sentence are seen to limit it, with no model.

It is mostly English. No list is complete, which is why the next sentence always shows beside a quote.
"""

import re


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.VERBOSE)


_DOES = r"(?: shall | will | do(?:es)? )"
_IS = r"(?: is | are | (?:shall|will) \s be | (?:has|have) \s been ) \s (?: hereby \s )?"
_NOT_APPLIED = rf"""(?: {_DOES} (?: ,\s however, )? \s (?: not \s apply | only \s apply | apply \s only )
    | appl(?:y|ies) \s only | only \s appl(?:y|ies) | no \s longer \s appl(?:y|ies) | do(?:es)?n['’]t \s apply
    | {_IS} disapplied
    | (?: (?:is|are) \s not | {_DOES} \s not \s be ) \s applicable | ceases? \s to \s (?: apply | have \s effect )
    | (?: ha(?:s|ve) \s no | without ) \s (?: further \s )? (?: effect | application )
    | ne \s s['’]appliquen?t? \s (?:pas|que) | (?:gilt|gelten) \s (?: jedoch \s )? (?:nicht|nur) )"""
# A prefix says that something cannot be done: "non-refundable", "unrecoverable", "irrevocable".
_NON_ABLE = r"non [-‑]? \w+[ai]ble"
_CANNOT_BE = rf"(?: {_NON_ABLE} | (?: un (?!der) | irr ) \w{{3,}} [ai]ble )"
_NARROWED = rf"""(?: {_NOT_APPLIED} | excludes? | lapses? | (?: ends? | expires? ) \s (?: on | after | if | when )
    | {_DOES} \s not \s (?: include | cover | limit | extend | count | require | oblige | affect | prevent | exceed )
    | {_IS} (?: subject \s to | conditional | waived | suspended | extended | lost | forfeited
              | (?: limited | restricted ) \s to | capped | {_CANNOT_BE} | not \s \w+[ai]ble )
    | only \s (?: if | where | when )
    | may \s be \s (?: extended | waived ) )"""
_WHOLE = r"(?: regulation | directive | act | agreement ) \b"
_RELIEVED = r"""(?: need \s not | (?: not (?: \s be )? | under \s no ) \s
    (?: required | obliged | obligat\w+ | binding )
    | not \s (?: be \s )? the \s case )"""
_VOID = r"""(?: deleted | removed | repealed | revoked | withdrawn | superseded | rejected | struck \s out
    | (?: null \s and \s )? void )"""

WITHDRAWS = _cue(rf"\b {_NOT_APPLIED} \b")
"""Follows what it limits: "Paragraph 4 shall not apply to banks"."""
NARROWS = _cue(rf"\b (?: {_NARROWED} | {_IS} (?: {_VOID} | replaced | amended ) ) \b")
"""Limits a provision only when it comes straight after its name: "Clause 4 is suspended"."""
OVERRIDES = _cue(
    rf"""\b (?: notwithstanding | despite | regardless \s of | derogation \s from | nothing \s in
             | (?: exempt(?:ed)? | excluded | released | relieved | excused ) \s from
             | no \s (?: rights? | claims? | obligations? | liability ) \s under
             | overrides? | (?: prevails? | precedence ) \s over
             | {_RELIEVED} \s (?: to \s )? comply \s with
             | exceptions? \s to | par \s dérogation | abweichend \s von ) \b"""
)
"""Stands before what it limits: "Notwithstanding clause 4"."""
LIMITS_THE_LAST = _cue(
    rf"""
      ^ (?: however | but | nevertheless | nonetheless | yet | that \s said
          | provided | exceptionally | exceptions? \s? :
          | (?: except | save ) \s that | unless (?! [^.]* , )
          | (?: by \s way \s of | as \s an | by ) \s (?: derogation | exception ) (?! \s (?:from|to) )
          | (?: \w+ \s ){{1,3}} exceptions? (?= \s? : | \s (?: is | are | appl ) )
          | toutefois | cependant | néanmoins | jedoch | ausgenommen ) (?!\w)
    | ^ [^,]{{0,60}} (?: , \s however , | \s (?: nevertheless | nonetheless ) \s )
    | ^ no \s such \b | \b {_RELIEVED} \s (?: to \s )? do \s so
    | \b (?: outside | exempt(?:ed)? \s from | excluded \s from ) \s (?: this | that ) \b (?! \s {_WHOLE} )
    | \b (?: notwithstanding | despite | derogation \s from ) \s (?: anything \s in \s )?
      (?: the \s (?: foregoing | above | preceding | first \s subparagraph ) | this \b (?! \s agreement ) | that , )
    | ^ (?: this | that | these | those | such | it | the \s (?: foregoing | above | preceding | previous
          | first \s subparagraph ) | cette? | ces | dies(?:er?)? ) \b
      (?! \s {_WHOLE} ) [^.;]{{0,100}}? \b (?: {_NARROWED} | {_RELIEVED} ) \b
    | ^ nothing \s in \s (?: this \s (?: clause | section | paragraph ) | the \s foregoing )
    """
)
"""A sentence that limits the one before it."""
CARVES_OUT = _cue(
    rf"""\b (?: {_NOT_APPLIED} | {_DOES} \s not \s (?: include | cover | count ) | no \s (?: \w+ \s ){{1,2}} applies
              | {_IS} (?: excluded | exempt(?:ed)? | excepted | unlimited | uncapped
                      | not \s (?:covered|counted|included) | {_NON_ABLE} )
              | {_RELIEVED} | instead (?! \s of )
              | no \s (?: \w+ \s ){{1,2}} {_IS} (?: due | payable | owed )
              | may \s (?: withhold | refuse | decline ) \s [^.;]{{0,60}} \s (?: if | where ) ) \b
       | ^ nothing \s in \b | ^ {_NON_ABLE} \W* $
       | ^ (?: except | excluding | excludes | not \s (?:for|on|in|during) | only \s (?:for|on|in|if|during) ) \b
         (?! .* \b (?: shall | will | may | must ) \b )"""
)
"""Names no sentence, so it limits only its neighbour in a paragraph or a row: "Weekends are excluded"."""
FORBIDS = _cue(
    r"""\b (?: prohibit(?:ed|ions?|s) | forbid(?:den|s) | banned | disallowed | unacceptable | ineligible | never
             | against \s (?: \w+ \s )? (?: policy | rules | law ) \s to
             | (?: leads? \s to | results? \s in | grounds \s for ) \s (?: dismissal | disciplinary )
             | impermissible | misconduct | (?: to | should | must ) \s avoid $ | (?: should | must ) \s avoid
             | is \s (?: an? \s )? (?: offen[cs]e | unlawful | illegal | (?: breach | violation ) \s of .{0,40} \s to )
             | ^ (?: avoid | restrict(?:ed|ions) | violations | unauthori[sz]ed | bad \s practices? )
             | exclu(?:des?|ded|sions?) | out \s of \s scope | outside \s (?: the \s )? scope | don['’]?ts?
             | not \s (?: permitted | allowed | covered | included | supported | accepted | eligible | to \s do
                        | in \s scope | acceptable | authori[sz]ed )
             | (?: do(?:es)? | must | may | shall | will ) \s not | cannot
             | non [-‑]? \w+[ai]ble | non [-‑] (?: covered | permitted ) | unallowable
             | interdit\w* | verboten\w* | ausschlüsse ) \b"""
)
"""In a heading, a lead-in or a column's name, it turns what stands under it into its opposite."""
VOIDS = _cue(
    rf"""
      (?: ^ | [(\[] ) \W* (?: {_VOID} | deletions? | not \s agreed ) \W* $
    | \b (?: {_VOID} | old | former | previous ) \s
      (?: wording | text | terms | clauses? | provisions? | proposals? ) \b
    | \b (?: previously | formerly ) \s (?: read | stated | said ) | ^ before \s? : ? $
    | \b no \s longer \s (?: in \s force | valid | appl\w+ )
    """
)
"""In a heading or a column's name, it says that what stands under it does not hold."""
DELETES = _cue(
    rf"""\b (?: {_IS} (?: {_VOID} | omitted | struck | stricken | replaced )
              | (?: delet | strik | replac | remov ) (?: e | ing )
              | omit(?:ting)? | substitute | replaces | ceases? \s to \s (?: apply | have \s effect )
              | no \s further \s effect | supprimée?s? | gestrichen ) \b"""
)
INSERTS = _cue(
    r"""\b (?: (?: replaced? | substituted? ) \b .*? \b (?: by | with ) | insert(?:ed|ing)? | substitute
             | to \s read | now \s reads
             | in \s (?:its|their) \s place | and \s replaced | new \s (?: wording | text ) ) \b"""
)
"""In an amendment, the new wording comes after it."""
RETRACTS = _cue(
    r"\b (?: ignore | disregard | withdraw\w* | retract\w* | supersed\w+ | correction | mistake | wrong | outdated ) \b"
)
DENIES = _cue(
    rf"""\b (?: non [-‑] \w+ | {_CANNOT_BE} | (?: ceas | declin ) (?: e | es | ed ) \s to
              | (?: barred | precluded | exempt(?:ed)? ) \s from
              | rarely | seldom | hardly | untrue | falsely | wrongly | den(?:y|ies|ied) \s that ) \b"""
)
"""Negates with no "not"."""
SOFTENS = _cue(
    r"""\b (?: endeavou?rs? | (?: best | reasonable ) \s (?: efforts | steps )
             | (?: aim | seek | strive | try | attempt | intend | plan )s? \s to | indicative
             | (?: its | their | sole ) \s discretion | prior \s (?: written \s )? (?: consent | approval )
             | with \s (?: \S+ \s ){1,3}? (?: consent | approval | permission )
             | as \s far \s as | capped \s at | (?<! not \s ) limited \s to
             | up \s to (?! \s date ) | at \s most | a \s maximum \s of | normally | usually | in \s principle ) \b"""
)
"""Makes an aim or a ceiling of what would read as a promise."""
YES = _cue(r"(?: yes | y | true | oui | ja ) (?!\w)")
NO = _cue(
    r"""(?: no | n | false | non | nein | partly | partial(?: ly (?: \s \w+ )? )? | planned | in \s progress | pending
          | fail(?:ed)? | rejected | n/a | non [-\s]? compliant | not (?: \s \w+ ){1,2} | \[no \s answer\] | [✗✘❌] )
        (?= \s* (?: $ | [,.;:()–—] | -\s | we \b ) )"""
)
"""An answer that is less than yes, at the start of a cell or a line."""
