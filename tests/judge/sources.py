from tests.derived import Derived
from tests.evidence.library import reading
from workbench.evidence import Finder
from workbench.judge import ClaimText, Judge
from workbench.models.local import LocalModels
from workbench.models.nli import Nli
from workbench.settings.judge import JudgeSettings
from workbench.settings.models import ModelSettings

CONTRACT = reading(
    """# Hosting Agreement

This Agreement is made between Arden Hosting Ltd (the "Supplier") and Weald Bank plc (the "Customer").

"Outage" means any loss of the platform for ten minutes or more.

## 1. Duties

1.1 The Supplier shall notify the Customer of a data breach within 48 hours after discovering it.

1.2 The Supplier shall restore the platform within 120 minutes after an Outage.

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

## 3. Exceptions

3.1 Clause 1.2 shall not apply during a flood.
""",
    "contract",
)


def judge(strategy="nli", chat=None, **models):
    """All judges of a process share the loaded models."""
    local = LocalModels(ModelSettings(**models))
    return Judge(Finder(local, Derived()), Nli(local), JudgeSettings(strategy=strategy), chat)


def claims(*texts):
    return [ClaimText(text=text) for text in texts]
