"""The app at work under its default settings, with every call beyond loopback replaced and counted."""

import io
import os
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from PIL import Image, ImageDraw
from websockets import InvalidStatus
from websockets.sync.client import connect

from tests.api.test_served import POLICY, add, finished, post, serving
from tests.browser import running
from tests.graphs import ACT, DUTY, citing

ROOT = Path(__file__).parents[1]


@pytest.fixture
def watched(tmp_path, monkeypatch):
    """The environment of a watched process, and the file that lists its calls."""
    calls = tmp_path / "calls"
    calls.touch()
    # A proxy on loopback would carry a call out unseen.
    variables = {name: "" for name in os.environ if name.lower().endswith("_proxy")} | {"OUTSIDE_CALLS": str(calls)}
    return variables | {"PYTHONPATH": os.pathsep.join(map(str, (ROOT / "tests" / "watched", ROOT)))}, calls


def test_the_watch_counts_what_python_announces(watched):
    variables, calls = watched
    announce = "import sys; sys.audit('socket.getaddrinfo', 'outside.invalid', 80)"
    assert subprocess.run([sys.executable, "-c", announce], env=os.environ | variables, capture_output=True).returncode
    assert calls.read_text() == "socket.getaddrinfo outside.invalid\n"


def test_a_websocket_from_another_page_is_refused_and_nothing_is_looked_up(watched, tmp_path):
    variables, calls = watched
    start = ["streamlit", "run", str(ROOT / "app.py"), "--server.headless=true", "--server.port"]
    with running(start, WORKBENCH_HOME=str(tmp_path), WORKBENCH_SERVER_WITHOUT_LOGIN="true", **variables) as app:
        stream = f"{app.url.replace('http', 'ws')}/_stcore/stream"
        connect(stream, origin=app.url, proxy=None).close()
        for origin in ("https://elsewhere.invalid", "http://localhost:1", "null"):
            with pytest.raises(InvalidStatus, match="403"):
                connect(stream, origin=origin, proxy=None)
        handshake = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
        handshake |= {"Sec-WebSocket-Key": "A" * 22 + "==", "Host": "other.invalid", "Origin": "x/://other.invalid"}
        assert httpx.get(f"{app.url}/_stcore/stream", headers=handshake, trust_env=False).status_code == 403
    assert calls.read_text() == ""


@pytest.mark.models
def test_the_main_jobs_call_nobody(watched, workbench):
    variables, calls = watched
    assert [model.problem for model in workbench.models.get_all() if model.problem] == []
    page, scan = Image.new("RGB", (900, 300), "white"), io.BytesIO()
    ImageDraw.Draw(page).text((50, 50), "The Supplier shall keep records.", fill="black", font_size=36)
    page.save(scan, "PDF")
    with serving(workbench.home, WORKBENCH_MODELS_OFFLINE="false", **variables) as client:
        ids = [add(client, "ACT.md", ACT, source_id="law"), add(client, "policy.md", POLICY)]
        assert client.post("/v1/documents", files={"file": ("scan.pdf", scan.getvalue())}).json()["receipt"]["pages"]
        assert post(client, "/v1/validate", graph=citing())["nodes"][0]["status"] == "bound"
        assert post(client, "/v1/verify", text=[DUTY], document_id=ids[0])["claims"][0]["label"] == "supported"
        assert "central bank" in post(client, "/v1/ask", query="Who is the competent authority?")["answer"]
        check = post(client, "/v1/cross-check", document_ids=ids)
        assert finished(client, f"/v1/cross-check/{check['id']}")["status"] == "completed"
    assert calls.read_text() == ""
