"""A question put to tables with no embedder to be had."""

from tests.ask.asking import DERIVED
from workbench.ask.tables import from_tables
from workbench.errors import ModelUnavailableError
from workbench.evidence import Finder


class NoModels:
    def embed(self, texts):
        raise ModelUnavailableError("No model is at hand.")


def by_words(question, *readings):
    return from_tables(question, readings, Finder(NoModels(), DERIVED))
