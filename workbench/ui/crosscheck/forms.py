"""Starting a cross-check."""

import streamlit as st

from workbench import demo
from workbench.jobs.board import JobKind
from workbench.library.cases import Case
from workbench.text.counting import counted
from workbench.ui import checks
from workbench.ui.fields import locking
from workbench.ui.served import workbench
from workbench.ui.shell import show_empty
from workbench.ui.text import show_fault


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
