"""What the finder returns for the training requirements, on contracts that its clause types never saw."""

import random
from functools import cache
from pathlib import Path

from benchmarks.training.cache import FolderStore
from benchmarks.training.fit_clause_types import HELD_OUT_TYPES, Request, Training
from workbench.evidence.clause_types import fitted_types
from workbench.evidence.topics import FITTED, TopicRanking, TopicWeights
from workbench.models.linear import fitted

# The judge's reading is slow, so it sees these shares. Each of CUAD's topics is asked of each contract in five ways.
OF_TOPICS, OF_RULES = 0.08, 0.3


@cache
def findings(data: Path, store: FolderStore) -> list[tuple[Request, TopicRanking]]:
    """`fit_clause_types` must have run with the same cache."""
    training, chance = Training(data, store.folder), random.Random(0)
    whole, few = (fitted_types(store.folder / name) for name in HELD_OUT_TYPES)
    requests = training.requests(whole, few, fitted(TopicWeights, FITTED))
    chosen = [each for each in requests if chance.random() < (OF_TOPICS if each.name else OF_RULES)]
    return [(each, each.within.find(each.topic, training.statement(each))) for each in chosen]
