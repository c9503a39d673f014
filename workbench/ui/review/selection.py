"""Which conclusion of a report is open, and which step beneath it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from workbench.results.graph import ConclusionSummary, Finding, Link, NodeResult, Report
from workbench.results.verification import JudgedClaim
from workbench.ui import address
from workbench.ui.cards import Badge
from workbench.ui.review.wording import badge_of


@dataclass(frozen=True)
class Selection:
    """A report, with the ids that the URL names. An id that the report lacks counts as none."""

    report: Report
    conclusion_id: str | None = None
    node_id: str | None = None

    @classmethod
    def in_address(cls, report: Report) -> Self:
        """`item` is a conclusion, or any other step. With a step, `under` says which conclusion is open."""
        item = address.get("item")
        if any(conclusion.id == item for conclusion in report.conclusions):
            return cls(report, item)
        return cls(report, address.get("under"), item)

    @cached_property
    def nodes(self) -> dict[str, NodeResult]:
        return {node.id: node for node in self.report.nodes}

    @cached_property
    def chains(self) -> dict[str, dict[str, Link]]:
        return {c.id: {link.node_id: link for link in c.reason_chain} for c in self.report.conclusions}

    @cached_property
    def conclusions(self) -> list[ConclusionSummary]:
        """Worst first."""
        return sorted(self.report.summary.conclusions, key=lambda c: (c.outcome_code.urgency, not c.came_back_weaker))

    @cached_property
    def conclusion(self) -> ConclusionSummary | None:
        """The one asked for or else the worst, among those that rest on the selected step. None when none does."""
        fitting = [
            entry
            for entry in self.conclusions
            if self.node_id not in self.nodes or self.node_id == entry.id or self.node_id in self.chains[entry.id]
        ]
        return min(fitting, key=lambda c: (c.id != self.conclusion_id, c.id != self.node_id), default=None)

    @cached_property
    def chain(self) -> dict[str, Link]:
        return self.chains[self.conclusion.id] if self.conclusion else {}

    @cached_property
    def node(self) -> NodeResult | None:
        """The step asked for, or else the citation that most needs a look, or else the conclusion itself."""
        if self.node_id in self.nodes:
            return self.nodes[self.node_id]
        if self.conclusion is None:
            return None
        cited = [self.nodes[step] for step in self.chain if step in self.nodes and self.nodes[step].reference]
        return min(cited, key=self.urgency, default=self.nodes[self.conclusion.id])

    def urgency(self, node: NodeResult) -> tuple[bool, int, bool]:
        return not node.reasons, node.reasons[0].outcome.urgency if node.reasons else 0, not self.findings(node)

    def findings(self, node: NodeResult) -> list[Finding]:
        return self._findings.get(node.id, [])

    @cached_property
    def _findings(self) -> dict[str | None, list[Finding]]:
        by_node: dict[str | None, list[Finding]] = {}
        for finding in self.report.findings:
            by_node.setdefault(finding.node_id, []).append(finding)
        return by_node

    def badge(self, node: NodeResult) -> Badge:
        return badge_of(node, flagged=bool(self.findings(node)))

    def suggestion(self, conclusion_id: str) -> JudgedClaim | None:
        judged = self.report.support.claims if self.report.support else ()
        return next((claim for claim in judged if claim.id == conclusion_id), None)

    def pick(self, node_id: str | None) -> None:
        """Select any node. The open conclusion stays open if it rests on that node."""
        under = self.conclusion.id if self.conclusion and node_id not in self.chains else None
        address.put(item=node_id, under=under, part=None)
