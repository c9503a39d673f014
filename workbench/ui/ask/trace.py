"""The record of how an answer was made."""

from datetime import UTC, datetime

import streamlit as st

from workbench.results.answer import Answer
from workbench.text.counting import counted
from workbench.ui.ask import wording
from workbench.ui.ask.focus import pick
from workbench.ui.cards import Badge, Card, Tone, show_cards
from workbench.ui.text import moment, plain
from workbench.ui.titles import Titles

MOST_SOURCES = 100
CITED = Badge(words="Cited", tone=Tone.BLUE)


def show_trace(answer: Answer, item: str | None, titles: Titles) -> None:
    facts = {name: plain(words) for name, words in _facts(answer).items() if words}
    st.table({f"**{name}**": words for name, words in facts.items()}, border="horizontal", hide_header=True)
    cited, sources = {citation.source_no for citation in answer.citations}, answer.trace.plan.spans
    cards = [
        Card(
            id=f"S{source.source_no}",
            heading=f"S{source.source_no} · {titles.label(source)}",
            text=source.quote,
            badges=(*[CITED] * (source.source_no in cited), Badge(words=wording.ORIGINS.get(source.origin, "Found"))),
        )
        for source in sources[:MOST_SOURCES]
    ]
    if cards:
        first = f" (THE FIRST {MOST_SOURCES})" if len(sources) > MOST_SOURCES else ""
        st.markdown(f":gray[:small[**THE EVIDENCE THAT WAS GATHERED{first}**]]")
        show_cards("Evidence", cards, key="evidence", on_pick=pick, selected=item, height=320)
    st.download_button(
        "The whole trace as JSON, for auditors and developers",
        lambda: answer.trace.model_dump_json(indent=2),
        f"trace-{answer.id}.json",
        "application/json",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def _facts(answer: Answer) -> dict[str, str]:
    trace, plan = answer.trace, answer.trace.plan
    by_llm = trace.models.gen != "local"
    page = f", page {plan.page} only" if plan.page else ""
    return {
        "Asked": moment(datetime.fromtimestamp(trace.ts / 1e6, UTC)),
        "Put to": counted(len(plan.reading_ids), "document") + page,
        "Evidence": f"{counted(len(plan.spans), 'passage')} gathered, {sum(plan.stats.rejected.values()):,} left out, "
        f"{len(answer.citations):,} cited",
        "LLM": f"{trace.models.gen} ({counted(trace.usage.total, 'token')})" if by_llm else "None wrote this answer",
        "Local models": ", ".join(name.rpartition("/")[2] for name in trace.models.local),
        "Not checked": answer.verification.reason or "",
        "Fingerprint": f"{trace.plan_hash[:19]}… The same question on the same documents gives the same one.",
    }
