"""A bank's proxy and its own certificate authority, each stood in for on loopback."""

import os
import socket
import socketserver
import ssl
import threading
from urllib.parse import urlsplit

import pytest
import trustme

from tests.scripted_chat import ScriptedChat
from workbench import Workbench, WorkbenchError
from workbench.models.chat import ChatClient, ChatError, Message

HELLO = [Message(role="user", content="Hello")]


@pytest.fixture(autouse=True)
def every_name_is_this_machine(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    look_up = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *rest, **more: look_up("127.0.0.1", *rest, **more))


def named(server):
    return server.settings(base_url=server.url.replace("127.0.0.1", "llm.test"), attempts=1)


def test_the_systems_certificates_decide(monkeypatch, tmp_path):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("llm.test").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "bank.pem")
    with ScriptedChat("Hi", tls=tls) as server:
        with pytest.raises(ChatError, match="system's certificates"):
            ChatClient(named(server)).complete(HELLO)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "bank.pem"))
        assert ChatClient(named(server)).complete(HELLO).text == "Hi"


def test_the_proxy_is_used_but_for_its_exceptions(monkeypatch):
    with (
        ScriptedChat("direct") as server,
        ScriptedChat("proxied", route=f"{named(server).base_url}/chat/completions") as proxy,
    ):
        monkeypatch.setenv("http_proxy", urlsplit(proxy.url).netloc)
        monkeypatch.setenv("all_proxy", "socks://127.0.0.1:1")
        assert ChatClient(named(server)).complete(HELLO).text == "proxied"
        monkeypatch.setenv("no_proxy", ".test")
        assert ChatClient(named(server)).complete(HELLO).text == "direct"


def test_a_socks_proxy_is_spoken_to(monkeypatch):
    greetings = []

    class Refusing(socketserver.BaseRequestHandler):
        def handle(self):
            greetings.append(self.request.recv(3))
            self.request.sendall(b"no SOCKS here")

    with socketserver.TCPServer(("127.0.0.1", 0), Refusing) as proxy, ScriptedChat("direct") as server:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        monkeypatch.setenv("all_proxy", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        with pytest.raises(ChatError, match="any proxy"):
            ChatClient(named(server)).complete(HELLO)
    assert greetings == [b"\x05\x01\x00"]


def test_a_proxy_that_cannot_be_used_stops_only_what_needs_it(monkeypatch, tmp_path):
    monkeypatch.setenv("all_proxy", "socks4://user:password@127.0.0.1:1")
    monkeypatch.setenv("WORKBENCH_CHAT_BASE_URL", "https://llm.test:1/v1")
    monkeypatch.setenv("WORKBENCH_LAW_BASE_URL", "https://law.test:1")
    (tmp_path / "terms.md").write_text("The fee is due.")
    with Workbench() as workbench:
        assert workbench.add(tmp_path / "terms.md", language="en").name == "terms"
        for call in (lambda: workbench.llm.client().complete(HELLO), lambda: workbench.fetch("DORA")):
            with pytest.raises(WorkbenchError, match="proxy cannot be used") as raised:
                call()
            assert "password" not in str(raised.value)
