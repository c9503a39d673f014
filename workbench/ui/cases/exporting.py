"""The audit pack: making it, its fingerprint, and the download."""

from io import BytesIO
from zipfile import ZipFile

import streamlit as st

from workbench.library.cases import Case
from workbench.review.overview import Overview
from workbench.review.pack import layout
from workbench.review.pack.layout import Pack
from workbench.ui.deciding.refusals import refusals_shown
from workbench.ui.deciding.reviewer import reviewer
from workbench.ui.served import visitor, workbench
from workbench.ui.text import plain

EXPORTED = "exported-pack"
REPORTS = (("Report in Word", layout.WORD, layout.WORD_MEDIA_TYPE), ("Report as PDF", layout.PDF, "application/pdf"))


def show_export(case: Case, overview: Overview) -> None:
    st.subheader("Audit pack", anchor=False)
    st.markdown(
        ":gray[One ZIP file for a reader who has never seen this app: the report as PDF, Word file and web page, "
        "a workbook, the cited sources and the history.]"
    )
    if not visitor().may_change:
        st.caption("A viewer adds nothing to the history, so it will not hold this pack’s fingerprint.")
    # A pack is offered only for as long as the case stands as it was packed.
    withheld = [version.id for version in workbench().documents(case=case.name) if version.withheld]
    packed = case.id, overview.seen, overview.stale, withheld
    if st.session_state.get(EXPORTED, (None,))[0] == packed:
        _show_pack(st.session_state[EXPORTED][1])
        return
    signed = overview.signature is not None
    if not signed:
        st.markdown(":blue[:material/info:] It says DRAFT until the case is signed.")
    label = "Export the signed pack" if signed else "Export a draft"
    if st.button(label, type="primary" if signed else "secondary", icon=":material/folder_zip:"):
        with refusals_shown(), st.spinner("Writing the report and packing the sources"):
            st.session_state[EXPORTED] = packed, workbench().reviews.export(case.name, reviewer=reviewer() or None)
            st.rerun()


def _show_pack(pack: Pack) -> None:
    for broken in pack.breaks:
        st.error(f"{plain(broken)} The pack says so too, and will not pass its check.", icon=":material/link_off:")
    st.download_button(
        f"Download {plain(pack.file_name)}",
        pack.data,
        pack.file_name,
        "application/zip",
        type="primary",
        icon=":material/download:",
        on_click="ignore",
    )
    with st.container(horizontal=True, gap="xsmall"), ZipFile(BytesIO(pack.data)) as archive:
        for label, name, media_type in REPORTS:
            file_name = f"{pack.file_name.removesuffix('.zip')}-{name}"
            st.download_button(
                label, archive.read(name), file_name, media_type, icon=":material/description:", on_click="ignore"
            )
    st.markdown("**Its fingerprint.** Keep it apart from the pack: it shows later that this is the same pack.")
    st.code(pack.fingerprint, language=None, wrap_lines=True)
    if pack.withheld:
        st.caption(plain(f"Left out, because their owner restricted them: {', '.join(pack.withheld)}."))
