"""Gets an EU act into the library: its original text, each consolidated version, and the days on which each applied."""

from collections.abc import Callable
from datetime import date, timedelta

from workbench.documents import Document, Edition, Record
from workbench.errors import NotFoundError, UnreadableFileError
from workbench.library.intake import Filing, Upload
from workbench.library.versions import current, today
from workbench.progress import Progress
from workbench.sources.acts import ACTS_SOURCE, Act
from workbench.sources.editions import spelled
from workbench.sources.publications_office import PublicationsOffice, ServiceError


class Fetched(Record):
    name: str
    celex: str
    current_id: str
    """The version that speaks for the act today."""
    versions: tuple[Document, ...]
    warnings: tuple[str, ...]


def fetch_act(
    act: Act,
    language: str,
    office: PublicationsOffice,
    add: Callable[[Upload, Filing], Document],
    progress: Progress,
) -> Fetched:
    progress(f"Fetching {act.name}", 0, 1)
    original = office.text(act.celex, language)
    warnings = []
    try:
        editions = _editions(act, office)
    except ServiceError as error:
        editions = [Edition(celex=act.celex)]
        warnings.append(f"Whether the act is in force could not be fetched, so its edition is unverified. {error}")
    versions = []
    for done, edition in enumerate(editions):
        progress(f"Fetching the editions of {act.name}", done, len(editions))
        filing = Filing(
            source_id=ACTS_SOURCE,
            name=act.name,
            language=language,
            jurisdiction="EU",
            edition=edition,
            new_version=True,
        )
        try:
            text = office.text(edition.celex or "", language) if edition.valid_from else original
            versions.append(add(Upload(file_name=f"{edition.celex}.{language}.html", data=text), filing))
        except (NotFoundError, ServiceError, UnreadableFileError) as error:
            if edition.valid_from is None:
                raise
            warnings.append(f"The consolidated version of {spelled(edition.valid_from)} was not added. {error}")
    return Fetched(
        name=act.name,
        celex=act.celex,
        current_id=current(versions, today()).id,
        versions=tuple(versions),
        warnings=tuple(warnings),
    )


def _editions(act: Act, office: PublicationsOffice) -> list[Edition]:
    """Each text applies until the day before the next, whether or not the next can be had."""
    in_force = office.in_force(act.celex)
    starts: dict[str, date | None] = {act.celex: None, **office.consolidations(act.celex)}
    next_starts = [*list(starts.values())[1:], None]
    return [
        Edition(
            celex=celex,
            valid_from=start,
            valid_to=next_start and next_start - timedelta(days=1),
            act_in_force=in_force.now,
            act_in_force_from=in_force.first_day,
            act_in_force_to=in_force.last_day,
            fetched_on=today(),
        )
        for (celex, start), next_start in zip(starts.items(), next_starts, strict=True)
    ]
