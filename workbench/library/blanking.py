"""Takes a removed document's words out of all that was made from it."""

import re
from collections.abc import Iterable, Sequence

from pydantic import JsonValue
from sqlalchemy import Connection, delete, select, union, update

from workbench.library import history
from workbench.library.cases import Case
from workbench.store import tables
from workbench.text.hashing import digest

BLANK = "[removed]"
# A shorter run of words is common to many texts, and blanking it would only spoil the reviewer's own writing.
SHORTEST_RUN = 5

_WITHHELD = '"status":"withheld"'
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


def cases_using(connection: Connection, version_ids: Sequence[str], *, lock: bool = False) -> list[Case]:
    """The cases in which a result cites one of the versions, or a decision attaches it."""
    citations, decisions, cases = tables.citations, tables.decisions, tables.cases
    using = union(
        select(tables.results.c.case_id).join(citations).where(citations.c.version_id.in_(version_ids)),
        select(decisions.c.case_id).where(decisions.c.version_id.in_(version_ids)),
    )
    query = select(cases).where(cases.c.id.in_(using)).order_by(cases.c.id)
    query = query.with_for_update() if lock else query
    return [Case.model_validate(dict(row)) for row in connection.execute(query).mappings()]


def blank_everywhere(connection: Connection, case: Case, version_ids: Sequence[str], texts: Sequence[str]) -> None:
    """A result that used the document loses its body. What the reviewer brought stays, less the document's words."""
    wording = Wording(texts)
    for case_id in sorted({case.id, *(using.id for using in cases_using(connection, version_ids, lock=True))}):
        results = _blank_results(connection, case_id, version_ids, wording)
        notes = _blank_notes(connection, case_id, wording)
        _blank_unsent(connection, case_id, wording)
        if results or notes:
            history.append(connection, case_id, history.WORDS_BLANKED, results=results, notes=notes)


def _blank_results(
    connection: Connection, case_id: str, version_ids: Sequence[str], wording: Wording
) -> list[JsonValue]:
    results = tables.results
    citing = select(tables.citations.c.result_id).where(tables.citations.c.version_id.in_(version_ids))
    ours = select(*results.c["id", "title", "request"]).where(results.c.case_id == case_id)
    rows = list(connection.execute(ours.where(results.c.id.in_(citing))))
    # A check that ran while the document was restricted does not cite it, and still has its author's quotes from it.
    turned_away = ours.where(results.c.id.not_in(citing), results.c.body.contains(_WITHHELD))
    rows += [row for row in connection.execute(turned_away) if wording.blank_within(row.request) != row.request]
    for row in rows:
        blanked = {"body": None, "title": wording.blank(row.title), "request": wording.blank_within(row.request)}
        connection.execute(update(results).filter_by(id=row.id).values(**blanked, indexed=False))
        connection.execute(delete(tables.items).filter_by(result_id=row.id))
    return [row.id for row in rows]


def _blank_notes(connection: Connection, case_id: str, wording: Wording) -> dict[str, JsonValue]:
    """The new hash of each note that changed, by the number of its entry."""
    hashes: dict[str, JsonValue] = {}
    for entry in history.entries(connection, case_id, tables.history.c.note.is_not(None)):
        if (note := wording.blank(entry.note or "")) != entry.note:
            connection.execute(update(tables.history).filter_by(case_id=case_id, number=entry.number).values(note=note))
            hashes[str(entry.number)] = digest(note)
    return hashes


def _blank_unsent(connection: Connection, case_id: str, wording: Wording) -> None:
    """Drafts, and the input of jobs that have not completed."""
    drafts, jobs = tables.drafts, tables.jobs
    for draft in connection.execute(select(drafts).filter_by(case_id=case_id)).all():
        ours = update(drafts).filter_by(case_id=case_id, key=draft.key)
        connection.execute(ours.values(text=wording.blank(draft.text)))
    worded = jobs.c["title", "arguments", "error"]
    for job_id, *values in connection.execute(select(jobs.c.id, *worded).filter_by(case_id=case_id)).all():
        blanked = {column: wording.blank_within(value) for column, value in zip(worded, values, strict=True)}
        connection.execute(update(jobs).filter_by(id=job_id).values(blanked))


def _runs(words: list[str]) -> list[int]:
    folded = [word.casefold() for word in words]
    return [hash(tuple(folded[i : i + SHORTEST_RUN])) for i in range(len(folded) - SHORTEST_RUN + 1)]
