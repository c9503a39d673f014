"""From a document or a memo to statements and claims, each tied to its place in the text.

What needs no model is offered here. `extractor.Extractor` brings the models and the chat client.
"""

from workbench.claims.extraction.assertion import Assertion, Statement, StatementKind
from workbench.claims.extraction.definitions import glossary
from workbench.claims.extraction.document import statements
from workbench.claims.extraction.memo import claims_in
from workbench.claims.extraction.recent import forget

__all__ = ["Assertion", "Statement", "StatementKind", "claims_in", "forget", "glossary", "statements"]
