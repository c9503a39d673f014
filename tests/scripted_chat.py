"""Chat servers on loopback for tests: one that follows a script, and a real one.

with ScriptedChat(Fail(503), "Paris.", {"label": "supported"}) as server:
    client = ChatClient(server.settings())
"""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx

from workbench.models.chat.client import SHORT_QUESTION
from workbench.models.local import LocalModels
from workbench.settings.chat import ChatSettings
from workbench.settings.models import ModelSettings

REAL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REAL_START_SECONDS = 300


@dataclass
class Say:
    """A reply, streamed word by word when the request asks for that."""

    text: str
    finish: str | None = "stop"
    usage: tuple[int, int] | None = (10, 5)
    delay: float = 0
    done_line: bool = True


@dataclass
class Fail:
    """Any other answer: a status, with a message in OpenAI's error shape or a body of its own."""

    status: int
    message: str = "scripted fault"
    headers: dict = field(default_factory=dict)
    body: str | None = None


@dataclass
class Request:
    body: dict
    headers: dict

    @property
    def prompt(self):
        return "\n\n".join(message["content"] for message in self.body["messages"])

    @property
    def format(self):
        return self.body.get("response_format", {}).get("type")


class ScriptedChat:
    """Answers each request with the next step, and repeats the last.

    A step is a `Say`, a `Fail`, a string, a dict or list (said as JSON), or a function from the `Request` to one.
    The short question by which the client learns whether a model thinks takes no step: its answer is `greeting`.
    """

    def __init__(self, *steps, route="/v1/chat/completions", tls=None, greeting="OK"):
        self.steps = list(steps)
        self.greeting = greeting
        self.route = route
        self.requests = []
        self.most_at_once = 0
        self._running = 0
        self._lock = threading.Lock()
        self._stopping = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.script = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._stopping.set()
        self._server.shutdown()
        self._server.server_close()

    def settings(self, **changes):
        return ChatSettings(**{"base_url": self.url, "model": "scripted", "backoff_seconds": 0} | changes)

    def answer(self, request):
        if request.prompt == SHORT_QUESTION:
            return Say(self.greeting) if isinstance(self.greeting, str) else self.greeting
        with self._lock:
            self.requests.append(request)
            step = self.steps.pop(0) if len(self.steps) > 1 else self.steps[0]
            self._running += 1
            self.most_at_once = max(self.most_at_once, self._running)
        try:
            step = step(request) if callable(step) else step
            if not isinstance(step, Say | Fail):
                step = Say(step if isinstance(step, str) else json.dumps(step))
            self._stopping.wait(getattr(step, "delay", 0))
            return step
        finally:
            with self._lock:
                self._running -= 1


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == self.server.script.route:
            step = self.server.script.answer(Request(body, dict(self.headers)))
        else:
            step = Fail(404, "no such route")
        with suppress(ConnectionError):  # A client that timed out has gone.
            if isinstance(step, Fail):
                error = json.dumps({"error": {"message": step.message}})
                self._send(step.status, error if step.body is None else step.body, step.headers)
            elif body.get("stream"):
                self._send(200, "".join(_events(step)), {"Content-Type": "text/event-stream"})
            else:
                self._send(200, _chunk({"message": {"content": step.text}, "finish_reason": step.finish}, step.usage))

    def _send(self, status, text, headers=None):
        self.send_response_only(status)
        for name, value in ({"Content-Type": "application/json"} | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


def _chunk(choice, usage=None):
    tokens = usage and {"prompt_tokens": usage[0], "completion_tokens": usage[1]}
    return json.dumps({"model": "scripted", "choices": [choice] if choice else [], "usage": tokens}, ensure_ascii=False)


def _events(step):
    yield ": a comment, as servers send to keep the line open\n\n"
    for word in re.findall(r"\S+\s*|\s+", step.text):
        yield f"data: {_chunk({'delta': {'content': word}})}\n\n"
    if step.finish:
        yield f"data: {_chunk({'delta': {}, 'finish_reason': step.finish})}\n\n"
    if step.usage:
        yield f"data: {_chunk(None, step.usage)}\n\n"
    if step.done_line:
        yield "data: [DONE]\n\n"


@contextmanager
def real_chat(**changes):
    """Runs `transformers serve` with a very small model, and gives its `ChatSettings`. Good for the protocol only."""
    folder = str(LocalModels(ModelSettings()).folder(REAL_MODEL))
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [
        Path(sys.executable).with_name("transformers"),
        "serve",
        folder,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    with tempfile.TemporaryFile() as log:
        server = subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | {"HF_HUB_OFFLINE": "1"})
        try:
            _wait_for(server, f"http://127.0.0.1:{port}/health", log)
            yield ChatSettings(**{"base_url": f"http://127.0.0.1:{port}/v1", "model": folder} | changes)
        finally:
            server.kill()
            server.wait()


def _wait_for(server, address, log):
    deadline = time.monotonic() + REAL_START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if httpx.get(address, trust_env=False).is_success:
                return
        time.sleep(0.5)
    log.seek(0)
    raise RuntimeError(f"transformers serve did not start:\n{log.read().decode(errors='replace')[-2000:]}")
