"""A client for the EU Publications Office. EUR-Lex itself challenges scripts, so it is only ever linked to."""

from datetime import date
from http import HTTPStatus
from typing import Self

import httpx
import stamina

from workbench.documents import Record
from workbench.errors import NotFoundError, WorkbenchError
from workbench.network import CALL_FAULTS, client_for
from workbench.reading.web_page import joined_pages, links_in
from workbench.settings.law import LawSettings

ATTEMPTS = 5
FIRST_WAIT_SECONDS = 2
TIMEOUT_SECONDS = 60
# The longest acts, with their annexes, come in a few dozen parts.
MOST_PARTS = 100
TOO_LARGE = "The act is larger than WORKBENCH_READING_MAX_BYTES allows. Raise that limit."
OPEN_ENDED = date(9999, 12, 31)

_PREFIXES = """PREFIX cdm: <http://publications.europa.eu/ontology/cdm#>
PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
"""
_IN_FORCE = """SELECT DISTINCT ?force ?entryForce ?endValidity WHERE {{
  ?act cdm:resource_legal_id_celex "{celex}"^^xsd:string .
  OPTIONAL {{ ?act cdm:resource_legal_in-force ?force }}
  OPTIONAL {{ ?act cdm:resource_legal_date_entry-into-force ?entryForce }}
  OPTIONAL {{ ?act cdm:resource_legal_date_end-of-validity ?endValidity }}
}}"""
_CONSOLIDATED = """SELECT DISTINCT ?celex WHERE {{
  ?act cdm:resource_legal_id_celex "{celex}"^^xsd:string .
  ?version cdm:act_consolidated_based_on_resource_legal ?act ; cdm:resource_legal_id_celex ?celex .
}}"""


class ServiceError(WorkbenchError):
    """The Publications Office could not be reached, or answered with something else than was asked for."""


class _RetryableError(Exception):
    """Worth asking again: the service is busy, or still rendering the act."""


class InForce(Record):
    """It speaks of the act as a whole, not of whether one article applies yet."""

    now: bool | None
    first_day: date | None
    last_day: date | None


class PublicationsOffice:
    def __init__(self, settings: LawSettings, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._client = client_for(
            settings.base_url,
            base_url=settings.base_url,
            follow_redirects=True,
            timeout=TIMEOUT_SECONDS,
            event_hooks={"request": [self._stay_on_host]},
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._client.close()

    def text(self, celex: str, language: str) -> bytes:
        # Asking for XHTML alone gives 404 on old acts.
        headers = {"Accept": "application/xhtml+xml, text/html", "Accept-Language": language}
        status, body = self._get(f"/resource/celex/{celex}", headers)
        if status == HTTPStatus.NOT_FOUND:
            raise NotFoundError(f"The Publications Office has no {celex} in {language}. Check the number and language.")
        if status == HTTPStatus.NOT_ACCEPTABLE:
            raise NotFoundError(
                f"The Publications Office has no web edition of {celex} in {language}. Download its PDF from "
                f"https://eur-lex.europa.eu/legal-content/{language.upper()}/TXT/?uri=CELEX:{celex} and add that."
            )
        return self._joined_parts(celex, body, headers) if status == HTTPStatus.MULTIPLE_CHOICES else body

    def _joined_parts(self, celex: str, listing: bytes, headers: dict[str, str]) -> bytes:
        """An act in several parts is answered with links to them. Without one part, none is of use."""
        links = links_in(listing)
        incomplete = ServiceError(
            f"The Publications Office has {celex} in parts, and did not give them all. Add the act as a file."
        )
        if not 0 < len(links) <= MOST_PARTS:
            raise incomplete
        parts = []
        for link in links:
            status, part = self._get(link, headers)
            if status != HTTPStatus.OK:
                raise incomplete
            parts.append(part)
            if sum(map(len, parts)) > self._max_bytes:
                raise ServiceError(TOO_LARGE)
        return joined_pages(parts)

    def in_force(self, celex: str) -> InForce:
        rows = self._select(_IN_FORCE.format(celex=celex))
        flags = {row["force"] in ("1", "true") for row in rows if "force" in row}
        if not flags:
            raise ServiceError(f"The Publications Office does not say whether {celex} is in force.")
        starts, ends = ([_day(row[name]) for row in rows if name in row] for name in ("entryForce", "endValidity"))
        last = max(ends, default=OPEN_ENDED)
        return InForce(
            now=any(flags), first_day=min(starts, default=None), last_day=None if last == OPEN_ENDED else last
        )

    def consolidations(self, celex: str) -> dict[str, date]:
        """Each consolidated version's number and first day, oldest first. Future ones are listed too."""
        numbers = {row.get("celex", "") for row in self._select(_CONSOLIDATED.format(celex=celex))}
        prefix = f"0{celex[1:]}-"
        return {number: _day(number.removeprefix(prefix)) for number in sorted(numbers) if number.startswith(prefix)}

    def _select(self, query: str) -> list[dict[str, str]]:
        headers = {"Accept": "application/sparql-results+json"}
        _, body = self._get("/webapi/rdf/sparql", headers, query=_PREFIXES + query)
        try:
            reply = _Reply.model_validate_json(body)
        except ValueError as error:
            raise ServiceError("The Publications Office's catalogue sent a reply that could not be read.") from error
        return [{name: term.value for name, term in row.items()} for row in reply.results.bindings]

    def _get(self, path: str, headers: dict[str, str], **parameters: str) -> tuple[int, bytes]:
        wait = FIRST_WAIT_SECONDS
        retrying = stamina.RetryingCaller(
            attempts=ATTEMPTS, timeout=None, wait_initial=wait, wait_max=8 * wait, wait_jitter=wait / 2
        )
        try:
            return retrying((_RetryableError, httpx.TransportError), self._get_once, path, headers, parameters)
        except _RetryableError as error:
            raise ServiceError(f"The Publications Office {error}. Try again in a few minutes.") from error
        except CALL_FAULTS as error:
            raise ServiceError(
                f"The Publications Office could not be reached ({error}). Check the connection, or download the act "
                "from EUR-Lex and add the file."
            ) from error

    def _get_once(self, path: str, headers: dict[str, str], parameters: dict[str, str]) -> tuple[int, bytes]:
        with self._client.stream("GET", path, headers=headers, params=parameters) as response:
            status, body = response.status_code, bytearray()
            if status in (HTTPStatus.NOT_FOUND, HTTPStatus.NOT_ACCEPTABLE):
                return status, b""
            if response.is_server_error or status == HTTPStatus.TOO_MANY_REQUESTS:
                raise _RetryableError(f"is busy or down (status {status})")
            if not response.is_success and status != HTTPStatus.MULTIPLE_CHOICES:
                raise ServiceError(
                    f"The Publications Office refused the request (status {status}). Add the act as a file."
                )
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > self._max_bytes:
                    raise ServiceError(TOO_LARGE)
        if status == HTTPStatus.ACCEPTED or not body.strip():
            raise _RetryableError("is still preparing this text")
        return status, bytes(body)

    def _stay_on_host(self, request: httpx.Request) -> None:
        """Only the configured service is ever called. Its redirects name plain HTTP, which is upgraded."""
        base = self._client.base_url
        if (request.url.host, request.url.port) != (base.host, base.port):
            raise ServiceError(f"The Publications Office redirected to {request.url.host}, which is not called.")
        request.url = request.url.copy_with(scheme=base.scheme)


class _Term(Record):
    value: str


class _Bindings(Record):
    bindings: list[dict[str, _Term]]


class _Reply(Record):
    results: _Bindings


def _day(written: str) -> date:
    try:
        return date.fromisoformat(written[:10])
    except ValueError as error:
        raise ServiceError(f"The Publications Office's catalogue gave “{written}” as a date.") from error
