"""Shares a budget out fairly."""

from collections.abc import Sequence


def fair_parts(needs: Sequence[int], budget: int) -> list[int]:
    """Each gets an equal part, or all that it needs. What one leaves goes to the others."""
    parts = [0] * len(needs)
    for served, index in enumerate(sorted(range(len(needs)), key=needs.__getitem__)):
        parts[index] = min(needs[index], budget // (len(needs) - served))
        budget -= parts[index]
    return parts
