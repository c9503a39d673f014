"""An item's three marks, which stay apart: what code found, what a model suggests and what a reviewer decided."""

from workbench.documents import Record
from workbench.ui.cards import Badge, Tone, badge, worst_tone


class Marks(Record):
    found: tuple[Badge, ...] = ()
    suggested: Badge | None = None
    decided: tuple[Badge, ...] = ()

    @property
    def badges(self) -> tuple[Badge, ...]:
        return *self.found, *filter(None, [self.suggested]), *self.decided

    @property
    def tone(self) -> Tone:
        """A model's doubt makes it worse. Neither a model nor a reviewer makes it better."""
        return worst_tone([*self.found, *filter(None, [self.suggested])])

    @property
    def markdown(self) -> str:
        return " ".join(map(badge, self.badges))
