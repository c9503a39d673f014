"""What checking claims costs beside a plain pipeline: `python -m benchmarks.verify --data FOLDER [--documents N]`.

FOLDER holds `sets/memos/` and `sets/factcheck/`. Times are CPU seconds with the models loaded, and include indexing.
It exits with 1 when a set takes more than twice the plain pipeline's time.
"""

import argparse
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.cross_check import load_models, opened, timed
from benchmarks.plain import Plain, load_plain_models
from benchmarks.search import read_lines

MOST_RATIO = 2
# A document of `factcheck` has one claim or two, and one of `memos` has twenty or so.
DOCUMENTS_A_UNIT = {"memos": 1, "factcheck": 15}


def memos(folder: Path, most: int, scratch: Path) -> Iterator[tuple[Path, list[str]]]:
    """A set's first documents as files, each with the claims about it."""
    claims = defaultdict(list)
    for case in read_lines(folder / "cases.jsonl"):
        claims[case["document_ids"][0]].append(case["claim"])
    for document in [each for each in read_lines(folder / "documents.jsonl") if each["id"] in claims][:most]:
        file = folder / document["file"] if "file" in document else scratch / f"{document['id']}.txt"
        if "file" not in document:
            file.write_text(document["text"], encoding="utf-8")
        yield file, claims[document["id"]]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--documents", type=int, default=4, help="of `memos`; 15 times as many of `factcheck`")
    options = parser.parse_args()
    load_models()
    load_plain_models()
    ratios = []
    for name, unit in DOCUMENTS_A_UNIT.items():
        ours = theirs = count = 0
        with tempfile.TemporaryDirectory() as scratch:
            for file, claims in memos(options.data / "sets" / name, unit * options.documents, Path(scratch)):
                with opened(file) as (workbench, ids):
                    ours += timed(workbench.verify, claims, ids)[1]
                baseline = Plain()
                baseline.add(file)
                theirs += timed(baseline.verify, claims)[1]
                count += len(claims)
        ratios.append(ours / theirs)
        print(
            f"{name}, {count} claims: {ours:.0f} s; plain pipeline {theirs:.0f} s; ratio {ratios[-1]:.2f}", flush=True
        )
    return int(max(ratios) > MOST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
