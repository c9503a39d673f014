"""What every page has: the navigation, its title, and the choice of case."""

import streamlit as st

from workbench import demo
from workbench.library.cases import Case
from workbench.ui import address, login, tour
from workbench.ui.components import STATIC
from workbench.ui.deciding.reviewer import remember_name
from workbench.ui.served import workbench
from workbench.ui.text import faults_shown, plain

SHARED_LIBRARY = "Shared library"
# Each script in pages/, with its title and icon. The first is the home page.
PAGES = {
    "cases": ("Cases", "folder_open"),
    "review": ("Review", "account_tree"),
    "documents": ("Documents", "description"),
    "ask": ("Ask", "quiz"),
    "cross-check": ("Cross-check", "compare_arrows"),
    "checklists": ("Checklists", "checklist"),
    "settings": ("Settings", "settings"),
}


def show() -> None:
    st.set_page_config(page_icon=STATIC / "logo.svg", layout="wide")
    st.logo(STATIC / "wordmark.svg", size="large")
    if not login.admits():
        # Every page stays known, so that a deep link is kept rather than "not found".
        st.navigation(_pages(), position="hidden")
        return
    page = st.navigation(_pages(), position="top")
    st.set_page_config(page_title=f"{page.title} · Claim Workbench")
    with faults_shown():
        _keep_case()
        page.run()
    remember_name()


def _pages() -> list[st.Page]:
    return [
        st.Page(address.script(name), title=title, icon=f":material/{icon}:", default=number == 0)
        for number, (name, (title, icon)) in enumerate(PAGES.items())
    ]


def _keep_case() -> None:
    """The navigation's links drop the URL's parameters, so the case is put back.

    A first visit opens the newest case that is no demo, and so the welcome where there is none.
    """
    if "case" not in st.query_params:
        if "last-case" not in st.session_state:
            own = (case.name for case in workbench().cases.all() if not demo.is_demo(case.name))
            st.session_state["last-case"] = next(own, "")
        address.put(case=st.session_state["last-case"])
    st.session_state["last-case"] = st.query_params["case"]


def start_page(title: str) -> Case:
    """Draws the title and the case chooser, or the tour in its place, and gives the open case."""
    case = workbench().cases.find(address.case_name())
    with st.container(gap="xxsmall"):
        row = st.container(horizontal=True, vertical_alignment="center")
        row.title(title, anchor=False)
        is_touring = tour.show_step(row)
    with row:
        if not is_touring:
            _show_case_chooser(case)
        login.show_account()
    if case is None:
        show_empty(f"There is no case “{address.case_name()}”", "Choose a case above, or start one on the Cases page.")
        st.stop()
    return case


def _show_case_chooser(opened: Case | None) -> None:
    names = {"": SHARED_LIBRARY} | {case.name or "": f"Case: {case.name}" for case in workbench().cases.all()}
    st.session_state["open-case"] = (opened.name or "") if opened else None
    st.selectbox(
        "Case",
        list(names),
        index=0 if opened else None,
        format_func=names.__getitem__,
        key="open-case",
        on_change=lambda: st.query_params.from_dict({"case": st.session_state["open-case"] or ""}),
        label_visibility="collapsed",
        placeholder="Choose a case",
        icon=":material/folder_open:",
        width=280,
    )


def show_empty(title: str, advice: str, then: str = "review") -> None:
    """Stands in for what is not there yet: it says what to do next, and offers the demo on the page `then`."""
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap="xxsmall"):
            st.markdown(f"**{plain(title)}**")
            st.markdown(f":gray[{plain(advice)} Or look around the demo, a fictional bank’s cloud outsourcing.]")
        if st.button("Open the demo", icon=":material/play_circle:"):
            address.go(then, case=tour.own_copy().name)
