"""The address at which a person reviews a kept result."""

from urllib.parse import urlencode

from workbench.engine import Workbench
from workbench.results.stored import ResultKind

PAGE_OF = {
    ResultKind.GRAPH: "review",
    ResultKind.MEMO: "review",
    ResultKind.ANSWER: "ask",
    ResultKind.CROSS_CHECK: "cross-check",
    ResultKind.CHECKLIST: "checklists",
    ResultKind.OWN_FINDING: "cases",
}


def review_url(workbench: Workbench, result_id: str) -> str:
    result = workbench.results.get(result_id)
    where = urlencode({"case": result.case or "", "result": result.id})
    return f"{workbench.settings.server.url.rstrip('/')}/{PAGE_OF[result.kind]}?{where}"
