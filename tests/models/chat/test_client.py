import logging
import traceback

import pytest
from prometheus_client import REGISTRY, generate_latest
from pydantic import BaseModel, ValidationError

from tests.scripted_chat import Fail, Say, ScriptedChat, real_chat
from workbench import Workbench
from workbench.models.chat import (
    BudgetSpentError,
    ChatClient,
    ChatError,
    Finish,
    Message,
    ResponseFormat,
    UnusableReplyError,
    Usage,
)
from workbench.settings.chat import ChatSettings

KEY = "test-key-0123456789abcdef"
HELLO = [Message(role="user", content="Hello")]


class Opinion(BaseModel):
    label: str


def counted(name, **labels):
    return REGISTRY.get_sample_value(name, labels) or 0


def test_a_reply_has_its_text_finish_and_usage():
    with ScriptedChat(Say("Hi", finish="length", usage=(7, 2))) as server:
        reply = ChatClient(server.settings(api_key=f" {KEY}\n")).complete(HELLO, max_tokens=2)
    assert (reply.text, reply.truncated, reply.usage) == ("Hi", True, Usage(input_tokens=7, output_tokens=2))
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert server.requests[0].body["max_tokens"] == 2


def test_usage_that_is_not_reported_is_estimated_and_says_so():
    with ScriptedChat(Say("Good morning", usage=None)) as server:
        usage = ChatClient(server.settings()).complete(HELLO).usage
    assert usage == Usage(input_tokens=2, output_tokens=4, estimated=True)


@pytest.mark.parametrize("fault", [Fail(429), Fail(500), Fail(503), Say("late", delay=30)])
def test_a_passing_fault_is_retried(fault):
    with ScriptedChat(fault, "Hi") as server:
        assert ChatClient(server.settings(timeout_seconds=1)).complete(HELLO).text == "Hi"


@pytest.mark.parametrize(
    ("fault", "requests", "message"),
    [
        (Fail(503, "overloaded"), 3, "overloaded"),
        (Fail(401), 1, "did not accept the key"),
        (Fail(404), 1, "model's name"),
        (Fail(400, "context too long"), 1, "context too long"),
        (Fail(200, body="<html>Welcome</html>"), 1, "not a chat reply"),
        (Fail(200, body="{}"), 1, "not a chat reply"),
        (Fail(200, "out of memory"), 3, "out of memory"),
    ],
)
def test_a_lasting_fault_names_its_cause(fault, requests, message):
    with ScriptedChat(fault) as server, pytest.raises(ChatError, match=message):
        ChatClient(server.settings()).complete(HELLO)
    assert len(server.requests) == requests


def test_a_redirect_is_not_followed():
    with ScriptedChat("Hi") as other:
        redirect = Fail(307, headers={"Location": f"{other.url}/chat/completions"})
        with ScriptedChat(redirect) as server, pytest.raises(ChatError, match="redirect"):
            ChatClient(server.settings()).complete(HELLO)
    assert not other.requests


def test_a_local_endpoint_is_not_reached_through_a_proxy(monkeypatch):
    with ScriptedChat("Hi") as server, ScriptedChat("proxy") as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        assert ChatClient(server.settings()).complete(HELLO).text == "Hi"


@pytest.mark.parametrize("status", [200, 400, 401, 500])
def test_the_key_is_in_no_error_and_no_log(status, caplog):
    caplog.set_level(logging.DEBUG)
    with ScriptedChat(Fail(status, f"bad key {KEY}")) as server, pytest.raises(ChatError) as raised:
        ChatClient(server.settings(api_key=KEY)).complete(HELLO)
    logged = "".join(repr(vars(record)) for record in caplog.records)
    assert KEY not in "".join(traceback.format_exception(raised.value)) + logged


def test_the_key_is_in_no_result_and_no_dump_of_the_settings():
    with ScriptedChat(f"Your key is {KEY}") as server:
        settings = server.settings(api_key=KEY)
        assert ChatClient(settings).complete(HELLO).text == "Your key is [key]"
    assert KEY not in repr(settings) + settings.model_dump_json()


@pytest.mark.parametrize(
    "fields",
    [
        {"base_url": f"https://user:{KEY}@llm.example/v1"},
        {"base_url": f"https://llm.example/v1?key={KEY}"},
        {"base_url": "localhost:11434"},
        {"api_key": f"{KEY}\n{KEY}"},
        {"concurrency": 0},
        {"concurrency": 33},
    ],
)
def test_a_bad_setting_is_refused_without_being_repeated(fields):
    with pytest.raises(ValidationError, match=next(iter(fields))) as raised:
        ChatSettings(**fields)
    assert KEY not in str(raised.value)


def test_the_full_route_is_taken_as_the_address():
    assert ChatSettings(base_url=" https://llm.example/v1/chat/completions/ ").base_url == "https://llm.example/v1"


def test_a_field_that_the_endpoint_refuses_is_replaced_from_then_on():
    def newer_model(request):
        return Fail(400, "Use 'max_completion_tokens' instead.") if "max_tokens" in request.body else "Hi"

    with ScriptedChat(newer_model) as server:
        client = ChatClient(server.settings())
        client.complete(HELLO, max_tokens=9)
        client.complete(HELLO, max_tokens=9)
    assert [request.body.get("max_completion_tokens") for request in server.requests] == [None, 9, 9]


@pytest.mark.parametrize("done_line", [True, False])
def test_a_stream_gives_its_pieces_and_then_the_reply(done_line):
    with ScriptedChat(Fail(503), Say("Fee\u2028is €5", done_line=done_line)) as server:
        stream = ChatClient(server.settings()).stream(HELLO)
        assert list(stream) == ["Fee\u2028", "is ", "€5"]
    assert (stream.reply.text, stream.reply.finish, stream.reply.usage.total) == ("Fee\u2028is €5", Finish.STOP, 15)


def test_a_stream_that_breaks_off_is_an_error_and_is_not_repeated():
    with ScriptedChat(Say("The fee is", finish=None, done_line=False)) as server:
        with pytest.raises(ChatError, match="broke off"):
            list(ChatClient(server.settings()).stream(HELLO))
        assert len(server.requests) == 1


def test_a_stream_that_is_closed_early_frees_its_place_and_is_paid_for():
    with ScriptedChat("one two three") as server:
        client = ChatClient(server.settings(concurrency=1, timeout_seconds=2, attempts=1))
        stream = client.stream(HELLO)
        pieces = iter(stream)
        next(pieces)
        stream.close()
        assert client.usage.output_tokens > 0
        assert client.complete(HELLO).text == "one two three"


@pytest.mark.parametrize(
    ("taken", "format_", "tried"),
    [
        ("json_schema", ResponseFormat.JSON_SCHEMA, ["json_schema"]),
        ("json_object", ResponseFormat.JSON_OBJECT, ["json_schema", "json_object"]),
        (None, ResponseFormat.PLAIN, ["json_schema", "json_object", None]),
    ],
)
def test_structured_output_steps_down_once_to_a_format_that_is_taken(taken, format_, tried):
    before = counted("claims_response_format_selected_total", format=format_)
    with ScriptedChat(lambda request: {"label": "nei"} if request.format == taken else Fail(400)) as server:
        client = ChatClient(server.settings())
        results = [client.with_budget().structured(HELLO, Opinion) for _ in range(2)]
    assert [(result.value, result.format) for result in results] == [(Opinion(label="nei"), format_)] * 2
    assert [request.format for request in server.requests] == [*tried, taken]
    assert '"label"' in server.requests[-1].prompt
    assert counted("claims_response_format_selected_total", format=format_) == before + 2


def test_a_request_that_is_refused_in_every_format_does_not_lower_the_format():
    with ScriptedChat(Fail(400), Fail(400), Fail(400), {"label": "nei"}) as server:
        client = ChatClient(server.settings())
        with pytest.raises(ChatError):
            client.structured(HELLO, Opinion)
        assert client.structured(HELLO, Opinion).format is ResponseFormat.JSON_SCHEMA


def test_map_keeps_order_bounds_concurrency_and_keeps_each_failure_in_its_place():
    def echo(request):
        return Fail(400) if request.prompt == "4" else Say(request.prompt, delay=0.1)

    with ScriptedChat(echo) as server:
        client = ChatClient(server.settings(concurrency=3))
        results = client.map(lambda n: client.complete([Message(role="user", content=str(n))]).text, range(9))
    assert isinstance(results.pop(4), ChatError)
    assert results == list("01235678")
    assert 2 <= server.most_at_once <= 3


def test_map_is_cancelled_by_its_progress():
    def cancel(*step):
        raise InterruptedError

    with ScriptedChat(Say("Hi", delay=0.05)) as server, pytest.raises(InterruptedError):
        client = ChatClient(server.settings(concurrency=1))
        client.map(lambda _: client.complete(HELLO), range(100), progress=cancel)
    assert len(server.requests) < 100


def test_requests_side_by_side_do_not_overspend_and_the_next_verb_starts_afresh():
    before = counted("claims_provider_budget_exhausted_total")
    with ScriptedChat(Say("Hi", usage=(2, 8))) as server:
        client = ChatClient(server.settings(budget_tokens=50, max_tokens=18))
        verb = client.with_budget()
        results = verb.map(lambda _: verb.complete(HELLO), range(10))
        assert sum(isinstance(result, BudgetSpentError) for result in results) == 6
        assert verb.usage.total == 40
        assert client.with_budget().complete(HELLO).text == "Hi"
    assert counted("claims_provider_budget_exhausted_total") == before + 6


def test_in_the_last_share_of_a_budget_requests_go_one_at_a_time():
    with ScriptedChat(Say("Hi", delay=0.05)) as server:
        verb = ChatClient(server.settings(budget_tokens=1000, max_tokens=18, throttle_budget_ratio=0.97)).with_budget()
        assert [reply.text for reply in verb.map(lambda _: verb.complete(HELLO), range(4))] == ["Hi"] * 4
    assert server.most_at_once == 1


def test_the_counters_can_be_switched_off(monkeypatch):
    for monitoring in (False, True):
        monkeypatch.setenv("WORKBENCH_CLAIMS_MONITORING", str(monitoring))
        with Workbench():
            assert (b"claims_" in generate_latest()) is monitoring


def test_a_verb_gives_up_on_an_endpoint_that_is_down():
    with ScriptedChat(Fail(503)) as server:
        verb = ChatClient(server.settings(concurrency=1, attempts=1)).with_budget()
        results = verb.map(lambda _: verb.complete(HELLO), range(20))
    assert all("503" in str(result) for result in results)
    assert len(server.requests) == 3


def test_the_connection_test_reports_and_never_raises():
    with ScriptedChat(Fail(503), "OK", {"word": "OK"}) as server:
        client = ChatClient(server.settings())
        assert [client.test_connection().ok for _ in range(3)] == [False, False, True]
    assert "server is running" in client.test_connection().message
    assert "No LLM is connected" in ChatClient(ChatSettings()).test_connection().message


@pytest.mark.models
def test_the_protocol_against_a_real_server():
    story = [Message(role="user", content="Tell a long story about a bank.")]
    with real_chat(temperature=0) as settings, ChatClient(settings) as client:
        reply = client.complete(story, max_tokens=5)
        assert (reply.finish, reply.usage.output_tokens, reply.usage.estimated) == (Finish.LENGTH, 5, False)
        stream = client.stream(story, max_tokens=5)
        assert "".join(stream).strip() == reply.text.strip() != ""
        assert stream.reply.truncated
        with pytest.raises(UnusableReplyError, match="cut off"):
            client.structured(story, Opinion, max_tokens=2)
