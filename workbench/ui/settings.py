"""The Settings page: local models, sources, approval, holidays and the optional LLM."""

from collections import Counter

import streamlit as st

from workbench.ask.working.calendar import countries, country_name
from workbench.errors import checked
from workbench.jobs.board import JobKind
from workbench.library.versions import by_document
from workbench.models.chat import ChatClient
from workbench.settings.chat import ChatSettings
from workbench.text.counting import counted
from workbench.ui.documents.upkeep import show_source_restriction
from workbench.ui.fields import ADMINS_ONLY
from workbench.ui.job_panel import show_jobs
from workbench.ui.served import jobs, visitor, workbench
from workbench.ui.shell import show_empty
from workbench.ui.text import faults_shown, plain, show_fault


def show_models() -> None:
    st.markdown(
        "Checking a claim graph needs no model. Search and the other checks use these, which run on this "
        "machine. Each is downloaded from Hugging Face when it is first needed; none of your text is sent."
    )
    models = workbench().models.catalogue()
    rows = [
        {
            "What it does": plain(model.job),
            "Model": plain(model.name),
            "Licence": model.licence or "Your own choice",
            "State": ":blue-badge[On this machine]" if model.present else ":gray-badge[Not downloaded]",
        }
        for model in models
    ]
    st.table(rows, border="horizontal", hide_index=True)
    needless = all(model.present for model in models)
    if st.button("Get them all now", icon=":material/download:", disabled=needless or not visitor().is_admin):
        jobs().submit(JobKind.MODELS, "Downloading the models", case=None)
    show_jobs([workbench().cases.shared], JobKind.MODELS)


def show_sources() -> None:
    st.markdown(
        "A source is a group of documents that a citation names. A citation can only reach documents that you "
        f"added. EU law is fetched from {plain(workbench().settings.law.base_url)}, and only when you ask."
    )
    documents = [group[0] for group in by_document(workbench().catalogue.where())]
    restricted = {document.source_id for document in documents if document.source_restricted}
    for source_id, count in sorted(Counter(document.source_id for document in documents).items()):
        show_source_restriction(source_id, f"{counted(count, 'document')} in all cases.", source_id in restricted)
    if not documents:
        show_empty("No sources yet", "A source appears here when you add a document to it on the Documents page.")


def show_approval() -> None:
    st.markdown(
        "With four eyes, one person submits a case with their conclusion, and another approves and signs it, or "
        "returns it with a note. Without, one person signs alone, and the report says so. Signed cases stay signed."
    )
    reviews, is_admin = workbench().reviews, visitor().is_admin
    st.session_state["four-eyes"] = reviews.four_eyes()
    st.toggle(
        "A second person must approve each case",
        key="four-eyes",
        on_change=lambda: (
            workbench().reviews.set_four_eyes(st.session_state["four-eyes"]) if visitor().is_admin else None
        ),
        disabled=not is_admin,
        help=None if is_admin else ADMINS_ONLY,
    )
    if not visitor().name:
        st.caption("Nobody signs in here, so two people are told apart only by the names that they type.")


def show_holidays() -> None:
    st.markdown(
        "A deadline in working days leaves out this country’s weekends and national holidays. "
        "With none chosen, every day from Monday to Friday counts, and the answer says so."
    )
    codes, chosen = sorted(countries(), key=country_name), workbench().checks.ask_settings().holiday_country
    with st.form("holidays", border=False, width=420):
        index = codes.index(chosen) if chosen in codes else None
        country = st.selectbox(
            "Country",
            [None, *codes],
            0 if index is None else index + 1,
            lambda code: country_name(code) if code else "None",
        )
        saved = st.form_submit_button("Save", type="primary", disabled=not visitor().is_admin)
    if saved:
        with faults_shown():
            workbench().cases.prefer(holiday_country=country)
            st.info("Saved. Answers that were given before stay as they are.", icon=":material/event:")


def show_llm() -> None:
    chat = workbench().llm.settings()
    form, state = st.columns(2, gap="large")
    with form:
        st.markdown(
            "An LLM is optional. Any service that speaks OpenAI’s chat protocol will do, such as Ollama or Azure."
        )
        if workbench().llm.key_is_lost():
            st.warning("The saved key cannot be decrypted on this machine. Enter it again.", icon=":material/key_off:")
        if visitor().is_admin:
            _show_connecting(chat)
        else:
            st.info(ADMINS_ONLY, icon=":material/lock:")
    with state, st.container(border=True):
        st.subheader("What leaves this machine", anchor=False)
        _show_what_leaves(chat)
        if visitor().is_admin and chat.base_url and st.button("Disconnect"):
            workbench().llm.connect(None)
            st.rerun()


def _show_what_leaves(chat: ChatSettings) -> None:
    sent = "Your questions, the text that you ask to have checked, and passages of your documents"
    if not chat.base_url:
        st.markdown(
            f"**None of your text.** No LLM is connected.\n\n{sent} will be sent to the address that you connect. "
            "If it is not on this machine, its operator can read them."
        )
    elif chat.on_this_machine:
        st.markdown(
            f"{sent} go to **{plain(chat.base_url)}**, which is on this machine. "
            "They stay here unless that program passes them on."
        )
    else:
        st.warning(
            f"{sent} **leave this machine** for **{plain(chat.base_url)}**, whose operator can read them.",
            icon=":material/cloud_upload:",
        )


def _show_connecting(chat: ChatSettings) -> None:
    # A new key for each connection empties the field, so that the browser does not keep the key either.
    connections = st.session_state.get("connections", 0)
    with st.form(f"llm-{connections}", border=False):
        base_url = st.text_input("Address", chat.base_url or "", placeholder="http://localhost:11434/v1")
        model = st.text_input("Model", chat.model, help="On Azure, the name of the deployment.")
        key = st.text_input(
            "Key, if the service needs one",
            type="password",
            autocomplete="off",
            placeholder="A key is stored. Leave this empty to keep it." if chat.api_key else "",
            help="It is kept encrypted, sent only to this address, and never shown again.",
        )
        with st.container(horizontal=True):
            connected = st.form_submit_button("Connect", type="primary")
            tested = st.form_submit_button(
                "Test the connection", help="Sends one fixed sentence to the address above, and saves nothing."
            )
    if not (connected or tested):
        return
    with faults_shown():
        typed = checked(ChatSettings, base_url=base_url, model=model.strip(), api_key=key)
        secret = typed.api_key or (chat.api_key if typed.base_url == chat.base_url else None)
        if tested:
            _show_test(chat.model_copy(update={"base_url": typed.base_url, "model": typed.model, "api_key": secret}))
        else:
            workbench().llm.connect(typed.base_url, typed.model, secret.get_secret_value() if secret else None)
            st.session_state["connections"] = connections + 1
            st.rerun()


def _show_test(typed: ChatSettings) -> None:
    if not typed.base_url:
        return show_fault("Type the address to test.")
    with st.spinner("Waiting for the model"), ChatClient(typed) as client:
        test = client.test_connection()
    if test.ok:
        st.info(plain(f"{test.message} It took {test.seconds:.1f} seconds."), icon=":material/link:")
    else:
        show_fault(test.message)
    return None
