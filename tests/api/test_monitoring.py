import json
import re
from pathlib import Path

import yaml
from starlette.testclient import TestClient

from workbench.api.app import create_api

FOLDER = Path(__file__).parents[2] / "docs" / "monitoring"


def test_the_dashboard_and_the_alerts_use_only_metrics_that_we_offer(workbench):
    offered = re.findall(r"# TYPE (\w+)", TestClient(create_api(lambda: workbench)).get("/metrics").text)
    panels = json.loads((FOLDER / "dashboard.json").read_bytes())["panels"]
    rules = yaml.safe_load((FOLDER / "alerts.yaml").read_bytes())["groups"][0]["rules"]
    queries = " ".join([panel["targets"][0]["expr"] for panel in panels] + [rule["expr"] for rule in rules])
    used = {re.sub("_(count|bucket)$", "", name) for name in re.findall(r"\b(?:workbench|claims)_\w+", queries)}
    assert used == {name for name in offered if re.fullmatch(r"(workbench|claims)_\w+(?<!_created)", name)}
