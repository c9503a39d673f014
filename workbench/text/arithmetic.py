"""Arithmetic in decimals: the value of an expression, and a check of each calculation that a text shows."""

import re
from collections.abc import Iterator, Sequence
from decimal import Context, Decimal, DecimalException, DivisionByZero, InvalidOperation, Overflow
from itertools import pairwise
from typing import NamedTuple

from workbench.documents import Range
from workbench.errors import WorkbenchError
from workbench.text.numbers import CURRENCY_SIGNS, NumberStyle, parse_digits

# Sums of money stay exact far beyond any real amount; only a division is ever cut short.
_DECIMALS = Context(prec=34, Emax=999, Emin=-999, traps=[DivisionByZero, InvalidOperation, Overflow])
# "30 working days of notice + …" is a term with its label. More words than this are a sentence between two figures.
LONGEST_LABEL = 4
# A longer run of digits is a code, and no amount.
LONGEST_NUMBER = 60

_SCALES = {"thousand": 3, "k": 3, "million": 6, "m": 6, "mn": 6, "billion": 9, "bn": 9, "trillion": 12}
_SIGNS = {"−": "-", "–": "-", "×": "*", "x": "*", "·": "*", "÷": "/", "≈": "=", "[": "(", "]": ")"}
_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "negate": 3}
_TOKEN = re.compile(
    rf"""
      (?P<number> (?: (?: \b[A-Z]{{3}}[ ] | [A-Z]{{0,2}}[{CURRENCY_SIGNS}][ ]? ) (?=[0-9]) )?      # "EUR 40", "US$40"
        (?P<digits> [0-9]+ (?: [.,'’\u00a0\u202f][0-9]+ | [ ][0-9]{{3}}(?![0-9]) )* | (?<![\w.])\.[0-9]+ )
        (?: (?P<percent> [ ]?% | [ ]per[ ]?cent\b )
          | (?P<scale> [ ](?:thousand|million|billion|trillion)\b | (?:k|mn?|bn)\b ) )? )
    | (?P<aside> \[ S[0-9]+ (?:,[ ]?S[0-9]+)* \] | \( [^\W\d_][^()\n=+×]{{0,60}} \) (?<![0-9]\))   # [S1], (freight)
        | \*\* | [{CURRENCY_SIGNS}] | [^\S\n]+ )
    | (?P<sign> [-−–+*×·/÷=≈()\[\]] | x(?![^\W\d]) )
    | (?P<word> [^\W\d_]\w* (?: [-/'’][^\W\d_]+ )* )
    | (?P<other> [\s\S] )
    """,
    re.VERBOSE,
)


class ExpressionError(WorkbenchError):
    """An expression is not well formed, or has no value."""


class Operand(Range):
    """A number of a calculation, with its currency, percent sign or "million"."""

    text: str
    value: Decimal
    """0.05 for "5 %". A minus before it is an operator, and not a part of it."""


class Calculation(Range):
    """A calculation that a text shows, from its first number to the end of its result."""

    text: str
    operands: tuple[Operand, ...]
    result: Operand
    """The result as stated, with its minus sign."""
    recomputed: Decimal | None
    """On the scale of the stated digits: 20 for "… = 20 %", 7 for "… = 7 million". None if it divides by zero."""
    is_right: bool
    """Whether the stated result is the true one, rounded to as many places as it shows."""


class _Token(NamedTuple):
    kind: str
    """"number", "word", "other", or the operator or bracket itself."""
    start: int
    end: int
    digits: Decimal = Decimal(0)
    power: int = 0
    """Of ten: -2 for a percent sign, 6 for "million"."""

    @property
    def value(self) -> Decimal:
        return self.digits.scaleb(self.power, _DECIMALS)


def evaluate(expression: str, style: NumberStyle = NumberStyle.ENGLISH) -> Decimal:
    """The value of numbers joined by + - × ÷ and brackets. Products bind first; equals run from left to right.

    "5 %" is 0.05. `style` decides only for digits with two readings, such as "1,500". Raises `ExpressionError`.
    """
    tokens = list(_tokens(expression, style))
    for token in tokens:
        if token.kind in ("word", "other", "="):
            raise ExpressionError(
                f"The expression has {expression[token.start : token.end][:20]!r} at character {token.start + 1}. "
                "Use only numbers, brackets and + - × ÷."
            )
    try:
        return _value(tokens)
    except DecimalException as error:
        raise ExpressionError("The expression divides by zero, or is too large. Check its numbers.") from error


def plain(value: Decimal) -> str:
    """The digits without grouping or an exponent: "42570.00"."""
    return f"{value if value else abs(value):f}"


def find_calculations(text: str, style: NumberStyle = NumberStyle.ENGLISH) -> list[Calculation]:
    """Each "terms = result" in the text, recomputed. Units, labels and source markers may stand among the terms."""
    found = []
    for run in _runs(text, style):
        sides: list[list[_Token]] = [[]]
        for token in run:
            if token.kind == "=":
                sides.append([])
            else:
                sides[-1].append(token)
        # In "a - b = c / d = e", the middle is working: the first side is held against the first plain result.
        terms = None
        for side, following in pairwise(sides):
            terms = terms or _terms(side)
            if terms and (result := _result(following)):
                found += _checked(text, terms, result)
                terms = None
    return found


def _tokens(text: str, style: NumberStyle) -> Iterator[_Token]:
    for match in _TOKEN.finditer(text):
        if match["number"]:
            digits = parse_digits(match["digits"], style) if len(match["digits"]) <= LONGEST_NUMBER else None
            power = -2 if match["percent"] else _SCALES.get((match["scale"] or "").strip(), 0)
            yield _Token("other", *match.span()) if digits is None else _Token("number", *match.span(), digits, power)
        elif match["sign"]:
            yield _Token(_SIGNS.get(match[0], match[0]), *match.span())
        elif not match["aside"]:
            yield _Token("word" if match["word"] else "other", *match.span())


def _runs(text: str, style: NumberStyle) -> Iterator[list[_Token]]:
    """Stretches of numbers and signs. Punctuation, prose, or a number straight after another ends one."""
    run: list[_Token] = []
    words = 0
    for token in _tokens(text, style):
        words = words + 1 if token.kind == "word" else 0
        follows_a_term = token.kind in ("number", "(") and bool(run) and run[-1].kind in ("number", ")")
        if token.kind == "other" or words > LONGEST_LABEL or follows_a_term:
            yield run
            run = []
        # A dash with a space after it opens a list item or an aside, and is no minus.
        is_dash = token.kind in ("-", "*") and not run and text[token.end : token.end + 1].isspace()
        if token.kind not in ("word", "other") and not is_dash:
            run.append(token)
    yield run


def _terms(side: list[_Token]) -> list[_Token] | None:
    kinds = [token.kind for token in side]
    unclosed = kinds.count("(") - kinds.count(")")
    # A side that opens with an operator has lost a term to the prose, so its value would be wrong.
    if kinds.count("number") < 2 or kinds[0] in ("+", "*", "/") or set(kinds[: max(unclosed, 0)]) - {"("}:
        return None
    return side[max(unclosed, 0) :]


def _result(side: list[_Token]) -> _Token | None:
    kinds = [token.kind for token in side]
    if kinds.count("number") != 1:
        return None
    if kinds[:2] == ["-", "number"]:
        return side[1]._replace(start=side[0].start, digits=-side[1].digits)
    if kinds[:2] == ["+", "number"]:
        return side[1]
    return side[0] if kinds[0] == "number" else None


def _checked(text: str, terms: Sequence[_Token], result: _Token) -> list[Calculation]:
    numbers = [token for token in terms if token.kind == "number"]
    try:
        value = _value(terms)
        readings = [value.scaleb(-result.power, _DECIMALS)]
        if not any(number.power for number in numbers) and result.power:
            # "20 / 100 × 100 = 20 %" and "5 + 2 = 7 million" name the unit only at the end.
            hundredfold = any(number.digits == 100 for number in numbers)
            if result.power > 0 or hundredfold or not any(token.kind == "/" for token in terms):
                readings.append(value)
        elif not result.power and len({number.power for number in numbers}) == 1:
            # "12 % - 10 % = 2 points"
            readings.append(value.scaleb(-numbers[0].power, _DECIMALS))
        recomputed = min(readings, key=lambda reading: abs(reading - result.digits))
    except ExpressionError:
        return []
    except DecimalException:
        recomputed = None
    half_a_step = Decimal(5).scaleb(int(result.digits.as_tuple().exponent) - 1, _DECIMALS)
    *operands, stated = [
        Operand(start=token.start, end=token.end, text=text[token.start : token.end], value=token.value)
        for token in (*numbers, result)
    ]
    start = terms[0].start
    is_right = recomputed is not None and abs(recomputed - result.digits) <= half_a_step
    return [
        Calculation(
            start=start,
            end=result.end,
            text=text[start : result.end],
            operands=tuple(operands),
            result=stated,
            recomputed=recomputed,
            is_right=is_right,
        )
    ]


def _value(tokens: Sequence[_Token]) -> Decimal:
    """By two stacks and no recursion, so that any depth of brackets is safe."""
    values: list[Decimal] = []
    waiting: list[str] = []

    def reduce(down_to: int) -> None:
        while waiting and _PRECEDENCE.get(waiting[-1], 0) >= down_to:
            operator, right = waiting.pop(), values.pop()
            values.append(_DECIMALS.minus(right) if operator == "negate" else _APPLY[operator](values.pop(), right))

    wants_number = True
    for token in tokens:
        if wants_number and token.kind == "number":
            values.append(token.value)
            wants_number = False
        elif wants_number and token.kind in ("(", "-", "+"):
            waiting += {"(": ["("], "-": ["negate"], "+": []}[token.kind]
        elif not wants_number and token.kind in _PRECEDENCE:
            reduce(_PRECEDENCE[token.kind])
            waiting.append(token.kind)
            wants_number = True
        elif not wants_number and token.kind == ")":
            reduce(1)
            if not waiting:
                raise ExpressionError(f"The bracket at character {token.start + 1} closes nothing. Remove it.")
            waiting.pop()
        else:
            missing = "a number" if wants_number else "an operator"
            raise ExpressionError(f"The expression lacks {missing} at character {token.start + 1}. Add one.")
    if wants_number:
        raise ExpressionError("The expression ends where a number should stand. Add one.")
    reduce(1)
    if waiting:
        raise ExpressionError("The expression opens a bracket that it never closes. Close it.")
    return values[0]


_APPLY = {"+": _DECIMALS.add, "-": _DECIMALS.subtract, "*": _DECIMALS.multiply, "/": _DECIMALS.divide}
