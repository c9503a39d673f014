"""A requirement's "we" is the customer. Left as it is, the judge takes it for whichever party suits."""

import re
from collections import Counter
from collections.abc import Sequence

from workbench.documents import Reading

_CUSTOMER = r"Financial Entity|Customer|(?:Data )?Controller|Client|Buyer|Purchaser"
_WE = re.compile(r"\b(?:(?P<opening>We|Ours?)|we|us|ours?)\b")


class Roles:
    def __init__(self, readings: Sequence[Reading]) -> None:
        text = "\n".join(reading.text for reading in readings)
        self._used = Counter(re.findall(rf"(?<!-)\b(?:{_CUSTOMER})\b(?! [A-Z])", text))

    def named(self, text: str) -> str:
        """With the contracts' usual name for the customer, unless the text speaks of the customer as another."""
        if not self._used or re.search(rf"\b(?i:the (?:{_CUSTOMER}))\b", text):
            return text
        name = self._used.most_common(1)[0][0]
        return _WE.sub(lambda we: f"{'The' if we['opening'] else 'the'} {name}" + "'s" * ("ur" in we[0]), text)
