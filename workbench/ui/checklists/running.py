"""Starting a run: a saved checklist, and the suppliers' files."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from workbench import demo
from workbench.checklists.suppliers import SupplierFile, apart_from, packed, supplier_files
from workbench.jobs.board import JobKind
from workbench.library.cases import Case
from workbench.library.intake import Upload
from workbench.library.names import checked_name
from workbench.library.results import Result
from workbench.text.counting import counted
from workbench.ui import address, checks
from workbench.ui.cards import Card, show_cards
from workbench.ui.deciding.refusals import refusals_shown
from workbench.ui.fields import largest_upload, locking, why_locked
from workbench.ui.served import workbench
from workbench.ui.text import plain, show_fault

MOST_PREVIEWED = 60


def show_form(case: Case, extended: Result | None) -> None:
    """With `extended`, the suppliers join that run, whose decisions stay."""
    form, preview = st.columns([3, 2], gap="large")
    with form, refusals_shown():
        st.subheader("Add suppliers" if extended else "Hold suppliers against a checklist", anchor=False)
        if extended:
            asked: dict[str, Any] = workbench().results.request(extended).as_stored()
            st.caption(f"They join “{plain(extended.title)}”. An earlier supplier’s file can be a new version.")
        else:
            names = {name: name for name in workbench().checklists.names()}
            asked = {"requirements": address.choice("Checklist", "list", names, default=next(iter(names)))}
            st.caption("To add your organisation’s own rules, open “Saved checklists”.")
        with preview, st.container(border=True):
            _show_rules(case, asked)
        files = _files_input(case)
        stored = checks.documents_input(
            "Or documents that are here already", checks.usable(case).values(), key=f"checked-{case.id}", wrap=True
        )
        checks.show_downloads_needed(*demo.comparing_models(workbench()))
        if not st.button("Run the checklist", type="primary", icon=":material/checklist:", **locking(case)):
            return
        if not files and not stored:
            show_fault("Add at least one supplier’s file, or choose a document.")
            return
        title = f"Checking {counted(len({each.supplier for each in files}) + len(stored), 'supplier')}"
        checks.start(
            JobKind.CHECKLIST,
            title,
            case,
            upload=packed(files) if files else None,
            requirements=asked["requirements"],
            document_ids=stored or None,
            extends=extended and extended.id,
        )


def _show_rules(case: Case, asked: dict[str, Any]) -> None:
    listed = workbench().lookups.requirements(asked["requirements"], case.name).listed
    st.subheader(counted(len(listed), "requirement"), anchor=False)
    cards = [
        Card(id=str(number), heading=each.label or f"No. {number}", text=each.point or each.text)
        for number, each in enumerate(listed[:MOST_PREVIEWED], 1)
    ]
    show_cards("Requirements", cards, key="requirements", on_pick=lambda _: None, height=480)
    if len(listed) > MOST_PREVIEWED:
        st.caption(f"And {len(listed) - MOST_PREVIEWED:,} more.")


def _files_input(case: Case) -> list[SupplierFile]:
    """With each file's supplier, as the reviewer has corrected it."""
    sent = st.file_uploader(
        "Suppliers’ contracts: many files, or a ZIP with a folder for each supplier",
        accept_multiple_files=True,
        max_upload_size=largest_upload(),
        key=f"supplier-files-{case.id}",
        disabled=bool(why_locked(case)),
    )
    uploads = (Upload(file_name=file.name, data=file.getvalue()) for file in sent)
    if not (files := supplier_files(uploads, workbench().settings.reading)):
        return []
    apart = len({each.supplier for each in files}) < len(files) and st.toggle("Each file is a supplier of its own")
    if apart:
        files = [replace(each, supplier=each.upload.default_name, origin="") for each in files]
    renamed = apart_from(workbench().catalogue.versions(case, with_shared=False), files)
    same = renamed != files and st.toggle("Folders named like earlier suppliers are from those suppliers")
    files = files if same else renamed
    st.caption(
        f"{counted(len(files), 'file')}. Files with the same supplier are read together, such as terms, a DPA and an "
        "annex. You can rename the suppliers."
    )
    table = pd.DataFrame({"Supplier": [f.supplier for f in files], "File": [f.upload.file_name for f in files]})
    key = f"suppliers-{apart}-{same}-{'-'.join(file.file_id for file in sent)}"
    names = st.data_editor(table, hide_index=True, disabled=["File"], key=key)["Supplier"].fillna("")
    return [
        replace(f, supplier=checked_name("supplier", name or f.supplier)) for f, name in zip(files, names, strict=True)
    ]
