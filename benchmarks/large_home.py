"""Whether work on a case costs more among 5,000 documents than among 500: `python -m benchmarks.large_home`.

With WORKBENCH_DATABASE_URL set to an empty PostgreSQL database on this machine, it runs there. The cost is CPU time,
the database server's included. No model is loaded, since its cost would hide the rest.

The home grows by batches, each a checked case of 40 documents and 10 more in the shared library. The first batch and
those that are measured are added as a user would. The others are copies of the first one's rows, which is quicker.
"""

import json
import os
import re
import resource
import tempfile
import time
from collections.abc import Callable
from itertools import count
from typing import Any
from unittest.mock import patch

import psutil
from sqlalchemy import Table, text
from streamlit.components.v2.component_manager import BidiComponentManager

from tests.graphs import clause, conclusion, graph
from tests.no_models import NO_MODELS
from tests.ui.pages import open_page
from workbench import Workbench
from workbench.jobs.runner import Runner
from workbench.library.intake import Filing, Upload
from workbench.store import tables
from workbench.text.hashing import ID_LENGTH, derived_id

OWN, SHARED = 40, 10
BATCHES = (10, 100)
ROUNDS = 5
# Room in the shared library's history for each batch's entries.
ENTRIES_A_BATCH = 1000
ID = re.compile(rf"\b([a-z]+_[0-9a-f]{{{ID_LENGTH - 4}}})([0-9a-f]{{4}})\b")
Rows = dict[Table, list[dict[str, Any]]]
serial = count()


def case_name(batch: int) -> str:
    return f"batch{batch:03}"


def duty(document: int, article: int) -> str:
    return f"The Supplier shall deliver report {article} on site {document} within {article + 10} days."


def add(workbench: Workbench, name: str, document: int, case: str | None) -> None:
    terms = "".join(f"## Article {article}\n\n{duty(document, article)}\n\n" for article in range(1, 6))
    upload = Upload(file_name=f"{name}-{document}.md", data=terms.encode())
    workbench.add_upload(upload, Filing(source_id="law", language="en"), case=case)


def check(workbench: Workbench, case: str) -> None:
    """A new graph that quotes each of the case's documents, and one of the shared library."""
    clauses = [clause(f"C{n}", duty(n, 1), f"{case}-{n}:art_1") for n in range(OWN + 1)]
    drawn = conclusion("K", *(node["id"] for node in clauses), statement=f"Reports are due, {next(serial)}.")
    report = workbench.validate(graph(*clauses, drawn), case=case)
    assert [node.status for node in report.nodes].count("bound") == len(clauses)


def visit(workbench: Workbench, case: str) -> None:
    assert workbench.reviews.items(case).items
    own = workbench.catalogue.versions(workbench.cases.get(case), with_shared=False)
    assert workbench.search("deliver report", 5, [document.id for document in own], case=case).hits


def add_batch(workbench: Workbench, batch: int) -> str:
    case = case_name(batch)
    for document in range(OWN + SHARED):
        add(workbench, case, document, case if document < OWN else None)
    check(workbench, case)
    visit(workbench, case)
    return case


def rows_of(workbench: Workbench) -> Rows:
    with workbench.database.read() as connection:
        rows = {t: list(map(dict, connection.execute(t.select()).mappings())) for t in tables.metadata.sorted_tables}
    rows[tables.cases] = [row for row in rows[tables.cases] if row["name"]]
    return {table: found for table, found in rows.items() if found and table is not tables.tenants}


def copy_batch(workbench: Workbench, first: Rows, batch: int) -> None:
    shared, name = workbench.cases.shared.id, case_name(batch)
    cases = {shared: shared, first[tables.cases][0]["id"]: derived_id("case", workbench.cases.tenant, name)}

    def copied_id(id_: re.Match[str]) -> str:
        """The batch is mixed into the last digits, since an id may already end in the batch's number."""
        return cases.get(id_[0], f"{id_[1]}{int(id_[2], 16) ^ batch:04x}")

    def copied(value: Any) -> Any:
        if isinstance(value, dict):
            return json.loads(copied(json.dumps(value)))
        if isinstance(value, str):
            return ID.sub(copied_id, value).replace(case_name(0), name)
        return value

    with workbench.database.write() as connection:
        for table, rows in first.items():
            copies = [{column: copied(value) for column, value in row.items()} for row in rows]
            for row in copies:
                if table is tables.history and row["case_id"] == shared:
                    row["number"] += batch * ENTRIES_A_BATCH
            connection.execute(table.insert(), copies)


def cpu_seconds(workbench: Workbench) -> float:
    if workbench.database.is_sqlite:
        return time.process_time()
    with workbench.database.read() as connection:
        backends = connection.scalars(text("SELECT pid FROM pg_stat_activity WHERE backend_type = 'client backend'"))
        return time.process_time() + sum(sum(psutil.Process(pid).cpu_times()[:2]) for pid in backends)


def milliseconds(workbench: Workbench, work: Callable[[], object], rounds: int = ROUNDS) -> float:
    work()
    before = cpu_seconds(workbench)
    for _ in range(rounds):
        work()
    return 1000 * (cpu_seconds(workbench) - before) / rounds


def costs(workbench: Workbench, case: str) -> dict[str, float]:
    if not workbench.database.is_sqlite:
        with workbench.database.write() as connection:
            connection.execute(text("ANALYZE"))  # As autovacuum has done in a home that grew slowly.
    with patch.object(Runner, "open", Runner(workbench)):  # Not started, since its polling would be counted.
        opening = milliseconds(workbench, lambda: open_page("cases", case=case))
    return {
        "Opening Cases": opening,
        "Checking a case of 40": milliseconds(workbench, lambda: check(workbench, case)),
        "Adding to a case": milliseconds(workbench, lambda: add(workbench, "new", next(serial), case), 20),
        "Adding to the shared library": milliseconds(workbench, lambda: add(workbench, "new", next(serial), None), 20),
    }


def main() -> None:
    os.environ |= NO_MODELS
    # Each `AppTest` would scan every installed package for components.
    with (
        tempfile.TemporaryDirectory() as home,
        Workbench(home) as workbench,
        patch.object(BidiComponentManager, "discover_and_register_components"),
    ):
        add_batch(workbench, 0)
        first, measured = rows_of(workbench), []
        for batches in BATCHES:
            for batch in range(len(workbench.cases.all()), batches - 1):
                copy_batch(workbench, first, batch)
            measured.append(costs(workbench, add_batch(workbench, batches - 1)))
            print(f"Measured among {batches * (OWN + SHARED):,} documents", flush=True)
        small, large = measured
        for name in small:
            print(f"{name}: {small[name]:.0f} ms, then {large[name]:.0f} ms ({large[name] / small[name]:.2f} times)")
        for batch in range(BATCHES[-1]):
            visit(workbench, case_name(batch))
            if batch + 1 in BATCHES:
                peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
                print(f"{peak:,.0f} MB at the peak, after a search in each of {batch + 1} cases", flush=True)


if __name__ == "__main__":
    main()
