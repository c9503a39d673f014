"""Opens a home and wires together the parts that the verbs use."""

import copy
import threading
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from itertools import chain, count
from pathlib import Path
from typing import Self, cast

from workbench.access.secrets import Vault
from workbench.ask import Asker
from workbench.checklists import Checker, Requirements
from workbench.checklists.saved import SavedChecklists
from workbench.claims.extraction.extractor import Extractor
from workbench.crosscheck import CrossChecker
from workbench.documents import Document, Reading, Span
from workbench.errors import ForbiddenError, NotFoundError, WorkbenchError, checked
from workbench.evidence import Finder, Search
from workbench.evidence.claim_store import ClaimStore
from workbench.evidence.topics import TopicFinder
from workbench.judge import Judge
from workbench.library.cases import Cases, storable
from workbench.library.catalogue import Catalogue
from workbench.library.examples import Examples
from workbench.library.intake import Intake
from workbench.library.names import checked_name, folded_name
from workbench.library.rereading import Rereader
from workbench.library.results import Result, Results
from workbench.library.upkeep import Upkeep
from workbench.library.versions import today
from workbench.models.chat import ChatClient
from workbench.models.chat.counters import offer_counters
from workbench.models.local import LocalModels
from workbench.models.nli import Nli
from workbench.requests import JudgeOptions, Rule
from workbench.results.stored import ResultKind
from workbench.settings import Settings, load_settings
from workbench.settings.ask import AskSettings
from workbench.settings.chat import ChatSettings
from workbench.settings.judge import JudgeSettings
from workbench.sources.shelf import Shelf
from workbench.store.database import Database

DEFAULT_TENANT = "default"
NO_OPTIONS = JudgeOptions()


class Parts:
    pasted_chat: ChatClient | None = None
    """Takes the place of the connected LLM, in a copy that is made for one call."""

    def __init__(
        self, home: str | Path | None = None, *, tenant: str = DEFAULT_TENANT, settings: Settings | None = None
    ) -> None:
        self.settings = settings or load_settings()
        self.home = Path(home or self.settings.home).expanduser().absolute()
        address = self.settings.database_url
        self.database = Database.at(address.get_secret_value()) if address else Database.in_home(self.home)
        self.vault = Vault(self.settings, self.home)
        self.vault.encrypt_saved_keys(self.database)
        self.models = LocalModels(self.settings.models)
        offer_counters(self.settings.claims.monitoring)
        self._lock = threading.Lock()
        self._tenants: dict[tuple[str, bool], Parts] = {}
        self._open_tenant(tenant)

    def _open_tenant(self, tenant: str) -> None:
        self.cases = Cases(self.database, tenant)
        self.catalogue = Catalogue(self.cases)
        self.intake = Intake(self.catalogue, self.settings.reading)
        self.rereader = Rereader(self.catalogue, self.settings.reading)
        self.upkeep = Upkeep(self.catalogue)
        self.results = Results(self.cases)
        self.checklists = SavedChecklists(self.catalogue, self.settings.crosscheck.max_requirements)
        self.examples = Examples(self.catalogue)
        self.finder = Finder(self.models, self.catalogue)
        self.searcher = Search(self.models, self.catalogue)
        self._chat: ChatClient | None = None
        self._tenants[tenant, self.database.writable] = self

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        for tenant in self._tenants.values():
            if tenant._chat:
                tenant._chat.close()
        self.database.close()

    def for_tenant(self, tenant: str, *, writable: bool = True) -> Self:
        """Another tenant's view of the same database. It closes with this one."""
        with self._lock:
            if (tenant, writable) not in self._tenants:
                Cases(self.database, tenant)  # Makes the tenant's shared library, which a viewer could not.
                view = copy.copy(self)
                view.database = self.database if writable else self.database.read_only()
                view._open_tenant(tenant)
            return cast(Self, self._tenants[tenant, writable])

    def chat_settings(self) -> ChatSettings:
        """The endpoint that the tenant connected, or else the operator's. A key goes only to its own endpoint."""
        chosen = self.cases.preferences().get("chat")
        if not isinstance(chosen, dict):
            return self.settings.chat
        encrypted = chosen.pop("encrypted_key", None)
        key = self.vault.decrypt(str(encrypted)) if encrypted else None
        return ChatSettings.model_validate(self.settings.chat.model_dump() | {"api_key": key} | chosen)

    def chat_key_is_lost(self) -> bool:
        """Whether the tenant saved a key that this machine cannot decrypt."""
        chosen = self.cases.preferences().get("chat")
        return isinstance(chosen, dict) and bool(chosen.get("encrypted_key")) and not self.chat_settings().api_key

    def connect_chat(self, base_url: str | None, model: str = "", api_key: str | None = None) -> None:
        """Use this endpoint from now on, or none."""
        checked(ChatSettings, base_url=base_url, model=model, api_key=api_key)
        encrypted = self.vault.encrypt(api_key) if api_key else None
        self.cases.prefer(chat={"base_url": base_url, "model": storable(model), "encrypted_key": encrypted})

    def chat(self) -> ChatClient | None:
        """A client with a fresh token budget, for one call of a verb. None when no LLM is connected."""
        if self.pasted_chat:
            return self.pasted_chat
        wanted = self.chat_settings()
        if not wanted.base_url:
            return None
        with self._lock:
            if self._chat is None or self._chat.settings != wanted:
                self._chat = ChatClient(wanted)
            return self._chat.with_budget()

    def judge(self, strategy: str | None = None, options: JudgeOptions = NO_OPTIONS) -> Judge:
        settings = checked(JudgeSettings, strategy=strategy) if strategy else self.settings.judge
        others = filter(None, map(str.strip, self.settings.judge.other_nli_models.split(",")))
        if options.nli_model not in (None, *(allowed := [self.settings.models.nli, *others])):
            raise WorkbenchError(
                f"nli_model: give {' or '.join(allowed)}. The operator allows more in WORKBENCH_JUDGE_OTHER_NLI_MODELS."
            )
        chat = self.chat()
        chat = chat and chat.using(concurrency=options.claims_concurrency)
        return Judge(self.finder, Nli(self.models, options.nli_model), settings, chat, options.top_k)

    @property
    def judge_models(self) -> tuple[str, ...]:
        """All that the finder and the judge load."""
        return *self.finder.models, self.settings.models.nli

    def asker(self) -> Asker:
        return Asker(self.searcher, self.models, self.judge(), self.ask_settings(), self.chat())

    def ask_settings(self) -> AskSettings:
        """The operator's, with what the tenant chose."""
        chosen = self.cases.preferences()
        return self.settings.ask.model_copy(
            update={name: chosen[name] for name in ("lang", "holiday_country") if chosen.get(name)}
        )

    def cross_checker(self) -> CrossChecker:
        return CrossChecker(self.judge(), self.settings.crosscheck, self.chat())

    def checklist_checker(self) -> Checker:
        topics, settings = TopicFinder(self.models), self.settings.crosscheck
        return Checker(self.judge(), topics, self.examples, self.catalogue, settings, self.chat())

    def requirements(self, given: str | Sequence[str | Rule], case: str | None = None) -> Requirements:
        return Requirements.at(given, self.checklists, self.catalogue, self.cases.get(case), self.shelf(case, today()))

    def suppliers(
        self, document_ids: Sequence[str] | None, named: Mapping[str, Sequence[str]] | None, case: str | None
    ) -> dict[str, list[Reading]]:
        """A document that is given alone is a supplier, under its own name."""
        columns = [
            (checked_name("suppliers", n), self.readings(case, ids, today())) for n, ids in (named or {}).items()
        ]
        alone = self.readings(case, document_ids, today()) if document_ids is not None or not named else []
        found: dict[str, list[Reading]] = {}
        for name, readings in [*columns, *((reading.name, [reading]) for reading in alone)]:
            taken, names = set(map(folded_name, found)), chain([name], (f"{name} ({n})" for n in count(2)))
            found[next(each for each in names if folded_name(each) not in taken)] = readings
        return found

    def extractor(self) -> Extractor:
        return Extractor(self.settings.claims, self.models, self.chat())

    def claim_store(self) -> ClaimStore:
        return ClaimStore(self.extractor(), self.catalogue)

    def released(self, document_id: str, reading_id: str | None = None) -> Reading:
        """A version's reading, unless its owner has withheld it."""
        document = self.catalogue.document(document_id)
        if document.withheld:
            raise ForbiddenError(f"“{document.name}” is restricted. Ask its owner to release it.")
        return self.catalogue.reading(document, reading_id)

    def reading_at(self, span: Span) -> Reading:
        return self.released(span.document_id, span.reading_id)

    def case_of(self, document_ids: Iterable[str]) -> str | None:
        """The case of the first of these documents that is in one."""
        return next(filter(None, (self.catalogue.document(id_).case for id_ in document_ids)), None)

    def compared(self, document_ids: Sequence[str] | None, case: str | None) -> list[Reading]:
        readings = self.readings(case, document_ids, today())
        if len(readings) < 2:
            raise WorkbenchError("document_ids: a cross-check needs two or more different documents.")
        return readings

    def document(self, document_id: str, case: str | None = None) -> Document:
        """An id alone is enough to open a document. With a case, it must be one that the case can cite."""
        return self.catalogue.document(document_id, None if case is None else self.cases.get(case))

    def result(self, result_id: str, kind: ResultKind, case: str | None = None) -> Result:
        kept = self.results.get(result_id)
        if kept.kind is not kind or (case is not None and kept.case != self.cases.get(case).name):
            raise NotFoundError(
                f"id: there is no {kind.replace('_', '-')} “{result_id}” here. Check the id and the case."
            )
        return kept

    def readings(self, case: str | None, document_ids: Sequence[str] | None, day: date) -> list[Reading]:
        scope = self.catalogue.scope(self.cases.get(case), document_ids, day)
        return [self.catalogue.reading(self.rereader.renewed(document)) for document in scope]

    def shelf(self, case: str | None, day: date) -> Shelf:
        fresh_for = timedelta(days=self.settings.law.fresh_days)
        return Shelf(self.catalogue, self.rereader, self.cases.get(case), day, fresh_for)
