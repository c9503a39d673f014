"""Secrets that live outside the database, so that no backup holds them, and the encryption of those inside it."""

import base64
import hashlib
import secrets
from contextlib import suppress
from pathlib import Path

from cryptography.fernet import Fernet, InvalidToken
from sqlalchemy import select, update

from workbench.errors import StorageError, WorkbenchError
from workbench.settings import Settings
from workbench.store import tables
from workbench.store.database import Database, make_home

TOKEN_FILE = "token"
KEY_FILE = "secret-key"


def private_secret(path: Path) -> str:
    """The random secret in a file that only its owner can read. It is made at the first call."""
    make_home(path.parent)
    try:
        with suppress(FileExistsError):
            path.touch(mode=0o600, exist_ok=False)
            path.write_text(secrets.token_urlsafe(32))
        secret = path.read_text().strip()
    except OSError as error:
        raise StorageError(f"home: {path} cannot be used ({error.strerror}). Choose another folder.") from error
    if not secret:
        raise StorageError(f"home: {path} is empty. Delete it, and a new one is made.")
    return secret


class Vault:
    """Encrypts with `WORKBENCH_SECRET_KEY`, or where the database is in the home, with a key that is kept beside it."""

    def __init__(self, settings: Settings, home: Path) -> None:
        self._given = settings.secret_key
        self._file = None if settings.database_url else home / KEY_FILE

    def encrypt(self, secret: str) -> str:
        if self._given:
            key = self._given.get_secret_value()
        elif self._file:
            key = private_secret(self._file)
        else:
            raise WorkbenchError(
                "api_key: a key is saved only encrypted. Ask the operator to set WORKBENCH_SECRET_KEY on every server."
            )
        return _cipher(key).encrypt(secret.encode()).decode()

    def decrypt(self, encrypted: str) -> str | None:
        """None when it was encrypted with another key, as in a backup that is restored on a new machine."""
        keys = [self._given.get_secret_value()] if self._given else []
        if self._file and self._file.exists():
            keys.append(private_secret(self._file))
        for key in keys:
            with suppress(InvalidToken):
                return _cipher(key).decrypt(encrypted).decode()
        return None

    def encrypt_saved_keys(self, database: Database) -> None:
        """Release 0.1.0 saved LLM keys in the clear. This is no migration, since a migration has no key."""
        if not (self._given or self._file):
            return
        tenants = tables.tenants
        in_the_clear = select(tenants).where(tenants.c.preferences["chat", "api_key"].as_string().is_not(None))
        with database.read() as connection:
            if connection.execute(in_the_clear).first() is None:
                return
        with database.write() as connection:
            for tenant, preferences in connection.execute(in_the_clear.with_for_update()).all():
                preferences["chat"]["encrypted_key"] = self.encrypt(preferences["chat"].pop("api_key"))
                connection.execute(update(tenants).filter_by(id=tenant).values(preferences=preferences))
        with suppress(StorageError):  # Another process is reading. The old row itself has been overwritten.
            database.forget_deleted()


def _cipher(key: str) -> Fernet:
    """A key is long and random, so a slow hash would add nothing."""
    return Fernet(base64.urlsafe_b64encode(hashlib.sha256(key.encode()).digest()))
