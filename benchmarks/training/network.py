"""The judge's head in torch, for fitting. `workbench.judge.head.Head` computes the same from its weights."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from benchmarks.training.lesson import Lesson
from workbench.judge.head import code_signals, token_states
from workbench.judge.opinion import Fault, Question, Stance
from workbench.models.nli import Encoding
from workbench.models.transformer import device_and_dtype

WIDTH, SOURCE_WIDTH = 128, 64
EPOCHS = 12
BATCH = 48
RATE = 0.002
# The layers that read the hidden states have thousands of inputs, and learn at this fraction of the rate.
WIDE_SHARE = 0.4
DECAY = 0.1
DROPOUT, STATE_DROPOUT = 0.25, 0.3
# How much the words and the kind of a fault count beside the verdict.
WORDS_WEIGHT, FAULT_WEIGHT = 2.0, 0.3
# What each question adds to the shared verdict is learned at this fraction of the rate.
OWN_SHARE = 0.5
NUMBERS = device_and_dtype(float32=False)[1]


@dataclass(frozen=True)
class Sample:
    lesson: Lesson
    first: torch.Tensor
    said: torch.Tensor
    known: torch.Tensor
    wrong: torch.Tensor | None
    """Which of the statement's tokens are wrong, where that is known."""
    source: torch.Tensor
    against: torch.Tensor | None
    """The clause's tokens that the statement goes against, or the condition that it drops."""

    @classmethod
    def of(cls, lesson: Lesson, encoding: Encoding) -> "Sample":
        states, said, source = torch.from_numpy(token_states(encoding)).half(), encoding.sides == 1, encoding.sides == 0
        wrong = _within(encoding.offsets[said], _wrong_places(lesson))
        against = _within(encoding.offsets[source], _places(lesson.against, lesson.premise))
        is_true = lesson.stance is Stance.SUPPORTS
        return cls(
            lesson,
            states[0].clone(),
            states[said],
            torch.from_numpy(code_signals(lesson.premise, lesson.statement)),
            wrong if wrong.any() or is_true else None,
            states[source, : encoding.states.shape[-1]],
            against if against.any() or is_true else None,
        )


class Network(torch.nn.Module):
    def __init__(self, example: Sample, centre: torch.Tensor, spread: torch.Tensor) -> None:
        super().__init__()
        self.centre, self.spread, known = centre, spread, len(example.known)
        shapes = {
            "said": (len(centre), WIDTH),
            "source": (example.source.shape[1], SOURCE_WIDTH),
            "first": (len(centre), WIDTH),
            "said_score": (WIDTH, 1),
            "source_score": (SOURCE_WIDTH, 1),
        }
        self.layers = torch.nn.ModuleDict({name: torch.nn.Linear(*shape) for name, shape in shapes.items()})
        pooled = 3 * WIDTH + 2 * SOURCE_WIDTH + 2 + known
        self.shared = torch.nn.Parameter(torch.zeros(pooled, len(Stance)))
        self.own = torch.nn.Parameter(torch.zeros(len(Question), pooled, len(Stance)))
        self.fault = torch.nn.Parameter(torch.zeros(pooled, len(Fault)))
        # Weights on thousands of inputs must move more slowly than those on a signal that is 0 or 1.
        self.gain = torch.tensor([1.0] * (pooled - known) + [6.0] * known)

    def loss(self, batch: Sequence[Sample]) -> torch.Tensor:
        said, wrong_loss = self._pooled("said", [each.said for each in batch], [each.wrong for each in batch])
        source, against_loss = self._pooled("source", [e.source for e in batch], [e.against for e in batch])
        first = self._read("first", torch.stack([each.first for each in batch]))
        pooled = torch.cat([said, source, first, torch.stack([each.known for each in batch])], 1) * self.gain
        lessons = [each.lesson for each in batch]
        asked = self._stance()[[list(Question).index(each.question) for each in lessons]]
        stances = torch.tensor([list(Stance).index(each.stance) for each in lessons])
        faults = torch.tensor([list(Fault).index(each.fault) if each.fault else -100 for each in lessons])
        losses = functional.cross_entropy((pooled[:, None] @ asked)[:, 0], stances, reduction="none")
        loss = (losses * torch.tensor([each.weight for each in lessons])).mean()
        loss += FAULT_WEIGHT * functional.cross_entropy(pooled @ self.fault, faults, reduction="sum") / len(batch)
        return loss + WORDS_WEIGHT * (wrong_loss + against_loss)

    def weights(self) -> dict[str, torch.Tensor]:
        return {
            **{name: layer.weight.T for name, layer in self.layers.items()},
            **{f"{name}_bias": layer.bias[None] for name, layer in self.layers.items()},
            "stance": self._stance() * self.gain[:, None],
            "fault": self.fault * self.gain[:, None],
        }

    def _read(self, name: str, states: torch.Tensor) -> torch.Tensor:
        """Standardising and dropping out are done to the weights, which are far fewer than the states."""
        layer, size = self.layers[name], states.shape[1]
        weight = layer.weight * functional.dropout(1 / self.spread[:size], STATE_DROPOUT)
        read = functional.linear(states.to(NUMBERS), weight.to(NUMBERS)) + (layer.bias - weight @ self.centre[:size])
        return functional.dropout(read.relu(), DROPOUT)

    def _pooled(
        self, side: str, states: list[torch.Tensor], marks: list[torch.Tensor | None]
    ) -> tuple[torch.Tensor, torch.Tensor | float]:
        """With the loss of the tokens' scores, for the texts whose marks are known."""
        lengths, flat = list(map(len, states)), self._read(side, torch.cat(states))
        scores = self.layers[f"{side}_score"](flat)[:, 0].split(lengths)
        tokens = pad_sequence(list(flat.split(lengths)), batch_first=True)
        padded = pad_sequence(list(scores), batch_first=True, padding_value=-1e4)
        worst, mean = (padded.softmax(1)[..., None] * tokens).sum(1), tokens.sum(1) / torch.tensor(lengths)[:, None]
        known = [each for each in zip(scores, marks, strict=True) if each[1] is not None]
        loss = functional.binary_cross_entropy_with_logits(*map(torch.cat, zip(*known, strict=True))) if known else 0.0
        return torch.cat([worst, mean, padded.amax(1, keepdim=True)], 1), loss

    def _stance(self) -> torch.Tensor:
        return self.shared + OWN_SHARE * self.own


def fit(samples: Sequence[Sample], folds: Sequence[int]) -> dict[str, np.ndarray]:
    """One network for each fold, fitted on the other folds."""
    some = torch.cat([each.said for each in samples[::10]]).float()
    centre, spread = some.mean(0), some.std(0)
    networks = []
    for fold in sorted(set(folds)):
        torch.manual_seed(fold)
        network = Network(samples[0], centre, spread)
        _train(network, [sample for sample, own in zip(samples, folds, strict=True) if own != fold])
        networks.append(network.weights())
    stacked = {name: torch.stack([one[name] for one in networks]) for name in networks[0]}
    return {name: tensor.detach().numpy() for name, tensor in (stacked | {"centre": centre, "spread": spread}).items()}


def _train(network: Network, samples: Sequence[Sample]) -> None:
    wide = [network.layers[name].weight for name in ("said", "source", "first")]
    rest = [each for each in network.parameters() if not any(each is one for one in wide)]
    optimiser = torch.optim.AdamW([{"params": wide}, {"params": rest}], weight_decay=DECAY, fused=True)
    batches = [batch.tolist() for _ in range(EPOCHS) for batch in torch.randperm(len(samples)).split(BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, [WIDE_SHARE * RATE, RATE], len(batches), pct_start=0.1)
    for batch in batches:
        optimiser.zero_grad()
        network.loss([samples[at] for at in batch]).backward()
        optimiser.step()
        schedule.step()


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
