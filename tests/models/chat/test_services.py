"""What Azure, Ollama, vLLM and reasoning models really send, from stand-ins on loopback."""

import json
from datetime import UTC, datetime

import pytest
from pydantic import BaseModel

from tests.scripted_chat import Fail, Say, ScriptedChat
from workbench.models.chat import ChatClient, ChatError, Message
from workbench.models.chat.refusals import retry_after
from workbench.settings.chat import ChatSettings

HELLO = [Message(role="user", content="Hello")]
BEGUN = 'data: {"choices": [{"delta": {"content": "The fee is"}}]}\n\n'


class Opinion(BaseModel):
    label: str


def coded(status, code, message="refused"):
    return Fail(status, body=json.dumps({"error": {"code": code, "message": message}}))


def events(text):
    return Fail(200, headers={"Content-Type": "text/event-stream"}, body=f"{text}\n\ndata: [DONE]\n\n")


@pytest.mark.parametrize(
    ("typed", "called"),
    [
        (
            "/openai/deployments/d?api-version=2024-10-21",
            "/openai/deployments/d/chat/completions?api-version=2024-10-21",
        ),
        (
            "/openai/deployments/d/chat/completions?api-version=1",
            "/openai/deployments/d/chat/completions?api-version=1",
        ),
        ("/openai/v1/", "/openai/v1/chat/completions"),
    ],
)
def test_azure_is_called_at_either_form_of_address_with_its_key_header(typed, called):
    with ScriptedChat("Hi", route=called) as server:
        settings = server.settings(base_url=server.url.removesuffix("/v1") + typed, api_key="secret")
        assert ChatClient(settings).complete(HELLO).text == "Hi"
    assert server.requests[0].headers["api-key"] == "secret"


def test_an_azure_resource_is_taken_as_its_portal_shows_it():
    assert ChatSettings(base_url="https://bank.openai.azure.com/").base_url == "https://bank.openai.azure.com/openai/v1"


def test_azures_notes_on_its_filter_are_no_part_of_a_stream():
    notes = 'data: {"choices": [], "prompt_filter_results": []}\n\n'
    with ScriptedChat(events(notes + BEGUN + 'data: {"choices": [{"content_filter_results": {}}]}')) as server:
        assert ChatClient(server.settings()).stream(HELLO).reply.text == "The fee is"


@pytest.mark.parametrize("filtered", [coded(400, "content_filter"), Say('{"label": "a"}', finish="content_filter")])
def test_a_filtered_text_is_sent_once_and_does_not_stop_the_others(filtered):
    with ScriptedChat(*[filtered] * 4, {"label": "nei"}) as server:
        verb = ChatClient(server.settings()).with_budget()
        for _ in range(4):
            with pytest.raises(ChatError, match="content filter"):
                verb.structured(HELLO, Opinion)
        assert verb.structured(HELLO, Opinion).value.label == "nei"
    assert [request.format for request in server.requests] == ["json_schema"] * 5


@pytest.mark.parametrize(
    ("fault", "requests", "told"),
    [
        (coded(429, "insufficient_quota"), 1, "used up"),
        (Fail(402), 1, "used up"),
        (Fail(403, "Out of call volume quota."), 1, "used up"),
        (coded(429, "429", "Rate limit exceeded. Ask for a quota increase."), 3, "busy"),
        (Fail(429, headers={"Retry-After": "86400"}), 1, "1,440 minutes"),
    ],
)
def test_a_spent_quota_is_told_apart_from_a_busy_minute(fault, requests, told):
    with ScriptedChat(fault) as server, pytest.raises(ChatError, match=told):
        ChatClient(server.settings()).complete(HELLO)
    assert len(server.requests) == requests


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "60"}, 60),
        ({"Retry-After": "1.5"}, 1.5),
        ({"Retry-After": "1", "retry-after-ms": "250"}, 0.25),
        ({"x-ms-retry-after-ms": "750"}, 0.75),
        ({"Retry-After": "Mon, 01 Jan 2024 00:00:09 GMT", "Date": "Mon, 01 Jan 2024 00:00:02 GMT"}, 7),
    ],
)
def test_each_form_of_retry_after_is_waited_for(monkeypatch, headers, seconds):
    pauses = []
    monkeypatch.setattr("time.sleep", pauses.append)
    with ScriptedChat(Fail(429, headers=headers), "Hi") as server:
        ChatClient(server.settings()).complete(HELLO)
    assert pauses == [seconds]


@pytest.mark.parametrize(
    ("given", "seconds"), [("Mon Jan  1 00:00:09 2024", 9), ("soon", None), ("nan", None), ("-1", None)]
)
def test_a_retry_after_with_no_date_beside_it_or_no_sense(given, seconds):
    assert retry_after({"retry-after": given}, datetime(2024, 1, 1, tzinfo=UTC)) == seconds


@pytest.mark.parametrize(
    ("ending", "told"),
    [
        ('data: {"error": {"message": "no memory"}}', "no memory"),
        ('data: {"object": "error", "message": "no memory"}', "no memory"),
        ('error: {"message": "no memory"}', "no memory"),
        ('event: error\ndata: {"message": "no memory"}', "no memory"),
        ('{"error": "no memory"}', "no memory"),
        ('data: {"choices": [{"delta": {}, "finish_reason": "abort"}]}', "gave up"),
    ],
)
def test_a_stream_that_ends_badly_is_no_reply(ending, told):
    with ScriptedChat(events(BEGUN + ending)) as server, pytest.raises(ChatError, match=told):
        list(ChatClient(server.settings()).stream(HELLO))


def test_a_prompt_that_the_server_cut_gives_no_reply():
    long = [Message(role="user", content="The Supplier shall keep its records for ten years. " * 500)]
    with ScriptedChat(Say("Yes", usage=(4096, 1)), Say("Yes", usage=(5020, 1))) as server:
        client = ChatClient(server.settings())
        with pytest.raises(ChatError, match=r"only 4,096 tokens.*OLLAMA_CONTEXT_LENGTH"):
            client.complete(long)
        assert client.complete(long).text == "Yes"


def test_a_prompt_that_fills_ollamas_context_to_the_token_was_cut():
    def counted(tokens, server):
        reply = {"choices": [{"message": {"content": "Yes"}}], "usage": {"prompt_tokens": tokens}}
        return Fail(200, body=json.dumps(reply | {"system_fingerprint": server}))

    # Fewer words than the context has tokens, but long ones.
    long = [Message(role="user", content="Subcontractors shall notwithstanding indemnify counterparties. " * 600)]
    with ScriptedChat(counted(4096, "fp_ollama"), counted(4100, "fp_ollama"), counted(4096, "fp_other")) as server:
        client = ChatClient(server.settings())
        with pytest.raises(ChatError, match=r"only 4,096 tokens.*OLLAMA_CONTEXT_LENGTH"):
            client.complete(long)
        assert [client.complete(long).text for _ in range(2)] == ["Yes", "Yes"]


@pytest.mark.parametrize("opening", ["<think>", "\n<think>\n", ""])
def test_thinking_is_no_part_of_a_reply(opening):
    with ScriptedChat(f'{opening}Perhaps {{"label": "supported"}} </think>\n\n{{"label": "nei"}}') as server:
        client = ChatClient(server.settings(parse_mode="strict"))
        assert client.structured(HELLO, Opinion).value.label == "nei"
        assert "".join(client.stream(HELLO)) == '{"label": "nei"}'


@pytest.mark.parametrize("greeting", ["They want OK. </think> OK", Fail(503), Say("They want", finish="length")])
def test_the_first_streamed_reply_shows_no_thinking_that_lacks_its_opening_tag(greeting):
    with ScriptedChat("So, £9? No. </think> It is £5.", greeting=greeting) as server:
        assert "".join(ChatClient(server.settings()).stream(HELLO)) == "It is £5."


def test_a_reply_that_only_looks_like_thinking_is_whole():
    with ScriptedChat("<", {"label": "</think> a"}) as server:
        client = ChatClient(server.settings())
        assert list(client.stream(HELLO)) == ["<"]
        assert client.structured(HELLO, Opinion).value.label == "</think> a"


def test_thinking_that_comes_as_a_part_of_the_content_is_left_out():
    parts = [{"type": "thinking", "thinking": []}, {"type": "text", "text": "Hi"}]
    with ScriptedChat(Fail(200, body=json.dumps({"choices": [{"message": {"content": parts}}]}))) as server:
        assert ChatClient(server.settings()).complete(HELLO).text == "Hi"


@pytest.mark.parametrize("unfinished", ["", "<think>Let me see"])
def test_a_model_that_thinks_is_given_room_for_it_from_then_on(unfinished):
    cut = Say(unfinished, finish="length")
    with ScriptedChat(cut, "Hi", "Hi", cut) as server:
        client = ChatClient(server.settings(reasoning_tokens=1000))
        assert list(client.stream(HELLO, max_tokens=400)) == ["Hi"]
        assert client.with_budget().complete(HELLO, max_tokens=400).text == "Hi"
        with pytest.raises(ChatError, match="REASONING_TOKENS"):
            client.complete(HELLO, max_tokens=400)
    assert [request.body["max_tokens"] for request in server.requests] == [400, 1400, 1400, 1400]


@pytest.mark.parametrize(
    ("greeting", "answer", "limits"),
    [("They want OK. </think> OK", "It is £5.", [400, 1400]), ("OK", "So, £9?", [400])],
)
def test_thinking_that_is_cut_off_before_its_only_tag_is_no_answer(greeting, answer, limits):
    with ScriptedChat(Say("So, £9?", finish="length"), "So, £9? No. </think> It is £5.", greeting=greeting) as server:
        client = ChatClient(server.settings(reasoning_tokens=1000))
        reply = client.complete(HELLO, max_tokens=400)
    assert (reply.text, [request.body["max_tokens"] for request in server.requests]) == (answer, limits)
