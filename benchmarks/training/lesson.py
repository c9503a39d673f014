"""One pair as the judge is shown it, with the right answer."""

from dataclasses import dataclass

from workbench.judge.opinion import Fault, Question, Stance


@dataclass(frozen=True)
class Lesson:
    premise: str
    statement: str
    question: Question
    stance: Stance
    group: str
    style: str
    twin: str = ""
    """The same statement with, or without, its fault."""
    fault: Fault | None = None
    against: str = ""
    claimed: str = ""
    """The statement's wrong words, where it has no twin to tell them by."""
    reversed: bool = False
    """The example's second sentence is the premise."""
    weight: float = 1
