import json
from collections import Counter
from functools import cache

import pytest

from workbench.documents import BlockKind, MarkKind
from workbench.reading.files import read_file
from workbench.settings.reading import ReadingSettings


@cache
def act(path):
    return read_file(path.read_bytes(), path.name, ReadingSettings())


def part(content, key, *path):
    provision = next(provision for provision in content.provisions if provision.key == key)
    return next(part for part in provision.parts if part.path == path).slice(content.text)


CONSOLIDATED = """<?xml version="1.0"?><!DOCTYPE html [<!ENTITY outside SYSTEM "%s">]><html><body>
<p class="reference">02030R0001 — DE — 01.01.2031</p><div class="eli-container"><div id="art_4a">
<p class="title-article-norm">Artikel 4a</p><p class="stitle-article-norm">Meldung</p>
<p class="modref"><a>▼M1</a> ———</p>
<div class="norm"><span class="no-parag">(1) </span><div><p>Banken <span>►C1</span> melden ◄ (
<a href="#E0001" id="src.E0001"> <span class="superscript">1</span> </a>):</p>
<div class="grid-container"><div><span>a) </span></div>
<div><p>10<span class="superscript">25</span> Fälle.</p></div></div>
</div></div></div><p>&outside;</p></div></body></html>"""


def test_a_consolidated_text_loses_its_markers_and_loads_nothing(tmp_path):
    (tmp_path / "outside.txt").write_text("loaded")
    content = read_file((CONSOLIDATED % (tmp_path / "outside.txt").as_uri()).encode(), "a.xhtml", ReadingSettings())
    (article,) = content.provisions
    assert (article.key, article.title, content.language) == ("art_4a", "Meldung", "de")
    assert part(content, "art_4a", "1") == "(1) Banken melden (1):\n\na) 10²⁵ Fälle."
    assert part(content, "art_4a", "1", "a") == "a) 10²⁵ Fälle."
    assert [(mark.kind, mark.slice(content.text)) for mark in content.marks] == [(MarkKind.NOTE_CALL, "(1)")]
    assert content.block_at(content.text.index("02030R0001")).kind is BlockKind.FURNITURE
    assert "loaded" not in content.text


@pytest.mark.parametrize(
    ("file", "articles", "recitals", "annexes"),
    [
        ("dora.32022R2554.oj.en.xhtml", 64, 106, 0),
        ("gdpr.32016R0679.oj.en.xhtml", 99, 173, 0),
        ("gdpr.02016R0679-20160504.cons.en.xhtml", 99, 0, 0),
        ("aiact.32024R1689.oj.en.xhtml", 113, 180, 13),
        ("aiact.02024R1689-20260727.cons.en.xhtml", 119, 0, 14),
        ("nis1.32016L1148.oj.en.xhtml", 27, 75, 3),
        ("nis2.32022L2555.oj.en.xhtml", 46, 144, 3),
        ("dora-rts-classification.32024R1772.oj.en.xhtml", 13, 18, 0),
        ("dora-rts-reporting.32025R0301.oj.en.xhtml", 7, 9, 0),
        ("dora-rts-reporting.32025R0301.oj.fr.xhtml", 7, 9, 0),
        ("dpd.31995L0046.legacy.en.html", 34, 72, 0),
    ],
)
def test_each_real_act_has_its_provisions(public_data, file, articles, recitals, annexes):
    content = act(public_data / "law" / file)
    assert Counter(p.kind.value for p in content.provisions) == Counter(art=articles, rct=recitals, anx=annexes)
    assert content.language == file.split(".")[-2]
    assert not set(content.text) & set("▼►◄\u00a0")


def test_two_editions_have_the_same_parts_and_their_own_words(public_data):
    first, later = (act(next(public_data.glob(f"law/gdpr.*.{layout}.en.xhtml"))) for layout in ("oj", "cons"))
    paths = [
        [(p.key, p.title, [part.path for part in p.parts]) for p in c.provisions if p.kind == "art"]
        for c in (first, later)
    ]
    assert paths[0] == paths[1]
    assert "Article 9 and personal data" in part(first, "art_37", "1", "c")
    assert "Article 9 or personal data" in part(later, "art_37", "1", "c")


def test_every_exact_quote_stands_in_its_article(public_data):
    cases = [json.loads(line) for line in (public_data / "law" / "quotes.jsonl").read_bytes().splitlines()]
    exact = [case for case in cases if case["kind"] == "exact"]
    assert exact
    for case in exact:
        content = act(public_data / case["file"])
        article = next(p for p in content.provisions if p.key == case["ref"].split(":")[1])
        assert case["quote"] in " ".join(article.slice(content.text).split())
