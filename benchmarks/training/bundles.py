"""The model-labelled bundles of documents, with what each pair of their clauses is."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, groupby
from pathlib import Path

from benchmarks.training.cache import FolderStore
from benchmarks.training.examples import HERE, as_reading, examples, places
from workbench.crosscheck.candidates import Candidate, candidates
from workbench.crosscheck.compared import ComparedDocument, Role, comparable_rows, role_of
from workbench.documents import Reading
from workbench.evidence import Finder
from workbench.models.local import LocalModels
from workbench.settings.models import ModelSettings


@dataclass(frozen=True)
class Labelled:
    bundle: str
    candidate: Candidate
    kind: str = "unlisted"
    """Or "contradiction", "support", "agrees", or "none" for a look-alike."""
    detail: str = ""
    """A contradiction's fault, or a look-alike's type."""
    words: tuple[str, str] = ("", "")
    """Those that clash, in the candidate's order."""
    is_twin: bool = False

    @property
    def is_related(self) -> bool:
        return self.kind not in ("unlisted", "none")


@cache
def labelled_candidates(store: FolderStore) -> list[Labelled]:
    models, found = LocalModels(ModelSettings()), []
    for folder in sorted((HERE / "bundles").iterdir()):
        documents = {}
        for file in sorted(folder.iterdir()):
            if file.suffix in (".md", ".csv"):
                reading = as_reading(file.name, file.read_bytes())
                documents[file.name] = _compared(reading, role_of(reading, models), Finder(models, store))
        lines = map(json.loads, (folder / "findings.jsonl").read_bytes().splitlines())
        found += _labelled(folder.name, documents, list(lines))
    return found


@cache
def labelled_twins(data: Path, store: FolderStore) -> list[Labelled]:
    """Sentences as one untitled document, and their twins and look-alikes as another.

    The bundles have few plain facts, and few pairs in documents whose roles are unknown.
    """
    finder, found = Finder(LocalModels(ModelSettings()), store), []
    two_sided = (each for each in examples(data) if each.style in ("terms", "record", "fact"))
    for group, members in groupby(two_sided, lambda each: each.group):
        twins = list(members)
        for turn in (0, 1):
            said = [
                (each.text, *((each.true, "agrees") if (at + turn) % 2 else (each.false, "contradiction")))
                for at, each in enumerate(twins)
                if each.refuted or (at + turn) % 2
            ] + [(each.text, each.lookalike, "none") for each in twins[turn::2]]
            texts = {"a.md": [each.text for each in twins], "b.md": [other for _, other, _ in said]}
            readings = {name: as_reading(name, "\n\n".join(own).encode()) for name, own in texts.items()}
            documents = {name: _compared(reading, None, finder) for name, reading in readings.items()}
            lines = [
                {"kind": kind, "a": {"file": "a.md", "quote": text}, "b": {"file": "b.md", "quote": other}}
                for text, other, kind in said
            ]
            for pair in _labelled(group, documents, lines):
                is_met = pair.kind == "agrees" and pair.candidate.is_duty_and_fact
                found.append(replace(pair, kind="support" if is_met else pair.kind, is_twin=True))
    return found


def _compared(reading: Reading, role: Role | None, finder: Finder) -> ComparedDocument:
    return ComparedDocument(reading, finder.scope([reading]), role, comparable_rows(reading))


def _labelled(bundle: str, documents: dict[str, ComparedDocument], lines: list[dict]) -> Iterator[Labelled]:
    def rows(side: dict) -> list[tuple[ComparedDocument, int]]:
        document = documents[side["file"]]
        found = places(side["quote"], document.reading.text)
        spans = [(row, document.clauses[row].span) for row in document.rows]
        return [(document, row) for row, span in spans if span and any(map(span.overlaps, found))]

    known = {}
    for line in lines:
        words = line["a"].get("words", ""), line["b"].get("words", "")
        detail = line.get("fault") or line.get("type", "")
        for a, b in ((a, b) for a in rows(line["a"]) for b in rows(line["b"])):
            known[a, b] = line["kind"], detail, words
            known[b, a] = line["kind"].replace("support", "agrees"), detail, words[::-1]
    for one, other in combinations(documents.values(), 2):
        for each in candidates(one, other):
            yield Labelled(bundle, each, *known.get(((each.first, each.rows[0]), (each.second, each.rows[1])), ()))
