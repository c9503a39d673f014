"""The LLM that a tenant has connected, if any."""

import threading

from workbench.access.secrets import Vault
from workbench.errors import checked
from workbench.library.cases import Cases, storable
from workbench.models.chat import ChatClient
from workbench.settings.chat import ChatSettings


class LlmConnection:
    def __init__(self, operators: ChatSettings, cases: Cases, vault: Vault) -> None:
        self._operators, self._cases, self._vault = operators, cases, vault
        self._client: ChatClient | None = None
        self._lock = threading.Lock()

    def settings(self) -> ChatSettings:
        """The endpoint that the tenant connected, or else the operator's. A key goes only to its own endpoint."""
        chosen = self._cases.preferences().get("chat")
        if not isinstance(chosen, dict):
            return self._operators
        encrypted = chosen.pop("encrypted_key", None)
        key = self._vault.decrypt(str(encrypted)) if encrypted else None
        return ChatSettings.model_validate(self._operators.model_dump() | {"api_key": key} | chosen)

    def key_is_lost(self) -> bool:
        """Whether the tenant saved a key that this machine cannot decrypt."""
        chosen = self._cases.preferences().get("chat")
        return isinstance(chosen, dict) and bool(chosen.get("encrypted_key")) and not self.settings().api_key

    def connect(self, base_url: str | None, model: str = "", api_key: str | None = None) -> None:
        """Use this endpoint from now on, or none."""
        checked(ChatSettings, base_url=base_url, model=model, api_key=api_key)
        encrypted = self._vault.encrypt(api_key) if api_key else None
        self._cases.prefer(chat={"base_url": base_url, "model": storable(model), "encrypted_key": encrypted})

    def client(self) -> ChatClient | None:
        """A client with a fresh token budget, for one call of a verb. None when no LLM is connected."""
        wanted = self.settings()
        if not wanted.base_url:
            return None
        with self._lock:
            if self._client is None or self._client.settings != wanted:
                self._client = ChatClient(wanted)
            return self._client.with_budget()

    def close(self) -> None:
        if self._client:
            self._client.close()
