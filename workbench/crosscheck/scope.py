"""What code can tell of whether one statement reaches another: exceptions, definitions, a document's talk of itself."""

import re

from workbench.crosscheck.entries import Authority, Entry, terms
from workbench.text.modality import Modality

# A statement that has this share of an exception's own words is taken to fall under it.
EXCEPTED_SHARE = 1 / 3
LONGEST_LINE_WORDS = 24

_CUE_TERMS = terms("except unless save other exception excluding apart case form part own")
_EXCLUDES = re.compile(r"\b(?:exclud(?:es|ing)|(?:does|do|shall) not include|but not|other than)\b(.*)")
_THIS_DOCUMENT = re.compile(
    r"""
    (?: This | These ) \s (?: [A-Z]\w+ \s )?
    (?i: agreement | contract | policy | order | notice | schedule | report | terms | standard | lease | invoice
       | summary | document | procedure | letter | addendum | handbook | plan | regulation | directive | act ) \b
    """,
    re.VERBOSE,
)
_HEAD_LINE = re.compile(
    r"""
    (?: Issued | Last \s \w+ed | Updated | Version | Reference | Signed | Prepared | Approved \s (?:on|by|\d)
      | Submitted | Made \s on | Dated | In \s force | Effective \s (?:from|\d) | Meeting \s of | Published | Page
      | To \s the | Dear | Done \s at ) \b
    """,
    re.VERBOSE,
)
# Every act has a date of application and rules on its own delegated acts, in the same words and with its own figures.
_OWN_PROVISION = re.compile(
    r"""
      \b [Tt]his \s (?: Regulation | Directive | Act | Decision | Article ) \b | \b shall \s apply \s from \b
    | \b (?: delegat\w+ | [Tt]hat \s period ) \b | \b (?: delivered \s an \s opinion | was \s consulted ) \b
    | [’”'"] \s means \b
    """,
    re.VERBOSE,
)
_BOILERPLATE = re.compile(r"\b(?:(?:is|are) governed by|entire agreement)\b")
_BARE_LABELS = terms("date dated issued version reference owner author status last updated approved signed note")
_FIELD = re.compile(r"([A-Z][\w' ]{1,30}): ")


def is_excepted(rule: Entry, other: Entry) -> bool:
    """Whether the other speaks of what the rule excepts, or of what one of its defined terms leaves out."""
    said = terms(other.text)
    for clause in rule.said.exceptions:
        own = terms(clause) - terms(rule.text.replace(clause, "")) - _CUE_TERMS
        if own and len(own & said) >= EXCEPTED_SHARE * len(own) and not _both_except(clause, other):
            return True
    subject = terms(other.said.subject or "") or (other.terms if other.is_row else frozenset())
    for term in rule.source.names.terms:
        if term.term in rule.text and term.term not in other.text and (left_out := _EXCLUDES.search(term.meaning)):
            parts = (terms(part) - terms(term.term) for part in re.split(r",| and | or ", left_out[1]))
            if any(part and len(part & subject) >= min(2, len(part)) for part in parts):
                return True
    return False


def speak_of_themselves(a: Entry, b: Entry) -> bool:
    """Two documents may well have two dates, two signers and two governing laws. Two editions of one may not."""
    if a.source.title and a.source.title == b.source.title:
        return False
    if a.source.authority is b.source.authority is Authority.LAW and a.source.reading and b.source.reading:
        return all(map(_is_own_provision, (a, b))) or any(map(_is_own_line, (a, b), (b, a)))
    return (_is_about_itself(a) and _is_about_itself(b)) or _is_own_line(a, b) or _is_own_line(b, a)


def _is_own_provision(entry: Entry) -> bool:
    """An act keeps its own calendar, and defines words for its own purposes."""
    return bool(_OWN_PROVISION.search(entry.text)) or any(each.day for each in entry.figures)


def _is_own_line(entry: Entry, other: Entry) -> bool:
    """A date line or a signature, or a field such as "Invoice date: …" that the other does not name."""
    if entry.is_row or entry.said.modality is not Modality.STATEMENT or entry.text.count(" ") > LONGEST_LINE_WORDS:
        return False
    # A field's name has no figure in words: "Both lifts failed twice: …" is a sentence.
    if (field := _FIELD.match(entry.text)) and not any(
        each.end < field.end() and each.text.isalpha() for each in entry.figures
    ):
        label = terms(field[1]) - _BARE_LABELS
        return not label or label.isdisjoint(terms(other.text))
    return bool(_HEAD_LINE.match(entry.text))


def _is_about_itself(entry: Entry) -> bool:
    return not entry.is_row and bool(_THIS_DOCUMENT.match(entry.text) or _BOILERPLATE.search(entry.text))


def _both_except(clause: str, other: Entry) -> bool:
    """Two rules with the same exception can still differ in all that it leaves."""
    return any(len(terms(clause) & terms(theirs) - _CUE_TERMS) > 0 for theirs in other.said.exceptions)
