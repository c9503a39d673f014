"""The model-labelled bundles of documents, with what each pair of their clauses is."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations

from benchmarks.training.cache import FolderStore
from benchmarks.training.examples import HERE, as_reading, places
from workbench.crosscheck.candidates import Candidate, candidates
from workbench.crosscheck.compared import ComparedDocument, comparable_rows, role_of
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

    @property
    def is_related(self) -> bool:
        return self.kind not in ("unlisted", "none")


def listed(kind: str) -> int:
    """How many pairs of this kind the bundles have, whether or not a channel finds them."""
    lines = (line for file in HERE.glob("bundles/*/findings.jsonl") for line in file.read_bytes().splitlines())
    return sum(json.loads(line)["kind"] == kind for line in lines)


@cache
def labelled_candidates(store: FolderStore) -> list[Labelled]:
    finder, found = Finder(models := LocalModels(ModelSettings()), store), []
    for folder in sorted((HERE / "bundles").iterdir()):
        documents = {}
        for file in sorted(folder.iterdir()):
            if file.suffix in (".md", ".csv"):
                reading = as_reading(file.name, file.read_bytes())
                role = role_of(reading, models)
                documents[file.name] = ComparedDocument(
                    reading, finder.scope([reading]), role, comparable_rows(reading)
                )
        lines = map(json.loads, (folder / "findings.jsonl").read_bytes().splitlines())
        found += _labelled(folder.name, documents, list(lines))
    return found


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
