"""Measures checklists: topics that were never learned, what decisions add, and what a run costs.

    python -m benchmarks.checklists --data DIR [--home FOLDER] [--limit N] [learning] [cost]

DIR holds `sets/cuad` and `sets/cuad-training`. Times are CPU seconds, with the models already loaded.
"""

import argparse
import hashlib
import json
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import mean

from benchmarks.training.fit_clause_types import without
from benchmarks.training.type_examples import written
from workbench import Workbench
from workbench.evidence.clause_types import fitted_types
from workbench.evidence.topics import FITTED, TopicFinder, TopicWeights
from workbench.library.intake import Filing, Upload
from workbench.models.linear import fitted
from workbench.progress import silent
from workbench.requests import Rule
from workbench.results.checklist import Outcome
from workbench.text.stems import words

# Written types that would give a left-out topic away.
KIN = {"Audit Rights": ["audit of a processor"], "Ip Ownership Assignment": ["ownership of data"]}
# The test half, by the rule of the acceptance checks.
ALSO_TESTED = ("cuad-f692e716", "cuad-b619774b")
COST_RULES = ["The contract must name its governing law.", "The supplier must not assign the contract without consent."]


def rows(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_bytes().splitlines()]


def overlaps(shown: str, marked: str) -> bool:
    """Whether half the word triples of the shorter stand in the other."""
    got, wanted = (set(zip(w, w[1:], w[2:], strict=False)) for w in (words(shown), words(marked)))
    return len(got & wanted) >= max(min(4, len(wanted)), min(len(got), len(wanted)) / 2) > 0


def learning(workbench: Workbench, data: Path, options: argparse.Namespace) -> None:
    """Each topic in turn is left out of the clause types. A decision is a clause that lawyers marked elsewhere."""
    folder, decided, cases = data / "sets/cuad", defaultdict(list), defaultdict(list)
    for case in rows(data / "sets/cuad-training/cases.jsonl"):
        decided[case["topic"]].append(case["evidence"][0])
    half = {d["id"]: hashlib.sha256(d["id"].encode()).digest()[0] % 2 for d in rows(folder / "documents.jsonl")}
    chosen = [id_ for id_ in half if half[id_] * (id_ not in ALSO_TESTED) == options.half][: options.limit]
    ids = {id_: workbench.add(folder / f"pdfs/{id_}.pdf", name=id_, language="en").id for id_ in chosen}
    for case in rows(folder / "cases.jsonl"):
        if case["document_ids"][0] in ids:
            cases[case["topic"]].append(case)
    weights = fitted(TopicWeights, options.weights or FITTED)
    for decisions in options.decisions:
        tally = defaultdict(list)
        for topic, own in cases.items():
            names = [*(each.name for each in written() if each.topic == topic), *KIN.get(topic, ())]
            finder = TopicFinder(workbench.models, without(fitted_types(), names), weights)
            wanted = workbench.lookups.requirements(
                [Rule(text=own[0]["requirement"], examples=decided[topic][:decisions])]
            )
            suppliers = workbench.lookups.suppliers([ids[case["document_ids"][0]] for case in own], None, None)
            [row] = (
                replace(workbench.checks.checklist_checker(), topics=finder).check(wanted, suppliers, [], silent).rows
            )
            for case, cell in zip(own, row.cells, strict=True):
                hits = [any(overlaps(side.quote, marked) for marked in case["evidence"]) for side in cell.clauses]
                if case["evidence"]:
                    tally["found"].append(cell.outcome is Outcome.EVIDENCE_FOUND and any(hits[:2]))
                    tally["among three"].append(any(hits))
                else:
                    tally["gaps kept"].append(cell.outcome is not Outcome.EVIDENCE_FOUND)
        figures = ", ".join(f"{name} {mean(each):.2f} of {len(each)}" for name, each in tally.items())
        print(f"{decisions} decisions: {figures}", flush=True)


def cost(workbench: Workbench, data: Path, options: argparse.Namespace) -> None:
    """On 44 contracts of about one length, dealt so that the four are as long as the forty."""
    texts = sorted((d["text"] for d in rows(data / "sets/cuad-training/documents.jsonl")), key=len)
    texts = [text for text in texts if len(text) > 5000][:44]
    few, many = texts[5::11], [text for at, text in enumerate(texts) if at % 11 != 5]

    def added(texts: list[str], case: str) -> list[str]:
        uploads = (Upload(file_name=f"{at}.txt", data=text.encode()) for at, text in enumerate(texts))
        return [workbench.add_upload(each, Filing(language="en"), case=case, claims=False).id for each in uploads]

    def timed(name: str, rules: list[str], ids: list[str], case: str) -> None:
        began = time.process_time()
        workbench.checklist(rules, ids, case=case)
        print(f"{name}: {time.process_time() - began:.1f} s", flush=True)

    timed("Loading the models", COST_RULES, added(["This Agreement is governed by Dutch law."], "first"), "first")
    timed("4 contracts", COST_RULES, added(few, "four"), "four")
    timed("40 contracts", COST_RULES, ids := added(many, "forty"), "forty")
    timed("The same again", COST_RULES, ids, "forty")
    timed("With one of them amended", COST_RULES, added([f"{many[0]}\n\nFees are due."], "forty") + ids[1:], "forty")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["learning", "cost"])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--home", type=Path, help="keeps vectors and opinions from run to run; not for `cost`")
    parser.add_argument("--weights", type=Path, help="from `fit_clause_types --without`")
    parser.add_argument("--half", type=int, default=0)
    parser.add_argument("--limit", type=int)
    parser.add_argument("--decisions", type=int, nargs="+", default=[0, 5, 20])
    options = parser.parse_args()
    for part in options.parts:
        with tempfile.TemporaryDirectory() as home, Workbench(options.home or home) as workbench:
            {"learning": learning, "cost": cost}[part](workbench, options.data, options)


if __name__ == "__main__":
    main()
