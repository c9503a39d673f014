"""Gives the roles that a requirement speaks of the names that a contract uses for the same side."""

import re
from collections import Counter
from collections.abc import Sequence

from workbench.claims.extraction import glossary
from workbench.documents import Reading
from workbench.results.checklist import Requirement

_SIDES = (
    r"(?:ICT )?(?:third-party )?(?:service )?provider|supplier|vendor|(?:data )?processor|contractor|seller",
    r"financial entity|customer|(?:data )?controller|client|buyer|purchaser",
)


class Roles:
    def __init__(self, readings: Sequence[Reading]) -> None:
        text, self._glossaries = "\n".join(reading.text for reading in readings), list(map(glossary, readings))
        self._used = {side: Counter(re.findall(rf"(?<!-)\b(?i:{side})\b(?! [A-Z])", text)) for side in _SIDES}

    def named(self, text: str, requirement: Requirement) -> str:
        """A role that the contract itself names stays as it is."""
        for alias, firm in requirement.firms:
            if " " in alias and any((known := each.entity(firm)) and known.aliases for each in self._glossaries):
                text = text.replace(alias, firm, 1)
        for side, used in self._used.items():
            names = [name for name, _ in used.most_common() if name.istitle()]
            for role in reversed(list(re.finditer(rf"\b(?i:(?:the|an?) ({side}))\b(?! [A-Z])", text))):
                if names and role[1].title() not in names:
                    article = "The" if role[0][0].isupper() else "the"
                    text = f"{text[: role.start()]}{article} {names[0]}{text[role.end() :]}"
        return text
