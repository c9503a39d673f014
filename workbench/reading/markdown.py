"""Markdown to blocks.

Inline markup is markdown-it's to read. Blocks are not: law pasted into a Markdown file has indents and labels that
CommonMark would turn into code or renumber, and here they stay as they were written.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from markdown_it import MarkdownIt

from workbench.documents import BlockKind, Content, MarkKind
from workbench.reading.draft import Draft
from workbench.reading.gaps import Gap
from workbench.reading.lines import MORE_THAN, add_lines, add_text, finish, split_lines, unfenced
from workbench.reading.symbols import box
from workbench.reading.tables import Entry, add_table
from workbench.reading.visibility import HIDDEN, STRUCK
from workbench.reading.words import Run, Words, join_runs, raised, tidy

# A longer line above a row of dashes is a paragraph above a rule.
LONGEST_HEADING = 150
LONGEST_FRONT_MATTER = 60

_HEADING = re.compile(r" {0,3}(#{1,6})\s+(\S.*)")
_UNDERLINE = re.compile(r" {0,3}(?:={3,}|-{3,})\s*")
_RULE = re.compile(r"[-=_* \t]{3,}")
_FENCE = re.compile(r"\s*(```|~~~)[`~]*[\w+-]*\s*")
_QUOTED = re.compile(rf" {{0,3}}(?:(?!{MORE_THAN.pattern})> ?)+")
_TASK = re.compile(r"^(\s*[-*+] )\[([ xX])\](?= )")
_SUPERSCRIPT = re.compile(r"(?i)<sup>([-−+]?\d[\d,]{0,10})</sup>")
_DIVIDER_CELL = re.compile(r"\s*:?-+:?\s*")
_CELL_BAR = re.compile(r"(?<!\\)\|")
_NOTE = re.compile(r"\[\^([\w-]{1,20})\]:\s*")
_NOTE_CALL = re.compile(r"\[\^([\w-]{1,20})\]")
_FRONT_FIELD = re.compile(r"([\w-]+):(.*)")
_MARKUP = re.compile(r"[*_`~<\\]|\]\(|\[\^|&#?\w+;")
# CommonMark would read 2*3*4 as 234.
_TIMES = re.compile(r"(?<=[^\W_])\*(?=\d)|(?<=\d)\*(?=[^\W_])")
_TAG = re.compile(r"</?([a-zA-Z0-9]+)")
_DEAD_HTML = re.compile(
    r"""
    <!-- | < (?P<dead> del | s | strike | script | style ) (?: \s [^<>]{0,300} )? >
    | < (?P<styled> \w{1,12} ) (?= \s ) (?: (?! [^<>]{0,300} background ) | (?! [^<>]{0,300} color ) ) [^<>]{0,300}?
      (?: display: \s? none | visibility: \s? hidden | line-through | \s hidden (?=[\s=>])
        | (?<! [\w-] ) color [:=] ["'\s]? (?: white | transparent | \#fff (?:fff)? ) \b
          )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_STRUCK = re.compile(r"~~[^\s~][^~]*+~~")
_INLINE_TAGS = frozenset({"a", "b", "code", "em", "font", "i", "ins", "mark", "small", "span", "strong", "u"})
_SPACING_TAGS = frozenset(
    {"br", "center", "details", "div", "hr", "li", "ol", "p", "sub", "summary", "sup", "ul"}
    | {"table", "tbody", "td", "th", "thead", "tr", "h1", "h2", "h3", "h4", "h5", "h6"}
)


def read_markdown(text: str) -> Content:
    text = unfenced(text)
    live = _without_dead_html(text)
    lines = [_TASK.sub(lambda task: task[1] + box(task[2] != " "), _unquoted(line)) for line in split_lines(live)]
    fields, at = _front_matter(lines)
    draft = Draft()
    draft.warnings += [HIDDEN] * (live != text) + [STRUCK] * bool(_STRUCK.search(live))
    add_lines(draft, lines[1 : at - 1] if at else [], lambda words: Words(tidy(words)))
    title, heading = fields.get("title", ""), ""
    while at < len(lines):
        line = lines[at]
        following = lines[at + 1] if at + 1 < len(lines) else ""
        if _is_gap(line):
            at += 1
        elif _FENCE.fullmatch(line):
            at = _add_fenced(draft, lines, at)
        elif match := _HEADING.match(line):
            words = match[2].rstrip()
            heading = _add_heading(draft, words.rstrip("#") if words.rstrip("#")[-1:] == " " else words, len(match[1]))
            title = title or (heading if len(match[1]) == 1 else "")
            at += 1
        elif _starts_table(line, following):
            at = _add_table(draft, lines, at, heading)
        elif _UNDERLINE.fullmatch(following) and len(line) <= LONGEST_HEADING and not line.rstrip().endswith("."):
            heading = _add_heading(draft, line, 1 if "=" in following else 2)
            title = title or (heading if "=" in following else "")
            at += 2
        else:
            at = _add_prose(draft, lines, at)
    return finish(draft, title=title, language=fields.get("lang") or fields.get("language"))


def _without_dead_html(text: str) -> str:
    """Comments, and elements that are hidden or struck out, may span many blocks."""
    kept, at, never_closed = [], 0, set()
    for opening in _DEAD_HTML.finditer(text):
        name = (opening["dead"] or opening["styled"] or "").lower()
        if opening.start() < at or name in never_closed:
            continue
        if closing := re.compile(f"(?i)</{name}>" if name else "-->").search(text, opening.end()):
            kept.append(text[at : opening.start()])
            at = closing.end()
        else:
            never_closed.add(name)
    return "".join([*kept, text[at:]])


def _unquoted(line: str) -> str:
    quoted = _QUOTED.match(line)
    return line[quoted.end() :] if quoted else line


def _front_matter(lines: Sequence[str]) -> tuple[dict[str, str], int]:
    top = [line.rstrip() for line in lines[:LONGEST_FRONT_MATTER]]
    if top[0] != "---" or "---" not in top[1:] or not _FRONT_FIELD.match(top[1]):
        return {}, 0
    end = top.index("---", 1)
    return {m[1].lower(): m[2].strip(" \"'") for m in map(_FRONT_FIELD.match, top[1:end]) if m}, end + 1


def _is_gap(line: str) -> bool:
    return not line.strip() or bool(_RULE.fullmatch(line))


def _add_heading(draft: Draft, source: str, level: int) -> str:
    whole = inline(source)
    label, words = whole.split_heading()
    if whole.text:
        draft.add(BlockKind.HEADING, words.text, label=label, depth=level, marks=words.marks)
    return whole.text


def _add_fenced(draft: Draft, lines: Sequence[str], start: int) -> int:
    fence = lines[start].strip()[:3]
    end = next((n for n in range(start + 1, len(lines)) if lines[n].strip().startswith(fence)), len(lines))
    add_text(draft, "\n".join(lines[start + 1 : end]))
    return end + 1


def _add_prose(draft: Draft, lines: Sequence[str], start: int) -> int:
    end = start + 1
    while end < len(lines) and not _interrupts(lines[end], lines[end + 1] if end + 1 < len(lines) else ""):
        end += 1
    if note := _NOTE.match(lines[start]):
        words = inline(" ".join(lines[start:end])[note.end() :])
        draft.add(BlockKind.FOOTNOTE, words.text, label=f"[{note[1]}]", marks=words.marks)
    else:
        source = "\n".join(line.removesuffix("\\") for line in lines[start:end])
        add_lines(draft, _STRUCK.sub(lambda struck: struck[0].replace("\n", " "), source).split("\n"), inline)
    return end


def _interrupts(line: str, following: str) -> bool:
    opens_block = _HEADING.match(line) or _FENCE.fullmatch(line) or _NOTE.match(line)
    return _is_gap(line) or bool(opens_block) or _starts_table(line, following)


def _starts_table(line: str, following: str) -> bool:
    return "|" in line and "|" in following and all(map(_DIVIDER_CELL.fullmatch, _cells(following)))


def _cells(line: str) -> list[str]:
    line = line.strip().removeprefix("|")
    return _CELL_BAR.split(line if line.endswith("\\|") else line.removesuffix("|"))


def _add_table(draft: Draft, lines: Sequence[str], start: int, name: str) -> int:
    end = next((n for n in range(start + 2, len(lines)) if "|" not in lines[n]), len(lines))
    rows = [lines[start], *lines[start + 2 : end]]
    add_table(draft, [[Entry(*inline(cell)) for cell in _cells(row)] for row in rows], name=name)
    return end


def inline(source: str) -> Words:
    """The words that a line of Markdown shows. Struck-out words and the addresses behind links are left out."""
    source = _SUPERSCRIPT.sub(lambda mark: raised(mark[1]), source)
    return join_runs(_runs(_TIMES.sub(r"\\*", source))) if _MARKUP.search(source) else Words(tidy(source))


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("strikethrough")


def _runs(source: str) -> Iterator[Run]:
    dead = 0
    for token in _parser().parseInline(source)[0].children or ():
        tag = _TAG.match(token.content) if token.type == "html_inline" else None
        name = tag[1].lower() if tag else ""
        if token.type in ("s_open", "s_close"):
            dead = max(0, dead + token.nesting)
        elif dead or name in _INLINE_TAGS:
            continue
        elif token.type == "image" or name == "img":
            yield Run(f" {Gap.PICTURE.mark} ")
        elif name in _SPACING_TAGS or token.type.endswith("break"):
            yield Run(" ")
        else:  # Other things in angle brackets, such as <Supplier name>, are words.
            for n, piece in enumerate(_NOTE_CALL.split(token.content)):
                yield Run(f"[{piece}]", MarkKind.NOTE_CALL) if n % 2 else Run(piece)
