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


@pytest.mark.parametrize(
    ("blocks", "keys"),
    [
        (["1. It hosts.", "2. It pays.", "15. It audits."], ["cl_1", "cl_2", "cl_15"]),
        (["§ 1 Scope", "It hosts.", "§ 10 Audit", "It audits."], ["cl_1", "cl_10"]),
        (["1.1 It hosts.", "1.3 It pays.", "1.2 It audits.", "2.1 It ends."], ["cl_1.1", "cl_1.3", "cl_1.2", "cl_2.1"]),
        (["1. It hosts.", "3. It pays.", "2. It audits.", "4. It ends."], ["cl_1", "cl_3", "cl_2", "cl_4"]),
        (["1. It hosts.", "2. It pays.", "2. It owes.", "3. It audits."], ["cl_1", "cl_2", "cl_3"]),
        (["1. It hosts.", "2. It pays.", "2A. It audits.", "3. It ends."], ["cl_1", "cl_2", "cl_2A", "cl_3"]),
        (["1.1 It hosts.", "2 Audit", "2.1 It audits."], ["cl_1.1", "cl_2", "cl_2.1"]),
        (["Section 1.01. It hosts.", "Section 1.01A. It audits."], ["cl_1.01", "cl_1.01A"]),
        (["ARTICLE ONE", "It hosts.", "ARTICLE TWO", "It audits."], ["art_1", "art_2"]),
        (["1. It hosts.", "2. It pays.", "ATTACHMENT A - AUDIT", "1. It audits."], ["cl_1", "cl_2", "anx_A"]),
        (["EXHIBIT A-1", "It hosts.", "EXHIBIT A-2", "It audits."], ["anx_A-1", "anx_A-2"]),
    ],
)
def test_an_oddly_numbered_provision_is_no_part_of_the_one_before(blocks, keys):
    act = Act(*blocks)
    assert act.keys == keys
    assert act.content.provision_at(act.content.text.index("It audits")).slice(act.content.text).count("It ") == 1


@pytest.mark.parametrize("title", ["Part B", "SERVICE LEVELS"])
def test_the_last_clause_ends_where_another_part_begins(title):
    act = Act("1. It hosts the service.", "2. It supports it.", "3. It reports.", title, "1. We pay.", "2. We audit.")
    assert act.text("cl_3") == "3. It reports."


def test_an_annex_does_not_hold_another_kind_with_its_number_nor_lose_its_number_to_an_appendix():
    act = Act("SCHEDULE 1", "Fees.", "APPENDIX 2", "Rates.", "SCHEDULE 2", "Staff.", "EXHIBIT 1", "A form.")
    assert (act.text("anx_1").endswith("Rates."), act.text("anx_2")) == (True, "SCHEDULE 2\n\nStaff.")


def test_the_annex_of_a_signed_cover_page_ends_before_the_terms():
    act = Act("Cover page.", "ANNEX II", "Keys are rotated.", "Signature", "1. It hosts.", "2. It pays.")
    assert "hosts" not in act.text("anx_II")
    assert "hosts" in Act("ANNEX II", "These apply.", "1. It hosts.", "2. It pays.").text("anx_II")


def test_a_clause_numbered_with_a_zero_holds_its_subclauses():
    assert Act("1.0 SCOPE", "1.1 It hosts.", "2.0 FEES", "2.1 It pays.").text("cl_1.0").endswith("It hosts.")


def outline_of(text, name="rules.txt"):
    content = read_file(text.encode(), name, ReadingSettings(), language="en")
    return {provision.key: [part.pinpoint for part in provision.parts] for provision in content.provisions}


@pytest.mark.parametrize(
    ("text", "outline"),
    [
        ("Article R. 12-3\n\nLe taux est fixe.\n\nArticle 1231-1\n\nIl est dû.", {"art_R12-3": [], "art_1231-1": []}),
        ("COBS 2.1.1R A firm must be fair.\n\nCOBS 2.1.2 G It should say so.", {"cl_2.1.1R": [], "cl_2.1.2G": []}),
        ("I. Aims\n\nWe keep data safe.\n\nII. Roles\n\nThe board decides.", {"cl_I": [], "cl_II": []}),
        ("SEC. 302. REPORTS.\n\n(a) It reports.\n\nSEC. 404. AUDITS.\n\nIt audits.", {"cl_302": ["(a)"], "cl_404": []}),
        (
            "§ 275.204-2 Books.\n\n(a) Keep:\n\n(1)(i) Bills.\n\n(ii) Slips.\n\n(2) Mail.",
            {"cl_275.204-2": ["(a)", "(a)(1)", "(a)(1)(i)", "(a)(1)(ii)", "(a)(2)"]},
        ),
        ("7 Fees\n\n(1) A fee is due.\n\n8 Short title\n\nThis is the Fees Act.", {"cl_7": ["(1)"], "cl_8": []}),
        ("3.—(1) A fee is due.\n\n(2) It is yearly.\n\n4. It may be waived.", {"cl_3": ["(1)", "(2)"], "cl_4": []}),
        ("Staff\n\n1. Lock up.\n\n2. Log off.\n\nGuests\n\n1. Sign in.\n\n2. Wait.\n\n3. Sign out.", {}),
        ("Staff\n\n1. Lock up.\n\n2. Log off.\n\nGuests\n\n3. Sign in.", {"cl_1": [], "cl_2": [], "cl_3": []}),
    ],
)
def test_other_countries_numbering_and_lists_that_start_again(text, outline):
    assert outline_of(text) == outline
