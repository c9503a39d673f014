from tests.scripted_chat import ScriptedChat
from tests.ui.pages import field, open_page, press, words


def connect(app, address, key=""):
    field(app.text_input, "Address").set_value(address)
    field(app.text_input, "Key").set_value(key)
    return press(app, "Connect")


def test_what_is_typed_is_tested_and_not_saved(workbench):
    with ScriptedChat("Not JSON") as saved, ScriptedChat({"word": "OK"}) as typed:
        app = connect(open_page("settings", view="llm"), saved.url, "sk-secret")
        assert "not in the form" in press(app, "Test the connection").error[0].value
        field(app.text_input, "Address").set_value(typed.url)
        assert "It works" in words(press(app, "Test the connection"))
    assert (typed.requests[0].format, "Authorization" in typed.requests[0].headers) == ("json_schema", False)
    assert workbench.llm.settings().base_url == saved.url


def test_an_llm_is_connected_and_tested_and_its_key_is_never_shown(workbench):
    with ScriptedChat({"word": "OK"}) as server:
        app = connect(open_page("settings", view="llm"), server.url, "sk-secret")
        assert "on this machine" in words(app)
        assert "It works" in words(press(app, "Test the connection"))
    assert "sk-secret" in str(server.requests[0].headers)
    assert "sk-secret" not in words(app) + "".join(box.value for box in app.text_input)


def test_a_key_stays_with_its_address(workbench):
    app = connect(open_page("settings", view="llm"), "http://localhost:1/v1", "sk-secret")
    connect(app, "http://localhost:1/v1")
    assert workbench.llm.settings().api_key.get_secret_value() == "sk-secret"
    assert "leave this machine" in connect(app, "https://llm.example/v1").warning[0].value
    assert workbench.llm.settings().api_key is None


def test_a_bad_address_is_refused_and_not_kept(workbench):
    assert "web address" in connect(open_page("settings", view="llm"), "localhost").error[0].value
    assert workbench.llm.settings().base_url is None


def test_a_missing_model_is_listed_as_such(workbench):
    [table] = open_page("settings").table
    assert "Not downloaded" in table.value.set_index("What it does").loc["Finds texts of similar meaning", "State"]


def test_a_source_can_be_restricted_and_released(workbench, add):
    document = add("opinion.md", "The claim is hopeless.", source_id="counsel")
    app = press(open_page("settings", view="sources"), "Restrict the source")
    assert workbench.lookups.document(document.id).withheld
    press(app, "Release the source")
    assert not workbench.lookups.document(document.id).withheld
