"""Makes each check, for one call, from the settings, the models and the tenant's LLM."""

from collections.abc import Callable
from dataclasses import dataclass

from workbench.ask import Asker
from workbench.checklists import Checker
from workbench.claims.extractor import Extractor
from workbench.crosscheck import CrossChecker
from workbench.errors import WorkbenchError, checked
from workbench.evidence import Finder, Search
from workbench.evidence.claim_store import ClaimStore
from workbench.evidence.topics import TopicFinder
from workbench.judge import Judge
from workbench.library.catalogue import Catalogue
from workbench.library.examples import Examples
from workbench.models.chat import ChatClient
from workbench.models.local import LocalModels
from workbench.models.nli import Nli
from workbench.requests import JudgeOptions
from workbench.settings import Settings
from workbench.settings.ask import AskSettings
from workbench.settings.judge import JudgeSettings

NO_OPTIONS = JudgeOptions()


@dataclass
class Checks:
    settings: Settings
    models: LocalModels
    catalogue: Catalogue
    examples: Examples
    finder: Finder
    searcher: Search
    chat: Callable[[], ChatClient | None]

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
        chosen = self.catalogue.cases.preferences()
        return self.settings.ask.model_copy(
            update={name: chosen[name] for name in ("lang", "holiday_country") if chosen.get(name)}
        )

    def cross_checker(self) -> CrossChecker:
        return CrossChecker(self.judge(), self.settings.crosscheck, self.chat())

    def checklist_checker(self) -> Checker:
        topics, settings = TopicFinder(self.models), self.settings.crosscheck
        return Checker(self.judge(), topics, self.examples, self.catalogue, settings, self.chat())

    def extractor(self) -> Extractor:
        return Extractor(self.settings.claims, self.models, self.chat())

    def claim_store(self) -> ClaimStore:
        return ClaimStore(self.extractor(), self.catalogue)
