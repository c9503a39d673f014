"""The chat replies that a result took into account, which its next revision can use again."""

import json
from contextlib import suppress

from workbench.library.cases import Case, Cases
from workbench.models.chat.pasted import PastedChat


def kept_replies(cases: Cases, case: Case, result_id: str) -> dict[str, str]:
    """By the id of their task, which is a hash of all that it showed. So none answers for changed passages."""
    with suppress(ValueError):  # There are none, or a removed document's words were blanked out of them.
        return dict(json.loads(cases.draft(case, _key(result_id))))
    return {}


def keep_replies(cases: Cases, case: Case, result_id: str, chat: PastedChat) -> None:
    """As a draft, where the removal of a document finds them."""
    cases.keep_draft(case, _key(result_id), json.dumps(chat.answered) if chat.answered else "")


def _key(result_id: str) -> str:
    return f"replies-{result_id}"
