"""Takes a chat's reply apart: its claim graphs, what the model thought aloud, and its prose."""

import json
import re
from dataclasses import dataclass

from workbench.documents import Range

FENCE_REACH = 40

# Thinking opens or closes, or an object opens: with a key in any quotation marks, or in none.
_LANDMARK = re.compile(
    r"""(?P<opens> <think(?:ing)?> ) | (?P<closes> </think(?:ing)?> ) | \{ \s{0,200} (?: ["“'] | \w{1,30} \s? : )""",
    re.VERBOSE | re.IGNORECASE,
)
_THINKING_ENDS = re.compile(r"</think(?:ing)?>|\Z", re.IGNORECASE)
# A fence opens or closes a line, which one inside a JSON string never does.
_BROKEN_ENDS = re.compile(r"^[ \t]{0,8}(?:```|~~~)|```[ \t\r]{0,8}$|</think(?:ing)?>|\Z", re.MULTILINE | re.IGNORECASE)
_GRAPH_KEY = re.compile(r"""["“'{,\s]nodes["”']?\s{0,9}:\s{0,200}\[|ansvar\.claim-graph""")
_FENCE_BEFORE = re.compile(r"(?:`{3,5}|~{3,5})[ \t]?\w{0,12}\s*\Z")
_FENCE_AFTER = re.compile(r"\s*(?:`{3,5}|~{3,5})")
_DECODER = json.JSONDecoder(strict=False)


@dataclass(frozen=True)
class Reply:
    text: str
    graphs: tuple[Range, ...]
    """Outside the thinking. One whose JSON is broken counts, or an earlier draft would be checked in its place."""
    thinking: tuple[Range, ...]

    @property
    def prose(self) -> str:
        """All but the thinking, the graphs and their fences."""
        kept, at = [], 0
        for place in sorted([*self.thinking, *map(self._with_fences, self.graphs)], key=lambda place: place.start):
            kept.append(self.text[at : max(at, place.start)])
            at = place.end
        return "\n\n".join(filter(None, (piece.strip() for piece in [*kept, self.text[at:]]))) if kept else self.text

    def _with_fences(self, graph: Range) -> Range:
        before = _FENCE_BEFORE.search(self.text, max(0, graph.start - FENCE_REACH), graph.start)
        after = _FENCE_AFTER.match(self.text, graph.end)
        return Range(start=before.start() if before else graph.start, end=after.end() if after else graph.end)


def read_reply(text: str) -> Reply:
    graphs: list[Range] = []
    thinking: list[Range] = []
    at = 0
    while found := _LANDMARK.search(text, at):
        if found["opens"]:
            at = _next(_THINKING_ENDS, text, found.end()).end()
            thinking.append(Range(start=found.start(), end=at))
        elif found["closes"]:  # Some chats open the thinking out of sight, so all before this was part of it.
            at = found.end()
            graphs, thinking = [], [Range(start=0, end=at)]
        else:
            at = _end_of_object(text, found.start())
            if _GRAPH_KEY.search(text, found.start(), at):
                graphs.append(Range(start=found.start(), end=at))
    return Reply(text, tuple(graphs), tuple(thinking))


def as_reply(graph: str, prose: str | None) -> str:
    """A graph's JSON and its prose answer in one text, as a chat would give them."""
    return f"{prose.strip()}\n\n```json\n{graph.strip()}\n```" if prose else graph


def _end_of_object(text: str, start: int) -> int:
    try:
        return _DECODER.raw_decode(text, start)[1]
    except (ValueError, RecursionError):
        return _next(_BROKEN_ENDS, text, start).start()


def _next(pattern: re.Pattern[str], text: str, start: int) -> re.Match[str]:
    return next(pattern.finditer(text, start))
