"""A running server under load, on loopback: `python -m benchmarks.serving --data FOLDER`.

FOLDER holds `law/`. It exits with 1 when a call fails, a result is lost or a target is missed.
"""

import argparse
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from uuid import uuid4

import httpx

from benchmarks.graphs import graph, real_quotes
from tests.browser import served
from workbench import Workbench
from workbench.access.keys import Keys

CLIENTS, SECONDS = 20, 60
IDLE_CALLS = 100
MOST_SLOWDOWN = 3
ACTS = {"DORA": "dora.32022R2554.oj.en.xhtml", "NIS2": "nis2.32022L2555.oj.en.xhtml"}


def validate(client: httpx.Client, written: dict, case: str) -> tuple[str, float]:
    """The id of a new report, and the seconds that it took."""
    started = time.perf_counter()
    reply = client.post("/v1/validate", json={"graph": written | {"question": uuid4().hex}, "case": case})
    return reply.raise_for_status().json()["id"], time.perf_counter() - started


def crowd(clients: list[httpx.Client], written: dict) -> bool:
    """Each client adds a note, reads it back and validates a graph, again and again."""
    deadline = time.monotonic() + SECONDS

    def work(client: httpx.Client) -> tuple[set[str], int]:
        acknowledged, errors = set(), 0
        while time.monotonic() < deadline:
            note = f"Note {uuid4().hex} is due within 30 days."
            try:
                sent = {"files": {"file": (f"{uuid4().hex}.md", note)}, "data": {"case": "load", "language": "en"}}
                document = client.post("/v1/documents", **sent).raise_for_status().json()["id"]
                errors += client.get(f"/v1/documents/{document}").raise_for_status().json()["text"].strip() != note
                acknowledged |= {document, validate(client, written, "load")[0]}
            except httpx.HTTPError:
                errors += 1
        return acknowledged, errors

    with ThreadPoolExecutor(len(clients)) as pool:
        sets, counts = zip(*pool.map(work, clients), strict=True)
    case = clients[0].get("/v1/cases/load").json()
    acknowledged = set().union(*sets)
    lost = acknowledged - {kept["id"] for kept in case["documents"] + case["results"]}
    print(f"{CLIENTS} clients for {SECONDS} s: {len(acknowledged)} writes, {sum(counts)} errors, {len(lost)} lost")
    return not (sum(counts) or lost)


def beside_a_cross_check(client: httpx.Client, written: dict, acts: list[str]) -> bool:
    idle = statistics.median(validate(client, written, "timed")[1] for _ in range(IDLE_CALLS))
    job = client.post("/v1/cross-check", json={"document_ids": acts}).raise_for_status().json()["id"]
    busy = []
    while (status := client.get(f"/v1/cross-check/{job}").json()["status"]) in ("queued", "running"):
        if status == "running":
            busy.append(validate(client, written, "timed")[1])
        time.sleep(0.5)
    slowdown = statistics.median(busy) / idle
    print(f"median validate: {idle * 1000:.0f} ms idle, {slowdown:.1f} times that in {len(busy)} calls beside a job")
    return status == "completed" and slowdown <= MOST_SLOWDOWN


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    law = parser.parse_args().data / "law"
    with tempfile.TemporaryDirectory() as home:
        with Workbench(home) as workbench:
            acts = [workbench.add(law / file, "eu-regulations", name, "en").id for name, file in ACTS.items()]
            written = graph(real_quotes(workbench.read(acts[0]))[:6], 10)
            secrets = [Keys(workbench.database).create(f"client {n}", "default")[1] for n in range(CLIENTS)]
        with served(home, WORKBENCH_MODELS_OFFLINE="false") as app:
            clients = [
                httpx.Client(base_url=app.url, headers={"x-api-key": secret}, timeout=120, trust_env=False)
                for secret in secrets
            ]
            met = [beside_a_cross_check(clients[0], written, acts), crowd(clients, written)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
