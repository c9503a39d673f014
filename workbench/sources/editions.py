"""Whether a version was the text in force on a given day, as far as anyone has shown."""

from datetime import date, timedelta

from workbench.documents import Document, Edition, EditionState, Record
from workbench.library.versions import current


class EditionStanding(Record):
    state: EditionState
    doubt: str = ""
    """Why the text cannot settle anything on that day. Empty when it can."""
    remedy: str = ""


def standing(edition: Edition | None, day: date, fresh_for: timedelta) -> EditionStanding:
    """`fresh_for` is how long fetched data counts as showing that no later amendment exists."""
    if edition is None:
        return EditionStanding(state=EditionState.UNTRACKED)
    other_day = "Cite the text that applied on that day, or check as of another day."
    ended, began = edition.act_in_force_to, max(edition.act_in_force_from or date.min, edition.valid_from or date.min)
    if ended and edition.act_in_force and edition.fetched_on and ended < edition.fetched_on:
        ended = None  # The act was in force after that day, so only a part of it ended.
    if ended and ended < day:
        doubt = f"the act has been repealed: it was last in force on {spelled(ended)}"
        return EditionStanding(state=EditionState.REPEALED, doubt=doubt, remedy=other_day)
    if day < began:
        doubt = f"it was not yet in force on {spelled(day)}: it begins on {spelled(began)}"
        return EditionStanding(state=EditionState.NOT_YET_IN_FORCE, doubt=doubt, remedy=other_day)
    if edition.act_in_force is False and not ended and began <= (edition.fetched_on or day):
        doubt = "the act has been repealed, and its publisher gives no date"
        return EditionStanding(state=EditionState.REPEALED, doubt=doubt, remedy=other_day)
    if edition.valid_to and edition.valid_to < day:
        doubt = f"this edition applied only until {spelled(edition.valid_to)}"
        return EditionStanding(
            state=EditionState.SUPERSEDED, doubt=doubt, remedy="Add or fetch the edition that followed it."
        )
    if edition.confirmed_by or (edition.fetched_on and day <= edition.fetched_on + fresh_for):
        return EditionStanding(state=EditionState.VERIFIED)
    return EditionStanding(
        state=EditionState.UNVERIFIED,
        doubt=f"nobody has verified that this edition was current on {spelled(day)}",
        remedy="Fetch the act again, or confirm the edition on the Documents page.",
    )


def standing_among(version: Document, versions: list[Document], day: date, fresh_for: timedelta) -> EditionStanding:
    """As `standing`, for one of a document's ordered versions, which a later one may have replaced."""
    own, applying = standing(version.edition, day, fresh_for), current(versions, day)
    if versions.index(version) >= versions.index(applying) or own.state is EditionState.REPEALED:
        return own
    return EditionStanding(state=EditionState.SUPERSEDED, doubt=f"it has been replaced by {edition_name(applying)}")


def terms_of_filing(document: Document) -> list[str]:
    """What was said of a version when it was filed, or since: its dates, its jurisdiction, its restriction."""
    edition = document.edition or Edition()
    told = (
        edition.valid_from and f"applies from {spelled(edition.valid_from)}",
        edition.valid_to and f"applies until {spelled(edition.valid_to)}",
        document.jurisdiction and f"jurisdiction {document.jurisdiction}",
        "restricted" if document.restricted else None,
    )
    return [words for words in told if words]


def edition_name(document: Document) -> str:
    if document.edition and document.edition.valid_from:
        return f"the edition of {spelled(document.edition.valid_from)}"
    if document.edition and document.edition.celex:
        return "the original edition"
    # Two versions often share their file name and their day, but never their hash.
    return f"the version {document.file_name} ({document.sha256[:6]}), added on {spelled(document.recorded_at.date())}"


def spelled(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
