"""The one judge: does a clause support, contradict or leave open a statement?"""

from workbench.judge.claims import Argument, ClaimText, overruled
from workbench.judge.judge import Judge
from workbench.judge.opinion import Opinion, Question, Stance

__all__ = ["Argument", "ClaimText", "Judge", "Opinion", "Question", "Stance", "overruled"]
