"""The machine lets the user down. Each time there is a message that says what to do, and nothing is lost.

An LLM that hangs or talks rubbish is here too; a client that drops a stream is in `api/test_served.py`.
"""

import json
import os
import re
import resource
import socket
import subprocess
import sys
import threading
from http.server import ThreadingHTTPServer

import httpx
import pytest

from tests.browser import served
from tests.graphs import ACT, DUTY, citing
from tests.models.test_local import FILES, Hub
from tests.no_models import NO_MODELS
from tests.scripted_chat import Fail, Say, ScriptedChat
from workbench import Workbench
from workbench.access.keys import Keys

# Root may write anywhere, unless it gives that up.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def command(*arguments, before=(), limit=None, limited=resource.RLIMIT_FSIZE, **environment):
    return subprocess.run(
        [*before, sys.executable, "-m", "workbench.cli", *map(str, arguments)],
        env=os.environ | environment,
        preexec_fn=limit and (lambda: resource.setrlimit(limited, (limit, limit))),
        capture_output=True,
        text=True,
    )


def test_a_first_start_with_no_network(tmp_path):
    with socket.socket() as nobody_listens:
        nobody_listens.bind(("127.0.0.1", 0))
        offline = {
            "HF_HOME": str(tmp_path / "hub"),
            "HF_ENDPOINT": f"http://127.0.0.1:{nobody_listens.getsockname()[1]}",
        }
        demo = command("demo", **offline)
        found = command("search", "audit rights", "--case=demo", "--json", **offline)
    assert demo.returncode == 0 and "is ready" in demo.stdout and "awaits a download" in demo.stderr
    result = json.loads(found.stdout)
    assert result["mode"] == "keywords" and result["hits"]
    assert "could not be downloaded" in found.stdout and "workbench models" in found.stdout


def test_a_download_that_is_cut_off_is_no_model_and_is_finished_later(tmp_path):
    class CuttingHub(Hub):
        def do_GET(self):
            if self.server.cutting and self.path.endswith("model.safetensors"):
                write = self.wfile.write
                self.wfile.write = lambda data: write(b"" if data is FILES["model.safetensors"] else data)
            super().do_GET()

    with ThreadingHTTPServer(("127.0.0.1", 0), CuttingHub) as hub:
        hub.paths, hub.cutting = [], True
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        environment = {name: "example/tiny" for name in NO_MODELS if not name.endswith("OFFLINE")}
        environment |= {"HF_HOME": str(tmp_path / "hub"), "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
        cut = command("models", **environment)
        listed = command("models", "--list", "--json", **environment)
        hub.cutting = False
        again = command("models", "--json", **environment)
        hub.shutdown()
    assert "could not be downloaded" in cut.stdout + cut.stderr and "Traceback" not in cut.stderr
    assert not any(model["present"] for model in json.loads(listed.stdout))
    assert all(model["present"] for model in json.loads(again.stdout))


@pytest.mark.sqlite
def test_a_full_disk(workbench, act, tmp_path):
    large = tmp_path / "large.txt"
    large.write_text("".join(f"Line {number} of a long log.\n\n" for number in range(20_000)))
    full = command("add", large, "--language=en", limit=1024**2)
    assert full.returncode == 2 and "disk has room" in full.stderr and "Traceback" not in full.stderr
    assert workbench.documents() == [act]
    assert workbench.validate(citing()).nodes[0].status == "bound"


def test_small_files_that_would_fill_the_memory_are_refused_by_a_limit(public_data, workbench):
    folder = public_data / "tried" / "oversized"
    # Each thread of numpy's reserves address space, which the cap counts.
    refused = command("add", folder, limit=2 * 1024**3, limited=resource.RLIMIT_AS, OMP_NUM_THREADS="1")
    assert dict(re.findall(r"(\S+): It has more than the limit of [\d,]+ (\w+)", refused.stderr)) == {
        "empty-paragraphs.docx": "elements",
        "merged-cell.docx": "characters",
        "merged-cell.xlsx": "characters",
    }, refused.stderr
    assert (refused.returncode, workbench.documents()) == (2, [])


@pytest.mark.sqlite
def test_a_read_only_home(tmp_path):
    home, file = tmp_path / "home", tmp_path / "act.md"
    file.write_text(ACT)
    with Workbench(home) as workbench:
        added = workbench.add(file)
    for path in (*home.iterdir(), home):
        path.chmod(0o500)
    refused = command("add", file, "--name=Other", before=AS_A_USER)
    assert refused.returncode == 2 and "written to" in refused.stderr and "Traceback" not in refused.stderr
    for path in (home, *home.iterdir()):
        path.chmod(0o700)
    with Workbench(home) as workbench:
        assert workbench.documents() == [added]


@pytest.mark.sqlite
def test_two_apps_on_one_home_share_their_work_and_run_each_job_once(workbench, act):
    headers = {"x-api-key": Keys(workbench.database).create("agent", "default")[1]}
    with served(workbench.home, **NO_MODELS) as first, served(workbench.home, **NO_MODELS) as second:
        apps = [httpx.Client(base_url=app.url, headers=headers, trust_env=False, timeout=90) for app in (first, second)]
        jobs = [app.post(f"/api/v1/claims/{act.id}/rebuild").json()["id"] for app in apps * 3]
        for number, app in enumerate(apps * 3):
            app.post("/v1/validate", json={"graph": citing(statement=f"No. {number}"), "case": "A"}).raise_for_status()
        assert [len(app.get("/v1/cases/A").json()["results"]) for app in apps] == [6, 6]
        for job_id in jobs:
            while (job := apps[0].get(f"/v1/jobs/{job_id}").json())["state"] in ("queued", "running"):
                threading.Event().wait(0.1)
            assert (job["state"], job["attempts"]) == ("completed", 1)


@pytest.mark.parametrize(
    "reply", [Say("{}", delay=3), Say("\x00<html> ]]} supported"), Fail(200, body="<html>A captive portal</html>")]
)
@pytest.mark.models
def test_an_llm_that_hangs_or_talks_rubbish_supports_nothing(monkeypatch, tmp_path, reply):
    for name, value in {"TIMEOUT_SECONDS": "0.3", "ATTEMPTS": "1"}.items():
        monkeypatch.setenv(f"WORKBENCH_CHAT_{name}", value)
    (tmp_path / "act.md").write_text(ACT)
    with ScriptedChat(reply) as llm, Workbench() as workbench:
        workbench.add(tmp_path / "act.md")
        workbench.llm.connect(llm.settings().base_url, "scripted")
        memo = workbench.verify([DUTY], strategy="llm")
        assert llm.requests
        assert (memo.status, memo.claims[0].label) == ("unavailable", "nei")
        assert re.search("LLM|Check the address", memo.reason)
        assert workbench.results.request(workbench.results.get(memo.id)).text == [DUTY]
