"""What a spreadsheet shows for a value under its number format: 0.995 under `0.0%` is "99.5%"."""

import calendar
import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

# A spreadsheet keeps 15 digits; the rest of a saved float is noise.
_PRECISION = Context(prec=15)
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)
# These follow the computer's region, which the file does not record. They are shown in the one order that is clear.
_REGIONAL = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd hh:mm"}
_CONDITION = re.compile(r"\[(<=|>=|<>|[<>=])\s?(-?\d*\.?\d+)\]")
_HOLDS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne}
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}

_PIECE = re.compile(
    r"""
      " (?P<quoted> [^"]* ) " | \\ (?P<escaped> . )
    | \[ \$ (?P<currency> [^]-]* ) [^]]* \]                         # [$€-407]
    | (?P<padding> [_*] . )
    | (?P<code> General | AM/PM | \[[hms]+\] | y+ | m+ | d+ | h+ | s+ | [0#?.] [0#?.,]* (?: E[-+]0+ )? | [%;] )
    | \[ [^]]* \]                                                   # [Red], [>100]
    | (?P<plain> . )
    """,
    re.VERBOSE | re.IGNORECASE,
)
Piece = tuple[bool, str]
"""Whether it is a code, and the code or the literal text."""


def exact(value: float) -> Decimal:
    return (
        Decimal(value) if isinstance(value, int) else Decimal(f"{_PRECISION.create_decimal(repr(value)).normalize():f}")
    )


def show_number(value: Decimal, number_format: str) -> str:
    """A fraction is shown as the plain number."""
    sections = _sections(number_format)
    index = 1 if value < 0 and len(sections) > 1 else 2 if value == 0 and len(sections) > 2 else 0
    if tests := _CONDITION.findall(number_format):
        index = next((n for n, (sign, limit) in enumerate(tests) if _HOLDS[sign](value, Decimal(limit))), len(tests))
    pieces = sections[index] if index < len(sections) else [(True, "General")]
    sign = "-" if value < 0 and (index == 0 or tests) else ""
    size = abs(value) * 100 ** pieces.count((True, "%"))
    patterns = [text for is_code, text in pieces if is_code and text[0] in "0#?."]
    if len(patterns) > 1:
        return (
            _masked(value, pieces)
            if set("".join(patterns)) <= {"0", "#"} and (False, "/") not in pieces
            else f"{value:f}"
        )
    shown = (
        text if not is_code or text == "%" else _digits(size, text) if text in patterns else f"{size:f}"
        for is_code, text in pieces
    )
    return sign + "".join(shown)


def _sections(number_format: str) -> list[list[Piece]]:
    sections: list[list[Piece]] = [[]]
    for match in _PIECE.finditer("General" if number_format == "@" else number_format):
        if match["code"] == ";":
            sections.append([])
        elif literal := match["quoted"] or match["escaped"] or match["currency"] or match["plain"]:
            sections[-1].append((False, literal))
        elif match["code"]:
            sections[-1].append((True, match["code"]))
    return sections


def _digits(size: Decimal, pattern: str) -> str:
    pattern, _, exponent = pattern.upper().partition("E")
    whole, _, fraction = pattern.rstrip(",").partition(".")
    if exponent:
        return f"{float(size):.{len(fraction)}E}"
    size /= 1000 ** (len(pattern) - len(pattern.rstrip(",")))
    rounded = size.quantize(Decimal(1).scaleb(-len(fraction)), context=_ROUNDING)
    before, _, after = (f"{rounded:,f}" if "," in whole else f"{rounded:f}").partition(".")
    before = before.lstrip("0").zfill(whole.count("0"))
    after = after.rstrip("0").ljust(fraction.count("0"), "0")
    return f"{before}.{after}" if after else before


def _masked(value: Decimal, pieces: list[Piece]) -> str:
    """A mask such as `000-00-0000` is filled from the right."""
    if value < 0 or value != int(value):
        return f"{value:f}"
    digits, shown = str(int(value)), []
    first = next(n for n, (is_code, _) in enumerate(pieces) if is_code)
    for n, (is_code, text) in reversed(list(enumerate(pieces))):
        if is_code:
            taken = digits if n == first else digits[-len(text) :]
            digits, text = digits[: len(digits) - len(taken)], taken.zfill(text.count("0"))
        shown.append(text)
    return "".join(reversed(shown))


def show_moment(value: date | time | timedelta, number_format: str) -> str:
    if isinstance(value, timedelta):
        return _elapsed(value, _sections(number_format)[0])
    if isinstance(value, time):
        value = datetime.combine(date.min, value)
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    pieces = _sections(_REGIONAL.get(number_format, number_format))[0]
    codes = [text.lower() for is_code, text in pieces if is_code]
    if not any(code[0] in "ymdhs" for code in codes):
        return moment.isoformat(" ").removesuffix(" 00:00:00")
    shown_codes = iter([_moment_part(moment, codes, n) for n in range(len(codes))])
    return "".join(next(shown_codes) if is_code else text for is_code, text in pieces)


def _elapsed(value: timedelta, pieces: list[Piece]) -> str:
    """The unit in brackets takes all that is larger: `[m]:ss` shows two hours as 120:00."""
    seconds = round(abs(value).total_seconds())
    shown = []
    for is_code, text in pieces:
        letters = text.strip("[]").lower()
        if is_code and letters[0] in _SECONDS_IN:
            count = seconds // _SECONDS_IN[letters[0]]
            text = f"{count if text[0] == '[' else count % (24 if letters[0] == 'h' else 60):0{len(letters)}}"
        elif is_code:
            text = ""
        shown.append(text)
    return "-" * (value < timedelta()) + "".join(shown)


def _moment_part(moment: datetime, codes: list[str], index: int) -> str:
    code = codes[index]
    letter, width = code[0], len(code)
    if code == "am/pm":
        return "AM" if moment.hour < 12 else "PM"
    if letter == "y":
        return str(moment.year) if width > 2 else f"{moment.year % 100:02}"
    if letter in "md" and width > 2:
        name = calendar.month_name[moment.month] if letter == "m" else calendar.day_name[moment.weekday()]
        return name if width == 4 else name[:3]
    is_minute = (index and codes[index - 1][0] == "h") or "".join(codes[index + 1 : index + 2]).startswith("s")
    number = {
        "m": moment.minute if is_minute else moment.month,
        "d": moment.day,
        "h": (moment.hour % 12 or 12) if "am/pm" in codes else moment.hour,
        "s": moment.second,
    }.get(letter)
    return code if number is None else f"{number:0{min(width, 2)}}"
