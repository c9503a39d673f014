"""Gives the roles that a requirement speaks of the names that a contract uses for the same side."""

import re
from collections import Counter
from collections.abc import Sequence

from workbench.documents import Reading

_SIDES = (
    r"(?:ICT )?(?:third-party )?(?:service )?provider|supplier|vendor|(?:data )?processor|contractor|seller",
    r"financial entity|customer|(?:data )?controller|client|buyer|purchaser",
)
_WE = re.compile(r"\b(?:[Ww]e|us|(?P<own>[Oo]urs?))\b")


class Roles:
    def __init__(self, readings: Sequence[Reading]) -> None:
        text = "\n".join(reading.text for reading in readings)
        self._used = {side: Counter(re.findall(rf"(?<!-)\b(?i:{side})\b(?! [A-Z])", text)) for side in _SIDES}

    def named(self, text: str) -> str:
        """A role that the contract itself names stays as it is. "We" is the customer, unless the text names that."""
        customer = _SIDES[1]
        if self._names(customer) and not re.search(rf"\b(?i:the (?:{customer}))\b", text):
            text = _WE.sub(lambda we: f"{_article(we[0])} customer" + "'s" * bool(we["own"]), text)
        for side in _SIDES:
            names = self._names(side)
            for role in reversed(list(re.finditer(rf"\b(?i:(?:the|an?) ({side}))\b(?! [A-Z])", text))):
                if names and role[1].title() not in names:
                    text = f"{text[: role.start()]}{_article(role[0])} {names[0]}{text[role.end() :]}"
        return text

    def _names(self, side: str) -> list[str]:
        return [name for name, _ in self._used[side].most_common() if name.istitle()]


def _article(replaced: str) -> str:
    return "The" if replaced[0].isupper() else "the"
