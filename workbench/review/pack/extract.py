"""One decision on one page, for someone who is to see that and no more of the case."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime

from workbench.errors import WorkbenchError
from workbench.review.case_file import CaseFile
from workbench.review.listing import Detail
from workbench.review.pack import cards
from workbench.review.pack.blocks import PageBreak, Paper, Table, Text, facts, faint, strong, text
from workbench.review.pack.cards import shortened
from workbench.review.pack.dossier import moment
from workbench.review.pack.first_page import who_signed
from workbench.review.records import Decision, ItemKind
from workbench.review.replies import Reply
from workbench.review.signing import Signature
from workbench.review.subjects import NEAREST
from workbench.text.counting import counted

# Within these, the page is still legible when it has been shrunk to fit.
MOST_QUOTES, MOST_REASONS, LONGEST_PART = 4, 4, 1000


def extract_of(
    case: str | None,
    file: CaseFile,
    signature: Signature | None,
    detail: Detail,
    replies: Mapping[int, Sequence[Reply]],
) -> Paper:
    item, decision = detail.item, detail.item.decision
    if decision is None:
        raise WorkbenchError("item: no decision stands on it, so there is nothing to extract. Decide it first.")
    rows = [(text(faint(label)), cell) for label, cell in _rows(detail, decision, replies.get(decision.number, ()))]
    source = (
        f"This is entry {decision.number} of the case’s history. The case’s audit pack has it in full, and seals it."
    )
    return Paper(
        kind="Extract of one decision",
        title=case or "Shared library",
        subtitle=f"Extracted on {moment(datetime.now(UTC))}",
        standing=cards.standing_of(signature),
        blocks=[
            *facts({"Subject": file.subject, "Check": item.result_title * (item.kind is not ItemKind.OWN_FINDING)}),
            Table([18, 82], [text(strong(f"Item {item.number}")), text(strong(item.label))], rows, card=True),
            text(*who_signed(CaseFile(stage=file.stage), signature)),
            text(faint(source)),
            PageBreak(),
        ],
    )


def _rows(detail: Detail, decision: Decision, replies: Sequence[Reply]) -> Iterator[tuple[str, Text]]:
    item = detail.item
    yield from ((label, text(shortened(words, LONGEST_PART))) for label, words in cards.statement_of(item))
    yield "Decision", text(strong(cards.decided(decision)), f"\n{shortened(decision.note, 2 * LONGEST_PART)}".rstrip())
    for reply in replies[-1:]:
        yield "Reply", cards.replied(reply.model_copy(update={"text": shortened(reply.text, LONGEST_PART)}))
    if item.stale:
        yield "Stale", text("\n".join(why.message for why in item.stale))
    because = "".join(f"\n• {shortened(reason, LONGEST_PART // 2)}" for reason in detail.because[:MOST_REASONS])
    yield cards.result_label(item), text(strong(cards.found(item)), because)
    if detail.suggestion:
        yield "A model suggests", text(detail.suggestion)
    excerpts = [each for each in (detail.attached, *detail.excerpts) if each and each.role != NEAREST]
    yield from ((each.role, cards.quoted(each, LONGEST_PART)) for each in excerpts[:MOST_QUOTES])
    if len(excerpts) > MOST_QUOTES:
        yield "Not shown", text(faint(counted(len(excerpts) - MOST_QUOTES, "further quote")))
