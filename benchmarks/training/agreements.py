"""Requirements put to whole agreements, which meet a duty in loose or referring words, weaken it or leave it out.

In `agreements/`, `# title` opens an agreement, and `? name: text` is a way of requiring a duty: of every agreement in
the file, or of the one in which it stands. A clause with `{+name}` meets that duty, one with `{~name}` falls short of
it, and one with `{!name}` conflicts with it. All are model-written and model-labelled.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.training.cache import FolderStore, RememberingModels
from benchmarks.training.examples import HERE, as_reading, places
from benchmarks.training.fit_clause_types import Request
from workbench.checklists.roles import Roles
from workbench.documents import Reading
from workbench.evidence import Finder
from workbench.evidence.clauses import clause_index
from workbench.evidence.topics import TopicFinder, TopicRanking, TopicScope
from workbench.judge.opinion import Stance
from workbench.settings.models import ModelSettings

STANCES = {"+": Stance.SUPPORTS, "~": Stance.LEAVES_OPEN, "!": Stance.CONTRADICTS}
# A marked clause is known by this many characters before its mark.
BEFORE_MARK = 30

_WORDING = re.compile(r"^\? (\w+): (.*)\n", re.MULTILINE)
_MARK = re.compile(r" \{(.*?)\}")


@dataclass(frozen=True)
class Agreement:
    reading: Reading
    wordings: dict[str, list[str]]
    marked: dict[str, list[int]]
    """The positions of each duty's clauses. A duty that is not listed is absent."""
    stances: dict[str, Stance]

    def meeting(self, name: str) -> list[str]:
        clauses = clause_index(self.reading).units
        return [clauses[at].text for at in self.marked[name]] if self.stances.get(name) is Stance.SUPPORTS else []


def agreements() -> Iterator[Agreement]:
    for file in sorted((HERE / "agreements").glob("*.txt")):
        shared, *texts = re.split(r"^(?=# )", file.read_text(encoding="utf-8"), flags=re.MULTILINE)
        for number, text in enumerate(texts):
            wordings = defaultdict(list)
            for name, wording in _WORDING.findall(shared + text):
                wordings[name].append(wording)
            yield _agreement(f"{file.stem}-{number}.md", _WORDING.sub("", text).replace("\n", "\n\n"), wordings)


def _agreement(file_name: str, text: str, wordings: dict[str, list[str]]) -> Agreement:
    reading = as_reading(file_name, _MARK.sub("", text).encode())
    spans = [clause.span for clause in clause_index(reading).units]
    marked, stances = defaultdict(list), {}
    for mark in _MARK.finditer(text):
        [place] = places(_MARK.sub("", text[: mark.start()]).splitlines()[-1][-BEFORE_MARK:], reading.text)
        rows = [at for at, span in enumerate(spans) if span and span.start < place.end <= span.end]
        for label in mark[1].split():
            marked[label[1:]] += rows
            stances[label[1:]] = STANCES[label[0]]
    return Agreement(reading, wordings, dict(marked), stances)


def agreement_findings(store: FolderStore) -> Iterator[tuple[Request, TopicRanking]]:
    """Each duty is asked in up to two wordings, and the first again with clauses from other agreements as examples."""
    models, chance, every = RememberingModels(ModelSettings(), store), random.Random(0), list(agreements())
    finder, topics = Finder(models, store), TopicFinder(models)
    for each in every:
        within, roles = TopicScope(topics, finder.scope([each.reading])), Roles([each.reading])
        for name, wordings in each.wordings.items():
            alike = (other for other in every if other is not each and other.wordings.get(name) == wordings)
            examples = [clause for other in alike for clause in other.meeting(name)]
            shown = chance.sample(examples, min(len(examples), chance.choice((2, 5, 5))))
            asked = chance.sample(wordings, min(len(wordings), 2))
            kind = "duty" if examples else "own rule"
            ways = [(kind, topics.topic(wording)) for wording in asked]
            ways += [("duty, taught", topics.topic(asked[0], shown))] if shown else []
            for way, topic in ways:
                stance = each.stances.get(name, Stance.UNRELATED)
                request = Request(within, each.reading.id, topic, each.marked.get(name, []), way, stance=stance)
                yield request, within.find(topic, roles.named(topic.text))
