"""Which words of a mail are its sender's, and which are an earlier mail's that it quotes."""

import re
from collections.abc import Iterator
from itertools import groupby

from workbench.documents import Content, Mark, MarkKind
from workbench.reading.draft import Draft
from workbench.reading.lines import MORE_THAN, add_text, finish, split_lines

_QUOTED = re.compile(r"(?:> ?)*")
_SIGNATURE_RULE = "-- "
# Outlook quotes without marks: all below a copy of the earlier mail's headers is that mail.
_HISTORY = re.compile(
    r"""
    ^ (?: -{2,} \s? [^\n-]{5,40} \s? -{2,} \s+ )?                                # -----Original Message-----
    \*? (?: From | Von | De | Da | Van | Från | Fra | Od ) \s? : [^\n]{1,200}
    (?: \s+ [^\W\d][\w -]{0,12} \s? : [^\n]{0,400} ){0,3}?
    \s+ \*? (?: Sent | Date | Gesendet | Datum | Envoyé | Enviado (?:\sel)? | Fecha | Inviato | Data | Verzonden
             | Skickat | Sendt | Wysłano ) \s? :
    | ^ -{2,} \s? (?: Original | Forwarded ) \s [Mm]essage \s? -{2,}
    """,
    re.VERBOSE | re.MULTILINE,
)
_WROTE = re.compile(r"^On [^\n]{0,100}\d[^\n]{0,150} wrote:$", re.MULTILINE)
_REPLY = re.compile(r"\b(?:Subject|Betreff|Objet) ?:[ |]*(?:re|fwd?|aw|wg|tr) ?:", re.IGNORECASE)
# In characters, with room for a long list of recipients.
HEADERS_REACH = 1500


def read_plain_body(text: str, *, flowed: bool = False, delete_space: bool = False) -> Content:
    """`flowed` and `delete_space` are RFC 3676's: a line that ends in a space goes on in the next."""
    lines = list(_with_depths(split_lines(text), flowed))
    draft = Draft()
    for depth, group in groupby(lines, key=lambda line: line[0]):
        draft.quote_depth = depth
        add_text(draft, "".join(_ended(words, flowed, delete_space) for _, words in group))
    return finish(draft)


def _ended(line: str, flowed: bool, delete_space: bool) -> str:
    if flowed and line.endswith(" ") and line.strip() and line != _SIGNATURE_RULE:
        return line[:-1] if delete_space else line
    return f"{line}\n"


def _with_depths(lines: list[str], flowed: bool) -> Iterator[tuple[int, str]]:
    """Each line's depth of quotation, and its words. ">4 hours" is no quotation, unless it stands in one."""
    before = ""
    for marked, group in groupby(lines, key=lambda line: line.startswith(">")):
        run = list(group)
        is_announced = before.endswith(":") and ("@" in before or before.endswith("wrote:"))
        is_quotation = marked and (is_announced or not all(map(MORE_THAN.match, run)))
        for line in run:
            marks = _QUOTED.match(line)[0] if is_quotation else ""  # type: ignore[index]
            if marks.count(">") > 1 and not marks.endswith(" ") and MORE_THAN.match(line, len(marks) - 1):
                marks = marks[:-1]
            words = line[len(marks) :]
            yield marks.count(">"), words.removeprefix(" ") if flowed and not marks else words
            before = line.strip() or before


def with_history_marked(body: Content) -> Content:
    history = _HISTORY.search(body.text)
    # Where the lines under "… wrote:" have marks of their own, the sender may have answered between them.
    if not any(mark.kind is MarkKind.QUOTED_MAIL for mark in body.marks):
        history = _WROTE.search(body.text, 0, history.start() if history else len(body.text)) or history
    return as_quoted(body, history.start()) if history else body


def with_printed_history_marked(content: Content) -> Content:
    """A reply that was printed, or saved as text, has its own headers first."""
    subject = _REPLY.search(content.text, 0, HEADERS_REACH)
    if subject is None:
        return content
    found = [match.start() for cue in (_HISTORY, _WROTE) if (match := cue.search(content.text, subject.end()))]
    return as_quoted(content, min(found)) if found else content


def as_quoted(body: Content, start: int = 0) -> Content:
    earlier = (
        Mark(kind=MarkKind.QUOTED_MAIL, start=max(start, b.start), end=b.end) for b in body.blocks if b.end > start
    )
    return body.model_copy(
        update={"marks": tuple(sorted({*body.marks, *earlier}, key=lambda m: (m.start, m.end, m.kind)))}
    )
