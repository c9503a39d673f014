"""Stores what a version was read as, with the receipt that says so."""

from sqlalchemy import Connection, update

from workbench.documents import Content, MarkKind, Receipt
from workbench.store import tables
from workbench.store.database import insert_missing
from workbench.text.hashing import derived_id, digest


def store_reading(connection: Connection, version_id: str, content: Content, reader_version: int) -> str:
    """Make this the version's latest reading. Earlier ones stay, for the spans that point into them."""
    stored = content.model_dump_json(include=set(Content.model_fields), exclude_defaults=True)
    reading_id = derived_id("rd", version_id, reader_version, digest(stored.encode()))
    insert_missing(
        connection, tables.readings, id=reading_id, version_id=version_id, reader_version=reader_version, content=stored
    )
    latest = {"reading_id": reading_id, "receipt": _receipt(content).model_dump(mode="json")}
    connection.execute(update(tables.versions).where(tables.versions.c.id == version_id).values(latest))
    return reading_id


def _receipt(content: Content) -> Receipt:
    scanned = content.pages if any(mark.kind is MarkKind.OCR for mark in content.marks) else ()
    return Receipt(
        pages=content.page_count,
        pages_by_ocr=tuple(sorted({page.page_no for page in scanned if content.is_marked(page, MarkKind.OCR)})),
        pages_not_read=content.unread_pages,
        provisions=len(content.provisions),
        tables=len(content.tables),
        line_items=len(content.line_items),
        characters=len(content.text),
        warnings=content.warnings,
    )
