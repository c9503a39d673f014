"""Which version of a document speaks for it on a given day."""

from collections.abc import Collection
from datetime import date, datetime

from workbench.documents import Document, Edition
from workbench.errors import WorkbenchError

Day = date | str | None


def by_document(versions: Collection[Document]) -> list[list[Document]]:
    """Each document's versions, oldest first: in the order of their upload, unless their dates say otherwise."""
    series: dict[str, list[Document]] = {version.series_id: [] for version in versions}
    for version in sorted(versions, key=lambda version: version.recorded_at):
        group = series[version.series_id]
        group.insert(next((at for at, other in enumerate(group) if _is_older(version, other)), len(group)), version)
    return list(series.values())


def current(versions: list[Document], day: date) -> Document:
    """The latest of one document's ordered versions that had begun to apply, or else the first.

    On a day before a version without dates was added, it gives way to one whose dates cover that day.
    """
    begun = [version for version in versions if (_valid_from(version) or date.min) <= day]
    covering = [v for v in begun if (_valid_from(v) or _valid_to(v)) and day <= (_valid_to(v) or date.max)]
    known = [v for v in begun if not covering or _valid_from(v) or _valid_to(v) or _added(v) <= day]
    return known[-1] if known else versions[0]


def _is_older(new: Document, other: Document) -> bool:
    """Whether its dates put a new version before one that was there already."""
    ends = _valid_to(new) or date.max
    if begins := _valid_from(other):
        return (_valid_from(new) or min(ends, _added(new))) < begins
    return ends < min(_added(new), _valid_to(other) or date.max)


def _valid_from(version: Document) -> date | None:
    edition = version.edition or Edition()
    # An act as first published has no date of its own, and comes before all its consolidated versions.
    return edition.valid_from or (date.min if edition.celex else None)


def _valid_to(version: Document) -> date | None:
    return version.edition.valid_to if version.edition else None


def _added(version: Document) -> date:
    return version.recorded_at.astimezone().date()


def today() -> date:
    return datetime.now().astimezone().date()


def checked_day(field: str, day: Day) -> date | None:
    if day is None or isinstance(day, date):
        return day.date() if isinstance(day, datetime) else day
    try:
        return date.fromisoformat(str(day).strip())
    except ValueError as error:
        raise WorkbenchError(
            f"{field}: “{day}” is not a date. Write it as year-month-day, such as 2025-01-17."
        ) from error


def day_or_today(as_of: Day) -> date:
    return checked_day("as_of", as_of) or today()


def check_dates(edition: Edition | None) -> None:
    if edition and edition.valid_from and edition.valid_to and edition.valid_to < edition.valid_from:
        raise WorkbenchError("valid_to: it lies before valid_from. Check the two dates.")
