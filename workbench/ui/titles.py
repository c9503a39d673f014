"""How the screens cite documents: by title or number. Stored results and references keep the documents' names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Self

import streamlit as st

from workbench.documents import Document, ProvisionKind
from workbench.evidence.search_results import Hit
from workbench.results.plan import Place
from workbench.results.stored import ResultKind
from workbench.sources.titles import HEADINGS_KEPT, cited_as
from workbench.ui.fields import language_name
from workbench.ui.served import workbench

_EXCERPT = re.compile(r"(“[^”]*”?)")
_KEY = r"(?::(?P<kind>art|rct|anx|cl|p)_(?P<number>\w+(?:\.\w+)*))?"
_BEFORE_A_NAME = re.compile(r"(?:^|[.:] |\b(?:in|of|Cite|named|whether|what) )$")


def title_of(document: Document) -> str:
    """As a lawyer would cite it. A restricted document's title is among its words, so it goes by its name."""
    return document.name if document.withheld else _cited_as(document.reading_id, document.name, document)


@st.cache_resource(max_entries=HEADINGS_KEPT, show_spinner=False)
def _cited_as(reading_id: str, name: str, _document: Document) -> str:
    """A picker lists more documents than the catalogue keeps readings of."""
    title = cited_as(workbench().catalogue.reading(_document))
    # A supplier's file is kept as "North - msa_v3", and its title seldom says whose it is.
    supplier, dash, _ = name.partition(" - ")
    return f"{supplier} - {title}" if dash and supplier not in title else title


class Titles:
    """The titles of documents that are shown together. Two that share one also get what tells them apart."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._documents = list(documents)

    @classmethod
    def in_case(cls, case: str | None) -> Self:
        return cls(workbench().documents(case=case))

    @classmethod
    def of(cls, document_ids: Iterable[str]) -> Self:
        return cls(map(workbench().lookups.document, document_ids))

    @cached_property
    def by_id(self) -> dict[str, str]:
        sharing = defaultdict(list)
        for document in self._documents:
            sharing[title_of(document)].append(document)
        titles = {id_: shown for title, group in sharing.items() for id_, shown in _told_apart(title, group).items()}
        return {document.id: titles[document.id] for document in self._documents}

    def label(self, found: Place | Hit) -> str:
        """Such as "DORA, Article 19, page 3"."""
        title = self.by_id.get(found.document_id, found.document_name)
        return ", ".join(filter(None, [title, found.section, f"page {found.page_no}" if found.page_no else ""]))

    def told(self, message: str) -> str:
        """An engine's message with titles for names."""
        return retitled(message, self._by_name(message))

    def of_check(self, kind: ResultKind, title: str) -> str:
        """A cross-check is named for its documents, and a checklist for its suppliers and its rules."""
        if kind is ResultKind.CROSS_CHECK:
            by_name = self._by_name(title)
            return ", ".join(by_name.get(name, name) for name in title.split(", "))
        if kind is ResultKind.CHECKLIST:
            suppliers, against, rules = title.partition(" against ")
            return suppliers + against + self.told(rules)
        return title

    def _by_name(self, message: str) -> dict[str, str]:
        """Of the names in the message. One that two documents have is left out, since it may mean either."""
        meant = defaultdict(set)
        for document in self._documents:
            if document.name in message:
                meant[document.name].add(self.by_id[document.id])
        return {name: titles.pop() for name, titles in meant.items() if len(titles) == 1}


def _told_apart(title: str, documents: list[Document]) -> dict[str, str]:
    """Versions of one document are alike in all of these, and so keep the bare title."""
    details = [
        (each.name, language_name(each.language), each.source_id, "this case" if each.case else "shared library")
        for each in documents
    ]
    if len({name for name, *_ in details}) == len(set(details)):
        details = [(name, "", "", "") for name, *_ in details]
    differing = [len(set(column)) > 1 for column in zip(*details, strict=True)]
    titles = {}
    for document, own in zip(documents, details, strict=True):
        said = ", ".join(words for words, differs in zip(own, differing, strict=True) if differs and words != title)
        titles[document.id] = f"{title} ({said})" if said else title
    return titles


def retitled(message: str, titles: Mapping[str, str]) -> str:
    """With `titles` in place of those names. What the message quotes stays as it is."""
    if not titles:
        return message
    names = "|".join(map(re.escape, sorted(titles, key=len, reverse=True)))
    named = re.compile(rf"(?<![\w.-])(?P<name>{names}){_KEY}(?![\w-]|\.\w)")

    def cited(found: re.Match[str]) -> str:
        # A name may be an everyday word, which is taken for a name only where a message puts one.
        if found[0].replace(" ", "").isalpha() and not _BEFORE_A_NAME.search(found.string[: found.start()]):
            return found[0]
        return place(titles[found["name"]], found["kind"], found["number"])

    parts = _EXCERPT.split(message)
    parts[::2] = [named.sub(cited, re.sub(rf" \((?:{names}){_KEY}\)", "", part)) for part in parts[::2]]
    return "".join(parts)


def place(title: str, kind: str | None, number: str | None) -> str:
    """Such as "DORA, Article 19"."""
    if not kind:
        return title
    return f"{title}, {'page' if kind == 'p' else ProvisionKind(kind).name.capitalize()} {number}"
