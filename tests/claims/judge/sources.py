from workbench.claims.judge import ClaimText, Judge
from workbench.documents import Reading
from workbench.models.local import LocalModels
from workbench.reading.files import read_file
from workbench.settings.judge import JudgeSettings
from workbench.settings.models import ModelSettings
from workbench.settings.reading import ReadingSettings


class Derived(dict):
    def get(self, reading_id, key):
        return super().get((reading_id, key))

    def put(self, reading_id, key, data):
        self[reading_id, key] = data


def reading(text, name="contract", **changes):
    content = read_file(text.encode(), f"{name}.md", ReadingSettings(), language="en").model_copy(update=changes)
    return Reading.of(content, id=f"r-{name}", document_id=f"d-{name}", name=name, reader_version=1)


def judge(strategy="nli", chat=None, derived=None, **models):
    derived = Derived() if derived is None else derived
    return Judge(LocalModels(ModelSettings(**models)), derived, JudgeSettings(strategy=strategy), chat)


def claims(*texts):
    return [ClaimText(text=text) for text in texts]


CONTRACT = reading("""# Hosting Agreement

This Agreement is made between Arden Hosting Ltd (the "Supplier") and Weald Bank plc (the "Customer").

## 1. Duties

1.1 The Supplier shall notify the Customer of a data breach within 48 hours.

1.2 The Supplier shall restore the platform within 120 minutes after an outage.

1.3 The Customer may audit the Supplier's data centre.

1.4 The Supplier shall not move customer records abroad, unless the regulator orders it.

1.5 The Supplier shall:

(a) encrypt all backups; and

(b) train its engineers in secure coding.

## 2. Charges

| Service | Monthly fee (EUR) |
|---|---|
| Storage | 400 |
| Monitoring | 250 |
""")
