"""The chance that a clause answers a question, and does not only come near it."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.ask.entailment import MOST_READ, Signals, odds_of, read_answer, signals_of
from workbench.ask.fitted import linear
from workbench.ask.lookup.candidates import Candidate
from workbench.models.nli import Encoding, Nli

# After the first, the judge's model reads a clause if the small models give it this share.
CHECKED_FROM = 0.04
ANSWERS_FROM = 0.5


def checked(candidates: Sequence[Candidate], nli: Nli) -> list[Candidate]:
    """The leading ones with their chances, the likeliest first; then the others."""
    read = [replace(each, signals=answer_signals(each, candidates, nli)) for each in leading(candidates)]
    read = [replace(each, chance=linear("answering").of(each.signals)["right"]) for each in read]
    # A recital binds nobody, and retells its article without the conditions.
    if any(each.chance >= ANSWERS_FROM and not each.clause.is_recital for each in read):
        read = [replace(each, chance=0.0) if each.clause.is_recital else each for each in read]
    return [*sorted(read, key=lambda each: -each.chance), *candidates[len(read) :]]


def leading(candidates: Sequence[Candidate]) -> list[Candidate]:
    return [each for at, each in enumerate(candidates[:MOST_READ]) if not at or each.share >= CHECKED_FROM]


def answer_signals(candidate: Candidate, among: Sequence[Candidate], nli: Nli) -> Signals:
    own, said = candidate.signals, signals_of(encoding_of(candidate, nli), nli)
    return own | {
        "share": odds_of(candidate.share),
        "best_reader": max(each.signals["reader"] for each in among),
        "entailed": said["entailed"] * (not own["yes_or_no"]),
        "neutral": said["neutral"] * (not own["yes_or_no"]),
        "neutral_on_yes_or_no": said["neutral"] * own["yes_or_no"],
        "probe": said["probe"],
        "probe_if_typed": said["probe"] * own["typed"],
    }


def encoding_of(candidate: Candidate, nli: Nli) -> Encoding:
    """A clause that settles a yes-or-no question either way is not neutral on "yes"."""
    answer = "yes" if candidate.signals["yes_or_no"] else candidate.words
    return read_answer(nli, candidate.clause.wording, candidate.question, answer)
