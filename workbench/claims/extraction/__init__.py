"""From a document or a memo to statements and claims, each tied to its place in the text.

What needs no model is offered here. `extractor.Extractor` brings the models and the chat client.
"""

from workbench.claims.extraction.assertion import Assertion, RowValue, Statement, StatementKind
from workbench.claims.extraction.definitions import glossary, glossary_of_text
from workbench.claims.extraction.document import statements
from workbench.claims.extraction.memo import TextClaim, claims_in
from workbench.claims.extraction.recent import forget
from workbench.claims.extraction.terms import Entity, EntityKind, Glossary, Mention, Term

__all__ = [
    "Assertion",
    "Entity",
    "EntityKind",
    "Glossary",
    "Mention",
    "RowValue",
    "Statement",
    "StatementKind",
    "Term",
    "TextClaim",
    "claims_in",
    "forget",
    "glossary",
    "glossary_of_text",
    "statements",
]
