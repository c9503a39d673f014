"""What adding a CSV file at the limit of cells costs: `python -m benchmarks.large_sheet`."""

import os
import resource
import tempfile
import time
from pathlib import Path

from tests.no_models import NO_MODELS
from workbench import Workbench

ROWS = 100_000
HEADER = "Payment,Date,Supplier,Invoice,Purpose,Net,Tax,Currency,Status,Approver"


def row(number: int) -> str:
    day, net = f"2025-{number % 12 + 1:02}-{number % 28 + 1:02}", number * 7.13
    named = f"P-{number},{day},Supplier {number % 900},INV-{number * 3},Hosting for site {number % 5000}"
    return f"{named},{net:.2f},{net / 5:.2f},EUR,{('paid', 'open')[number % 2]},Team {number % 40}"


def main() -> None:
    os.environ |= NO_MODELS
    with tempfile.TemporaryDirectory() as home, Workbench(home) as workbench:
        file = Path(home) / "payments.csv"
        file.write_text("\n".join([HEADER, *map(row, range(1, ROWS))]))
        began = time.process_time()
        workbench.add(file, language="en")
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{ROWS:,} rows by 10: {time.process_time() - began:.0f} CPU seconds, {peak:,.0f} MB at the peak")


if __name__ == "__main__":
    main()
