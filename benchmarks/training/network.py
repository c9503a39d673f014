"""The judge's head in torch, for fitting. `workbench.judge.head.Head` computes the same from its weights."""

import difflib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from benchmarks.training.lesson import Lesson
from workbench.judge.head import code_signals, token_states
from workbench.judge.opinion import Fault, Question, Stance
from workbench.models.nli import Encoding

WIDTH = 48
EPOCHS = 8
BATCH = 48
RATE = 0.002
TOP_UP_EPOCHS, TOP_UP_RATE = 2, 0.0005
DECAY = 0.1
DROPOUT = 0.25
RIDGE = 0.2
# How much the words and the kind of a fault count beside the verdict.
WORDS_WEIGHT, FAULT_WEIGHT = 2.0, 0.3
# What each question adds to the shared verdict is learned at this fraction of the rate.
OWN_SHARE = 0.5


@dataclass(frozen=True)
class Sample:
    lesson: Lesson
    first: torch.Tensor
    said: torch.Tensor
    known: torch.Tensor
    wrong: torch.Tensor | None
    """Which of the statement's tokens are wrong, where that is known."""
    source: torch.Tensor
    against: torch.Tensor
    """The clause's tokens that the statement goes against, or the condition that it drops."""

    @classmethod
    def of(cls, lesson: Lesson, encoding: Encoding) -> "Sample":
        states, said, source = torch.from_numpy(token_states(encoding)).half(), encoding.sides == 1, encoding.sides == 0
        wrong = _within(encoding.offsets[said], _wrong_places(lesson))
        against = _within(encoding.offsets[source], _places(lesson.against, lesson.premise))
        known = torch.from_numpy(code_signals(lesson.premise, lesson.statement))
        return cls(
            lesson,
            states[0].clone(),
            states[said],
            known,
            wrong if wrong.any() or lesson.stance is Stance.SUPPORTS else None,
            states[source],
            against,
        )


class Network(torch.nn.Module):
    def __init__(self, size: int, known: int) -> None:
        super().__init__()
        pooled = 3 * WIDTH + 1 + known
        self.token, self.first, self.wrong = (
            torch.nn.Linear(*shape) for shape in ((size, WIDTH), (size, WIDTH), (WIDTH, 1))
        )
        self.shared = torch.nn.Parameter(torch.zeros(pooled, len(Stance)))
        self.own = torch.nn.Parameter(torch.zeros(len(Question), pooled, len(Stance)))
        self.fault = torch.nn.Parameter(torch.zeros(pooled, len(Fault)))
        # Weights on thousands of inputs must move more slowly than those on a signal that is 0 or 1.
        self.register_buffer("gain", torch.tensor([1.0] * (pooled - known) + [6.0] * known))

    def loss(self, batch: Sequence[Sample], centre: torch.Tensor, spread: torch.Tensor) -> torch.Tensor:
        def layer(linear: torch.nn.Linear, states: torch.Tensor) -> torch.Tensor:
            return functional.dropout(linear((states.float() - centre) / spread).relu(), DROPOUT)

        lengths = [len(each.said) for each in batch]
        flat = layer(self.token, torch.cat([each.said for each in batch]))
        scores = self.wrong(flat)[:, 0].split(lengths)
        tokens = torch.nn.utils.rnn.pad_sequence(list(flat.split(lengths)), batch_first=True)
        wrong = torch.nn.utils.rnn.pad_sequence(list(scores), batch_first=True, padding_value=-1e4)
        parts = [
            (wrong.softmax(1)[..., None] * tokens).sum(1),
            tokens.sum(1) / torch.tensor(lengths)[:, None],
            layer(self.first, torch.stack([each.first for each in batch])),
            wrong.amax(1, keepdim=True),
            torch.stack([each.known for each in batch]),
        ]
        pooled, lessons = torch.cat(parts, 1) * self.gain, [each.lesson for each in batch]
        asked = self._stance()[[list(Question).index(each.question) for each in lessons]]
        stances = torch.tensor([list(Stance).index(each.stance) for each in lessons])
        faults = torch.tensor([list(Fault).index(each.fault) if each.fault else -100 for each in lessons])
        marked = [(score, each.wrong) for score, each in zip(scores, batch, strict=True) if each.wrong is not None]
        losses = functional.cross_entropy((pooled[:, None] @ asked)[:, 0], stances, reduction="none")
        loss = (losses * torch.tensor([each.weight for each in lessons])).mean()
        loss += FAULT_WEIGHT * functional.cross_entropy(pooled @ self.fault, faults, reduction="sum") / len(batch)
        if marked:
            loss += WORDS_WEIGHT * functional.binary_cross_entropy_with_logits(
                *map(torch.cat, zip(*marked, strict=True))
            )
        return loss

    def weights(self) -> dict[str, torch.Tensor]:
        layers = {name: getattr(self, name) for name in ("token", "first", "wrong")}
        return {
            **{name: layer.weight.T for name, layer in layers.items()},
            **{f"{name}_bias": layer.bias[None] for name, layer in layers.items()},
            "stance": self._stance() * self.gain[:, None],
            "fault": self.fault * self.gain[:, None],
        }

    def load(self, weights: Mapping[str, torch.Tensor]) -> None:
        """The reverse of `weights`."""
        stance = weights["stance"] / self.gain[:, None]
        state = {"shared": stance.mean(0), "own": (stance - stance.mean(0)) / OWN_SHARE, "gain": self.gain}
        for name in ("token", "first", "wrong"):
            state |= {f"{name}.weight": weights[name].T, f"{name}.bias": weights[f"{name}_bias"][0]}
        self.load_state_dict(state | {"fault": weights["fault"] / self.gain[:, None]})

    def _stance(self) -> torch.Tensor:
        return self.shared + OWN_SHARE * self.own


def fit(samples: Sequence[Sample], folds: Sequence[int]) -> dict[str, np.ndarray]:
    """One network for each fold, fitted on the other folds."""
    some = torch.cat([each.said for each in samples[::10]]).float()
    centre, spread = some.mean(0), some.std(0)
    networks = []
    for fold in sorted(set(folds)):
        others = [sample for sample, own in zip(samples, folds, strict=True) if own != fold]
        torch.manual_seed(fold)
        _train(network := Network(len(centre), len(samples[0].known)), others, centre, spread, EPOCHS, RATE)
        networks.append(network.weights() | {"dropped": _dropped(others, centre, spread)})
    stacked = {name: torch.stack([one[name] for one in networks]) for name in networks[0]}
    stacked |= {"centre": centre, "spread": spread, "against": _against(samples, centre, spread)}
    return {name: tensor.detach().numpy() for name, tensor in stacked.items()}


def top_up(fitted: Mapping[str, np.ndarray], samples: Sequence[Sample]) -> dict[str, np.ndarray]:
    """The fitted networks' weights after a little more training."""
    weights = {name: torch.from_numpy(fitted[name]).float() for name in fitted if name != "fitted_on"}
    networks = []
    for fold in range(len(weights["stance"])):
        torch.manual_seed(fold)
        network = Network(len(weights["centre"]), len(samples[0].known))
        network.load({name: weights[name][fold] for name in network.weights()})
        _train(network, samples, weights["centre"], weights["spread"], TOP_UP_EPOCHS, TOP_UP_RATE)
        networks.append(network.weights())
    return {name: torch.stack([one[name] for one in networks]).detach().numpy() for name in networks[0]}


def _train(
    network: Network, samples: Sequence[Sample], centre: torch.Tensor, spread: torch.Tensor, epochs: int, rate: float
) -> None:
    wide = [network.token.weight, network.first.weight]
    rest = [each for each in network.parameters() if not any(each is one for one in wide)]
    optimiser = torch.optim.AdamW([{"params": wide}, {"params": rest}], weight_decay=DECAY)
    batches = [batch.tolist() for _ in range(epochs) for batch in torch.randperm(len(samples)).split(BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, [rate / 4, rate], total_steps=len(batches), pct_start=0.1)
    for batch in batches:
        optimiser.zero_grad()
        network.loss([samples[at] for at in batch], centre, spread).backward()
        optimiser.step()
        schedule.step()


def _against(samples: Sequence[Sample], centre: torch.Tensor, spread: torch.Tensor) -> torch.Tensor:
    """A probe for the clause's words that a statement goes against."""
    torch.manual_seed(0)
    marked = [each for each in samples if each.against.any()]
    probe = torch.zeros(len(centre), requires_grad=True)
    optimiser = torch.optim.AdamW([probe], RATE / 4, weight_decay=DECAY)
    for batch in (batch for _ in range(EPOCHS) for batch in torch.randperm(len(marked)).split(BATCH // 4)):
        optimiser.zero_grad()
        for each in (marked[at] for at in batch):
            scores = ((each.source.float() - centre) / spread) @ probe
            functional.cross_entropy(scores, each.against / each.against.sum()).backward()
        optimiser.step()
    return probe


def _dropped(samples: Sequence[Sample], centre: torch.Tensor, spread: torch.Tensor) -> torch.Tensor:
    """A probe that tells a dropped condition's tokens from those of a clause that is fairly retold."""
    dropped = [each for each in samples if each.lesson.fault is Fault.CONDITION and each.against.any()]
    fair = [
        each for each in samples if each.lesson.stance is Stance.SUPPORTS and each.lesson.style in ("claim", "rule")
    ]
    states = torch.cat([*(each.source for each in dropped), *(each.source[::4] for each in fair)])
    states, targets = (states.float() - centre) / spread, torch.cat([each.against for each in dropped])
    products = states.T @ states + RIDGE * len(states) * torch.eye(len(centre))
    return torch.linalg.solve(products, states[: len(targets)].T @ targets)


def _wrong_places(lesson: Lesson) -> list[tuple[int, int]]:
    """A false statement's words that its true twin lacks."""
    if lesson.stance is Stance.SUPPORTS or not lesson.twin:
        return _places(lesson.claimed, lesson.statement)
    words, twin = list(re.finditer(r"\w+", lesson.statement)), re.findall(r"\w+", lesson.twin.lower())
    changes = difflib.SequenceMatcher(None, [word[0].lower() for word in words], twin, autojunk=False).get_opcodes()
    return [
        (words[start].start(), words[end - 1].end())
        for kind, start, end, _, _ in changes
        if kind != "equal" and end > start
    ]


def _places(words: str, text: str) -> list[tuple[int, int]]:
    found = re.search(r"\s+".join(map(re.escape, words.split())), text) if words.strip() else None
    return [found.span()] if found else []


def _within(offsets: np.ndarray, places: Sequence[tuple[int, int]]) -> torch.Tensor:
    return torch.tensor([any(start < high and end > low for low, high in places) for start, end in offsets]).float()
