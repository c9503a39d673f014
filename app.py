import streamlit as st
from starlette.middleware import Middleware

from workbench.api.app import routes
from workbench.settings import load_settings
from workbench.ui import login
from workbench.ui.gate import Gate
from workbench.ui.served import lifespan, opened
from workbench.ui.shell import show

api = routes(opened)
app = st.App(
    show,
    lifespan=lifespan,
    routes=api,
    middleware=[Middleware(Gate, api=api)],
    secrets=login.secrets(load_settings()),
)
