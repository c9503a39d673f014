"""The baseline that the benchmarks compare with: stock models in float32, fixed thresholds, and nothing stored.

`Plain` takes the calls that the benchmarks make on a `Workbench`. Models and indexes are made ready on first use.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import docx
import lxml.html
import numpy as np
import pypdfium2
import Stemmer
from rapidfuzz.fuzz import partial_ratio

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
NLI = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
# How many texts go on to rank fusion, to the reranker and to the NLI model.
FUSED, RERANKED, JUDGED = 100, 20, 3
FUSION_OFFSET = 60
MIN_QUOTE_RATIO, MIN_COSINE, MIN_PROBABILITY = 90, 0.4, 0.7
MIN_SENTENCE_CHARACTERS = 12


class Added(NamedTuple):
    id: str


class Plain:
    def __init__(self) -> None:
        self._texts: dict[str, str] = {}
        # Cached for each instance, so that a new one starts with nothing indexed.
        self._articles = cache(self._split_articles)
        self._sentences = cache(self._embed_sentences)
        self._passages = cache(self._index_passages)

    def add(self, path: Path, source_id: str = "", name: str = "", language: str = "") -> Added:
        added = Added(name or str(path))
        self._texts[added.id] = _read(path)
        return added

    def validate(self, graph: dict[str, Any]) -> dict[str, bool]:
        """For each clause node, whether its article holds something like its quote."""
        found = {}
        for node in graph["nodes"]:
            if node["kind"] == "clause":
                act, _, number = node["canonical_ref"].partition(":art_")
                article = self._articles(act).get(number, "")
                found[node["id"]] = partial_ratio(_one_line(node["quote"]), article) >= MIN_QUOTE_RATIO
        return found

    def search(self, query: str, top_k: int = 5) -> list[str]:
        """Rank fusion of BM25 and embeddings, then the reranker."""
        passages, bm25, vectors = self._passages(tuple(self._texts))
        votes: Counter[str] = Counter()
        for scores in (bm25.get_scores(*_terms([query])), vectors @ _embed(query)):
            for rank, passage in enumerate(_best(passages, scores, FUSED), 1):
                votes[passage] += 1 / (FUSION_OFFSET + rank)
        return [text for text, _ in _rerank(query, [passage for passage, _ in votes.most_common(RERANKED)])[:top_k]]

    def verify(self, claims: Sequence[str], document_ids: Sequence[str] = ()) -> list[str]:
        """A label for each claim, from its nearest sentences."""
        return [
            _label(_nli([(sentence, claim) for sentence in self._nearest(claim, document_ids, JUDGED)]).max(axis=0))
            for claim in claims
        ]

    def ask(self, question: str, document_ids: Sequence[str] = ()) -> str | None:
        """The reranker's choice among the nearest sentences, if it scores above zero."""
        sentence, score = _rerank(question, self._nearest(question, document_ids, RERANKED))[0]
        return sentence if score > 0 else None

    def cross_check(self, document_ids: Sequence[str]) -> list[tuple[str, str, str]]:
        """Each sentence is judged by its nearest in each later document. Gives the label and the two sentences."""
        pairs = []
        for (claims, vectors), (premises, others) in combinations(map(self._sentences, document_ids), 2):
            for claim, cosines in zip(claims, vectors @ others.T, strict=True):
                count = min(JUDGED, np.count_nonzero(cosines > MIN_COSINE))
                pairs += [(premise, claim) for premise in _best(premises, cosines, count)]
        labels = map(_label, _nli(pairs))
        return [(label, *pair) for label, pair in zip(labels, pairs, strict=True) if label != "nei"]

    def _nearest(self, text: str, document_ids: Sequence[str], count: int) -> list[str]:
        sentences, vectors = zip(*map(self._sentences, document_ids or self._texts), strict=True)
        return _best([each for group in sentences for each in group], np.vstack(vectors) @ _embed(text), count)

    def _split_articles(self, document_id: str) -> dict[str, str]:
        articles: dict[str, str] = {}
        for part in re.split(r"^\s*Article\s(?=\d+[a-z]?\s*$)", self._texts[document_id], flags=re.MULTILINE)[1:]:
            number, _, body = _one_line(part).partition(" ")
            articles.setdefault(number, body)
        return articles

    def _embed_sentences(self, document_id: str) -> tuple[list[str], np.ndarray]:
        text = self._texts[document_id]
        pieces = map(str.strip, re.split(r"\n|(?<=[.?!])\s", text))
        sentences = [piece for piece in pieces if len(piece) >= MIN_SENTENCE_CHARACTERS] or [text]
        return sentences, _embed(sentences)

    def _index_passages(self, document_ids: tuple[str, ...]) -> tuple[list[str], Any, np.ndarray]:
        from bm25s import BM25

        passages = [part for id_ in document_ids for part in self._texts[id_].split("\n\n") if part.strip()]
        bm25 = BM25()
        bm25.index(_terms(passages), show_progress=False)
        return passages, bm25, _embed(passages)


def load_plain_models() -> None:
    """Loads those that `verify` and `cross_check` use."""
    _embedder()
    _cross_encoder(NLI)


def _read(path: Path) -> str:
    """A PDF marks no paragraphs, so each of its pages is one."""
    match path.suffix:
        case ".pdf":
            with pypdfium2.PdfDocument(path) as pdf:
                return "\n\n".join(_one_line(page.get_textpage().get_text_range()) for page in pdf)
        case ".docx":
            return "\n\n".join(paragraph.text for paragraph in docx.Document(str(path)).paragraphs)
        case ".html" | ".xhtml":
            return lxml.html.fromstring(path.read_bytes()).text_content()
        case _:
            return path.read_text(encoding="utf-8")


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _terms(texts: list[str]) -> list[list[str]]:
    from bm25s import tokenize

    return tokenize(texts, stemmer=Stemmer.Stemmer("en"), return_ids=False, show_progress=False)


def _best(texts: Sequence[str], scores: np.ndarray, count: int) -> list[str]:
    return [texts[row] for row in scores.argsort()[::-1][:count]]


def _label(probabilities: np.ndarray) -> str:
    entailment, _, contradiction = probabilities
    if max(entailment, contradiction) < MIN_PROBABILITY:
        return "nei"
    return "refuted" if contradiction > entailment else "supported"


def _embed(texts: str | list[str]) -> np.ndarray:
    return _embedder().encode(texts, normalize_embeddings=True)


def _rerank(query: str, texts: list[str]) -> list[tuple[str, float]]:
    return [(texts[hit["corpus_id"]], hit["score"]) for hit in _cross_encoder(RERANKER).rank(query, texts)]


def _nli(pairs: list[tuple[str, str]]) -> np.ndarray:
    return _cross_encoder(NLI).predict(pairs, batch_size=8, apply_softmax=True)


@cache
def _embedder() -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(EMBEDDER, model_kwargs={"dtype": "float32"})


@cache
def _cross_encoder(name: str) -> Any:
    from sentence_transformers import CrossEncoder

    return CrossEncoder(name, model_kwargs={"dtype": "float32"})
