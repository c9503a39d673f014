"""Which way a comparative or a superlative points."""

import re

_UPWARD = """more most higher highest greater greatest larger largest bigger biggest longer longest heavier heaviest
    later latest last slower slowest older oldest taller tallest wider widest deeper deepest warmer warmest hotter
    hottest"""
_DOWNWARD = """less lesser least lower lowest smaller smallest fewer fewest shorter shortest lighter lightest
    earlier earliest first sooner faster fastest cheaper cheapest younger youngest newer newest colder coldest cooler
    coolest"""
_POINTS_UP = dict.fromkeys(_UPWARD.split(), True) | dict.fromkeys(_DOWNWARD.split(), False)
COMPARATIVE = f"(?:{'|'.join(word for word in _POINTS_UP if not word.endswith('st'))})"
_WHICHEVER = re.compile(rf"(?i)whichever\s+(?:\w+\s+){{1,3}}?({COMPARATIVE}|first|last)\b|\bthe ({COMPARATIVE}) of\b")


def extreme(word: str) -> bool | None:
    """True for "highest", False for "lowest", None for a word that is no superlative."""
    return _POINTS_UP.get(word.lower()) if word.lower().endswith(("est", "most", "least")) else None


def takes_the_greater(text: str) -> bool | None:
    """True for "whichever is later", False for "the lesser of", None where the text has no such choice."""
    choice = _WHICHEVER.search(text)
    return _POINTS_UP[(choice[1] or choice[2]).lower()] if choice else None
