"""Finds a document's articles, recitals, annexes and numbered clauses from its blocks."""

import re
from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Iterator, Sequence

from workbench.documents import Block, BlockKind, Content, Provision, ProvisionKind
from workbench.reading.clauses import WIDEST_GAP, main_numbering
from workbench.reading.labels import bare, roman
from workbench.reading.openers import OUT_OF_FLOW, Opener, find_openers, quoted_blocks, says_something
from workbench.reading.parts import parts_of

_DIVISION = re.compile(
    r"(?i:chapter|chapitre|kapitel|title|titre|titel|part|partie|teil|(?:sub-?)?section|(?:unter)?abschnitt)"
    r" (?:\d+|[IVXL]+|[A-Z]|(?i:premier))\b"
)
_CLOSING = re.compile(
    r"""
      This \s Regulation \s shall \s be \s binding \s in \s its \s entirety | Done \s at \s [A-Z]
    | Le \s présent \s règlement \s est \s obligatoire \s dans | Fait \s à \s [A-Z]
    | Diese \s Verordnung \s ist \s in \s allen \s ihren \s Teilen | Geschehen \s zu \s [A-Z]
    | (?i: in \s witness \s whereof )
    """,
    re.VERBOSE,
)
_SIGNING = re.compile(r"(?i)(?:signatures?|signed (?:by|for|on behalf)|in witness whereof|unterschrift(?:en)?)\b")
_ANNOUNCES_RECITALS = re.compile(r"(?i)whereas|considérant|in erwägung|recitals|considerando|overwegende")
_ROMAN_SECTION = re.compile(
    r"(?:(?i:section|clause) (?P<named>[IVXL]+)(?:[.:]| [-–—])?|(?P<bare>[IVXL]+)\.)(?: (?P<title>.*)|$)"
)
_RECITAL_LABEL = re.compile(r"\(\d{1,3}\)")
# "5.1 Audit Rights. The Provider will…": a few capitalised words and a stop are a clause's title.
_RUN_IN_TITLE = re.compile(r"([A-ZÄÖÜ][\w’'/&-]*(?:[,;]? (?:[A-ZÄÖÜ&][\w’'/-]*|[a-z]{1,4})){0,7})\.(?: [A-Z(“\"]|$)")


def find_provisions(content: Content) -> tuple[Provision, ...]:
    """The provisions, in order of their start. No two have the same key.

    A table of contents, a correlation table and an article that an amendment quotes all repeat "Article 17"; none of
    them replaces or cuts the real one.
    """
    flow = _Flow(content)
    openers = [opener for opener in find_openers(flow.blocks, flow.text) if flow.may_open(opener)]
    annexes, unkeyed = _annexes(openers, flow)
    body_end = annexes[0].index if annexes else len(flow.blocks)
    if all(opener.hollow for opener in openers if opener.index < body_end):  # The whole document is an annex.
        body_end = len(flow.blocks)
    body = [opener for opener in openers if opener.index < body_end]
    articles = _articles([opener for opener in body if opener.kind is ProvisionKind.ARTICLE], flow)
    clauses = main_numbering(_outside_articles(body, articles), flow.blocks, flow.text)
    sections = [] if articles else _roman_sections(flow, body_end, clauses)
    stops = sorted([*(opener.index for opener in (*articles, *sections, *annexes)), len(flow.blocks)])

    def stop_after(opener: Opener) -> int:
        return stops[bisect_right(stops, opener.index)]

    annex_stops = sorted([*(annex.index for annex in (*annexes, *unkeyed)), len(flow.blocks)])
    if clauses and any(_SIGNING.match(flow.text, block.start) for block in flow.blocks[: clauses[0].index]):
        insort(annex_stops, clauses[0].index)  # A signed cover page, with its annexes, stands before the terms.
    found = [
        *_recitals(flow, articles[0].index if articles else body_end),
        *(flow.provision(article, flow.end_of(article, stop_after(article))) for article in articles),
        *(flow.provision(annex, annex_stops[bisect_right(annex_stops, annex.index)]) for annex in annexes),
        *(flow.provision(section, flow.end_of(section, stop_after(section))) for section in sections),
        *_clauses(clauses, [stop_after(clause) for clause in clauses], flow),
    ]
    return tuple(sorted(found, key=lambda provision: (provision.start, -provision.end)))


class _Flow:
    """The blocks of the running text, without notes and furniture."""

    def __init__(self, content: Content) -> None:
        self.text = content.text
        self.blocks = [block for block in content.blocks if block.kind not in OUT_OF_FLOW and block.end > block.start]
        self.quoted = quoted_blocks(self.blocks, self.text)
        self.levels_are_sure = not content.pages
        """On a printed page, a heading's level is inferred from its type, and may be wrong."""

    def may_open(self, opener: Opener) -> bool:
        return opener.kind is ProvisionKind.ARTICLE or opener.index not in self.quoted

    def is_led_in(self, index: int) -> bool:
        return index > 0 and self.text[self.blocks[index - 1].end - 1] == ":"

    def is_heading(self, index: int) -> bool:
        block = self.blocks[index]
        if block.kind is not BlockKind.PARAGRAPH or block.label or says_something(block, self.text):
            return block.kind is BlockKind.HEADING
        words = block.slice(self.text)
        return words.isupper() or bool(_DIVISION.match(words))

    def title_below(self, opener: Opener, end: int) -> Block | None:
        if opener.title or opener.kind is ProvisionKind.CLAUSE or opener.index + 2 >= end:
            return None
        own, below = self.blocks[opener.index : opener.index + 2]
        is_title = below.kind in (BlockKind.HEADING, BlockKind.PARAGRAPH) and not below.label
        return below if is_title and not any(says_something(b, self.text) for b in (own, below)) else None

    def end_of(self, opener: Opener, stop: int, *, at_least: int = 0) -> int:
        """Where a provision ends: at `stop`, a closing formula or a heading that outranks it, less any headings that
        belong to what comes next."""
        own = self.blocks[opener.index]
        first = max(at_least, opener.index + (2 if self.title_below(opener, stop) else 1))
        for index in range(first, stop):
            block = self.blocks[index]
            if index in self.quoted or self.is_led_in(index):
                continue
            if _CLOSING.match(self.text, block.start) or self._outranks(block, own, opener.kind):
                stop = index
                break
            if opener.kind is ProvisionKind.CLAUSE and self._opens_division(index):
                stop = index
                break
        for index in range(stop - 1, first - 1, -1):
            if says_something(self.blocks[index], self.text) or index in self.quoted:
                break
            if self.is_heading(index):
                stop = index
        return stop

    def _opens_division(self, index: int) -> bool:
        """A title that is not set as a heading, such as "Part B", or one in capitals under which 1 comes again."""
        block = self.blocks[index]
        if block.kind is not BlockKind.PARAGRAPH or not self.is_heading(index):
            return False
        restarts = any(bare(below.label) in ("1", "1.1") for below in self.blocks[index + 1 : index + 2])
        return restarts or bool(_DIVISION.match(self.text, block.start))

    def _outranks(self, block: Block, own: Block, kind: ProvisionKind) -> bool:
        if block.kind is not BlockKind.HEADING:
            return False
        if own.kind is not BlockKind.HEADING:
            return kind is ProvisionKind.CLAUSE or self.levels_are_sure
        return block.depth <= own.depth and (self.levels_are_sure or kind is ProvisionKind.CLAUSE)

    def provision(self, opener: Opener, end: int) -> Provision:
        blocks = self.blocks[opener.index : end]
        below = self.title_below(opener, end)
        title = below.slice(self.text) if below else opener.title
        if not title and opener.kind is ProvisionKind.CLAUSE:
            run_in = _RUN_IN_TITLE.match(self.text, blocks[0].words_start, blocks[0].end)
            title = run_in[1] if run_in and not run_in[1].rpartition(" ")[2].islower() else ""
        parts = parts_of([blocks[0].model_copy(update={"label": ""}), *blocks[1:]], self.text)
        number = opener.number or "I"
        return Provision(
            start=blocks[0].start, end=blocks[-1].end, kind=opener.kind, number=number, title=title, parts=parts
        )


def _annexes(openers: Sequence[Opener], flow: _Flow) -> tuple[list[Opener], list[Opener]]:
    """One of each number, and those that lose theirs to another kind, as Exhibit 1 does to Schedule 1.

    An annex comes after the last numbered article, so "Annex II" before that is a mention.
    """
    body_reaches, expected = -1, 1
    for opener in openers:
        if opener.kind is not ProvisionKind.ARTICLE or opener.hollow or opener.index in flow.quoted:
            continue
        if opener.steps == (expected,):
            body_reaches, expected = opener.index, expected + 1
        elif opener.number == "1":  # An annex with articles of its own.
            break
    candidates = [o for n, o in enumerate(openers) if o.kind is ProvisionKind.ANNEX and not _amid_clauses(openers, n)]
    real: list[Opener] = []
    for opener in candidates:
        block = flow.blocks[opener.index]
        looks_the_part = block.kind is BlockKind.HEADING or flow.text[block.start : block.start + 5].isupper()
        is_listed = flow.is_led_in(opener.index) or opener.hollow or not opener.number
        if (looks_the_part or not is_listed) and (opener.index > body_reaches or opener is openers[0]):
            real.append(opener)
    chosen: dict[str, Opener] = {}
    for opener in sorted(real, key=lambda opener: opener.noun != real[0].noun):
        chosen.setdefault(opener.number or "I", opener)
    # An appendix is a part of the annex that it stands in.
    unkeyed = [o for o in real if o.noun not in (chosen[o.number or "I"].noun, "appendix")]
    return sorted(chosen.values(), key=lambda opener: opener.index), unkeyed


def _amid_clauses(openers: Sequence[Opener], index: int) -> bool:
    """A heading "Schedule" between clauses 3 and 4 opens no annex."""
    if openers[index].number or not 0 < index < len(openers) - 1:
        return False
    before, after = openers[index - 1], openers[index + 1]
    return before.kind is after.kind is ProvisionKind.CLAUSE and before.steps < after.steps


def _articles(candidates: Sequence[Opener], flow: _Flow) -> list[Opener]:
    def rank(opener: Opener) -> int:
        return 0 if opener.index in flow.quoted else 2 if flow.blocks[opener.index].kind is BlockKind.HEADING else 1

    best_later: dict[int, int] = {}
    best: dict[str, int] = defaultdict(lambda: -1)
    for opener in reversed(candidates):
        best_later[opener.index] = best[opener.number]
        if not opener.hollow:
            best[opener.number] = max(best[opener.number], rank(opener))

    chosen: dict[str, Opener] = {}
    reached, quoting = 0, False
    for opener in candidates:
        rival = best_later[opener.index]
        is_next = opener.steps[0] == reached + 1
        quoting = opener.index in flow.quoted or (bool(chosen) and flow.is_led_in(opener.index)) or quoting
        if opener.number in chosen or rival > rank(opener):
            continue
        if is_next and not (flow.is_led_in(opener.index) and chosen and rival >= 0):
            quoting = False
        if not quoting and (is_next or (rival < 0 and not opener.hollow) or opener.steps[0] == reached):
            chosen[opener.number] = opener
            reached = opener.steps[0]
    return list(chosen.values())


def _roman_sections(flow: _Flow, stop: int, clauses: Sequence[Opener]) -> list[Opener]:
    """ "I. Purpose", "II. Scope" and so on, above any numbered clauses. Within a clause they are only a list."""
    found: list[Opener] = []
    for index, block in enumerate(flow.blocks[:stop]):
        match = _ROMAN_SECTION.match(flow.text, block.start, block.end)
        number = match and (match["named"] or match["bare"])
        if not match or number != roman(len(found) + 1).upper() or index in flow.quoted or flow.is_led_in(index):
            continue
        is_title = not says_something(block.model_copy(update={"kind": BlockKind.PARAGRAPH}), flow.text)
        if is_title or block.kind is BlockKind.HEADING or not clauses:
            found.append(Opener(index, ProvisionKind.CLAUSE, number, (match["title"] or "") if is_title else ""))
    is_outline = len(found) > 1 and (not clauses or found[0].index < clauses[0].index)
    return found if is_outline else []


def _outside_articles(body: Sequence[Opener], articles: Sequence[Opener]) -> list[Opener]:
    """The numbered paragraphs of an article are its parts, but a contract's "Article 5" holds clause 5.1."""
    clauses = [opener for opener in body if opener.kind is ProvisionKind.CLAUSE]
    if not articles:
        return clauses
    starts = [article.index for article in articles]
    return [
        clause
        for clause in clauses
        if len(clause.steps) > 1 and clause.steps[0] == articles[bisect_right(starts, clause.index) - 1].steps[0]
    ]


def _clauses(clauses: Sequence[Opener], stops: Sequence[int], flow: _Flow) -> Iterator[Provision]:
    for position, (clause, stop) in enumerate(zip(clauses, stops, strict=True)):
        after, inside = position + 1, f"{clause.number.removesuffix('.0')}."
        while after < len(clauses) and clauses[after].number.startswith(inside):
            after += 1
        last_inside = clauses[after - 1].index
        stop = min(stop, clauses[after].index) if after < len(clauses) else stop
        if after == len(clauses) and flow.blocks[clause.index].kind is BlockKind.ITEM:  # The list ends with its items.
            stop = next((n for n in range(last_inside, stop) if flow.blocks[n].kind is not BlockKind.ITEM), stop)
        yield flow.provision(clause, flow.end_of(clause, max(stop, clause.index + 1), at_least=last_inside + 1))


def _recitals(flow: _Flow, stop: int) -> Iterator[Provision]:
    openers: list[Opener] = []
    for index, block in enumerate(flow.blocks[:stop]):
        if not _RECITAL_LABEL.fullmatch(block.label):
            continue
        number = bare(block.label)
        if openers:
            follows = 0 < int(number) - openers[-1].steps[0] <= WIDEST_GAP
        else:
            lead_in = flow.blocks[max(0, index - 1)].start
            follows = number == "1" and any(
                _ANNOUNCES_RECITALS.match(flow.text, at) for at in (lead_in, block.words_start)
            )
        if follows:
            openers.append(Opener(index, ProvisionKind.RECITAL, number))
    for opener, end in zip(openers, [*(opener.index for opener in openers[1:]), stop], strict=False):
        if opener is openers[-1]:  # The enacting formula, "HAVE ADOPTED THIS REGULATION:", is in capitals.
            rest = range(opener.index + 1, stop)
            end = next((n for n in rest if flow.is_heading(n) or flow.blocks[n].slice(flow.text).isupper()), stop)
        blocks = flow.blocks[opener.index : end]
        yield Provision(start=blocks[0].start, end=blocks[-1].end, kind=opener.kind, number=opener.number)
