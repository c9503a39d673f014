"""Hashes of canonical JSON, from which ids and the history's chain are made."""

import hashlib
import json

from blake3 import blake3

ID_LENGTH = 20  # 80 bits: no collision in any library, and short enough for a link.


def canonical(value: object) -> bytes:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False).encode()


def digest(value: object) -> str:
    """The SHA-256 of bytes as they are, or of anything else as canonical JSON."""
    return hashlib.sha256(value if isinstance(value, bytes) else canonical(value)).hexdigest()


def derived_id(prefix: str, *parts: object) -> str:
    return f"{prefix}_{digest(parts)[:ID_LENGTH]}"


def hashed(value: object) -> str:
    return f"b3:{blake3(canonical(value)).hexdigest()}"
