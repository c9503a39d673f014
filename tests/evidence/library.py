"""Small documents and an in-memory store for the tests of what finds and judges."""

from workbench.documents import Reading
from workbench.reading.files import read_file
from workbench.settings.reading import ReadingSettings

AGREEMENT = """# Hosting Agreement

## 2. Charges

2.1 The Customer shall pay an annual charge of £90,000 in monthly instalments.

## 5. Subcontracting

5.1 The Supplier may delegate the Services to subcontractors.

5.2 The Supplier shall keep:

(a) a register of its subcontractors; and

(b) copies of their certificates.

## 6. Resilience

6.1 Each site holds enough generator fuel to run for 96 hours without mains electricity.
"""
REGISTER = """| id | provider | note |
|---|---|---|
| OR-105 | Alder Ltd | Replaces OR-106, and takes over the OR-106 staff |
| OR-106 | Birch Ltd | Courier services for the northern branches and the head office |
| PO-106 | Cedar Ltd | Cleaning |
"""
ACT = """# Regulation (EU) 2030/77 on incident reporting

## Article 18

1. Entities shall classify incidents as Article 19(2) requires.

## Article 19

1. Entities shall report major incidents.

2. Entities shall submit:

(a) an initial notification;

(b) a final report.
"""


class Derived(dict):
    def get(self, reading_id, key):
        return super().get((reading_id, key))

    def put(self, reading_id, key, data):
        assert (reading_id, key) not in self or key.startswith("postings"), "embedded twice"
        self[reading_id, key] = data


def reading(text, name="doc", language="en", **changes):
    content = read_file(text.encode("utf-8-sig"), f"{name}.md", ReadingSettings(), language=language)
    return Reading.of(content.model_copy(update=changes), id=f"r-{name}", document_id=name, name=name, reader_version=1)
