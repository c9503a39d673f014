"""Local models and the chat client."""

import os

# The Hugging Face libraries read these once, when they are first imported.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
os.environ.setdefault("HF_HUB_VERBOSITY", "error")
os.environ.setdefault("HF_XET_TELEMETRY_ENABLED", "false")  # The native downloader has a report of its own.
