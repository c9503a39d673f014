"""Which version of a document speaks for it on a given day."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime

from workbench.documents import Document, Edition
from workbench.errors import WorkbenchError

Day = date | str | None


def by_document(versions: Iterable[Document]) -> list[list[Document]]:
    """Each document's versions, oldest first: by validity dates, and by upload only where there are none."""
    series = defaultdict(list)
    for version in versions:
        series[version.series_id].append(version)
    return [sorted(group, key=_order) for group in series.values()]


def current(versions: list[Document], day: date) -> Document:
    """The latest of one document's ordered versions that had begun to apply, or else the first."""
    return next((version for version in reversed(versions) if _valid_from(version) <= day), versions[0])


def _valid_from(version: Document) -> date:
    return (version.edition and version.edition.valid_from) or date.min


def _order(version: Document) -> tuple[date, datetime]:
    return _valid_from(version), version.recorded_at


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
