"""The kind of thing that a question asks for, and whether some words offer one."""

import re
from enum import StrEnum

from workbench.claims.extraction import Assertion
from workbench.text.quantities import QuantityKind


class Wanted(StrEnum):
    DURATION = "duration"
    FREQUENCY = "frequency"
    TIME = "time"
    MONEY = "money"
    FIGURE = "figure"
    CODE = "code"
    NAME = "name"
    THING = "thing"
    """Something short, of no kind that code can recognise."""
    ACCOUNT = "account"
    """A reason, a method, a description, or a yes or no."""


_WHAT = r"(?:what|which) (?:['’]s | \s (?:is|are|was|were|will\sbe) )? \s (?: [\w'’-]+ \s ){0,4}?"
_ENDS_PHRASE = r"""s? (?= \s* [?,] | $
    | \s (?: of|for|on|in|to|at|with|per|if|is|are|was|were|do|does|did|ha[sd]|must|can|will|would|should|may
            | the|that|\w+ed ) \b )"""
# In order: the first that matches decides.
_FORMS = {
    Wanted.ACCOUNT: r"""\b why \b | \b what \s (?: happen | caus )
        | \b (?:meaning|difference|purpose|role) \s (?:of|between)
        | \b how \s (?:do|does|did|is|are|was|were|can|to|should|must|will|would) \b | \b mean \W* $
        | ^ (?:is|are|was|were|do|does|did|can|may|must|should|will|has|have) \b""",
    Wanted.FREQUENCY: r"\b how \s (?: often | frequently | regularly ) \b",
    Wanted.DURATION: rf"""\b how \s (?: long | soon | quickly | fast | old | much \s (?:time|notice|warning)
        | many \s (?:\w+\s)? (?:minutes|hours|days|weeks|months|years) ) \b
        | \b {_WHAT} (?: period | duration ) {_ENDS_PHRASE}""",
    Wanted.TIME: rf"""^ (?: (?:by|until|since|from) \s )? when \b (?! .* , ) | \b how \s (?:late|early) \b
        | \b {_WHAT} (?: date | day | deadline | time ) {_ENDS_PHRASE} | \b (?:what|which) \s (?:year|month) \b""",
    Wanted.CODE: rf"\b {_WHAT} (?: (?<!the\s) number (?!\sof\s[a-z]+s\b) | code | id | identifier ) {_ENDS_PHRASE}",
    Wanted.MONEY: rf"""\b {_WHAT} (?: price | cost | fee | charge | fine | salary | budget | premium ) {_ENDS_PHRASE}
        | \b (?: how \s much | what \s (?:do|does|did|will|would) ) \b
          .* \b (?: cost | pay | paid | charge | bill | spend ) \b""",
    Wanted.FIGURE: rf"""\b how \s (?: much | many | large | big | high | heavy | far | wide ) \b
        | \b {_WHAT} (?: amount | value | rate | percentage | proportion | share | score | size | weight | area
                      | majority | quorum | threshold | total | limit | maximum
                      | minimum | most | least ) {_ENDS_PHRASE}""",
    Wanted.NAME: r"""\b who (?:m|se)? \b (?! \s (?:is|was) \s (?!the\b) ) | \b where \b
        | \b which \s (?!of\b)""",
    Wanted.THING: r"\b (?: what | which ) \b",
}
_PATTERNS = {wanted: re.compile(form, re.VERBOSE | re.IGNORECASE) for wanted, form in _FORMS.items()}
_KINDS = {
    Wanted.DURATION: {QuantityKind.DURATION, QuantityKind.DATE},
    Wanted.FREQUENCY: {QuantityKind.FREQUENCY, QuantityKind.DURATION},
    Wanted.TIME: {QuantityKind.DATE, QuantityKind.TIME, QuantityKind.DURATION, QuantityKind.FREQUENCY},
    Wanted.MONEY: {QuantityKind.MONEY, QuantityKind.PERCENT},
    Wanted.FIGURE: set(QuantityKind) - {QuantityKind.DATE, QuantityKind.TIME, QuantityKind.ORDINAL},
}
_CODE = re.compile(r"\b(?=[\w/-]*\d)[\w/-]{4,}|\d+ \d{3}")
_OVER_ROWS = re.compile(r"\b(?:total|sum|average|combined|altogether|overall|aggregate)\b", re.IGNORECASE)


def needs_many_rows(question: str, said: Assertion) -> bool:
    """One row is no answer to "What is the total cost?", unless the row itself is a total."""
    return bool(said.values and _OVER_ROWS.search(question) and not _OVER_ROWS.search(said.text))


def wanted_by(question: str) -> Wanted:
    return next((wanted for wanted, form in _PATTERNS.items() if form.search(question)), Wanted.ACCOUNT)


def offers(wanted: Wanted, said: Assertion, question: str) -> bool:
    """Whether the text has a figure or a code of that kind which the question does not."""
    text, figures = said.text, said.quantities
    if wanted in _KINDS:
        new = [figure for figure in figures if figure.text.lower() not in question.lower()]
        # A table of prices often names its currency once, far from the cell.
        prices = wanted is Wanted.MONEY and any(re.search(r"\d[.,]\d\d$", figure.text) for figure in new)
        return prices or any(figure.kind in _KINDS[wanted] for figure in new)
    if wanted is Wanted.CODE:
        dated = " ".join(figure.text for figure in figures if figure.kind is not QuantityKind.NUMBER)
        return any(code not in dated and code not in question for code in _CODE.findall(text))
    return False
