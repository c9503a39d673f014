"""Learns the clause types, and then how far to trust each signal of a clause, on contracts that the types never saw.

python -m benchmarks.training.fit_clause_types --data ../shared/data --cache FOLDER
"""

import argparse
import copy
import random
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csc_array, csr_array, vstack
from sklearn.linear_model import LogisticRegression

from benchmarks.training.cache import FolderStore, RememberingModels
from benchmarks.training.examples import examples, reading_of
from benchmarks.training.fit_ranker import deciding_rows
from benchmarks.training.type_examples import Contract, Written, contracts, written
from workbench.checklists.roles import Roles
from workbench.evidence import Finder, clause_types, topics
from workbench.evidence.clause_types import ClauseTypes, unit
from workbench.evidence.term_vectors import COLUMNS, rarities, term_counts, weighted
from workbench.evidence.topics import TopicFinder, TopicScope, TopicWeights
from workbench.judge.opinion import Stance
from workbench.settings.models import ModelSettings

BACKGROUND = 9000
# A written clause of another type is a harder negative than any clause of any contract.
WRITTEN_WEIGHT = 5
TERMS_KEPT = 1500
COMMON = 25
CENTRE_OF = 12
# A written type has about this many examples. CUAD's topics are cut down to as many, to learn what they are worth.
FEW = 8
SHRINKAGE = 0.3
PENALTY = 0.3
# In the cache: the types as learned without the contracts on which the later stages are fitted.
HELD_OUT_TYPES = ("types-whole.npz", "types-few.npz")


@dataclass(frozen=True)
class Case:
    signals: np.ndarray
    right: np.ndarray
    kind: str
    topic: str = ""
    absent: bool = False


@dataclass(frozen=True)
class Request:
    """One requirement, put to one contract."""

    within: TopicScope
    document: str
    topic: topics.Topic
    right: list[int]
    """Empty where the contract is silent."""
    kind: str
    name: str = ""
    stance: Stance = Stance.SUPPORTS


class Training:
    def __init__(self, data: Path, cache_folder: Path) -> None:
        store = FolderStore(cache_folder)
        self.data, self.models = data, RememberingModels(ModelSettings(), store)
        finder = Finder(self.models, store)
        self.scope = cache(lambda document: finder.scope([reading_of(data, document)]))
        self._roles = cache(lambda document: Roles([reading_of(data, document)]))
        self.written, self.contracts = written(), contracts(data)
        self.asked = [each for each in self.written if each.wordings]
        used = {twins.document for twins in examples(data)}
        self.held_out = [c for c in self.contracts if c.id in used]
        self.others = [c for c in self.contracts if c.id not in used]

    def types(self, among: Sequence[Contract], most: int | None = None) -> ClauseTypes:
        """With `most`, a CUAD topic is learned from that many of its clauses."""
        chance = random.Random(0)
        pool = [(c.id, at) for c in among for at in range(len(c.clauses))]
        marked = {w.name: [(c.id, at) for c in among for at in c.marked.get(w.topic, ())] for w in self.asked}
        places = sorted({*chance.sample(pool, BACKGROUND), *(place for each in marked.values() for place in each)})
        by_id, row_of = {c.id: c for c in among}, {place: row for row, place in enumerate(places)}
        owners = np.array([each.name for each in self.written for _ in each.clauses])
        texts = [by_id[id_].clauses[at].wording for id_, at in places] + [c for w in self.written for c in w.clauses]
        rarity = rarities(counts := term_counts(texts))
        terms, held_out = weighted(counts, rarity).tocsc(), {c.id for c in self.held_out}
        fitted, centred = [], []
        for each in self.asked:
            real = [row_of[place] for place in marked[each.name]]
            own = (len(places) + np.flatnonzero(owners == each.name)).tolist()
            # The same few for any `among`, as far as it has them, so that they are embedded once.
            real.sort(key=lambda row: (places[row][0] in held_out, texts[row][::-1]))
            right = real[:most] if most and real else real + own
            weights = np.where(np.arange(len(texts)) < len(places), 1.0, WRITTEN_WEIGHT)
            weights[real + own] = 0
            weights[right] = max(3, 300 / len(right))
            fitted.append((*_regression(terms, np.isin(np.arange(len(texts)), right), weights), len(right)))
            centred.append([texts[row] for row in dict.fromkeys([*right[:CENTRE_OF], *right[len(real) :]])])
        mean, whitening = self._whitening()
        fine = np.array([self.finely(texts).mean(0) for texts in centred])
        wordings = [wording for each in self.asked for wording in (*each.wordings, *each.questions)]
        counts = [len(each.wordings) + len(each.questions) for each in self.asked]
        return ClauseTypes(
            names=np.array([each.name for each in self.asked]),
            sizes=np.array([size for *_, size in fitted], np.float32),
            weights=csr_array(vstack([row for row, *_ in fitted])),
            biases=np.array([bias for _, bias, _ in fitted], np.float32),
            centres=unit(np.array([unit((self.models.embed(c) - mean) @ whitening).mean(0) for c in centred])),
            fine_centres=unit(fine - fine.mean(0)),
            wordings=np.array(wordings),
            wording_types=np.repeat(np.arange(len(self.asked), dtype=np.int32), counts),
            wording_vectors=self.finely(wordings),
            rarity=rarity,
            mean=mean,
            whitening=whitening,
            embedder=f"{self.models.settings.embedder} {self.models.settings.question_embedder}",
        )

    def finely(self, texts: Sequence[str]) -> np.ndarray:
        return self.models.embed(texts, model=self.models.settings.question_embedder)

    def _whitening(self) -> tuple[np.ndarray, np.ndarray]:
        own = self.models.embed([clause for each in self.written for clause in each.clauses])
        vectors = np.vstack([*(self.scope(c.id).vectors[0] for c in self.held_out), *[own] * WRITTEN_WEIGHT])
        variances, axes = np.linalg.eigh(np.cov(vectors.T))
        return vectors.mean(0), (axes / np.sqrt(variances + SHRINKAGE * variances.mean())).astype(np.float32)

    def type_weights(self, types: ClauseTypes) -> tuple[float, ...]:
        """Each wording is asked as a new one, and again as if its type had never been learned."""
        cases = []
        vectors = zip(self.models.embed(types.wordings.tolist()), types.wording_vectors, strict=True)
        for wording, both, own in zip(types.wordings, vectors, types.wording_types, strict=True):
            signals, right = without_wording(types, wording).signals(wording, *both), np.arange(len(types.names)) == own
            cases += [Case(signals, right, "known")] * 2
            cases.append(Case(signals[~right], right[~right], "unknown", absent=True))
        weights = fit(cases, penalty=0.02)
        report(cases, weights)
        return tuple(weights.round(3).tolist())

    def requests(self, whole: ClauseTypes, few: ClauseTypes, weights: TopicWeights) -> Iterator[Request]:
        chance = random.Random(0)
        for contract in self.held_out:
            scope = self.scope(contract.id)
            scopes = {id(t): TopicScope(TopicFinder(self.models, t, weights), scope) for t in (whole, few)}
            for each in (each for each in self.asked if each.topic):
                right = contract.marked.get(each.topic)
                # Most topics are absent from most contracts, and a checklist asks for what is usually there.
                if right == [] or (right is None and chance.random() > 0.25):
                    continue
                wording = chance.choice(each.wordings)
                for kind in ("learned", "few", "unseen", "taught", "few, taught"):
                    types = few if "few" in kind else whole
                    known = without(types, [each.name]) if kind in ("unseen", "taught") else types
                    finder = TopicFinder(self.models, without_wording(known, wording), weights)
                    shown = self._decided(each, contract, chance) if "taught" in kind else ()
                    within = scopes[id(types)] if known is types else unaware(scopes[id(types)], finder, each.name)
                    topic = finder.topic(wording, *shown)
                    yield Request(within, contract.id, topic, right or [], kind, each.topic)
        finder = TopicFinder(self.models, whole, weights)
        topic_scope = cache(lambda document: TopicScope(finder, self.scope(document)))
        rules = [t for t in examples(self.data) if t.style == "rule"]
        self.models.embed(texts := [text for t in rules for text in (t.true, t.false, t.lookalike)])
        self.finely(texts)  # At once, which is faster.
        for twins in rules:
            within, met = topic_scope(twins.document), random.Random(twins.true).random() < 0.5
            right = [row for rows in deciding_rows(twins, self.scope(twins.document), self.data) for row in rows]
            if right:
                topic = finder.topic(twins.true if met else twins.false)
                unmet = Stance.CONTRADICTS if twins.refuted else Stance.LEAVES_OPEN
                yield Request(within, twins.document, topic, right, "rule", stance=Stance.SUPPORTS if met else unmet)
            if twins.lookalike:
                yield Request(within, twins.document, finder.topic(twins.lookalike), [], "rule")

    def statement(self, request: Request) -> str:
        return self._roles(request.document).named(request.topic.text)

    def case(self, request: Request) -> Case:
        listed = self.scope(request.document).shortlist(self.statement(request), vector=request.topic.vector)
        rows, signals = request.within.signals(request.topic, listed)
        self.signal_names = list(signals)
        table = np.column_stack(list(signals.values()))
        return Case(table, np.isin(rows, request.right), request.kind, request.name, absent=not request.right)

    def _decided(self, each: Written, contract: Contract, chance: random.Random) -> tuple[list[str], list[str]]:
        """What a reviewer would have picked in other contracts, and the nearest clauses where she found a gap."""
        others = [other for other in self.held_out if other is not contract]
        picked = [c.clauses[chance.choice(at)].wording for c in others if (at := c.marked.get(each.topic))]
        lacking = [other for other in others if each.topic not in other.marked]
        gaps = chance.sample(lacking, min(len(lacking), chance.choice((0, 1, 4))))
        rejected = [self._nearest(other.id, each.wordings[0]) for other in gaps]
        return chance.sample(picked, min(len(picked), chance.choice((1, 2, 5, 5, 20)))), rejected

    def _nearest(self, document: str, wording: str) -> str:
        scope = self.scope(document)
        return scope.index.wording(int((scope.vectors[0] @ self.models.embed([wording])[0]).argmax()))


def _regression(terms: csc_array, right: np.ndarray, weights: np.ndarray) -> tuple[csr_array, float]:
    """Over the terms of the type's own examples, and those that are common enough to speak against it."""
    columns = np.flatnonzero((terms.T @ right.astype(np.float32) > 0) | (np.diff(terms.indptr) >= COMMON))
    model, kept = LogisticRegression(C=3, solver="liblinear", intercept_scaling=5, tol=0.003), weights > 0
    found = model.fit(terms[:, columns].tocsr()[kept], right[kept], weights[kept]).coef_[0]
    best = np.sort(np.argsort(-np.abs(found))[:TERMS_KEPT])
    row = csr_array((found[best].astype(np.float32), columns[best], [0, len(best)]), shape=(1, COLUMNS))
    return row, model.intercept_[0]


def without_wording(types: ClauseTypes, wording: str) -> ClauseTypes:
    kept = types.wordings != wording
    fields = ("wordings", "wording_types", "wording_vectors")
    return replace(types, **{name: getattr(types, name)[kept] for name in fields})


def without(types: ClauseTypes, names: Collection[str]) -> ClauseTypes:
    kept = ~np.isin(types.names, list(names))
    asked, by_type = kept[types.wording_types], ("names", "sizes", "weights", "biases", "centres", "fine_centres")
    return replace(
        types,
        **{name: getattr(types, name)[kept] for name in by_type},
        wordings=types.wordings[asked],
        wording_vectors=types.wording_vectors[asked],
        wording_types=(np.cumsum(kept) - 1)[types.wording_types[asked]].astype(np.int32),
    )


def unaware(scope: TopicScope, finder: TopicFinder, name: str) -> TopicScope:
    """As if it had been made with a finder that lacks that type, without reading its clauses again."""
    other = copy.copy(scope)
    other._finder, other._log_odds = finder, scope._log_odds[:, scope._finder.types.names != name]
    return other


def fit(cases: Sequence[Case], penalty: float = PENALTY) -> np.ndarray:
    """The weights under which the right candidates together are likeliest, or none where the topic is absent."""
    cases = [case for case in cases if case.absent or case.right.any()]
    signals, right = np.vstack([case.signals for case in cases]), np.concatenate([case.right for case in cases])
    owner = np.repeat(np.arange(len(cases)), [len(case.right) for case in cases])
    absent = np.array([case.absent for case in cases])
    scale = signals.std(0) + (signals.std(0) == 0)
    signals = (signals / scale).astype(np.float32)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp((signals @ weights.astype(np.float32)).clip(-200, 200).astype(float))
        every, wanted = np.bincount(owner, odds) + 1, np.bincount(owner, odds * right) + absent
        shares = (odds / every[owner] - odds * right / wanted[owner]).astype(np.float32)
        return np.log(every / wanted).sum() + penalty * weights @ weights, shares @ signals + 2 * penalty * weights

    start = np.zeros(signals.shape[1])
    return np.asarray(minimize(loss, start, jac=True, method="BFGS", options={"maxiter": 200, "gtol": 0.1}).x / scale)


def report(cases: Sequence[Case], weights: np.ndarray) -> None:
    tallies: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for case in cases:
        scores = case.signals @ weights
        tally, present, right = tallies[case.kind], np.exp(scores).sum() > 1, case.right[np.argsort(-scores)]
        if case.absent:
            tally["absent, and called so"].append(not present)
        else:
            tally["first"].append(right[0])
            tally["in three"].append(right[:3].any())
            tally["present, and in two"].append(present and right[:2].any())
    for kind, tally in tallies.items():
        print(f"{kind}:", "; ".join(f"{name} {np.mean(each):.2f} of {len(each)}" for name, each in tally.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--without", nargs="*", default=[], help="CUAD topics; writes weights that never saw them")
    options = parser.parse_args()
    training = Training(options.data, options.cache)
    whole, few = training.types(training.others), training.types(training.others, FEW)
    fitted_on = {"contracts": "cuad-training (CC BY 4.0)", "embedder": whole.embedder, "numbers": "float16"}
    weights = TopicWeights(types=training.type_weights(whole), clauses={}, fitted_on=fitted_on)
    cases = list(map(training.case, training.requests(whole, few, weights)))
    whole.save(options.cache / HELD_OUT_TYPES[0])
    few.save(options.cache / HELD_OUT_TYPES[1])

    def fitted(chosen: Sequence[Case]) -> TopicWeights:
        found = dict(zip(training.signal_names, fit(chosen).round(3).tolist(), strict=True))
        return weights.model_copy(update={"clauses": found, "fitted_on": fitted_on | {"requirements": len(chosen)}})

    if options.without:
        unseen = fitted([case for case in cases if case.topic not in options.without])
        (options.cache / "topics-without.json").write_text(unseen.model_dump_json())
    report(cases, np.array(list((shipped := fitted(cases)).clauses.values())))
    topics.FITTED.write_text(shipped.model_dump_json(indent=2) + "\n")
    training.types(training.contracts).save(clause_types.FITTED)


if __name__ == "__main__":
    main()
