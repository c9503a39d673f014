"""Every setting, read from `WORKBENCH_*` environment variables such as `WORKBENCH_GRAPH_MAX_NODES`."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from workbench.errors import WorkbenchError
from workbench.settings.ask import AskSettings
from workbench.settings.chat import ChatSettings
from workbench.settings.claims import ClaimSettings
from workbench.settings.crosscheck import CrossCheckSettings
from workbench.settings.graph import GraphSettings
from workbench.settings.judge import JudgeSettings
from workbench.settings.law import LawSettings
from workbench.settings.models import ModelSettings
from workbench.settings.reading import ReadingSettings
from workbench.settings.server import LoginSettings, ServerSettings


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="WORKBENCH_", env_nested_delimiter="_", env_nested_max_split=1, frozen=True
    )

    home: Path = Field(default_factory=lambda: user_data_path("claim-workbench", appauthor=False))
    database_url: SecretStr | None = None
    """A team's PostgreSQL database. Without it, everything is kept in the home folder."""
    secret_key: SecretStr | None = Field(None, min_length=32)
    """Encrypts saved LLM keys. Without it, a laptop uses a private file in the home."""
    graph: GraphSettings = GraphSettings()
    reading: ReadingSettings = ReadingSettings()
    law: LawSettings = LawSettings()
    models: ModelSettings = ModelSettings()
    claims: ClaimSettings = ClaimSettings()
    judge: JudgeSettings = JudgeSettings()
    ask: AskSettings = AskSettings()
    crosscheck: CrossCheckSettings = CrossCheckSettings()
    chat: ChatSettings = ChatSettings()
    server: ServerSettings = ServerSettings()
    login: LoginSettings = LoginSettings()


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        fault = error.errors()[0]
        variable = "_".join(["WORKBENCH", *map(str, fault["loc"])]).upper()
        raise WorkbenchError(f"{variable}: {fault['msg']}. Correct or unset this environment variable.") from None
