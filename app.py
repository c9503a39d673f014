import streamlit as st

from workbench.ui.served import lifespan
from workbench.ui.shell import show

app = st.App(show, lifespan=lifespan)
