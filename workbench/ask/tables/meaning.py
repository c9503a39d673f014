"""How near two wordings are in meaning, for where they share few words."""

from collections.abc import Sequence

from workbench.errors import ModelUnavailableError
from workbench.models.local import LocalModels
from workbench.models.transformer import Floats


class Meaning:
    """Serves one question. Without a model all is 0, so that shared words alone decide and less is answered."""

    def __init__(self, models: LocalModels | None) -> None:
        self._models = models
        self._vectors: dict[str, Floats] = {}

    def prepare(self, texts: Sequence[str]) -> None:
        """Embeds in one batch what will be compared."""
        new = [text for text in dict.fromkeys(texts) if text not in self._vectors]
        if new and self._models:
            try:
                self._vectors.update(zip(new, self._models.embed(new), strict=True))
            except ModelUnavailableError:
                self._models = None

    def nearness(self, first: str, second: str) -> float:
        self.prepare([first, second])
        return float(self._vectors[first] @ self._vectors[second]) if self._models else 0.0
