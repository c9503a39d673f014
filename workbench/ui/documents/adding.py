"""Adding documents: from files, or from the EU Publications Office."""

import streamlit as st

from workbench.documents import Document, Edition
from workbench.errors import NotFoundError, WorkbenchError
from workbench.jobs.board import Job, JobKind
from workbench.library.cases import Case
from workbench.library.held_uploads import HeldUploads, Question
from workbench.library.intake import DEFAULT_SOURCE, Filing, Upload, batch_filings
from workbench.sources.acts import KNOWN_ACTS, find_act, known_act
from workbench.sources.editions import terms_of_filing
from workbench.ui import address
from workbench.ui.fields import day_input, language_input, language_name, largest_upload
from workbench.ui.served import jobs, workbench
from workbench.ui.shell import SHARED_LIBRARY
from workbench.ui.text import faults_shown, plain, sentence, show_caution, show_fault

_EXTRACTING = {"As the settings say": None, "Yes": True, "No": False}


def show_upload(case: Case) -> None:
    st.subheader("From files", anchor=False)
    name, source = st.columns(2)
    name.text_input(
        "Name",
        address.get("name") or "",
        key="filing-name",
        placeholder="The file’s name",
        help="The short name under which the document is cited, such as DORA.",
    )
    source.text_input(
        "Source",
        address.get("source") or DEFAULT_SOURCE,
        key="filing-source",
        help="A group of documents, which citations name too. EU acts go under eu-regulations.",
    )
    with st.expander("Shared library, language, dates, claims and restriction", type="compact"):
        place, language = st.columns(2)
        places = ["This case", SHARED_LIBRARY] if case.name else [SHARED_LIBRARY]
        place.selectbox("Keep in", places, key=_option("place"), help="Every case can cite the shared library.")
        with language:
            language_input("Language", key=_option("language"), placeholder="As the file says")
        first, last = st.columns(2)
        with first:
            day_input("Applies from", key=_option("from"))
        with last:
            day_input("Applies until", key=_option("to"))
        st.selectbox("Extract its claims", _EXTRACTING, key=_option("claims"), help="They are listed under Browse.")
        st.checkbox("Restricted: no check may use or show its text", key=_option("restricted"))
    # A new key empties the field, once its files are safely with their jobs.
    key = f"files-{st.session_state.get('batches', 0)}"
    st.file_uploader(
        "Files are read as you drop them: PDF, scans, Word, Excel, CSV, e-mail, HTML, text",
        accept_multiple_files=True,
        key=key,
        on_change=_add_files,
        args=(case, key),
        max_upload_size=largest_upload(),
    )
    for fault in st.session_state.get("upload-faults", ()):
        show_fault(fault)


def _option(name: str) -> str:
    """An option's key. Each upload has its own, so that the next one starts from the defaults."""
    return f"filing-{name}-{st.session_state.get('batches', 0)}"


def _filing() -> Filing:
    state = st.session_state
    dates = Edition(valid_from=state[_option("from")], valid_to=state[_option("to")])
    return Filing(
        source_id=state["filing-source"].strip() or DEFAULT_SOURCE,
        name=state["filing-name"].strip() or None,
        language=state[_option("language")],
        edition=dates if dates.valid_from or dates.valid_to else None,
        restricted=state[_option("restricted")],
    )


def _add_files(case: Case, key: str) -> None:
    uploads = [Upload(file_name=file.name, data=file.getvalue()) for file in st.session_state[key]]
    place = workbench().cases.shared if st.session_state[_option("place")] == SHARED_LIBRARY else case
    claims = _EXTRACTING[st.session_state[_option("claims")]]
    faults = st.session_state["upload-faults"] = []
    for upload, filing in zip(uploads, batch_filings(uploads, _filing()), strict=True):
        try:
            if not filing.separate and (namesakes := workbench().intake.namesakes(place, upload, filing)):
                question = Question(
                    file_name=upload.file_name, filing=filing, place=place.name, claims=claims, taken=namesakes[0].name
                )
                HeldUploads(workbench().cases).hold(case, question, upload.data)
            else:  # A file that is still being read may take the name first, and nobody said this is its new version.
                jobs().add([upload], filing.model_copy(update={"separate": True}), case=place.name, claims=claims)
        except WorkbenchError as error:
            faults.append(f"{upload.file_name} was not added. {error}")
    st.session_state["batches"] = st.session_state.get("batches", 0) + 1
    st.session_state["filing-name"], st.session_state["filing-source"] = "", DEFAULT_SOURCE


def show_fetch() -> None:
    st.subheader("EU law, by name", anchor=False)
    wanted = known_act(address.get("name") or "")
    with st.form("fetch", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        act = st.selectbox(
            "Short name or CELEX number",
            [known.name for known in KNOWN_ACTS],
            index=KNOWN_ACTS.index(wanted) if wanted else None,
            accept_new_options=True,
            placeholder="DORA, or 32022R2554",
        )
        language = language_input("Language of the act", key="act-language", value="en", width=170)
        fetch = st.form_submit_button("Fetch", icon=":material/cloud_download:")
    st.caption("It goes into the shared library. Only its number and language are sent to the EU Publications Office.")
    if fetch:
        with faults_shown():
            found = find_act(act or "")
            jobs().submit(JobKind.FETCH, found.name, case=None, act=found.celex, language=language)


def show_receipt(job: Job, document_id: str) -> None:
    try:
        document = workbench().lookups.document(document_id)
    except NotFoundError:
        st.markdown(f"**{plain(job.title)}** :gray-badge[Removed since]")
        return
    partly = document.receipt.pages_not_read
    st.markdown(f"**{plain(job.title)}** {':orange-badge[! Partly read]' if partly else ':blue-badge[Read]'}")
    st.caption(plain(" · ".join((f"Kept as “{document.name}”", filed_as(document), *terms_of_filing(document)))))
    show_what_was_read(document)
    if st.button("Open", key=f"open-{job.id}", size="small"):
        address.go("documents", document=document.id, result=address.get("result"))


def filed_as(document: Document) -> str:
    place = "this case" if document.case else "shared library"
    source = "" if document.source_id == DEFAULT_SOURCE else f"source: {document.source_id} · "
    return f"{source}{language_name(document.language)} · {place}"


def show_what_was_read(document: Document) -> None:
    st.markdown(plain(sentence(document.receipt.in_words)))
    for warning in () if document.withheld else document.receipt.warnings:
        show_caution(warning)
