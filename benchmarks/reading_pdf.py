"""How long a PDF takes to become quotable, against pypdfium2's bare text extraction, and how that grows with pages.

Run: python benchmarks/reading_pdf.py --data FOLDER, where FOLDER holds files/dora-2022-2554.pdf.
Times are CPU seconds, over rounds in which the contenders take turns.
"""

import argparse
import io
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median

import pypdfium2

from workbench import Workbench
from workbench.reading.pdf import read_pdf
from workbench.settings.reading import ReadingSettings


def bare_text(data: bytes) -> None:
    with pypdfium2.PdfDocument(data) as document:
        for page in document:
            page.get_textpage().get_text_range()
            page.close()


def repeated(data: bytes, times: int) -> bytes:
    file = io.BytesIO()
    with pypdfium2.PdfDocument(data) as source, pypdfium2.PdfDocument.new() as copy:
        for _ in range(times):
            copy.import_pages(source)
        copy.save(file)
    return file.getvalue()


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def seconds_to_add(data: bytes, claims: bool = False) -> float:
    """Reading, finding provisions and storing, in a new library. It can be quoted before its claims are extracted."""
    with tempfile.TemporaryDirectory() as home, Workbench(home) as workbench:
        path = Path(home) / "act.pdf"
        path.write_bytes(data)
        return seconds(lambda: workbench.add(path, language="en", extract_claims=claims))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    data = (arguments.data / "files" / "dora-2022-2554.pdf").read_bytes()

    seconds_to_add(data)  # The first call also pays for imports.
    rounds = [
        (
            seconds(lambda: bare_text(data)),
            seconds(lambda: read_pdf(data, ReadingSettings())),
            seconds_to_add(data),
            seconds_to_add(data, claims=True),
        )
        for _ in range(arguments.rounds)
    ]
    bare, read, add, whole = map(median, zip(*rounds, strict=True))
    print(f"bare text extraction  {bare:6.2f} s")
    print(f"read_pdf              {read:6.2f} s  {read / bare:4.1f} times bare")
    print(f"until it is quotable  {add:6.2f} s  {add / bare:4.1f} times bare (at most 5)")
    print(f"with its claims       {whole:6.2f} s  {whole / bare:4.1f} times bare")

    once, tenfold = repeated(data, 1), repeated(data, 10)
    # Short runs stand on both sides of each long one, so that a busy machine slows both alike.
    shorts, longs = [], []
    for _ in range(2):
        shorts += [seconds_to_add(once) for _ in range(4)]
        longs.append(seconds_to_add(tenfold))
    shorts += [seconds_to_add(once) for _ in range(4)]
    short, long = mean(shorts), mean(longs)
    print(f"ten times the pages   {long:6.2f} s  {long / short:4.1f} times as long (at most 12)")


if __name__ == "__main__":
    main()
