"""The watch that stops and counts each call beyond loopback. `api/test_served.py` runs the main jobs under it."""

import os
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from websockets import InvalidStatus
from websockets.sync.client import connect

from tests.browser import running, watched

ROOT = Path(__file__).parents[1]


def test_the_watch_counts_what_python_announces(tmp_path):
    variables, calls = watched(tmp_path)
    announce = "import sys; sys.audit('socket.getaddrinfo', 'outside.invalid', 80)"
    assert subprocess.run([sys.executable, "-c", announce], env=os.environ | variables, capture_output=True).returncode
    assert calls.read_text() == "socket.getaddrinfo outside.invalid\n"


def test_a_websocket_from_another_page_is_refused_and_nothing_is_looked_up(tmp_path):
    variables, calls = watched(tmp_path)
    start = ["streamlit", "run", str(ROOT / "app.py"), "--server.headless=true", "--server.port"]
    with running(start, WORKBENCH_HOME=str(tmp_path), WORKBENCH_SERVER_WITHOUT_LOGIN="true", **variables) as app:
        stream = f"{app.url.replace('http', 'ws')}/_stcore/stream"
        with connect(stream, origin=app.url, proxy=None):
            pass
        for origin in ("https://elsewhere.invalid", "http://localhost:1", "null"):
            with pytest.raises(InvalidStatus, match="403"):
                connect(stream, origin=origin, proxy=None)
        handshake = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
        handshake |= {"Sec-WebSocket-Key": "A" * 22 + "==", "Host": "other.invalid", "Origin": "x/://other.invalid"}
        assert httpx.get(f"{app.url}/_stcore/stream", headers=handshake, trust_env=False).status_code == 403
    assert calls.read_text() == ""
