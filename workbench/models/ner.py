"""Names of people, firms and places, as a local token classifier finds them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from workbench.documents import Range
from workbench.models.local import LocalModels
from workbench.progress import Progress, silent

# Even at two characters a token, as in a table of codes, a window fits the model's 512.
_WINDOW = re.compile(r"\S.{0,998}(?!\S)|\S{1,999}", re.DOTALL)


class Name(Range):
    label: str
    """The model's own, such as PER, ORG, LOC or MISC."""


def find_names(models: LocalModels, texts: Sequence[str], progress: Progress = silent) -> list[list[Name]]:
    """The names in each text, in order. Raises `ModelUnavailableError` when the model cannot be had."""
    tagger = models.transformer(models.settings.ner, "AutoModelForTokenClassification", progress=progress)
    windows = [(index, window) for index, text in enumerate(texts) for window in _WINDOW.finditer(text)]
    labels = tagger.labels
    names: list[list[Name]] = [[] for _ in texts]
    for batch in tagger.batches([window[0] for _, window in windows], progress=progress, stage="Finding names"):
        best = batch.outputs["logits"].argmax(axis=-1)
        for row, encoding, tags in zip(batch.indexes, batch.encodings, best, strict=True):
            index, window = windows[row]
            names[index] += _joined(encoding, [labels[tag] for tag in tags], window.start())
    return [sorted(found, key=lambda name: name.start) for found in names]


def _joined(encoding: Any, tags: Sequence[str], shift: int) -> Iterator[Name]:
    """Joins tokens into names. A word has the tag of its first piece, as in the model's training."""
    name: Name | None = None
    last_word = None
    for word, (start, end), tag in zip(encoding.word_ids, encoding.offsets, tags, strict=False):
        if word is None:
            continue
        position, _, label = tag.rpartition("-")
        if name and (word == last_word or (label == name.label and position != "B")):
            name = Name(start=name.start, end=shift + end, label=name.label)
        elif word != last_word:
            if name:
                yield name
            name = None if label == "O" else Name(start=shift + start, end=shift + end, label=label)
        last_word = word
    if name:
        yield name
