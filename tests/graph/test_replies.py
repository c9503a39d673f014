import json

import pytest

from tests.graphs import citing
from workbench import WorkbenchError
from workbench.graph.parsing import parse_graph
from workbench.graph.replies import as_reply, read_reply
from workbench.settings.graph import GraphSettings

FINAL = json.dumps(citing(statement="The final word, with </think> and ``` in it."), indent=1)
DRAFT = json.dumps(citing(statement="A draft."))


@pytest.mark.parametrize(
    "reply",
    [
        f"{FINAL}\nLet me know if you need more!",
        f"Sure! {{as promised}}\n{FINAL}\nAnything {{else}}?",
        f"<think>Perhaps:\n```json\n{DRAFT}\n```\n</think>\n{FINAL}",
        f"<THINK>{DRAFT[:90]}</THINK>\n```json\n{FINAL}\n```",
        f"First I try {DRAFT[:90]}\n</think>\n{FINAL}",
        f'An example: {{"id": "C1"}}.\n```\n{FINAL}\n```',
    ],
)
def test_the_graph_is_found_among_words_and_thinking(reply):
    assert parse_graph(reply, GraphSettings()).nodes[1].statement.startswith("The final word")


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (f"<think>```json\n{DRAFT}\n```</think>I cannot answer.", "none outside its thinking"),
        (f"<think>{DRAFT}", "none outside its thinking"),
        (f"{DRAFT}\nOr better:\n{FINAL}", "holds 2 graphs"),
        (f"```json\n{DRAFT}\n```\nOr better:\n```json\n{FINAL[:200]}", "holds 2 graphs"),
    ],
)
def test_a_draft_is_never_checked_in_place_of_the_answer(reply, message):
    with pytest.raises(WorkbenchError, match=message):
        parse_graph(reply, GraphSettings())


@pytest.mark.parametrize(
    "prose", ["The fee {per seat} is due.", 'The API returns {"status": "ok"}.', "The cluster has three nodes: [a, b]."]
)
def test_prose_with_braces_is_prose(prose):
    assert (read_reply(prose).graphs, read_reply(prose).prose) == ((), prose)


def test_the_prose_is_what_stands_around_the_graph():
    assert (
        read_reply(f"<think>Hm.</think>{as_reply(FINAL, 'We must report.')}\nSoon.").prose == "We must report.\n\nSoon."
    )
