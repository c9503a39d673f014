"""The pairs of a cross-check by subject, and the further documents that speak on a pair's point."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import streamlit as st

from workbench.results.crosscheck import Finding, Side
from workbench.text.counting import counted
from workbench.ui.crosscheck.sides import show_side
from workbench.ui.titles import Titles

# More would push the decision off the screen. The list has them all.
MOST_FURTHER = 2


def by_subject(findings: Iterable[Finding]) -> dict[str, list[Finding]]:
    """Under their headings. A subject stands where its surest pair does, and pairs without one come last."""
    groups: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[finding.subject.casefold()].append(finding)
    unnamed = groups.pop("", [])
    headed = {_heading(pairs): pairs for pairs in groups.values()}
    return headed | ({"Other points" if headed else "": unnamed} if unnamed else {})


def _heading(pairs: Sequence[Finding]) -> str:
    documents = {side.document_id for pair in pairs for side in (pair.a, pair.b)}
    return f"{pairs[0].subject} · {counted(len(documents), 'document')}"


def further_sides(opened: Finding, findings: Iterable[Finding]) -> list[Side]:
    """What other documents set against either sentence of a pair."""
    spans, documents = (opened.a.span, opened.b.span), (opened.a.document_id, opened.b.document_id)
    further: dict[str, Side] = {}
    for finding in findings:
        for shared, other in ((finding.a, finding.b), (finding.b, finding.a)):
            if finding.kind is opened.kind and shared.span in spans and other.document_id not in documents:
                further.setdefault(other.document_id, other)
    return list(further.values())


def show_further(sides: Sequence[Side], titles: Titles, meaning: str) -> None:
    if not sides:
        return
    with st.container(gap=None):
        st.markdown(":gray[:small[**ALSO ON THIS POINT**]]")
        for column, side in zip(st.columns(min(len(sides), MOST_FURTHER), gap="medium"), sides, strict=False):
            with column:
                show_side(side, titles, key=f"further-{side.document_id}", meaning=meaning, height=130)
        if len(sides) > MOST_FURTHER:
            st.caption(f"And {counted(len(sides) - MOST_FURTHER, 'more document')}, in the list.")
