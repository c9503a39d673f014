"""The names by which a memo may call a document: its own, its title, and an EU act's number and short name."""

import re

from workbench.documents import Reading
from workbench.evidence.naming import names_of
from workbench.sources.titles import act_heading

_NAME_BREAK = re.compile(r"[\s_-]+")


def name_pattern(reading: Reading) -> str:
    """For a verbose expression that ignores case."""
    patterns = [spelling(name) for name in sorted(names_of(reading), key=len, reverse=True)]
    if heading := act_heading(reading):
        number = re.findall(r"\d+/\d+", heading.number)[0]
        kind = rf"(?:(?:commission|council|delegated|implementing)\s){{0,2}}(?:{heading.kind}|RTS|ITS)"
        patterns.append(rf"{kind}\s(?:\(E\w+\)\s)?(?:No\.?\s)?{number}(?:/E\w+)?\b")
    return "|".join(patterns)


def spelling(name: str) -> str:
    """A pattern for a name, with spaces, hyphens and underscores taken for one another."""
    return r"[\s_-]".join(map(re.escape, _NAME_BREAK.split(name)))
