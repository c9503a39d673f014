"""Prometheus counters of the chat client, in the default registry. No label holds a user's text."""

from contextlib import suppress

from prometheus_client import REGISTRY, Counter

FORMAT_SELECTED = Counter("claims_response_format_selected_total", "Structured replies, by format", ["format"])
PARSE_EVENTS = Counter("claims_output_parse_events_total", "Structured replies, by how they parsed", ["outcome"])
FALLBACKS = Counter("claims_fallback_total", "Falls back to a simpler method", ["stage", "to"])
BUDGET_EXHAUSTED = Counter("claims_provider_budget_exhausted_total", "Requests refused by the token budget")
THROTTLED = Counter("claims_provider_throttled_total", "Times that concurrency was lowered", ["reason"])


def count_fallback(stage: str, to: str) -> None:
    """Count that a stage, such as "extraction", fell back to a simpler method, such as "heuristic"."""
    FALLBACKS.labels(stage=stage, to=to).inc()


def offer_counters(offered: bool) -> None:
    for counter in (FORMAT_SELECTED, PARSE_EVENTS, FALLBACKS, BUDGET_EXHAUSTED, THROTTLED):
        with suppress(KeyError, ValueError):  # It is that way already.
            REGISTRY.register(counter) if offered else REGISTRY.unregister(counter)
