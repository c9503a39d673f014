"""Keeping the organisation's checklists: making one, editing it, and seeing what each rule has learned."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from workbench.checklists import Requirements
from workbench.checklists.saved import SavedChecklist
from workbench.errors import checked
from workbench.library.cases import Case
from workbench.library.intake import Upload
from workbench.library.names import LONGEST_NAME
from workbench.requests import Rule
from workbench.text.counting import counted
from workbench.text.hashing import derived_id
from workbench.ui import address, checks
from workbench.ui.deciding.refusals import refusals_shown
from workbench.ui.served import visitor, workbench
from workbench.ui.text import moment, plain, shortened, show_caution

TYPED, IN_SPREADSHEET, IN_DOCUMENT = "Typed in", "A spreadsheet", "A law or policy"
_TYPED_DRAFT = "checklist.requirements"
# Between two examples in one cell of the table.
_BETWEEN = " | "


def show_saved(case: Case) -> None:
    names = {name: name for name in workbench().checklists.names()}
    with refusals_shown():
        if address.get("new") == "list":
            _show_new(case)
            return
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            name = address.choice(
                "Checklist", "list", names, default=next(iter(names)), clears=["version"], label_visibility="collapsed"
            )
            versions = {str(each.version): each for each in workbench().checklists.versions(name or "")}
            titles = {number: _version_name(each) for number, each in versions.items()}
            number = address.choice(
                "Version", "version", titles, default=next(iter(titles)), label_visibility="collapsed"
            )
            st.button("Run it", icon=":material/checklist:", on_click=lambda: address.put(view=None, new="yes"))
            st.button(
                "New checklist",
                type="primary",
                icon=":material/add:",
                on_click=lambda: address.put(new="list"),
                disabled=not visitor().may_change,
            )
        _show_version(versions[number or ""], next(iter(versions.values())))


def _version_name(saved: SavedChecklist) -> str:
    if saved.saved_at is None:
        return "Version 1, as it comes with Claim Workbench"
    return ", ".join(filter(None, (f"Version {saved.version}", moment(saved.saved_at), saved.saved_by)))


def _show_version(shown: SavedChecklist, latest: SavedChecklist) -> None:
    checklists, key = workbench().checklists, derived_id("rules", shown.name, shown.version)
    rules = _rules_input(shown.rules, key)
    if visitor().may_change:
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Save as a new version", icon=":material/save:", disabled=tuple(rules) == latest.rules):
                checklists.save(shown.name, rules, after=latest.version)
                address.put(version=None)
                st.rerun()
            if latest.saved_at:
                with st.popover("Delete", type="tertiary", icon=":material/delete:"):
                    st.markdown("All your versions go. Results keep the rules with which they ran.")
                    st.button("Delete this checklist", on_click=checklists.remove, args=(shown.name,))
            st.caption("A rule whose words you change is decided anew, and learns anew.", width="content")
    _show_examples(shown.rules)


def _rules_input(rules: Sequence[Rule], key: str) -> list[Rule]:
    columns = {"Reference": 170, "Requirement": 640, "Example clauses": 440}
    table = pd.DataFrame(
        [(r.label, r.text, _BETWEEN.join(r.examples)) for r in rules], columns=list(columns), dtype=str
    )
    about = {"Example clauses": "Clauses of the kind that you mean, from any contract. Put | between two."}
    edited = st.data_editor(
        table,
        num_rows="dynamic",
        hide_index=True,
        key=key,
        disabled=not visitor().may_change,
        column_config={n: st.column_config.TextColumn(width=width, help=about.get(n)) for n, width in columns.items()},
    )
    rows = edited.fillna("").itertuples(index=False)
    return [checked(Rule, text=text, label=label, examples=shown.split("|")) for label, text, shown in rows if text]


def _show_examples(rules: Sequence[Rule]) -> None:
    examples = workbench().examples
    learned = [(rule, found) for rule in rules if (found := examples.of(rule.text))]
    st.subheader("Learned from decisions", anchor=False)
    if not learned:
        st.markdown(":gray[Nothing yet. The clause of each cell that you decide helps the next run, in every case.]")
    for number, (rule, found) in enumerate(learned):
        with st.expander(f"{plain(shortened(rule.text, 140))} :gray[· {counted(len(found), 'example')}]"):
            for each in found:
                with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                    about = plain(f"{each.document_name} · {each.reviewer} · {moment(each.at)}")
                    words = f"**{each.lesson.capitalize()}** :gray[· {about}]  \n“{plain(shortened(each.text, 500))}”"
                    st.markdown(words, width="stretch")
                    if st.button("Drop", key=f"drop-{number}-{each.id}", disabled=not visitor().may_change):
                        examples.drop(each.id)
                        st.rerun()


def _show_new(case: Case) -> None:
    st.button("Back", type="tertiary", icon=":material/arrow_back:", on_click=lambda: address.put(new=None))
    name = st.text_input("Name", placeholder="Our rules for cloud suppliers", max_chars=LONGEST_NAME, width=520)
    origin = st.radio("The requirements are", (TYPED, IN_SPREADSHEET, IN_DOCUMENT), horizontal=True)
    wanted = {TYPED: _typed, IN_SPREADSHEET: _in_spreadsheet, IN_DOCUMENT: _in_document}[origin](case)
    if wanted is None:
        return
    st.caption(f"{counted(len(wanted.listed), 'requirement')}, as read. Correct, add or delete any before you save.")
    for notice in wanted.notices:
        show_caution(notice)
    rules = _rules_input(wanted.rules, derived_id("rules", [rule.text for rule in wanted.rules]))
    if st.button("Save the checklist", type="primary", icon=":material/save:"):
        saved = workbench().checklists.save(name, rules, source=wanted.source)
        if origin == TYPED:
            workbench().cases.keep_draft(case, _TYPED_DRAFT, "")
        address.put(new=None, version=None, list=saved.name)
        st.rerun()


def _typed(case: Case) -> Requirements | None:
    """Kept as a draft, so that a reload loses nothing."""
    cases, key = workbench().cases, f"typed-{case.id}"
    st.session_state[key] = cases.draft(case, _TYPED_DRAFT)
    text = st.text_area(
        "One requirement a line",
        height=170,
        key=key,
        on_change=lambda: cases.keep_draft(case, _TYPED_DRAFT, st.session_state[key]),
        placeholder="The supplier must report an incident within 24 hours.",
    )
    return Requirements.typed(text, workbench().settings.reading) if text.strip() else None


def _in_spreadsheet(case: Case) -> Requirements | None:
    file = st.file_uploader("A row for each requirement. The file itself is not kept.", ["xlsx", "csv"], width=520)
    upload = file and Upload(file_name=file.name, data=file.getvalue())
    return Requirements.in_file(upload, workbench().settings.reading) if upload else None


def _in_document(case: Case) -> Requirements | None:
    """A whole document, or one of its provisions or paragraphs."""
    names = checks.names_of(checks.usable(case).values())
    document, provision, paragraph = st.columns([3, 4, 2])
    document_id = document.selectbox("Document", names, None, names.__getitem__, key=f"stating-{case.id}")
    if document_id is None:
        return None
    reading = workbench().read(document_id)
    labels = address.distinct({p.key: shortened(f"{p.label}  {p.title}", 70) for p in reading.provisions})
    key = provision.selectbox("Provision", labels, None, labels.__getitem__, placeholder="All of it")
    st.caption("The checklist holds this document’s words, so it goes if the document is removed.")
    if key is None or (chosen := reading.provision(key)) is None:
        return workbench().lookups.requirements(document_id, case.name)
    pinpoints = list(dict.fromkeys(part.pinpoint for part in chosen.parts))
    pinpoint = paragraph.selectbox("Paragraph", pinpoints, None, placeholder="All") if pinpoints else None
    return workbench().lookups.requirements(f"{reading.name}:{key}{pinpoint or ''}", case.name)
