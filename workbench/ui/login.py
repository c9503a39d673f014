"""Signing in by OpenID Connect, as the pages show it."""

from typing import Any

import streamlit as st

from workbench.access.members import SignedOutError
from workbench.errors import WorkbenchError
from workbench.settings import Settings
from workbench.ui.served import visitor
from workbench.ui.text import plain, show_fault

CALLBACK = "/oauth2callback"


def secrets(settings: Settings) -> dict[str, Any]:
    """The login settings, as `st.login` wants them."""
    login = settings.login
    if not login.metadata_url:
        return {}
    return {
        "auth": {
            "redirect_uri": settings.server.url.rstrip("/") + CALLBACK,
            "server_metadata_url": login.metadata_url,
            "client_id": login.client_id,
            "client_secret": login.client_secret.get_secret_value(),
            "cookie_secret": login.cookie_secret.get_secret_value(),
        }
    }


def admits() -> bool:
    """Whether the visitor may see the pages. If not, this has drawn the way in."""
    try:
        visitor()
    except WorkbenchError as refusal:
        _show_door(refusal)
        return False
    return True


def _show_door(refusal: WorkbenchError) -> None:
    st.space("large")
    with st.container(horizontal_alignment="center"), st.container(border=True, width=480):
        st.title("Claim Workbench", anchor=False)
        st.markdown(":gray[Check what an AI’s conclusions really rest on.]")
        if isinstance(refusal, SignedOutError):
            st.button("Sign in", on_click=st.login, type="primary", icon=":material/login:")
        else:
            show_fault(str(refusal))


def show_account() -> None:
    who = visitor()
    if who.name:
        with st.popover(who.role.capitalize(), icon=":material/account_circle:"):
            st.markdown(f"Signed in as {plain(who.name)}")
            st.button("Sign out", on_click=st.logout, icon=":material/logout:")
