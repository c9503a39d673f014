"""Small documents, and an `Asker` over them with the real local models."""

from datetime import UTC, datetime

from tests.evidence.library import reading
from workbench.ask import Asker
from workbench.documents import Document, PageRange, Receipt
from workbench.evidence import Finder, Search
from workbench.judge import Judge
from workbench.models.local import LocalModels
from workbench.models.nli import Nli
from workbench.requests import AskRequest
from workbench.settings.ask import AskSettings
from workbench.settings.judge import JudgeSettings, Strategy
from workbench.settings.models import ModelSettings

AGREEMENT = """# Hosting Agreement

Between Alder Bank plc (the "Customer") and Birchline Hosting Ltd (the "Supplier").

## 1. Definitions

1.1 "Incident" means any unplanned loss of the service.

## 2. Charges

2.1 The hosting charge is £40,470.00 a year. The support charge is £2,100.00 a year.

## 3. Incidents

3.1 The Supplier shall report an Incident within 72 hours, in the way set out in clause 4.1.

## 4. Letters

4.1 Letters go by courier to the registered office, subject to clause 5.1.

## 5. Holidays

5.1 Nothing is delivered on a public holiday.
"""
POLICY = """# Supplier policy

A supplier must report an incident within 24 hours.
"""
REGISTER = """| id | status | severity |
|---|---|---|
| R-1 | open | 7 |
| R-2 | closed | 9 |
| R-3 | open | 2 |
"""
MODELS = LocalModels(ModelSettings())


class Derived(dict):
    def get(self, reading_id, key):
        return super().get((reading_id, key))

    def put(self, reading_id, key, data):
        self[reading_id, key] = data


DERIVED = Derived()


def version(text, name, **changes):
    """A name stands for one text in all the tests, since its vectors are kept."""
    read = reading(text, name, **changes)
    receipt = Receipt(
        pages=0, pages_by_ocr=(), pages_not_read=(), provisions=0, tables=0, line_items=0, characters=0, warnings=()
    )
    document = Document(
        id=name,
        series_id=f"series-{name}",
        reading_id=read.id,
        case=None,
        source_id="documents",
        name=name,
        language="en",
        jurisdiction=None,
        file_name=f"{name}.md",
        sha256="",
        recorded_at=datetime(2026, 1, 1, tzinfo=UTC),
        edition=None,
        restricted=False,
        source_restricted=False,
        receipt=receipt,
    )
    return document, read


def paged(name, *pages, **changes):
    ranges, start = [], 0
    for number, text in enumerate(pages, 1):
        ranges.append(PageRange(start=start, end=start + len(text), page_no=number))
        start += len(text) + 2
    return version("\n\n".join(pages), name, pages=tuple(ranges), page_count=len(pages), **changes)


def span_of(of, words):
    start = of[1].text.index(words)
    return of[1].span(start, start + len(words))


def judge_of(models):
    return Judge(Finder(models, DERIVED), Nli(models), JudgeSettings(strategy=Strategy.NLI))


def ask(question, scope, *, chat=None, on_text=None, models=MODELS, settings=None, **options):
    judge = judge_of(models)
    asker = Asker(Search(models, DERIVED), models, judge, settings or AskSettings(), chat)
    return asker.ask(AskRequest.of(question, **options), scope, on_text=on_text)


agreement = version(AGREEMENT, "hosting")
policy = version(POLICY, "supplier-policy")
register = version(REGISTER, "risks")
