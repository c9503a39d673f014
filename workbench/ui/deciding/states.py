"""An item's state in a few words, and the way to it."""

from typing import NoReturn

from workbench.documents import Record
from workbench.engine.links import PAGE_OF
from workbench.library.results import Result
from workbench.results.graph import State
from workbench.results.stored import ResultKind
from workbench.review.records import Action, Cause, Concern, Item, ItemKind, Summary
from workbench.review.subjects import CONCERNS
from workbench.ui import address
from workbench.ui.cards import Badge, Tone, badge
from workbench.ui.served import workbench
from workbench.ui.suggestion import SUGGESTIONS, support_badge
from workbench.ui.titles import Titles

STALE = Badge(sign="↻", words="Stale", tone=Tone.ORANGE)
WRITTEN_BY_AUTHORS = (ResultKind.GRAPH, ResultKind.MEMO, ResultKind.OWN_FINDING)
_CONCERNS = {
    Concern.FAILED: ("✕", Tone.RED),
    Concern.DOUBTFUL: ("?", Tone.ORANGE),
    Concern.READING: ("≈", Tone.VIOLET),
    Concern.FOUND: ("=", Tone.BLUE),
}
ICONS = {
    Action.ACCEPT: ":material/check:",
    Action.CONFIRM: ":material/check:",
    Action.REJECT: ":material/close:",
    Action.DISPUTE: ":material/close:",
    Action.PARTLY: ":material/contrast:",
    Action.NOT_APPLICABLE: ":material/block:",
    Action.ASK_FOR_MORE: ":material/help:",
    Action.RAISE: ":material/flag:",
    Action.REWORD: ":material/edit_note:",
}


def badge_of_state(state: State) -> Badge:
    sign, tone = _CONCERNS[CONCERNS[state]]
    return Badge(sign=sign, words=state, tone=tone)


# By the words in which an outcome is recorded.
_ON_SCREEN = {wording.capitalize(): shown for wording, shown in SUGGESTIONS.items()} | {
    "Not established": badge_of_state(State.NOT_VERIFIED)
}


def result_badges(summary: Summary) -> tuple[Badge, ...]:
    """All that the machine found of an item, as its own page shows it."""
    found = outcome_badge(summary)
    support = support_badge(found, summary.suggested, is_conclusion=summary.kind is ItemKind.CONCLUSION)
    return *map(badge_of_state, summary.faults), found, *filter(None, [support])


def outcome_badge(summary: Summary) -> Badge:
    if summary.outcome in _ON_SCREEN:
        return _ON_SCREEN[summary.outcome]
    sign, tone = _CONCERNS[summary.concern]
    return Badge(sign=sign, words=summary.outcome, tone=tone)


def state_badge(item: Item) -> Badge:
    """A decision has no colour and is signed with a pen, so that it is never taken for the machine's result."""
    if item.decision:
        return Badge(sign="✎", words=item.state)
    return Badge(words=item.state, tone=Tone.ORANGE if item.earlier else Tone.GRAY)


def inline(*badges: Badge) -> str:
    """The badges as Markdown."""
    return " ".join(map(badge, badges))


class Mark(Record):
    """What a list shows of an item's decision."""

    badges: tuple[Badge, ...]
    action: Action | None


def decision_marks(result_id: str) -> dict[str, Mark]:
    """By key. An item that is undecided and not stale has no mark."""
    marks = {}
    for key, item in workbench().reviews.of_result(result_id).items():
        state = [Badge(sign="✎", words=item.state)] if item.decision or item.earlier else []
        if badges := (*state, *[STALE] * bool(item.stale)):
            marks[key] = Mark(badges=badges, action=item.decision.action if item.decision else None)
    return marks


def mark_badges(mark: Mark | None) -> list[Badge]:
    return list(mark.badges) if mark else []


def shown_text(item: Item, titles: Titles) -> str:
    """What the engine wrote may hold the words of a document that has been restricted since."""
    if item.result_kind not in WRITTEN_BY_AUTHORS and any(why.cause is Cause.WITHHELD for why in item.stale):
        return f"This {item.kind} draws on a restricted document, so it is not shown."
    return titles.told(item.brief) if item.result_kind is ResultKind.CROSS_CHECK else item.brief


def open_item(case: str | None, item: Item) -> NoReturn:
    address.go(PAGE_OF[item.result_kind], case=case or "", result=item.result_id, item=item.key)


def open_result(result: Result, **parameters: str | None) -> NoReturn:
    address.go(PAGE_OF[result.kind], case=result.case or "", result=result.id, **parameters)
