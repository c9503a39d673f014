import pytest
from pydantic import BaseModel

from workbench.models.chat import Reply, UnusableReplyError, Usage
from workbench.models.chat.parsing import parse
from workbench.settings.chat import ParseMode


class Claims(BaseModel):
    claims: list[str] = []


def reply(text, finish="stop"):
    return Reply(text=text, finish=finish, usage=Usage(), model="")


@pytest.mark.parametrize(
    "text",
    [
        '```json\n{"claims": ["a {b}"]}\n```',
        'Sure [see below]: {"claims": ["a {b}"]} Anything else?',
        '["a {b}"]',
        'Given {"type": "object"}, I say {"claims": ["a {b}"]}',
    ],
)
def test_only_lenient_parsing_finds_the_answer_among_other_text(text):
    assert parse(reply(text), Claims, ParseMode.LENIENT).claims == ["a {b}"]
    with pytest.raises(UnusableReplyError):
        parse(reply(text), Claims, ParseMode.STRICT)


@pytest.mark.parametrize(
    ("text", "finish", "fault"),
    [
        ("", "stop", "not in the form"),
        ('{"claims": 3}', "stop", "not in the form"),
        ('The text says {"claims": ["x"]}, but I say {"claims": ["y"]}', "stop", "several answers"),
        ('{"claims": ["a"]} and {"claims": ["b', "length", "cut off"),
        pytest.param("[" * 100_000, "stop", "not in the form", id="endless brackets"),
    ],
)
def test_an_unclear_reply_is_never_guessed_at(text, finish, fault):
    with pytest.raises(UnusableReplyError, match=fault):
        parse(reply(text, finish), Claims, ParseMode.LENIENT)
