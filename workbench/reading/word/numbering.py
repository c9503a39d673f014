"""The automatic labels that Word shows before paragraphs. The file holds only the rules that count them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from workbench.reading.labels import letters, roman
from workbench.reading.symbols import BOXES, in_font
from workbench.reading.word.styles import Element, Styles, W, is_on, value, whole
from workbench.reading.words import tidy

LEVELS = 9
# Word refuses to count further.
HIGHEST_NUMBER = 32767

_FORMATS: dict[str, Callable[[int], str]] = {
    "decimal": str,
    "decimalZero": "{:02}".format,
    "lowerLetter": letters,
    "upperLetter": lambda number: letters(number).upper(),
    "lowerRoman": roman,
    "upperRoman": lambda number: roman(number).upper(),
    "none": lambda number: "",
}
_PLACEHOLDER = re.compile(r"%([1-9])")


class Numbering:
    def __init__(self, parts: Iterable[Element], styles: Styles) -> None:
        self.unknown_formats: set[str] = set()
        self._styles = styles
        self._schemes: dict[str | None, Element] = {}
        self._lists: dict[str | None, Element] = {}
        for part in parts:
            self._schemes |= {scheme.get(f"{W}abstractNumId"): scheme for scheme in part.iterfind(f"{W}abstractNum")}
            self._lists |= {listing.get(f"{W}numId"): listing for listing in part.iterfind(f"{W}num")}
        self._counters: dict[Element, dict[int, int]] = defaultdict(dict)
        """Lists that share a scheme share its counters."""
        self._restarted: set[tuple[Element, int]] = set()

    def count(self, paragraph: Element) -> tuple[str, int]:
        """Count the paragraph, and return its label and its level from 1; `("", 0)` if it has none."""
        listing = self._lists.get(self._styles.of_paragraph(paragraph, "numPr/numId") or "")
        scheme = None if listing is None else self._scheme(listing)
        if listing is None or scheme is None:
            return "", 0
        overrides = {whole(o.get(f"{W}ilvl"), 0): o for o in listing.iterfind(f"{W}lvlOverride")}
        rules = {whole(rule.get(f"{W}ilvl"), 0): rule for rule in scheme.iterfind(f"{W}lvl")}
        rules |= {n: rule for n, override in overrides.items() if (rule := override.find(f"{W}lvl")) is not None}
        level = self._level(paragraph, rules)
        if level not in rules:
            return "", 0
        counters = self._counters[scheme]
        for outer in range(level + 1):
            restart = value(overrides.get(outer), "startOverride")
            if restart is not None and outer == level and (listing, level) not in self._restarted:
                self._restarted.add((listing, level))
                counters.pop(level, None)
            start = min(HIGHEST_NUMBER, whole(restart, whole(value(rules.get(outer), "start"), 0)))
            counters[outer] = counters[outer] + (outer == level) if outer in counters else start
        for inner in range(level + 1, LEVELS):
            if level < whole(value(rules.get(inner), "lvlRestart"), LEVELS):
                counters.pop(inner, None)
        return self._label(rules, level, counters), level + 1

    def _scheme(self, listing: Element) -> Element | None:
        scheme = self._schemes.get(value(listing, "abstractNumId") or "")
        if linked := value(scheme, "numStyleLink"):
            source = self._lists.get(self._styles.inherited(linked, "pPr/numPr/numId") or "")
            return self._schemes.get(value(source, "abstractNumId") or "")
        return scheme

    def _level(self, paragraph: Element, rules: dict[int, Element]) -> int:
        style = value(paragraph, "pPr/pStyle")
        of_style = next((n for n, rule in rules.items() if style and value(rule, "pStyle") == style), None)
        inherited = whole(self._styles.of_paragraph(paragraph, "numPr/ilvl"), 0) if of_style is None else of_style
        return min(LEVELS - 1, whole(value(paragraph, "pPr/numPr/ilvl"), inherited))

    def _label(self, rules: dict[int, Element], level: int, counters: dict[int, int]) -> str:
        rule = rules[level]
        pattern = value(rule, "lvlText") or ""
        if value(rule, "numFmt") == "bullet":
            fonts = rule.find(f"{W}rPr/{W}rFonts")
            sign = in_font(pattern, None if fonts is None else fonts.get(f"{W}ascii"))
            return sign if sign in BOXES else "•" if pattern.strip() else ""

        def shown(match: re.Match[str]) -> str:
            named = int(match[1]) - 1
            form = value(rules.get(named), "numFmt") or "decimal"
            if is_on(value(rule, "isLgl")) and form != "decimalZero":
                form = "decimal"
            if form not in _FORMATS:
                self.unknown_formats.add(form)
            return _FORMATS.get(form, str)(counters.get(named, 1))

        return tidy(_PLACEHOLDER.sub(shown, pattern))
