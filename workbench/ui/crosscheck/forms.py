"""Starting a cross-check or a checklist."""

from collections.abc import Mapping, Sequence

import streamlit as st

from workbench import demo
from workbench.documents import Document
from workbench.errors import WorkbenchError
from workbench.jobs.board import JobKind
from workbench.library.cases import Case
from workbench.library.intake import Filing, Upload
from workbench.requirements import requirements_at
from workbench.results.checklist import Requirement
from workbench.text.counting import counted
from workbench.ui import address, checks
from workbench.ui.cards import Card, show_cards
from workbench.ui.deciding.refusals import told
from workbench.ui.fields import locking, why_locked
from workbench.ui.served import workbench
from workbench.ui.shell import show_empty
from workbench.ui.text import shortened, show_fault

MOST_PREVIEWED = 60
IN_DOCUMENT, IN_SPREADSHEET, TYPED = "A law or policy", "A spreadsheet", "Typed in"
_TYPED_DRAFT = "checklist.requirements"


def show_cross_check(case: Case) -> None:
    documents = checks.usable(case)
    if len(documents) < 2:
        show_empty(
            "A cross-check needs two documents",
            "Add a contract and a policy, say, on the Documents page.",
            "cross-check",
        )
        return
    form, guide = st.columns([3, 2], gap="large")
    with form:
        st.subheader("Find where documents contradict each other", anchor=False)
        own = [document.id for document in documents.values() if document.case == case.name]
        chosen = checks.documents_input("Documents", documents.values(), own, key=f"compared-{case.id}", wrap=True)
        checks.show_downloads_needed(*demo.comparing_models(workbench()))
        if st.button("Cross-check them", type="primary", icon=":material/compare_arrows:", **locking(case)):
            if len(chosen) < 2:
                show_fault("Choose two documents or more.")
            else:
                title = f"Cross-checking {counted(len(chosen), 'document')}"
                checks.start(JobKind.CROSS_CHECK, title, case, document_ids=chosen)
    with guide, st.container(border=True):
        st.subheader("What you get", anchor=False)
        st.markdown(
            "Every sentence and table row is held against the other documents.\n"
            "- **Contradictions:** 30 days here and 45 there, or a rule that a register’s row breaks.\n"
            "- **Support:** an obligation, beside the words that show it was met.\n"
            "- **Leads:** doubtful pairs, kept apart.\n\n"
            ":gray[Each is a suggestion for you to decide on. Finding nothing does not show that the documents agree.]"
        )


def show_checklist(case: Case) -> None:
    documents = checks.usable(case)
    if not documents:
        show_empty("There is no document to check", "Add a contract, say, on the Documents page.", "cross-check")
        return
    form, preview = st.columns([3, 2], gap="large")
    with form:
        st.subheader("Does a document meet these requirements?", anchor=False)
        origin = st.radio("The requirements are", (IN_DOCUMENT, IN_SPREADSHEET, TYPED), horizontal=True)
        given: str | list[str] | None
        if origin == TYPED:
            given = _typed(case)
        else:
            given = _in_document(case, documents) if origin == IN_DOCUMENT else _in_spreadsheet(case, documents)
        chosen = checks.documents_input("Documents to check", documents.values(), key=f"checked-{case.id}", wrap=True)
        checks.show_downloads_needed(*demo.comparing_models(workbench()))
        pressed = st.button("Run the checklist", type="primary", icon=":material/checklist:", **locking(case))
    with preview, st.container(border=True):
        wanted = _previewed(case, given)
    if pressed:
        with form:
            if not wanted or not chosen:
                show_fault("Choose at least one document to check." if wanted else "Give the requirements first.")
            else:
                title = f"Checking {counted(len(wanted), 'requirement')} against {counted(len(chosen), 'document')}"
                checks.start(JobKind.CHECKLIST, title, case, requirements=given, document_ids=chosen)


def _in_document(case: Case, documents: Mapping[str, Document]) -> str | None:
    """The document's id, or a reference to one of its provisions or paragraphs."""
    names = checks.names_of(documents.values())
    document, provision, paragraph = st.columns([3, 4, 2])
    document_id = document.selectbox("Document", names, None, names.__getitem__, key=f"stating-{case.id}")
    if document_id is None:
        return None
    reading = workbench().read(document_id)
    labels = address.distinct({p.key: shortened(f"{p.label}  {p.title}", 70) for p in reading.provisions})
    key = provision.selectbox("Provision", labels, None, labels.__getitem__, placeholder="All of it")
    if key is None or (chosen := reading.provision(key)) is None:
        return document_id
    pinpoints = list(dict.fromkeys(part.pinpoint for part in chosen.parts))
    pinpoint = paragraph.selectbox("Paragraph", pinpoints, None, placeholder="All") if pinpoints else None
    return f"{reading.name}:{key}{pinpoint or ''}"


def _in_spreadsheet(case: Case, documents: Mapping[str, Document]) -> str | None:
    key, fault = f"spreadsheet-{case.id}", "spreadsheet-fault"

    def add() -> None:
        if file := st.session_state["spreadsheet-file"]:
            try:
                upload = Upload(file_name=file.name, data=file.getvalue())
                added = workbench().add_upload(upload, Filing(separate=True), case=case.name, claims=False)
                st.session_state[key] = added.id
            except WorkbenchError as error:
                st.session_state[fault] = str(error)

    names = checks.names_of(document for document in documents.values() if document.receipt.tables)
    kept, new = st.columns(2)
    document_id = kept.selectbox("One that the case has", names, None, names.__getitem__, key=key)
    new.file_uploader(
        "Or add one to the case",
        ["xlsx", "csv"],
        key="spreadsheet-file",
        on_change=add,
        disabled=bool(why_locked(case)),
    )
    if message := st.session_state.pop(fault, None):
        show_fault(message)
    return document_id


def _typed(case: Case) -> list[str]:
    """Kept as a draft, so that a reload loses nothing."""
    cases, key = workbench().cases, f"typed-{case.id}"
    st.session_state[key] = cases.draft(case, _TYPED_DRAFT)
    text = st.text_area(
        "One requirement a line",
        height=170,
        key=key,
        on_change=lambda: cases.keep_draft(case, _TYPED_DRAFT, st.session_state[key]),
        placeholder="The supplier must report an incident within 24 hours.",
        disabled=bool(why_locked(case)),
    )
    return [line for line in text.splitlines() if line.strip()]


def _previewed(case: Case, given: str | Sequence[str] | None) -> list[Requirement]:
    """Shows the requirements as they were read, before any time is spent on them."""
    try:
        wanted = requirements_at(workbench(), given, case.name) if given else []
    except WorkbenchError as error:
        show_fault(told(error))
        return []
    st.subheader(counted(len(wanted), "requirement") if wanted else "Requirements", anchor=False)
    if not wanted:
        st.markdown(
            ":gray[They appear here as they were read: the points of a provision, the duties in a policy, or the rows "
            "of a spreadsheet. Each then gets “evidence found”, “conflict” or “nothing found”, with quotes.]"
        )
        return []
    cards = [
        Card(id=str(number), heading=each.label or f"Requirement {number}", text=each.point or each.text)
        for number, each in enumerate(wanted[:MOST_PREVIEWED], 1)
    ]
    show_cards("Requirements", cards, key="requirements", on_pick=lambda _: None, height=440)
    if len(wanted) > MOST_PREVIEWED:
        st.caption(f"And {len(wanted) - MOST_PREVIEWED:,} more.")
    return wanted
