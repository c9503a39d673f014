"""What a reviewer has typed on the Review page. It is kept in the database until it has been checked."""

from dataclasses import dataclass
from datetime import date
from typing import Any

import streamlit as st

from workbench.library.cases import Case
from workbench.ui.fields import day_input
from workbench.ui.served import visitor, workbench


@dataclass(frozen=True)
class Draft:
    """One visitor's entries in one form. The field `fault` says why they were last refused."""

    case: Case
    form: str
    fields: tuple[str, ...]
    revises: str | None = None
    """The result that the form corrects. Each correction has a draft of its own, apart from that of a new check."""

    def __getitem__(self, field: str) -> str:
        return workbench().cases.draft(self.case, self._key(field))

    def given(self, field: str) -> str | None:
        return self[field].strip() or None

    def keep(self, **texts: str) -> None:
        for field, text in texts.items():
            workbench().cases.keep_draft(self.case, self._key(field), text)

    def start_over(self, **texts: str) -> None:
        self.keep(**dict.fromkeys((*self.fields, "fault"), "") | texts)

    def widget(self, field: str) -> dict[str, Any]:
        """The keywords that tie a widget to a field."""
        key = f"draft-{self.form}{self.revises or ''}-{field}-{self.case.id}"
        st.session_state[key] = self[field]
        return {"key": key, "on_change": lambda: self.keep(**{field: str(st.session_state[key] or "")})}

    def show_as_of(self) -> None:
        tied, day = self.widget("as_of"), self["as_of"]
        st.session_state[tied["key"]] = date.fromisoformat(day) if day else None
        day_input("As of (today, if empty)", help="The editions that applied on that day are used.", **tied)

    def _key(self, field: str) -> str:
        return f"review.{self.form}{self.revises or ''}.{field}.{visitor().name or ''}"
