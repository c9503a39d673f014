"""Whether what an item relied on is still the text that applies."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from functools import cache, cached_property

from workbench.documents import Document, ProvisionKind, Record, Span
from workbench.library.cases import Case
from workbench.library.catalogue import Catalogue
from workbench.library.versions import by_document, current, today
from workbench.review.passages import Passages, Place
from workbench.review.records import Cause, Staleness
from workbench.review.subjects import ENDED
from workbench.sources.editions import EditionStanding, spelled, standing
from workbench.text.counting import counted


class WatchedVersion(Record):
    """One version that an item relies on, and how things stood then."""

    version_id: str
    known_id: str
    """The document's current version, where the check took that into account, and else the same version."""
    day: date | None = None
    """Set when the check was made as of one day, which a later edition does not concern."""
    ended: bool = False
    """The check already knew that this text no longer applied."""
    attached: Span | None = None
    """The passage, when it is a decision's evidence."""
    declined_at: datetime | None = None
    """Set for a question that no document answered then, and that a later one may."""


class Versions:
    """The documents that a case can cite. It looks each up once, so make one for each call."""

    def __init__(self, catalogue: Catalogue, case: Case) -> None:
        self._catalogue = catalogue
        self._case = case
        self.passages = Passages(catalogue)
        self._series = cache(lambda version_id: self._own.get(version_id) or catalogue.series_with(case, version_id))

    @cached_property
    def _own(self) -> dict[str, list[Document]]:
        """A case's own are listed at once. The shared library may be large, so its are looked up one by one."""
        own = self._catalogue.versions(self._case, with_shared=False) if self._case.name else []
        return {version.id: series for series in by_document(own) for version in series}

    @cached_property
    def _all(self) -> list[list[Document]]:
        return by_document(self._catalogue.versions(self._case))

    def get(self, version_id: str) -> Document | None:
        return next((version for version in self._series(version_id) if version.id == version_id), None)

    def current(self, version_id: str, day: date | None) -> Document | None:
        """The version that speaks for the same document on that day, or today."""
        return current(series, day or today()) if (series := self._series(version_id)) else None

    def watch(
        self,
        version_id: str,
        at: datetime,
        day: date | None = None,
        cited: Sequence[str] = (),
        attached: Span | None = None,
    ) -> WatchedVersion:
        """How things stood at that time. A check on a version that was already replaced is stale from the start,
        unless it also cites the replacement, or cites recitals, which a consolidated act leaves out.
        """
        series, then = self._series(version_id), day or at.astimezone().date()
        if not (recorded := [version for version in series if version.recorded_at <= at]):
            return WatchedVersion(version_id=version_id, known_id=version_id, day=day, attached=attached)
        known = current(recorded, then)
        if known.id != version_id and not (known.id in cited or attached or self._lacks_recitals(known, version_id)):
            known = self.get(version_id) or known
        ended = _standing(known, then).state in ENDED
        return WatchedVersion(version_id=version_id, known_id=known.id, day=day, ended=ended, attached=attached)

    def is_current(self, watch: WatchedVersion) -> bool:
        """Whether nothing has happened to the version, so that no item's places need be looked at."""
        now = self.current(watch.version_id, watch.day)
        return now is not None and now.id == watch.known_id and self.staleness(watch, ()) is None

    def staleness(self, watch: WatchedVersion, places: Sequence[Place]) -> Staleness | None:
        """A new version counts only where it changes one of the item's places, or what gives that its meaning."""
        version, now = self.get(watch.version_id), self.current(watch.version_id, watch.day)

        def because(cause: Cause, message: str, after_id: str | None = None) -> Staleness:
            return Staleness(
                cause=cause,
                message=f"The attached passage: {message}" if watch.attached else message,
                before_id=watch.version_id,
                after_id=after_id,
                attached=watch.attached is not None,
            )

        if version is None or now is None:
            return because(Cause.REMOVED, "Its document has been removed.")
        if version.withheld or now.withheld:
            return because(Cause.WITHHELD, f"“{version.name}” has been withheld by its owner.")
        if now.id != watch.known_id:
            places = [self.passages.place(watch.attached)] if watch.attached else places
            if changed := self._changed([place for place in places if place.span.document_id == version.id], now):
                return because(Cause.NEW_VERSION, f"“{version.name}” {_replaced_by(now)}. {changed} changed.", now.id)
        if not watch.ended and (state := _standing(now, watch.day or today())).state in ENDED:
            return because(Cause.ENDED, f"“{version.name}”: {state.doubt}.")
        if watch.declined_at and (arrived := self._arrived_after(watch.declined_at)):
            return because(Cause.NEW_DOCUMENT, f"{counted(arrived, 'document')} arrived after it found no answer.")
        return None

    def _arrived_after(self, moment: datetime) -> int:
        return sum(all(each.recorded_at > moment and not each.withheld for each in series) for series in self._all)

    def _changed(self, places: Sequence[Place], now: Document) -> str:
        recital = f"{ProvisionKind.RECITAL}_"
        changed = [
            change.format(place.label or "the cited text")
            for place in places
            if not (place.key.startswith(recital) and self._lacks_recitals(now, place.span.document_id))
            and (change := self.passages.change_in(place, now))
        ]
        return " changed. ".join(dict.fromkeys(words[0].upper() + words[1:] for words in changed))

    def _lacks_recitals(self, later: Document, earlier_id: str) -> bool:
        def has_recitals(version_id: str) -> bool:
            return any(p.kind is ProvisionKind.RECITAL for p in self.passages.current_reading(version_id).provisions)

        return has_recitals(earlier_id) and not has_recitals(later.id)


def _replaced_by(version: Document) -> str:
    if version.edition and version.edition.valid_from:
        return f"has a new edition, of {spelled(version.edition.valid_from)}"
    return f"has a new version, added on {spelled(version.recorded_at.date())}"


def _standing(version: Document, day: date) -> EditionStanding:
    return standing(version.edition, day, fresh_for=timedelta())
