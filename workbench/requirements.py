"""Finds the requirements that a checklist is asked to hold documents against."""

import re
from collections.abc import Sequence

from workbench import checklists
from workbench.errors import NotFoundError, WorkbenchError
from workbench.library.versions import today
from workbench.parts import Parts
from workbench.results.checklist import Requirement
from workbench.sources.shelf import split_reference
from workbench.sources.source import Address, Refusal

# DORA:art_30(2)(a)
_PINPOINTED = re.compile(r"(?P<reference>.+:\s?\w+_[^(\s]+)\s?(?P<pinpoint>(?:\(\w{1,6}\))+)")


def requirements_at(parts: Parts, given: str | Sequence[str], case: str | None) -> list[Requirement]:
    """A document's id or name, a reference such as `DORA:art_30(2)`, or a list of sentences."""
    if isinstance(given, str):
        found = _stated_in(parts, given.strip(), case)
    else:
        found = [Requirement(text=line.strip()) for line in given if line.strip()]
    if not found:
        raise WorkbenchError("requirements: none was found there. Name a provision with points, or type them in.")
    return found


def _stated_in(parts: Parts, given: str, case: str | None) -> list[Requirement]:
    if given in {version.id for version in parts.catalogue.versions(parts.cases.get(case))}:
        return checklists.requirements_of(parts.released(given))
    pinpointed = _PINPOINTED.fullmatch(given)
    name, key = split_reference(pinpointed["reference"] if pinpointed else given)
    served = parts.shelf(case, today()).serve(Address(source_id=None, name=name, key=key))
    if isinstance(served, Refusal):
        raise NotFoundError(f"requirements: {served.reason}. {served.remedy}")
    start, end = served.ranges[0].start, served.ranges[-1].end
    if pinpointed:
        known = served.provision.parts if served.provision else ()
        part = next((part for part in known if part.pinpoint.lower() == pinpointed["pinpoint"].lower()), None)
        if part is None:
            raise NotFoundError(f"requirements: {served.reference} has no {pinpointed['pinpoint']}. Check the number.")
        start, end = part.start, part.end
    return checklists.requirements_of(served.reading, served.reading.span(start, end) if key else None)
