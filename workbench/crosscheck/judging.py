"""Decides whether two statements speak of the same thing, and then whether they agree."""

from workbench.crosscheck.candidates import Pair
from workbench.crosscheck.opinions import Opinions
from workbench.crosscheck.results import Basis, FindingKind
from workbench.crosscheck.verdicts import Verdict


def promise(pair: Pair) -> float:
    """How much a pair deserves a model's time. 0 where code has settled it."""
    return pair.nearness if min(pair.leads) >= 0 and pair.nearness >= 0.4 else 0


def judge_pair(pair: Pair, opinions: Opinions) -> Verdict | None:
    a, b, channels = pair.a, pair.b, frozenset(pair.channels)
    rivals = [(x, y) for x in a.figures for y in b.figures if x.comparable(y) and not (x.weak or y.weak)]
    if rivals and not any(x.satisfies(y) or y.satisfies(x) for x, y in rivals):
        x, y = rivals[0]
        explanation = f"{x.text} in {a.source.name}, {y.text} in {b.source.name}."
        marked = [x.text], [y.text]
        return Verdict(FindingKind.CONTRADICTION, a, b, pair.nearness, Basis.VALUES, explanation, marked, channels)
    views = [opinions.infer(a.source.id, one.gist, other.gist) for one, other in ((a, b), (b, a))]
    if not rivals and (against := min(view.contradiction for view in views)) > 0.5:
        explanation = "A model reads these as saying opposite things."
        return Verdict(FindingKind.CONTRADICTION, a, b, against * 0.7, Basis.NLI, explanation, channels=channels)
    if a.is_duty != b.is_duty and max(view.contradiction for view in views) < 0.5:
        duty, fact = (a, b) if a.is_duty else (b, a)
        explanation = f"{fact.source.name} seems to show what {duty.source.name} requires."
        confidence = pair.nearness if fact.is_past else pair.nearness / 2
        return Verdict(FindingKind.SUPPORT, duty, fact, confidence, Basis.NLI, explanation, channels=channels)
    return None
