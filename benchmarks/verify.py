"""What checking claims costs beside a plain pipeline: `python -m benchmarks.verify --data FOLDER [--documents N]`.

FOLDER holds `sets/memos/` and `sets/factcheck/`. Times are CPU seconds with the models loaded, and include indexing.
It exits with 1 when a set takes more than twice the plain pipeline's time.
"""

import argparse
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.cross_check import load_models, opened, timed
from benchmarks.search import read_lines
from workbench.claims import statements

MOST_RATIO = 2
PLAIN_EMBEDDER, PLAIN_NLI = "sentence-transformers/all-MiniLM-L6-v2", "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
PLAIN_NEAREST = 3
# A document of `factcheck` has one claim or two, and one of `memos` has twenty or so.
DOCUMENTS_A_UNIT = {"memos": 1, "factcheck": 15}


def plain_pipeline() -> Callable[[Sequence[str], Sequence[str]], object]:
    """Each claim's three nearest sentences, read by a stock NLI model of the base size."""
    from sentence_transformers import CrossEncoder, SentenceTransformer

    embedder, nli = SentenceTransformer(PLAIN_EMBEDDER), CrossEncoder(PLAIN_NLI, model_kwargs={"dtype": "float32"})

    def verify(claims: Sequence[str], sentences: Sequence[str]) -> object:
        vectors = embedder.encode(sentences, normalize_embeddings=True)
        nearest = (np.argsort(-(vectors @ embedder.encode(claim)))[:PLAIN_NEAREST] for claim in claims)
        return [
            nli.predict([(sentences[row], claim) for row in rows]) for claim, rows in zip(claims, nearest, strict=True)
        ]

    return verify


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
    plain, ratios = plain_pipeline(), []
    for name, unit in DOCUMENTS_A_UNIT.items():
        ours = theirs = count = 0
        with tempfile.TemporaryDirectory() as scratch:
            for file, claims in memos(options.data / "sets" / name, unit * options.documents, Path(scratch)):
                with opened(file) as (workbench, ids):
                    ours += timed(workbench.verify, claims, ids)[1]
                    theirs += timed(plain, claims, [each.quote for each in statements(workbench.read(ids[0]))])[1]
                count += len(claims)
        ratios.append(ours / theirs)
        print(
            f"{name}, {count} claims: {ours:.0f} s; plain pipeline {theirs:.0f} s; ratio {ratios[-1]:.2f}", flush=True
        )
    return int(max(ratios) > MOST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
