"""Claims that people labelled, from the public sets whose licences allow fitting.

WiCE (Kamoi et al., ODC-BY), Factcheck-GPT (Wang et al., Apache-2.0) and ContractNLI (Koreeda and Manning, CC BY 4.0).
"""

import hashlib
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from benchmarks.training.cache import FolderStore
from benchmarks.training.examples import as_reading, places
from workbench.documents import Reading
from workbench.evidence import Finder, Ranking
from workbench.judge.attribution import without_attribution
from workbench.judge.opinion import Fault, Stance
from workbench.models.local import LocalModels
from workbench.settings.models import ModelSettings

SETS = ("factcheck", "wice", "contractnli")
MOST_CASES = 600

_STANCES = {
    "supported": Stance.SUPPORTS,
    "refuted": Stance.CONTRADICTS,
    "partially_supported": Stance.LEAVES_OPEN,
    "partially-support": Stance.LEAVES_OPEN,
}


@dataclass(frozen=True)
class PublicCase:
    source: str
    claim: str
    stance: Stance
    group: str
    """ContractNLI asks the same 17 claims of every contract, so there a claim is a group."""
    reading: Reading
    evidence: tuple[str, ...]

    @property
    def fault(self) -> Fault | None:
        return Fault.ADDITION if self.stance is Stance.LEAVES_OPEN else None

    def deciding_row(self, ranking: Ranking) -> int | None:
        """The finder's likeliest clause among those that the label is about."""
        marked = [place for words in self.evidence for place in places(words, self.reading.text)]
        clauses = zip(ranking.rows, ranking.clauses, strict=True)
        fitting = (row for row, each in clauses if not marked or (each.span and any(map(each.span.overlaps, marked))))
        return next(fitting, None)


def public_cases(data: Path) -> Iterator[PublicCase]:
    for source in SETS:
        yield from _cases(source, data / "sets" / source)


def rankings(store: FolderStore) -> Callable[[PublicCase], Ranking]:
    finder = Finder(LocalModels(ModelSettings()), store)
    return lambda case: finder.scope([case.reading]).find(without_attribution(case.claim))


def _cases(source: str, folder: Path) -> Iterator[PublicCase]:
    documents, cases = (
        list(map(json.loads, (folder / f"{name}.jsonl").read_bytes().splitlines())) for name in ("documents", "cases")
    )
    passages = {each["id"]: each["text"] for document in documents for each in document.get("passages", ())}
    texts = {
        each["id"]: each.get("text") or "\n\n".join(passage["text"] for passage in each["passages"])
        for each in documents
    }
    reading = cache(lambda document: as_reading(f"{document}.md", texts[document].encode()))
    for case in sorted(cases, key=lambda case: hashlib.sha256(case["id"].encode()).digest())[:MOST_CASES]:
        document = case["document_ids"][0]
        yield PublicCase(
            source=source,
            claim=case["claim"],
            stance=_STANCES.get(case["label"]) or _STANCES.get(case.get("source_label"), Stance.UNRELATED),
            group=f"{source}: {document if source == 'wice' else case['claim']}",
            reading=reading(document),
            evidence=tuple(passages[each] for each in case["evidence"] if each in passages),
        )
