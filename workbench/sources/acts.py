"""The EU acts that compliance staff call by a short name."""

import re

from workbench.documents import Record
from workbench.errors import WorkbenchError

ACTS_SOURCE = "eu-regulations"


class Act(Record):
    name: str
    celex: str


KNOWN_ACTS = tuple(
    Act(name=name, celex=celex)
    for name, celex in {
        "DORA": "32022R2554",
        "DORA-RTS-classification": "32024R1772",
        "DORA-RTS-reporting": "32025R0301",
        "GDPR": "32016R0679",
        "DPD": "31995L0046",
        "NIS1": "32016L1148",
        "NIS2": "32022L2555",
        "AI-Act": "32024R1689",
        "CRA": "32024R2847",
        "CRR": "32013R0575",
        "Data-Act": "32023R2854",
        "DSA": "32022R2065",
        "eIDAS": "32014R0910",
        "MiCA": "32023R1114",
        "MiFID2": "32014L0065",
        "PSD2": "32015L2366",
    }.items()
)

# Sector 3 is legislation. Sector 0 is its consolidated text, whose number ends in a date.
_CELEX = re.compile(r"(?:CELEX:?\s*)?[03](?P<act>\d{4}[A-Z]{1,2}\d{4})(?:-\d{8})?", re.ASCII)
_NUMBER = re.compile(r"(?P<no>\bNo\.?\s?)?\b(?P<first>\d{1,4})/(?P<second>\d{1,4})\b")
_SECTORS = {"directive": "L", "decision": "D"}
FIRST_YEAR, LAST_YEAR = 1950, 2099


def known_act(name: str) -> Act | None:
    return next((act for act in KNOWN_ACTS if _bare(name) in (_bare(act.name), _bare(act.celex))), None)


def numbered_act(words: str) -> Act | None:
    """The act in words such as "Directive 95/46/EC", "Regulation (EU) No 575/2013" or "RTS 2025/301"."""
    if (found := _NUMBER.search(words)) is None:
        return None
    first, second = found.group("first", "second")
    # Until 2015 a regulation's year came last.
    orders = [(second, first), (first, second)] if found["no"] else [(first, second), (second, first)]
    years = [(int(year) + 1900 * (len(year) == 2), int(number)) for year, number in orders]
    year, number = next((each for each in years if FIRST_YEAR <= each[0] <= LAST_YEAR), (0, 0))
    if not year:
        return None
    said = words[: found.start()].casefold()
    sector = next((letter for kind, letter in _SECTORS.items() if kind in said), "R")
    unsaid = known_act(f"3{year}L{number:04}") if sector == "R" and "regulation" not in said else None
    celex = f"3{year}{sector}{number:04}"
    return known_act(celex) or unsaid or Act(name=celex, celex=celex)


def act_called(words: str) -> Act | None:
    """By its short name, its CELEX number or its own number."""
    return act_by_celex(words) or known_act(words) or numbered_act(words)


def act_by_celex(name: str) -> Act | None:
    """The number alone, or between the dots of a file's name, as in "dora.32022R2554.oj.en"."""
    return next((find_act(part) for part in name.split(".") if _CELEX.fullmatch(part.strip().upper())), None)


def find_act(name: str) -> Act:
    """The act with this short name or CELEX number."""
    match = _CELEX.fullmatch(name.strip().upper())
    celex = match and f"3{match['act']}"
    if act := known_act(celex or name):
        return act
    if celex:
        return Act(name=celex, celex=celex)
    raise WorkbenchError(
        f"act: “{name}” is not known. Give the CELEX number of a regulation, directive or decision, such as "
        f"32022R2554, or one of {', '.join(act.name for act in KNOWN_ACTS)}. Preparatory works cannot be fetched."
    )


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
