import pytest

from workbench.text.markdown import literal
from workbench.text.quoted import quoted_passages
from workbench.text.references import find_references, listed_references


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Article\u00a019(4) DORA", [("art_19", "(4)")]),
        ("under art. 4a (1)(c) and Recital (12)", [("art_4a", "(1)(c)"), ("rct_12", "")]),
        ("Article 30, paragraph 2, point (a)", [("art_30", "(2)(a)")]),
        ("DORA:art_19 and Annex III", [("art_19", ""), ("anx_III", "")]),
        ("clause 5.1(b), and paragraph 4.1.", [("cl_5.1", "(b)"), ("cl_4.1", "")]),
        ("Article 5 (EU) law", [("art_5", "")]),
        ("a part 19 of the chart 4, annex is", []),
    ],
)
def test_references_are_found_as_people_write_them(text, expected):
    assert [(found.key, found.pinpoint) for found in find_references(text)] == expected


@pytest.mark.parametrize(
    ("text", "numbers", "expected"),
    [
        ("Articles 17 to 19 and 28 apply", True, [["17", "18", "19"], ["28"]]),
        ("clauses 4.2, 5 or 6.1-6.3", True, [["4.2"], ["5"], ["6.1", "6.2", "6.3"]]),
        ("Articles 1 to 90", True, [["1", "90"]]),
        ("Article 5(1)(a) and (b), and others", False, [["5(1)(a)"], ["5(1)(b)"]]),
        ("clause 3(a) to (c)", False, [["3(a)", "3(b)", "3(c)"]]),
        ("Article 5(1)-(3)", False, [["5(1)", "5(2)", "5(3)"]]),
        ("clause 3(a)(i) to (iii)", False, [["3(a)(i)", "3(a)(ii)", "3(a)(iii)"]]),
        ("Article 19, 4 hours", False, [["19"]]),
    ],
)
def test_a_list_of_references_is_written_out(text, numbers, expected):
    items = listed_references(text, find_references(text)[0], numbers=numbers)
    assert [[each.number + each.pinpoint for each in item] for item in items] == expected


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        ('It says "pay now" and “report **all** of it”.', ["pay now", "report all of it"]),
        ("The firms' duty isn't 'the bank's own duty' here.", ["the bank's own duty"]),
        ('A 5" disk and a 3" disk.', []),
        ("See:\n> Firms shall\n> report.\nSo.", ["Firms shall report."]),
        ("> “Firms shall report.” (Article 1)", ["Firms shall report."]),
    ],
)
def test_quotations_are_found_in_prose(prose, expected):
    assert [passage.words for passage in quoted_passages(prose)] == expected


def test_users_text_is_not_read_as_markdown():
    from markdown_it import MarkdownIt

    text = "Fee $5,000 or $7,500; *net*; a_b_c; _x_ ~3~; :red[x]; <b>x</b> &amp; ![i](http://x/y.png) `c` \\"
    [inline] = MarkdownIt().enable("strikethrough").parseInline(literal(text))
    assert [(token.type, token.content) for token in inline.children] == [("text", text)]
