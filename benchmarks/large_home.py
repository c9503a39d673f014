"""Whether work on a case costs more among 5,000 documents than among 500: `python -m benchmarks.large_home`.

With WORKBENCH_DATABASE_URL set to an empty PostgreSQL database on this machine, it runs there. The cost is CPU time,
the database server's included. No model is loaded, since its cost would hide the rest.
"""

import os
import resource
import tempfile
import time
from collections.abc import Callable
from itertools import count
from unittest.mock import patch

import psutil
from sqlalchemy import text
from streamlit.components.v2.component_manager import BidiComponentManager

from tests.graphs import clause, conclusion, graph
from tests.no_models import NO_MODELS
from tests.ui.pages import open_page
from workbench import Workbench
from workbench.jobs.runner import Runner
from workbench.library.intake import Filing, Upload

PER_CASE = 40
# Cases, and documents in the shared library. Twelve cases fill the first page of the list.
HOMES = {500: (12, 20), 5000: (68, 2280)}
ROUNDS = 10
serial = count()


def duty(name: str, number: int) -> str:
    return f"The Supplier shall deliver report {number} on {name} within {number + 10} days."


def add(workbench: Workbench, name: str, case: str | None, *, claims: bool) -> None:
    terms = "".join(f"## Article {number}\n\n{duty(name, number)}\n\n" for number in range(1, 6))
    upload = Upload(file_name=f"{name}.md", data=terms.encode())
    workbench.add_upload(upload, Filing(source_id="law", language="en"), case=case, claims=claims)


def check(workbench: Workbench, case: str) -> None:
    """A new graph that quotes each of the case's documents, and one of the shared library."""
    names = [*(f"{case}-{number}" for number in range(PER_CASE)), "shared-0"]
    clauses = [clause(f"C{n}", duty(name, 1), f"{name}:art_1") for n, name in enumerate(names)]
    drawn = conclusion("K", *(node["id"] for node in clauses), statement=f"Reports are due, {next(serial)}.")
    report = workbench.validate(graph(*clauses, drawn), case=case)
    assert [node.status for node in report.nodes].count("bound") == len(names)


def grow(workbench: Workbench, before: tuple[int, int], after: tuple[int, int]) -> None:
    for number in range(before[1], after[1]):
        add(workbench, f"shared-{number}", None, claims=False)
    for case in (f"case{number}" for number in range(before[0], after[0])):
        for number in range(PER_CASE):
            add(workbench, f"{case}-{number}", case, claims=False)
        check(workbench, case)


def cpu_seconds(workbench: Workbench) -> float:
    if workbench.database.is_sqlite:
        return time.process_time()
    with workbench.database.read() as connection:
        backends = connection.scalars(text("SELECT pid FROM pg_stat_activity WHERE datname = current_database()"))
        return time.process_time() + sum(sum(psutil.Process(pid).cpu_times()[:2]) for pid in backends)


def milliseconds(workbench: Workbench, work: Callable[[], object]) -> float:
    work()
    before = cpu_seconds(workbench)
    for _ in range(ROUNDS):
        work()
    return 1000 * (cpu_seconds(workbench) - before) / ROUNDS


def costs(workbench: Workbench, cases: int) -> dict[str, float]:
    newest = f"case{cases - 1}"
    works = {
        "Opening Cases": lambda: open_page("cases", case=newest),
        "Checking a case of 40": lambda: check(workbench, newest),
        "Adding to a case": lambda: add(workbench, f"new-{next(serial)}", newest, claims=True),
        "Adding to the shared library": lambda: add(workbench, f"new-{next(serial)}", None, claims=True),
    }
    return {name: milliseconds(workbench, work) for name, work in works.items()}


def visit_every_case(workbench: Workbench) -> None:
    for case in workbench.cases.all():
        workbench.reviews.items(case.name)
        own = workbench.catalogue.versions(case, with_shared=False)
        assert workbench.search("deliver report", 5, [document.id for document in own], case=case.name).hits


def main() -> None:
    os.environ |= NO_MODELS | {"WORKBENCH_SERVER_TAKES_JOBS": "false"}
    measured, held = [], (0, 0)
    # Each `AppTest` would scan every installed package for components.
    with (
        tempfile.TemporaryDirectory() as home,
        Workbench(home) as workbench,
        patch.object(BidiComponentManager, "discover_and_register_components"),
    ):
        for size, holding in HOMES.items():
            grow(workbench, held, held := holding)
            with Runner(workbench):
                measured.append(costs(workbench, holding[0]))
            visit_every_case(workbench)
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(f"{size:,} documents: {peak:,.0f} MB at the peak, after a search in every case", flush=True)
    small, large = measured
    for name in small:
        print(f"{name}: {small[name]:.0f} ms, then {large[name]:.0f} ms ({large[name] / small[name]:.2f} times)")


if __name__ == "__main__":
    main()
