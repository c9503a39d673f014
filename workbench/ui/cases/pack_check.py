"""Checking a pack that was exported earlier, here or anywhere else."""

from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from workbench.review.pack.checking import PackCheck, check_pack
from workbench.ui.deciding.refusals import listed, refusals_shown
from workbench.ui.text import plain


def show_offer() -> None:
    if st.button("Check an audit pack", type="tertiary", icon=":material/verified:"):
        _ask()


@st.dialog("Has this pack been changed?", width="medium")
def _ask() -> None:
    with st.form("check-pack", border=False):
        file = st.file_uploader("The pack", type="zip")
        fingerprint = st.text_input("The fingerprint that was kept when it was exported, if you have it")
        asked = st.form_submit_button("Check the pack", type="primary")
    if asked and file is None:
        st.warning("Choose the pack’s ZIP file first.")
    elif asked and file:
        with refusals_shown(), st.spinner("Checking its files, its history and its quotes"):
            with TemporaryDirectory() as folder:
                path = Path(folder) / "pack.zip"
                path.write_bytes(file.getvalue())
                check = check_pack(path, fingerprint.strip() or None)
            _show_check(check)


def _show_check(check: PackCheck) -> None:
    if not check.intact:
        st.error(listed(check.headline, check.problems), icon=":material/gpp_bad:")
    elif check.compared:
        st.info(f"**{plain(check.headline)}** Its fingerprint is the one that was kept.", icon=":material/verified:")
    else:
        st.warning(
            f"**{plain(check.headline)}** With no fingerprint to compare, a pack forged as a whole would pass too.",
            icon=":material/fingerprint:",
        )
    if check.unchecked:
        st.markdown(listed("Not checked", check.unchecked))
