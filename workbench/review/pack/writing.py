"""Writes a case's audit pack."""

import zipfile
from contextlib import nullcontext
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from typing import Any

from workbench.documents import Content, Document
from workbench.errors import ConflictError, UnreadableResultError, WorkbenchError
from workbench.library import history
from workbench.library.cases import Case
from workbench.library.names import checked_name
from workbench.review import signing
from workbench.review.context import ReviewContext
from workbench.review.pack import layout
from workbench.review.pack.as_docx import as_docx
from workbench.review.pack.as_html import as_html
from workbench.review.pack.as_pdf import as_pdf
from workbench.review.pack.as_xlsx import as_xlsx
from workbench.review.pack.dossier import Dossier, dossier_of
from workbench.review.pack.layout import (
    Pack,
    PackedCase,
    PackedReading,
    PackedSource,
    as_json,
    plain_stem,
    plain_suffix,
)
from workbench.review.pack.report import paper_of
from workbench.review.pack.withholding import Withholding
from workbench.store.archives import new_file
from workbench.text.hashing import digest

Files = dict[str, bytes]


def export(context: ReviewContext, case: Case, out: Path | None, reviewer: str | None) -> Pack:
    reviewer = checked_name("reviewer", reviewer) if reviewer else None
    with new_file(out) if out else nullcontext() as file:
        dossier, files, chain = signing.read_consistently(context, case, partial(_gather, context, reviewer))
        paper = paper_of(dossier)
        reports = {layout.PDF: as_pdf(paper), layout.HTML: as_html(paper), layout.WORD: as_docx(paper)}
        files = reports | {layout.WORKBOOK: as_xlsx(dossier, paper.standing)} | files
        seal = layout.seal_of(chain, {name: files[name] for name in layout.REPORTS})
        files[layout.HISTORY] = as_json("history", {"entries": [entry.model_dump() for entry in chain], "seal": seal})
        files[layout.MANIFEST] = layout.manifest({name: digest(data) for name, data in files.items()})
        if beyond := layout.beyond_limits([len(data) for data in files.values()]):
            raise WorkbenchError(f"case: its pack would hold {beyond}, too much to be checked. Split the case.")
        packed, signed = dossier.packed, dossier.signature is not None
        pack = Pack(
            file_name=f"{plain_stem(dossier.title, 'case')}-{packed.exported_at:%Y-%m-%d}{'-DRAFT' * (not signed)}.zip",
            fingerprint=digest(files[layout.MANIFEST]),
            signed=signed,
            withheld=tuple(dict.fromkeys(d.name for d in dossier.state.documents if d.id in packed.withheld)),
            breaks=packed.breaks,
            data=_zipped(files),
        )
        if file:
            file.write(pack.data)
    if context.cases.database.writable:  # An auditor may be a viewer, who can add nothing to the history.
        with context.cases.changing(case, even_if_signed=True) as connection:
            history.append(connection, case.id, signing.EXPORTED, reviewer, fingerprint=pack.fingerprint, signed=signed)
    return pack


def _gather(
    context: ReviewContext, reviewer: str | None, case: Case, chain: list[history.Entry]
) -> tuple[Dossier, Files, list[history.Entry]]:
    breaks, signature = signing.breaks(context, case, chain), signing.standing_signature(chain)
    results = context.results.all(case)
    files: Files = {}
    withholding = Withholding(context.catalogue, case)
    withheld = {version.id for version in context.catalogue.versions(case) if version.withheld}
    copying = tuple(r.id for r in results if not r.blanked and withheld & set(context.results.cited(r)))
    filed = [dict(context.results.filed(r)) | ({"body": None} if r.id in copying else {}) for r in results]
    masked = {kept["id"]: less | {"body": None} for kept in filed if (less := withholding.masked(kept)) != kept}
    shown = [entry.model_copy(update={"note": withholding.masked(entry.note)}) for entry in chain]
    try:
        with context.cases.database.read() as connection:
            now = signing.state_of(context, connection, case)
        state: dict[str, Any] = (signature and signature.details) or now.model_dump(mode="json")
        cited = [d for d in now.documents if d.id in now.cited and not d.withheld]
        sources = tuple(_source(context, document, files, breaks) for document in cited)
        packed = PackedCase(
            case_id=case.id,
            exported_at=datetime.now(UTC),
            exported_by=reviewer,
            release=version("claim-workbench"),
            signature=signature and signature.number,
            state=state,
            sources=sources,
            withheld=tuple(document.id for document in now.documents if document.withheld),
            withheld_results=copying,
            masked_results=tuple(masked),
            masked_notes=tuple(entry.number for entry, less in zip(chain, shown, strict=True) if less != entry),
            breaks=tuple(breaks),
        )
        dossier = withholding.masked(dossier_of(context, case, chain, packed, now))
    except (ValueError, KeyError, UnreadableResultError) as error:
        if not breaks:
            raise
        raise ConflictError(
            f"{breaks[0]} What is left cannot be read, so there is no pack. Restore a backup."
        ) from error
    files[layout.CASE] = as_json("case", packed.model_dump(mode="json"))
    files[layout.ITEMS] = as_json("items", {"items": _items(dossier)})
    for kept in filed:
        files[f"{layout.RESULTS}{kept['id']}.json"] = as_json("result", masked.get(kept["id"], kept))
    return dossier, files, shown


def _source(context: ReviewContext, document: Document, files: Files, breaks: list[str]) -> PackedSource:
    folder = f"sources/{plain_stem(document.name, 'document')}-{document.id}"
    original = f"{folder}/original{plain_suffix(document.file_name)}"
    files[original] = context.catalogue.file(document)
    with context.cases.database.read() as connection:
        stored = signing.stored_readings(connection, document)
    breaks += signing.source_breaks(document, files[original], stored)
    readings = []
    for id_, reader_version, content in stored:
        text, structure = f"{folder}/{id_}.txt", f"{folder}/{id_}.json"
        files |= {text: Content.model_validate_json(content).text.encode(), structure: content.encode()}
        readings.append(PackedReading(id=id_, reader_version=reader_version, text=text, structure=structure))
    return PackedSource(document_id=document.id, file=original, readings=tuple(readings))


def _items(dossier: Dossier) -> list[dict[str, Any]]:
    """Ties the report's numbers to the results and the history."""
    return [
        {"number": line.number, "id": line.id, "result_id": check.result.id}
        | line.subject.summary.model_dump(mode="json", include={"key", "kind", "text", "outcome", "ceiling"})
        | {"action": line.action, "decision": line.decision and line.decision.number, "stale": line.stale}
        for check in dossier.checks
        for line in check.lines.values()
    ]


def _zipped(files: Files) -> bytes:
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()
