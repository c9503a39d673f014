"""One answer: its sentences and notices, the source beside them, and the proof and the trace beneath."""

from collections.abc import Sequence

import streamlit as st

from workbench.ask import cited_rows
from workbench.claims.document import statements_at
from workbench.documents import Record
from workbench.library.cases import Case
from workbench.results.answer import Answer, AnswerSentence, Basis, Lead
from workbench.text.counting import counted
from workbench.text.stems import stems
from workbench.ui import address, checks
from workbench.ui.ask import wording
from workbench.ui.ask.focus import focuses, pick, show_focus
from workbench.ui.ask.proof import show_proof
from workbench.ui.ask.trace import show_trace
from workbench.ui.ask.uncited import chosen_passage, show_uncited
from workbench.ui.cards import Badge, Card, Tone, show_cards
from workbench.ui.components import mount
from workbench.ui.deciding import show_decision
from workbench.ui.pasting import show_chat_window
from workbench.ui.served import workbench
from workbench.ui.suggestion import SUGGESTIONS
from workbench.ui.text import WORD_JOINER, plain
from workbench.ui.titles import Titles

# A sum may cite a hundred rows. The proof lists them all.
MOST_SOURCES = 8
MOST_ROWS = 20
MOST_ROWS_ON_CARD = 3
# No more fit beside the source. The first two tell which row it is.
MOST_COLUMNS, NAMING_COLUMNS = 4, 2


class _Source(Record):
    marker: str
    label: str
    """Empty where it would repeat the one before."""


class _Sentence(Record):
    id: str
    text: str
    badges: tuple[Badge, ...]
    sources: tuple[_Source, ...]
    remark: str


class _Sentences(Record):
    sentences: tuple[_Sentence, ...]
    selected: str | None


def show_answer(case: Case, answer: Answer, chosen: Sequence[str] | None) -> None:
    titles = Titles.in_case(case.name)
    wanted = address.get("item") or ""
    known = focuses(answer) | chosen_passage(answer, wanted)
    first = next((item for item in known if item.startswith(("sentence", "lead"))), None)
    item = wanted if wanted in known else first
    left, right = st.columns(2, gap="medium")
    with left, st.container(gap="xsmall"):
        st.subheader(plain(answer.question), anchor=False)
        st.caption(_scope(answer, chosen, titles))
        if answer.sentences:
            _show_sentences(answer, item, titles)
            _show_rows(answer)
        else:
            st.info(plain(titles.told(answer.answer)), icon=":material/search_off:")
        _show_notices(answer, item, titles)
        _show_grounds(answer, item, titles)
    with right:
        with st.container(gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f":gray[:small[**{known[item].title.upper()}**]]" if item else "", width="stretch")
                show_chat_window(case, workbench().results.get(answer.id), "your question")
                checks.show_graph_button(case, answer.id)
            if item:
                show_focus(known[item], titles)
        show_decision(answer.id, "answer")


def _scope(answer: Answer, chosen: Sequence[str] | None, titles: Titles) -> str:
    if not chosen:
        return f"Put to all that the case then had: {counted(len(answer.trace.plan.reading_ids), 'document')}."
    names = [titles.by_id.get(id_, "a document that has been removed") for id_ in chosen[:MOST_SOURCES]]
    more = f" and {len(chosen) - len(names):,} more" if len(chosen) > len(names) else ""
    return f"Put only to {plain(', '.join(names))}{more}."


def _show_rows(answer: Answer) -> None:
    for rows in cited_rows(answer.citations[:MOST_ROWS], workbench().lookups.reading_at):
        columns = _telling(answer, list(dict.fromkeys(column for cells in rows.values() for column in cells)))
        shown = [
            {"Source": marker} | {f"{plain(c)} ": _unbroken(cells.get(c, "")) for c in columns}
            for marker, cells in rows.items()
        ]
        st.table(shown, border="horizontal", hide_index=True)


def _unbroken(cell: str) -> str:
    """A narrow column would break an id or a date at its hyphens."""
    return plain(cell).replace("-", f"-{WORD_JOINER}")


def _telling(answer: Answer, columns: Sequence[str]) -> Sequence[str]:
    """Of a wide table, the columns that name a row and those that the answer speaks of. The source has them all."""
    if len(columns) <= MOST_COLUMNS:
        return columns
    spoken = set(stems(f"{answer.question} {answer.answer}".replace("_", " ")))
    words = {column: set(stems(column.replace("_", " "))) for column in columns[NAMING_COLUMNS:]}
    meant = [column for column, own in words.items() if len(own & spoken) > len(own - spoken)]
    return [*columns[:NAMING_COLUMNS], *meant] if meant else columns


def _show_sentences(answer: Answer, item: str | None, titles: Titles) -> None:
    sentences = tuple(_sentence(answer, number, each, titles) for number, each in enumerate(answer.sentences, 1))
    mount("answer", _Sentences(sentences=sentences, selected=item), key="answer", on_pick=pick)
    basis = answer.sentences[0].basis
    chosen = basis is Basis.QUOTED and answer.confidence is not None
    chance = f" Models put the chance that they answer the question at {answer.confidence:.0%}." if chosen else ""
    if basis is Basis.QUOTED and (said := answer.answer.partition(". ")[0]) in ("Yes", "No"):
        st.caption(f"“{said}” is a model’s reading. The rest is the document’s own words.{chance}")
    elif answer.answered and basis in wording.BASES:
        st.caption(wording.BASES[basis] + chance)


def _sentence(answer: Answer, number: int, sentence: AnswerSentence, titles: Titles) -> _Sentence:
    invented = [Badge(sign="✕", words=f"No source {marker}", tone=Tone.RED) for marker in sentence.unknown_markers]
    cited = [citation for citation in answer.citations if citation.source_no in sentence.source_nos]
    labels = list(map(titles.label, cited))
    sources = [
        _Source(marker=each.marker, label="" if no and labels[no - 1] == labels[no] else labels[no])
        for no, each in enumerate(cited[:MOST_SOURCES])
    ]
    more = len(cited) - MOST_SOURCES
    found = SUGGESTIONS[sentence.wording] if answer.answered else wording.NOT_RECORDED
    if sentence.basis is Basis.WORKED_OUT and sentence.text.startswith("“") and sentence.text.endswith("”"):
        found = wording.QUOTED_RULE
    return _Sentence(
        id=f"sentence-{number}",
        text=titles.told(sentence.text) if sentence.basis is Basis.WORKED_OUT else sentence.text,
        badges=(found, *invented),
        sources=tuple(sources),
        remark=f"and {more} more" if more > 0 else "",
    )


def _show_notices(answer: Answer, item: str | None, titles: Titles) -> None:
    cards = [
        Card(
            id=f"notice-{number}" if notice.places else "",
            heading="Notice",
            badges=(wording.NOTICES.get(notice.kind, wording.NOTE),),
            notes=(titles.told(notice.message),),
        )
        for number, notice in enumerate(answer.notices, 1)
    ]
    if cards:
        show_cards("Notices, worst first", cards, key="notices", on_pick=pick, selected=item)


def _show_grounds(answer: Answer, item: str | None, titles: Titles) -> None:
    # The proof of a quotation would only repeat it.
    quoted = all(sentence.basis is Basis.QUOTED for sentence in answer.sentences)
    parts = {"proof": f"Proof ({len(answer.proof.steps)})"} if answer.proof and not quoted else {}
    parts |= {"leads": f"Nearest passages ({len(answer.leads)})"} if answer.leads else {}
    part, panel = address.tabs("part", parts | {"uncited": "Why was a passage not cited?", "trace": "Trace"})
    with panel, st.container(gap="xsmall"):
        if part == "proof" and answer.proof:
            show_proof(answer, answer.proof, item, titles)
        elif part == "leads":
            _show_leads(answer, item, titles)
        elif part == "uncited":
            show_uncited(answer, item, titles)
        else:
            show_trace(answer, item, titles)


def _show_leads(answer: Answer, item: str | None, titles: Titles) -> None:
    st.caption("These came closest to the question. None of them is offered as an answer.")
    cards = [_lead_card(answer, f"lead-{no}", lead, titles) for no, lead in enumerate(answer.leads, 1)]
    show_cards("Nearest passages", cards, key="leads", on_pick=pick, selected=item)


def _lead_card(answer: Answer, id_: str, lead: Lead, titles: Titles) -> Card:
    stated = statements_at(workbench().lookups.reading_at(lead.span), lead.span) if "|" in lead.quote else ()
    rows = [{cell.column: cell.slice(row.text) for cell in row.values} for row in stated if row.values]
    if not rows:
        return Card(id=id_, heading=titles.label(lead), text=lead.quote)
    shown, more = rows[:MOST_ROWS_ON_CARD], len(rows) - MOST_ROWS_ON_CARD
    columns = tuple(_telling(answer, list(dict.fromkeys(column for cells in shown for column in cells))))
    return Card(
        id=id_,
        heading=titles.label(lead),
        text=" ".join(each.quote for each in stated if not each.values),
        table=(columns, *(tuple(cells.get(column, "") for column in columns) for cells in shown)),
        notes=(f"and {counted(more, 'more row')}",) if more > 0 else (),
    )
