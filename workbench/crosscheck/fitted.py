"""The cross-check's fitted weights. `benchmarks/training/fit_cross_check.py` makes them."""

from functools import cache
from pathlib import Path
from typing import Literal

from workbench.models.linear import Linear

FITTED = Path(__file__).with_name("weights")


@cache
def fitted(name: Literal["role", "promise", "verdict"]) -> Linear:
    """A document's role from its title; whether a pair is on one point; and, once it is read, what it is."""
    return Linear.model_validate_json((FITTED / f"{name}.json").read_bytes())
