"""An answer's codes in a reviewer's words. None of them says that the answer is right."""

from workbench.results.answer import Basis, NoticeKind
from workbench.results.plan import Origin
from workbench.results.proof import Ground, ProofVerdict
from workbench.results.working import Verdict
from workbench.ui.cards import Badge, Tone

BASES = {
    Basis.QUOTED: "The document’s own words.",
    Basis.WRITTEN: "Written by an LLM, then checked sentence by sentence.",
}
NOTICES = {
    NoticeKind.WRONG_CALCULATION: Badge(sign="✕", words="A calculation is wrong", tone=Tone.RED),
    NoticeKind.UNKNOWN_MARKER: Badge(sign="✕", words="An invented source", tone=Tone.RED),
    NoticeKind.UNGROUNDED: Badge(sign="✕", words="Not from your documents", tone=Tone.RED),
    NoticeKind.VIOLATED_RULE: Badge(sign="✕", words="A rule may be broken", tone=Tone.RED),
    NoticeKind.RIVAL_ANSWER: Badge(sign="!", words="Another document differs", tone=Tone.ORANGE),
    NoticeKind.TRUNCATED: Badge(sign="!", words="The answer was cut off", tone=Tone.ORANGE),
    NoticeKind.UNREAD_PAGES: Badge(sign="!", words="Pages were not read", tone=Tone.ORANGE),
    NoticeKind.LLM_FAILED: Badge(sign="!", words="The LLM failed", tone=Tone.ORANGE),
    NoticeKind.LIMIT: Badge(words="A limit of this check"),
}
NOT_RECORDED = Badge(sign="?", words="Not recorded", tone=Tone.ORANGE)
QUOTED_RULE = Badge(words="The document’s own words")
NOTE = Badge(sign="!", words="A note", tone=Tone.ORANGE)
PROOFS = {
    ProofVerdict.VERIFIED: (
        Badge(sign="=", words="Every step is grounded", tone=Tone.BLUE),
        "That does not show that the right passages were chosen.",
    ),
    ProofVerdict.PARTIAL: (
        Badge(sign="?", words="Partly grounded", tone=Tone.ORANGE),
        "Some of it could not be traced to the documents.",
    ),
    ProofVerdict.BROKEN: (Badge(sign="✕", words="The proof is broken", tone=Tone.RED), "A step does not hold."),
}
GROUNDS = {
    Ground.EXACT: Badge(sign="=", words="Found", tone=Tone.BLUE),
    Ground.TOLERANT: Badge(sign="=", words="Found, written differently", tone=Tone.BLUE),
    Ground.RELOCATED: Badge(sign="!", words="Found in another source", tone=Tone.ORANGE),
    Ground.UNVERIFIED: Badge(sign="?", words="Not in the sources", tone=Tone.ORANGE),
    Ground.REFUTED: Badge(sign="✕", words="Wrong", tone=Tone.RED),
}
CALCULATED = Badge(sign="=", words="Calculated by code", tone=Tone.BLUE)
RULES = {
    Verdict.SATISFIED: Badge(sign="=", words="Met", tone=Tone.BLUE),
    Verdict.VIOLATED: Badge(sign="✕", words="Not met", tone=Tone.RED),
    Verdict.NOT_EVALUABLE: Badge(sign="?", words="Cannot be told", tone=Tone.ORANGE),
}
ORIGINS = {
    Origin.SEARCH: "Found by search",
    Origin.LAYER: "On the same subject",
    Origin.PAGE: "On the page that you named",
    Origin.QUERY: "A selected row",
    Origin.CROSS_REFERENCE: "Referred to by other evidence",
    Origin.DEFINITION: "Defines a term",
    Origin.WORKING: "Read by code",
}
