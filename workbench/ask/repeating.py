"""Finds the kept answer that a question revises when it is asked again."""

from collections.abc import Sequence

from workbench.library.cases import Case
from workbench.library.results import Results
from workbench.requests import AskRequest
from workbench.results.stored import ResultKind
from workbench.text.stems import words


def asked_before(results: Results, case: Case, question: str, document_ids: Sequence[str] | None) -> str | None:
    """The id of the latest answer to the same words, put to the same documents."""
    for result in results.latest(case, ResultKind.ANSWER):
        if not result.blanked and words(result.title)[:3] == words(question)[:3]:
            asked = results.request(result)
            assert isinstance(asked, AskRequest)
            same_scope = set(asked.document_ids or ()) == set(document_ids or ()) and not asked.at_valid_time
            if words(asked.question) == words(question) and same_scope and not asked.query:
                return result.id
    return None
