"""Several contents laid end to end as one, with every offset moved along."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any, TypeVar

from workbench.documents import Content, Provision, Range, Table
from workbench.reading.draft import BLOCK_BREAK

Placed = TypeVar("Placed", bound=Range)


def joined(contents: Sequence[Content]) -> Content:
    """Pages are dropped, since each file counts its own. So are a provision's key and a set of line items where two
    files have one, since a reference or a total could then mean either."""
    filled = [content for content in contents if content.text]
    offsets = accumulate((len(content.text) + len(BLOCK_BREAK) for content in filled), initial=0)
    placed = list(zip(filled, offsets, strict=False))
    keys = Counter(provision.key for content in filled for provision in content.provisions)
    invoices = [(content, by) for content, by in placed if content.line_items]
    warnings = [warning for content in contents for warning in content.warnings]
    if len(invoices) > 1:
        warnings.append("More than one of its files has line items. Add each singly to have them counted and summed.")
    if any(count > 1 for count in keys.values()):
        warnings.append("Its files number their provisions alike. Add each singly to cite them by number.")
    return Content(
        text=BLOCK_BREAK.join(content.text for content in filled),
        blocks=tuple(_moved(block, by) for content, by in placed for block in content.blocks),
        marks=tuple(_moved(mark, by) for content, by in placed for mark in content.marks),
        tables=tuple(_moved(table, by) for content, by in placed for table in content.tables),
        provisions=tuple(_moved(p, by) for content, by in placed for p in content.provisions if keys[p.key] == 1),
        warnings=tuple(warnings),
        **(_line_items(*invoices[0]) if len(invoices) == 1 else {}),
    )


def _line_items(content: Content, by: int) -> dict[str, Any]:
    totals = content.line_item_totals
    if totals and totals.stated_at:
        totals = totals.model_copy(update={"stated_at": _moved(totals.stated_at, by)})
    items = (item.model_copy(update={"place": item.place and _moved(item.place, by)}) for item in content.line_items)
    return {"line_items": tuple(items), "line_item_totals": totals}


def _moved(place: Placed, by: int) -> Placed:
    changes: dict[str, object] = {"start": place.start + by, "end": place.end + by}
    if isinstance(place, Provision):
        changes["parts"] = tuple(_moved(part, by) for part in place.parts)
    if isinstance(place, Table):
        changes["rows"] = tuple(
            tuple(replace(c, start=c.start + by, end=c.end + by) for c in row) for row in place.rows
        )
    return place.model_copy(update=changes)
