"""The examples of each clause type: those written here, and those that lawyers marked in `cuad-training`.

In `clause_types/`, `# name = CUAD topic` opens a type, `?` is a way of requiring it, `*` a question that it answers,
and `-` an example clause. All are model-written. The type "other" holds clauses that are of none.
"""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.training.examples import HERE, places, reading_of
from workbench.evidence.clauses import Clause, clause_index


@dataclass
class Written:
    name: str
    topic: str
    wordings: list[str] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    clauses: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Contract:
    id: str
    clauses: list[Clause]
    marked: dict[str, list[int]]
    """The positions of each topic's clauses. A topic that is not listed is absent."""


def written() -> list[Written]:
    found: list[Written] = []
    for file in sorted((HERE / "clause_types").glob("*.txt")):
        for line in filter(None, file.read_text(encoding="utf-8").splitlines()):
            if line.startswith("#"):
                name, _, topic = line[2:].partition(" = ")
                found.append(Written(name, topic))
            else:
                {"?": found[-1].wordings, "*": found[-1].questions, "-": found[-1].clauses}[line[0]].append(line[2:])
    return found


@cache
def contracts(data: Path) -> list[Contract]:
    folder, cases = data / "sets/cuad-training", defaultdict(list)
    for case in map(json.loads, (folder / "cases.jsonl").read_bytes().splitlines()):
        cases[case["document_ids"][0]].append(case)
    found = []
    for id_ in sorted(row["id"] for row in map(json.loads, (folder / "documents.jsonl").read_bytes().splitlines())):
        reading = reading_of(data, id_)
        clauses = list(clause_index(reading).units)
        starts, ends = np.array([(c.span.start, c.span.end) for c in clauses if c.span]).reshape(-1, 2).T
        marked: dict[str, list[int]] = {}
        for case in cases[id_]:
            shared = np.zeros(len(clauses), dtype=bool)
            for place in (place for words in case["evidence"] for place in places(words, reading.text)):
                overlap = np.minimum(ends, place.end) - np.maximum(starts, place.start)
                shared |= overlap >= np.minimum(ends - starts, place.end - place.start) / 2
            marked[case["topic"]] = np.flatnonzero(shared).tolist()
        found.append(Contract(id_, clauses, marked))
    return found
