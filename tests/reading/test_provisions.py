import pytest

from workbench.reading.files import read_file
from workbench.settings.reading import ReadingSettings


class Act:
    def __init__(self, *blocks):
        self.content = read_file("\n\n".join(blocks).encode(), "act.md", ReadingSettings(), language="en")
        self.by_key = {provision.key: provision for provision in self.content.provisions}
        self.keys = list(self.by_key)

    def text(self, key):
        return self.by_key[key].slice(self.content.text)

    def parts(self, key):
        return {part.pinpoint: part.slice(self.content.text) for part in self.by_key[key].parts}


ARTICLES = [
    "Article 1",
    "Scope",
    "1. It applies to banks.",
    "2. It binds them.",
    "Article 2",
    "Reports",
    "Banks report.",
]


def test_an_act_has_recitals_articles_and_annexes():
    act = Act(
        *("Whereas:", "(1) Risks grow.", "(2) Rules differ.", "HAVE ADOPTED THIS REGULATION:", *ARTICLES[:4]),
        *("CHAPTER II", "Duties", *ARTICLES[4:], "Done at Brussels, 1 May 2026.", "ANNEX I", "Sectors", "1. Energy."),
    )
    assert [(p.key, p.title) for p in act.content.provisions] == [
        *(("rct_1", ""), ("rct_2", ""), ("art_1", "Scope"), ("art_2", "Reports"), ("anx_I", "Sectors"))
    ]
    assert act.text("rct_2") == "(2) Rules differ."
    assert act.text("art_1").endswith("It binds them.")
    assert act.text("art_2").endswith("Banks report.")


def test_a_paragraph_holds_its_points_and_its_later_subparagraphs():
    act = Act("Article 1", "1. Banks keep:", "(a) logs of:", "(i) access;", "(b) keys.", "They test them.", "2. Done.")
    parts = act.parts("art_1")
    assert list(parts) == ["(1)", "(1)(a)", "(1)(a)(i)", "(1)(b)", "(2)"]
    assert parts["(1)"].endswith("They test them.")
    assert parts["(1)(a)"] == "(a) logs of:\n\n(i) access;"
    assert parts["(1)(b)"] == "(b) keys."


@pytest.mark.parametrize(
    ("heading", "key", "title"),
    [
        ("Article premier", "art_1", ""),
        ("Article 4 bis", "art_4a", ""),
        ("## Artikel 19 – Meldung", "art_19", "Meldung"),
        ("Art. 5 Principles", "art_5", "Principles"),
        ("## § 7 Haftung", "cl_7", "Haftung"),
    ],
)
def test_headings_as_they_are_written(heading, key, title):
    assert [(p.key, p.title) for p in Act(heading, "(1) The text.").content.provisions] == [(key, title)]


def test_a_sentence_about_an_article_opens_none():
    assert (
        Act("Article 5 applies to banks.", "Article 6 GDPR requires a legal basis.", "Annex II lists them.").keys == []
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["Contents", "Article 1 Scope 3", "Article 2 Reports 4", "This act was adopted in May."], []),
        ([], ["ANNEX I", "Correlation table", "Article 1", "Article 2", "Article 2", "Article 3"]),
        ([], ["ANNEX I", "Article 1", "Other words.", "Article 2", "More words.", "Article 3", "Last words."]),
    ],
    ids=["table of contents", "correlation table", "annex with articles"],
)
def test_a_repeated_heading_never_replaces_the_article(before, after):
    act = Act(*before, *ARTICLES, *after)
    assert [key for key in act.keys if key != "anx_I"] == ["art_1", "art_2"]
    assert act.text("art_1") == "\n\n".join(ARTICLES[:4])
    assert act.text("art_2") == "\n\n".join(ARTICLES[4:])


def test_articles_that_an_amendment_quotes_stay_inside_it():
    amendment = [
        "Article 1",
        "(1) the following is inserted:",
        "‘Article 1a",
        "1. New words.",
        "Article 2",
        "(a) More.’;",
    ]
    amendment += ["(2) Article 9 is deleted."]
    act = Act(*amendment, "Article 2", "It applies from May.")
    assert act.keys == ["art_1", "art_2"]
    assert act.text("art_1") == "\n\n".join(amendment)
    assert list(act.parts("art_1")) == ["(1)", "(2)"]


def test_excerpts_may_come_in_any_order():
    assert Act("Article 30", "Contracts are written.", "Article 19", "Banks report.").keys == ["art_30", "art_19"]


def test_a_numbered_heading_holds_its_clauses():
    act = Act(
        "## 5. Subcontracting", "5.1 Consent. It needs consent.", "5.2 It may:", "(a) object.", "## Signatures", "None."
    )
    assert [(p.key, p.title) for p in act.content.provisions] == [
        *(("cl_5", "Subcontracting"), ("cl_5.1", "Consent"), ("cl_5.2", ""))
    ]
    assert act.text("cl_5").endswith("(a) object.")
    assert act.parts("cl_5.2") == {"(a)": "(a) object."}


def test_lists_that_count_from_one_again_are_not_the_clauses():
    act = Act(
        *(
            "The parties are:",
            "1. Bank;",
            "2. Supplier.",
            "They agree on what follows.",
            "1. Services are provided daily.",
        ),
        *("2. Reports cover:", "1. uptime;", "2. incidents.", "3. Fees are due monthly.", "4. English law applies."),
    )
    assert act.keys == ["cl_1", "cl_2", "cl_3", "cl_4"]
    assert act.text("cl_1") == "1. Services are provided daily."
    assert act.text("cl_2").endswith("2. incidents.")


def test_a_section_called_schedule_does_not_end_the_clauses():
    assert Act("1. We audit.", "## Schedule", "2. Audits are yearly.", "3. We report.").keys == ["cl_1", "cl_2", "cl_3"]


def test_a_contract_article_holds_clauses_with_its_number():
    act = Act("ARTICLE II", "FEES", "Section 2.01 Amount. It is fixed.", "Section 2.02 Date. It is due in May.")
    assert act.keys == ["art_II", "cl_2.01", "cl_2.02"]


def test_the_printed_act_has_the_structure_of_the_official_one(public_data):
    def structure(path):
        content = read_file((public_data / path).read_bytes(), path, ReadingSettings(), language="en")
        return [(p.key, p.title, [part.path for part in p.parts]) for p in content.provisions]

    printed = structure("files/dora-2022-2554.pdf")
    assert len(printed) == 106 + 64
    assert printed == structure("law/dora.32022R2554.oj.en.xhtml")
