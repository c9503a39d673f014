"""From a document or a memo to statements and claims, each tied to its place in the text.

What needs no model is offered here. `extractor.Extractor` brings the models and the chat client.
"""

from workbench.claims.assertion import Assertion, Statement, StatementKind
from workbench.claims.definitions import glossary
from workbench.claims.document import statements
from workbench.claims.memo import claims_in
from workbench.claims.reading_cache import forget

__all__ = ["Assertion", "Statement", "StatementKind", "claims_in", "forget", "glossary", "statements"]
