"""Measures the answers that code works out, on TAT-QA or on bundles with labelled questions, and the parser's speed.

    python benchmarks/arithmetic.py tatqa --data FOLDER [--part tuning|report] [--misses]
    python benchmarks/arithmetic.py bundles --data FOLDER [--misses]
    python benchmarks/arithmetic.py parser

TAT-QA (Zhu et al., 2021; CC BY 4.0) is read from `documents.jsonl` and `cases.jsonl`. Each kind of case is sorted by
the SHA-256 of its id; the first 300 are for reporting, and the rest for tuning.
"""

import argparse
import hashlib
import json
import re
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from workbench import Workbench
from workbench.ask.tables import from_tables
from workbench.documents import Reading
from workbench.evidence import Finder
from workbench.models.local import LocalModels
from workbench.reading.files import read_file
from workbench.results.answer import Answer
from workbench.results.working import Working
from workbench.settings.models import ModelSettings
from workbench.settings.reading import ReadingSettings
from workbench.text.arithmetic import find_calculations

Case = dict[str, Any]
REPORTED = 300
# The labels are rounded to one or two places.
TOLERANCE = 0.051


def lines(path: Path) -> list[Case]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def read(data: bytes, file_name: str, key: str) -> Reading:
    content = read_file(data, file_name, ReadingSettings(), language="en")
    return Reading.of(content, id=key, document_id=key, name=Path(file_name).stem, reader_version=1)


def markdown(document: Case) -> str:
    rows = [f"| {' | '.join(cells)} |" for cells in document["table"]]
    rows.insert(1, "|---" * len(document["table"][0]) + "|")
    prose = [passage["text"] for passage in document["passages"] if not passage["id"].endswith(":table")]
    return "\n\n".join(["\n".join(rows), *prose])


def said(working: Working | None) -> str:
    return " ".join(sentence.text for sentence in working.sentences) if working else "-"


def fits_tatqa(working: Working, case: Case) -> bool:
    """A lookup that is worked out is right if the result is the figure that was to be looked up."""
    answers = case["answer"] if isinstance(case["answer"], list) else [case["answer"]]
    figures = re.findall(r"-?\d[\d,]*\.?\d*", str(answers[0])) if len(answers) == 1 else []
    if not working.computed or not figures:
        return False
    result, wanted = float(working.computed[-1].result), float(figures[0].replace(",", ""))
    if case["label"] != "arithmetic":
        result, wanted = abs(result), abs(wanted)
    return any(abs(result * scale - wanted) < TOLERANCE for scale in ((1, 100) if case["scale"] == "percent" else (1,)))


class MemoryStore(dict):
    def get(self, reading_id: str, key: str) -> bytes | None:
        return super().get((reading_id, key))

    def put(self, reading_id: str, key: str, data: bytes) -> None:
        self[reading_id, key] = data


def tatqa(folder: Path, part: str, finder: Finder, show_misses: bool) -> None:
    documents = {
        each["id"]: read(markdown(each).encode(), "report.md", each["id"]) for each in lines(folder / "documents.jsonl")
    }
    cases = sorted(lines(folder / "cases.jsonl"), key=lambda case: hashlib.sha256(case["id"].encode()).digest())
    for name, labels in (("arithmetic", ("arithmetic",)), ("lookups", ("span", "multi-span"))):
        chosen = [case for case in cases if case["label"] in labels]
        chosen = chosen[:REPORTED] if part == "report" else chosen[REPORTED:]
        started, worked, right = time.process_time(), 0, 0
        for case in chosen:
            working = from_tables(case["question"], [documents[key] for key in case["document_ids"]], finder)
            fits = working is not None and fits_tatqa(working, case)
            worked, right = worked + (working is not None), right + fits
            if show_misses and not fits and (working or name == "arithmetic"):
                print(
                    name,
                    case["document_ids"][0],
                    case["question"],
                    case["derivation"] or case["answer"],
                    said(working),
                    sep=" | ",
                )
        each = 1000 * (time.process_time() - started) / len(chosen)
        print(f"{name}: {len(chosen)} questions, {worked} worked out, {right} of them right; {each:.1f} CPU ms each")


def outcome(answer: Answer, case: Case) -> str:
    steps = answer.proof.steps if answer.proof else ()
    verdicts = [step.verdict for step in steps if step.kind == "rule"]
    results = [abs(float(step.recomputed or 0)) for step in steps if step.kind == "computed"]
    is_worked_out = answer.answered and bool(verdicts or results)
    if case["type"] in ("lookup", "unanswerable"):
        return "others worked out" if is_worked_out else "others left alone"
    if case["type"] == "rule":
        fits = verdicts[:1] == [case["verdict"]]
    elif case["type"] == "register":
        shape = re.sub(r"\d+", r"\\d+", re.escape(case["answer_all"][0]))
        fits = set(re.findall(shape, answer.answer)) == set(case["answer_all"])
    else:
        fits = results[-1:] == [float(case["answer_contains"][0].replace(",", ""))]
    return "right" if fits else "wrong" if is_worked_out else "declined or quoted"


def bundles(folder: Path, show_misses: bool) -> None:
    for bundle in sorted(path for path in folder.iterdir() if path.is_dir()):
        tally: Counter[str] = Counter()
        with TemporaryDirectory() as home, Workbench(home) as workbench:
            for path in sorted(path for path in bundle.iterdir() if path.suffix != ".jsonl"):
                workbench.add(path)
            for case in lines(bundle / "questions.jsonl"):
                answer = workbench.ask(case["question"])
                tally[found := outcome(answer, case)] += 1
                if show_misses and found not in ("right", "others left alone"):
                    print(found, case["type"], case["question"], answer.answer, sep=" | ")
        print(f"{bundle.name}:", ", ".join(f"{count} {name}" for name, count in sorted(tally.items())))


def parser_speed() -> None:
    for unit in ("1", "1,", "1+", "1+1=", "1+1=2 ", "1=", "(1+", "(a", "[S1,", "a-", " "):
        seconds = []
        for length in (25_000, 100_000):
            started = time.process_time()
            find_calculations(unit * (length // len(unit)) + "1=2")
            seconds.append(time.process_time() - started)
        print(f"{unit!r}: {seconds[0]:.3f} CPU s for 25,000 characters, {seconds[1]:.3f} for 100,000")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", choices=("tatqa", "bundles", "parser"))
    parser.add_argument("--data", type=Path)
    parser.add_argument("--part", choices=("tuning", "report"), default="report")
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    if options.set == "parser":
        parser_speed()
    elif options.data is None:
        parser.error("--data is required for this set")
    elif options.set == "tatqa":
        tatqa(options.data, options.part, Finder(LocalModels(ModelSettings()), MemoryStore()), options.misses)
    else:
        bundles(options.data, options.misses)


if __name__ == "__main__":
    main()
