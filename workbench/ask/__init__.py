"""Questions answered from the documents, with their proof."""

from workbench.ask.answer import Answer, AnswerSentence, Basis, Citation, Lead, Notice, NoticeKind, Proof, Trace
from workbench.ask.asker import Asker
from workbench.ask.explaining import why_not_cited
from workbench.ask.graphing import as_graph
from workbench.ask.request import AskRequest

__all__ = [
    "Answer",
    "AnswerSentence",
    "AskRequest",
    "Asker",
    "Basis",
    "Citation",
    "Lead",
    "Notice",
    "NoticeKind",
    "Proof",
    "Trace",
    "as_graph",
    "why_not_cited",
]
