"""Which conclusion of a report is open, which step beneath it, and how each step stands."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from workbench.graph.states import INPUTS, own_states, states_of
from workbench.results.graph import Finding, Kind, NodeResult, Report, State
from workbench.results.verification import JudgedClaim
from workbench.review.records import Action
from workbench.sources.shelf import split_reference
from workbench.sources.titles import missing_cited_as
from workbench.ui import address
from workbench.ui.cards import Tone
from workbench.ui.deciding import decision_marks
from workbench.ui.deciding.states import Mark, badge_of_state, mark_badges
from workbench.ui.review import wording
from workbench.ui.review.marks import Marks
from workbench.ui.served import workbench
from workbench.ui.suggestion import support_badge
from workbench.ui.titles import place, title_of


@dataclass(frozen=True)
class Selection:
    """A report, with the ids that the URL names. An id that the report lacks counts as none."""

    report: Report
    conclusion_id: str | None = None
    node_id: str | None = None
    decisions: Mapping[str, Mark] = field(default_factory=dict)
    titles: Mapping[str, str] = field(default_factory=dict)
    """How each document is cited on screen, by its name."""

    @classmethod
    def in_address(cls, report: Report) -> Self:
        """`item` is a conclusion, or any other step. With a step, `under` says which conclusion is open."""
        item, decisions, titles = address.get("item"), decision_marks(report.id), _titles(report)
        if any(conclusion.id == item for conclusion in report.conclusions):
            return cls(report, item, None, decisions, titles)
        return cls(report, address.get("under"), item, decisions, titles)

    @cached_property
    def nodes(self) -> dict[str, NodeResult]:
        return {node.id: node for node in self.report.nodes}

    @cached_property
    def chains(self) -> dict[str, list[str]]:
        """All that each conclusion rests on, nearest first."""
        return {
            each.id: [link.node_id for link in each.reason_chain if link.node_id in self.nodes]
            for each in self.report.conclusions
        }

    @cached_property
    def states(self) -> dict[str, State]:
        return states_of(self.report.nodes, self.report.findings)

    @cached_property
    def own_states(self) -> dict[str, State]:
        return own_states(self.report.nodes, self.report.findings)

    @cached_property
    def conclusions(self) -> list[NodeResult]:
        """Worst first."""
        found = [self.nodes[id_] for id_ in self.chains]
        return sorted(found, key=lambda node: (list(Tone).index(self.marks(node).tone), self.states[node.id].urgency))

    @cached_property
    def conclusion(self) -> NodeResult | None:
        """The one asked for or else the worst, among those that rest on the selected step. None when none does."""
        fitting = [n for n in self.conclusions if self.node_id not in self.nodes or self.node_id in self.chains[n.id]]
        return min(fitting, key=lambda node: node.id != self.conclusion_id, default=None)

    @cached_property
    def chain(self) -> list[str]:
        return self.chains[self.conclusion.id] if self.conclusion else []

    @cached_property
    def selected(self) -> NodeResult | None:
        return self.nodes.get(self.node_id or "", self.conclusion)

    @cached_property
    def source(self) -> NodeResult | None:
        """The citation that is selected, or else the one beneath the selected step that most needs a look."""
        if self.selected is None or self.selected.reference:
            return self.selected
        beneath = self.chain if self.selected is self.conclusion else self.selected.evidence_checks.dependencies
        cited = [self.nodes[step] for step in beneath if step in self.nodes and self.nodes[step].reference]
        return min(cited, key=lambda node: self.states[node.id].urgency, default=None)

    def findings(self, node: NodeResult) -> list[Finding]:
        return [finding for finding in self.report.findings if finding.node_id == node.id]

    def is_confirmed(self, node_id: str) -> bool:
        return node_id in self.decisions and self.decisions[node_id].action is Action.CONFIRM

    def marks(self, node: NodeResult) -> Marks:
        judged, decided = self.suggestions.get(node.id), tuple(mark_badges(self.decisions.get(node.id)))
        if node.kind in INPUTS and self.is_confirmed(node.id):
            return Marks(decided=decided)
        found = badge_of_state(self.states[node.id])
        suggested = judged.wording if judged else None
        support = support_badge(found, suggested, is_conclusion=node.kind is Kind.CONCLUSION)
        return Marks(found=(found,), suggested=support, decided=decided)

    @cached_property
    def suggestions(self) -> dict[str, JudgedClaim]:
        return {claim.id: claim for claim in (self.report.support.claims if self.report.support else ())}

    def name(self, node: NodeResult) -> str:
        """Such as "DORA, Article 19(4)" or "Assumption"."""
        if cited := node.citation:
            title = self.titles.get(cited.name, cited.name)
            return f"{title}, {cited.label}{cited.pinpoint or ''}" if cited.label else title
        if node.reference:
            name, key = split_reference(node.reference)
            kind, _, number = (key or "").lower().partition("_")
            return place(self.titles.get(name, name), kind, number)
        return wording.KINDS[node.kind]

    def told(self, message: str) -> str:
        return wording.reworded(message, self.titles)

    @property
    def to_decide(self) -> list[str]:
        """In the order of the picture, with the facts and assumptions before the first conclusion that needs them."""
        steps = (step for node in self.conclusions for step in (*node.conditional_on, node.id))
        return list(dict.fromkeys([*steps, *(id_ for id_, node in self.nodes.items() if node.kind in INPUTS)]))

    def pick(self, node_id: str | None) -> None:
        """Select any node. The open conclusion stays open if it rests on that node."""
        is_step = node_id in self.nodes and self.nodes[node_id].kind is not Kind.CONCLUSION
        address.put(item=node_id, under=self.conclusion.id if self.conclusion and is_step else None)


def _titles(report: Report) -> dict[str, str]:
    cited = {node.citation.name: node.citation.document_id for node in report.nodes if node.citation}
    named = {split_reference(node.reference)[0] for node in report.nodes if node.reference} - cited.keys()
    documents = workbench().documents(case=address.case_name())
    wanted = {d.name: d for d in documents if d.name in named or cited.get(d.name) == d.id}
    missing = {name: title for name in named if (title := missing_cited_as(name)) != name}
    return missing | {name: title_of(document) for name, document in wanted.items()}
