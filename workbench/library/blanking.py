"""Takes a removed document's words out of all that was made from it."""

import re
from collections.abc import Iterable, Sequence

from pydantic import JsonValue
from sqlalchemy import Connection, select, update

from workbench.library.cases import Case
from workbench.store import tables

BLANK = "[removed]"
# A shorter run of words is common to many texts, and blanking it would only spoil the reviewer's own writing.
SHORTEST_RUN = 5

_WORD = re.compile(r"\w+")


class Wording:
    """The runs of words that some texts hold."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._runs = {run for text in texts for run in _runs(_WORD.findall(text))}

    def blank(self, text: str) -> str:
        words = list(_WORD.finditer(text))
        pieces, position = [], 0
        for first, run in enumerate(_runs([word[0] for word in words])):
            if run in self._runs:
                if words[first].start() >= position:
                    pieces += [text[position : words[first].start()], BLANK]
                position = words[first + SHORTEST_RUN - 1].end()
        return "".join(pieces) + text[position:]

    def blank_within(self, value: JsonValue) -> JsonValue:
        if isinstance(value, dict):
            return {key: self.blank_within(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.blank_within(item) for item in value]
        return self.blank(value) if isinstance(value, str) else value


def blank_everywhere(connection: Connection, case: Case, version_ids: Sequence[str], texts: Sequence[str]) -> None:
    """A result that used the document loses its body. What the reviewer brought stays, less the document's words."""
    wording = Wording(texts)
    results, drafts = tables.results, tables.drafts
    citing = select(tables.citations.c.result_id).where(tables.citations.c.version_id.in_(version_ids))
    case_ids = {case.id}
    for row in connection.execute(
        select(*results.c["id", "case_id", "title", "request"]).where(results.c.id.in_(citing))
    ).all():
        blanked = {"body": None, "title": wording.blank(row.title), "request": wording.blank_within(row.request)}
        connection.execute(update(results).filter_by(id=row.id).values(blanked))
        case_ids.add(row.case_id)
    for row in connection.execute(select(drafts).where(drafts.c.case_id.in_(case_ids))).all():
        blanked_draft = update(drafts).filter_by(case_id=row.case_id, key=row.key).values(text=wording.blank(row.text))
        connection.execute(blanked_draft)


def _runs(words: list[str]) -> list[int]:
    folded = [word.casefold() for word in words]
    return [hash(tuple(folded[i : i + SHORTEST_RUN])) for i in range(len(folded) - SHORTEST_RUN + 1)]
