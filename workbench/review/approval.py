"""Four eyes: one person submits a case with her conclusion, and another signs it or returns it."""

import re

from workbench.errors import ConflictError, ForbiddenError, WorkbenchError
from workbench.library import history
from workbench.library.cases import Case
from workbench.library.names import checked_name, folded_name
from workbench.review import case_file, signing
from workbench.review.case_file import Act, CaseFile, Stage
from workbench.review.context import ReviewContext
from workbench.review.deciding import checked_note
from workbench.review.signing import Signature

FOUR_EYES_SET = "four_eyes_set"
# A member is named "Display Name (address)", and can often change the first part.
_ADDRESS = re.compile(r"\(([^\s()]+@[^\s()]+)\)$")


def is_required(context: ReviewContext) -> bool:
    """With a login, unless the tenant turned it off. Without one, only if it was turned on."""
    return bool(context.cases.preferences().get("four_eyes", context.settings.login.metadata_url))


def require(context: ReviewContext, required: bool) -> None:
    context.cases.prefer(four_eyes=required)
    with context.cases.changing(context.cases.shared) as connection:
        history.append(connection, context.cases.shared.id, FOUR_EYES_SET, required=required)


def same_person(one: str, other: str) -> bool:
    first, second = (folded_name(found[1] if (found := _ADDRESS.search(name)) else name) for name in (one, other))
    return first == second


def without_address(name: str) -> str:
    return _ADDRESS.sub("", name).strip() or name


def submit(context: ReviewContext, case: Case, reviewer: str, note: str, seen: int | None) -> None:
    """A submission stands until anything in the case changes, so the approver signs what was submitted."""
    case_file.refuse_shared(case)
    reviewer, note = checked_name("reviewer", reviewer), checked_note("note", note)
    with context.cases.changing(case) as connection:
        signing.refuse_unseen(connection, case, seen)
        conclusion = case_file.read(connection, case).conclusion
        if conclusion is None or not same_person(conclusion.reviewer, reviewer):
            raise WorkbenchError("conclusion: record your own conclusion first. It is what a second person approves.")
        if not context.results.latest(case):
            raise WorkbenchError("case: nothing in it has been checked, so there is nothing to approve. Run a check.")
        history.append_noted(connection, case.id, case_file.SUBMITTED, reviewer, note, {})


def send_back(context: ReviewContext, case: Case, reviewer: str, note: str) -> None:
    reviewer, note = checked_name("reviewer", reviewer), checked_note("note", note)
    if not any(map(str.isalnum, note)):
        raise WorkbenchError("note: say why the case is returned, and what is to be done.")
    with context.cases.changing(case) as connection:
        _submission_to(reviewer, case_file.read(connection, case))
        history.append_noted(connection, case.id, case_file.RETURNED, reviewer, note, {})


def sign(context: ReviewContext, case: Case, reviewer: str, note: str, seen: int | None) -> Signature:
    context.cases.refuse_signed(case.name)
    reviewer = checked_name("reviewer", reviewer)
    with context.cases.database.read() as connection:
        signing.refuse_unseen(connection, case, seen)
        file = case_file.read(connection, case)
    seconding = file.stage is Stage.SUBMITTED and file.handover and not same_person(file.handover.reviewer, reviewer)
    if case.name and (seconding or is_required(context)):
        submission = _submission_to(reviewer, file)
        return signing.sign(context, case, reviewer, note, submission.number, submission.reviewer)
    return signing.sign(context, case, reviewer, note, seen, None)


def _submission_to(reviewer: str, file: CaseFile) -> Act:
    if file.stage is not Stage.SUBMITTED or file.handover is None:
        raise ConflictError("case: it is not awaiting approval. One person submits it, and another then approves it.")
    if same_person(file.handover.reviewer, reviewer):
        raise ForbiddenError("reviewer: you submitted this case, so another person must approve or return it.")
    return file.handover
