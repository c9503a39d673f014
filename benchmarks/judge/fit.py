"""Fits the judge's combiner, and reports its figures on cases that it was not fitted on.

python benchmarks/judge/fit.py --data DIR --cache outputs.db [--write] [--misses]
"""

import argparse
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np
from cases import Case, compliance_cases, public_cases
from remembered import Outputs, RememberingModels, RememberingNli
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, f1_score

from workbench.claims.judge.attribution import as_judged
from workbench.claims.judge.combiner import Combiner, Logistic, Scale
from workbench.claims.judge.decision import Decision, decide, eligible
from workbench.claims.judge.passages import passages_of
from workbench.claims.judge.retrieval import Retriever
from workbench.claims.judge.signals import Trial, trials
from workbench.results.verification import Label
from workbench.settings.models import ModelSettings

SIZES = {"wice": 349, "factcheck": 600, "contractnli": 1037}
FOLDS = 5
FACT_SIGNALS = ("entailment", "contradiction", "words_found", "similarity", "names_lacking", "fusion")
RULE_SIGNALS = ("entailment", "similarity", "coverage", "length")
REFUTING_SIGNALS = ("contradiction", "fusion", "opposed")
# Ridge penalties, on signals of unit variance and on the gist's main components.
PENALTY, GIST_PENALTY, GIST_COMPONENTS = 3.0, 60.0, 100
# Chosen on the held-out figures. A rule needs more, since a wrong "supported" costs most there.
FACT_THRESHOLDS = {"supported_from": 0.27, "likely_from": 0.8, "refuted_from": 0.3}
RULE_THRESHOLDS = {"supported_from": 0.61, "likely_from": 0.8, "refuted_from": 0.2}


@dataclass(frozen=True, eq=False)
class Read:
    case: Case
    is_rule: bool
    trials: list[Trial]

    @property
    def supported(self) -> bool:
        return self.case.label is Label.SUPPORTED


Result = tuple[Read, Decision]


def read_all(cases: Sequence[Case], models: RememberingModels) -> list[Read]:
    nli, retrievers, reads = RememberingNli(models), {}, []
    for case in cases:
        if case.file_name not in retrievers:
            retrievers[case.file_name] = Retriever(passages_of(case.reading), models, None)
        found = retrievers[case.file_name].find(as_judged(case.claim))
        reads.append(Read(case, found.is_rule, trials(found, nli)))
    return [read for read in reads if read.trials]


def logistic(
    rows: list[Trial],
    truth: list[bool],
    names: Sequence[str],
    weights: list[float] | None = None,
    *,
    gist: bool = False,
) -> Logistic:
    signals = np.array([[row.signals[name] for name in names] for row in rows])
    spread = signals.std(0) * PENALTY**0.5
    columns = [(signals - signals.mean(0)) / spread]
    if gist:
        gists = np.array([row.gist for row in rows])
        standard = (gists - gists.mean(0)) / gists.std(0)
        sizes, axes = np.linalg.eigh(standard.T @ standard / len(rows))
        # Halfway to whitening: the small components count, but less.
        basis = axes[:, -GIST_COMPONENTS:] / (sizes[-GIST_COMPONENTS:] * sizes[-20]) ** 0.25 / GIST_PENALTY**0.5
        columns.append(standard @ basis)
    model = LogisticRegression(max_iter=500).fit(np.hstack(columns), truth, weights)
    own = model.coef_[0, : len(names)] / spread
    head = (basis @ model.coef_[0, len(names) :] / gists.std(0)).astype(float).round(5) if gist else np.zeros(0)
    return Logistic(
        intercept=round(float(model.intercept_[0] - own @ signals.mean(0)), 4),
        weights=dict(zip(names, own.round(4).tolist(), strict=True)),
        gist_weights=tuple(head.tolist()),
        usual_gist=round(float(gists.mean(0) @ head), 4) if gist else 0,
    )


def support(reads: list[Read], names: Sequence[str]) -> Logistic:
    """Which reading bears a claim out is not labelled, so the model of each round picks it for the next."""
    usable = [(read, [each for each in eligible(read.trials) if each.gist is not None]) for read in reads]
    usable = [(read, sound) for read, sound in usable if sound]
    # A recurring claim's two outcomes weigh the same, so that nothing is gained by learning what it usually is.
    seen, same = Counter(r.case.claim for r in reads), Counter((r.case.claim, r.supported) for r in reads)
    weights = [
        (seen[read.case.claim] + 2) / (2 * same[read.case.claim, read.supported] + 2)
        if read.case.set == "contractnli"
        else 1
        for read, _ in usable
    ]
    model = Logistic(intercept=0, weights={"entailment": 0.3, "fusion": 6})
    for _ in range(2):
        rows = [max(sound, key=lambda each: model.chance(each.signals, each.gist)) for _, sound in usable]
        model = logistic(rows, [read.supported for read, _ in usable], names, weights, gist=True)
    return model


def fit(reads: list[Read]) -> Combiner:
    facts = support([read for read in reads if not read.is_rule], FACT_SIGNALS)
    rules = support([read for read in reads if read.is_rule], RULE_SIGNALS)
    against = [max(read.trials, key=lambda trial: trial.inference.contradiction) for read in reads]
    return Combiner(
        nli_model=ModelSettings().nli,
        facts=Scale(support=facts, **FACT_THRESHOLDS),
        rules=Scale(support=rules, **RULE_THRESHOLDS),
        refutation=logistic(against, [read.case.label is Label.REFUTED for read in reads], REFUTING_SIGNALS),
    )


def judged(reads: list[Read], combiner: Combiner) -> list[Result]:
    return [(read, decide(read.trials, combiner.rules if read.is_rule else combiner.facts, combiner)) for read in reads]


def held_out(reads: list[Read], key: Callable[[Case], str]) -> list[Result]:
    folds = {read: zlib.crc32(key(read.case).encode()) % FOLDS for read in reads}
    return [
        result
        for fold in range(FOLDS)
        for result in judged([r for r in reads if folds[r] == fold], fit([r for r in reads if folds[r] != fold]))
    ]


def report(title: str, results: list[Result]) -> None:
    wanted, got = [read.case.label.value for read, _ in results], [decision.label.value for _, decision in results]
    truth, called = np.array(wanted) == "supported", np.array(got) == "supported"
    likely = np.array([decision.likely for _, decision in results])
    claims = np.array([read.case.claim for read, _ in results])
    figures = {"balanced accuracy": balanced_accuracy_score(truth, called)}
    if "refuted" in wanted:
        figures["macro F1"] = f1_score(wanted, got, average="macro")
        figures["refuted called supported"] = called[np.array(wanted) == "refuted"].mean()
    if results[0][0].case.set == "contractnli":
        mixed = [claims == claim for claim in set(claims) if len(set(truth[claims == claim])) == 2]
        figures["within claim"] = np.mean([balanced_accuracy_score(truth[each], called[each]) for each in mixed])
    print(f"{title}, {len(results)} claims:", ", ".join(f"{name} {value:.3f}" for name, value in figures.items()))
    refuted = np.array(got) == "refuted"
    print(
        f"    supported: {(truth & called).sum()} right of {called.sum()}, and {truth.sum()} to be found;",
        f"likely: {(truth & likely).sum()} right of {likely.sum()};",
        f"refuted: {(refuted & (np.array(wanted) == 'refuted')).sum()} right of {refuted.sum()}",
    )


def report_kinds(results: list[Result], *, misses: bool) -> None:
    kinds = defaultdict(list)
    for read, decision in results:
        kinds[read.case.kind].append(decision.label is Label.SUPPORTED)
        if misses and read.supported != (decision.label is Label.SUPPORTED):
            print(f"    {decision.label} {decision.confidence:.2f} {read.case.claim} {decision.differences or ''}")
    print("    called supported:", ", ".join(f"{kind} {sum(each)}/{len(each)}" for kind, each in kinds.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True, help="keeps the models' outputs between runs")
    parser.add_argument("--write", action="store_true", help="replace the judge's weights.json")
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    models = RememberingModels(Outputs(args.cache))
    cases = [case for name, size in SIZES.items() for case in public_cases(args.data, name)[:size]]
    reads = read_all([*cases, *compliance_cases(args.data)], models)
    # A fact-checked claim recurs with several passages, so there the claim is what must not be shared.
    by_document = held_out(reads, lambda case: case.claim if case.set == "factcheck" else case.file_name)
    for name in (*SIZES, "compliance-claims"):
        report(f"{name}, split by document", [each for each in by_document if each[0].case.set == name])
    report_kinds([each for each in by_document if each[0].case.kind], misses=args.misses)
    by_claim = held_out(reads, lambda case: case.claim)
    report("contractnli, split by claim", [each for each in by_claim if each[0].case.set == "contractnli"])
    combiner = fit(reads)
    unseen = judged(read_all(compliance_cases(args.data, "compliance-unseen"), models), combiner)
    report("compliance-unseen, never fitted on", unseen)
    report_kinds(unseen, misses=args.misses)
    if args.write:
        Path(str(files("workbench.claims.judge") / "weights.json")).write_text(combiner.model_dump_json() + "\n")


if __name__ == "__main__":
    main()
