"""One client for any OpenAI-compatible chat endpoint.

A verb takes its own budget, and gives documents' text only as data:

    chat = client.with_budget()
    messages = chat.messages(JUDGE, claim=as_data(claim, "claim"), evidence=as_data(text, "evidence"))
    opinion = chat.structured(messages, Opinion).value
"""

from workbench.models.chat.client import ChatClient, ChatStream
from workbench.models.chat.counters import count_fallback
from workbench.models.chat.messages import (
    BudgetSpentError,
    ChatError,
    ConnectionTest,
    Finish,
    Message,
    Reply,
    ResponseFormat,
    Role,
    Structured,
    UnusableReplyError,
    Usage,
    failures,
)
from workbench.models.chat.prompts import Prompt, as_data

__all__ = [
    "BudgetSpentError",
    "ChatClient",
    "ChatError",
    "ChatStream",
    "ConnectionTest",
    "Finish",
    "Message",
    "Prompt",
    "Reply",
    "ResponseFormat",
    "Role",
    "Structured",
    "UnusableReplyError",
    "Usage",
    "as_data",
    "count_fallback",
    "failures",
]
