import pytest

from tests.reading.pdf.printing import marked, texts
from workbench.documents import BlockKind, MarkKind
from workbench.errors import UnreadableFileError
from workbench.reading.files import read_file
from workbench.settings.reading import ReadingSettings
from workbench.text.quotes import Binder, Quotation


def read(name, text):
    return read_file(text.encode(), name, ReadingSettings(), language="en")


@pytest.mark.parametrize(
    ("name", "middle", "gap", "kind"),
    [
        ("a.txt", "████", "████", "redaction"),
        ("a.txt", "\ue123", "�", "character"),
        ("a.csv", "\ufffd", "�", "character"),
        ("a.md", "![](rate.png)", "[not read: picture]", "picture"),
        ("a.html", "<img src=rate.png>", "[not read: picture]", "picture"),
        ("a.html", "<math><mfrac><mn>1</mn><mn>30</mn></mfrac></math>", "[not read: equation]", "equation"),
        ("a.html", "<svg><text>no</text></svg>", "[not read: diagram]", "diagram"),
        ("a.html", "<iframe src=terms.html></iframe>", "[not read: unknown element]", "unknown element"),
    ],
)
def test_what_is_not_read_is_marked_reported_and_crossed_by_no_quote(name, middle, gap, kind):
    content = read(name, f"The bank pays {middle} each month.")
    assert marked(content, MarkKind.GAP) == [gap]
    assert [warning.split(",")[0] for warning in content.warnings] == [f"Not read: {kind}"]
    quotes = ("The bank pays", "pays each month", "pays … each month", f"pays {gap} each month")
    assert [bool(Binder(content).places(Quotation.parse(quote))) for quote in quotes] == [True, False, False, False]


@pytest.mark.parametrize("ornament", ["<img src=a.png alt=''>", "<img src=a width=1>", "<img src=a.png hidden>"])
def test_an_ornament_leaves_no_gap(ornament):
    assert read("a.html", f"It {ornament} pays.").text == "It pays."


def test_a_file_that_is_all_gap_is_refused_with_the_cause():
    with pytest.raises(UnreadableFileError, match=r"no text that can be read.*picture"):
        read("a.html", "<img src=scan.png>")


@pytest.mark.parametrize(
    ("name", "source", "shown"),
    [
        ("a.html", "Days: <input value=14>.", "Days: 14."),
        ("a.html", "It <input> pays.", "It [no answer] pays."),
        ("a.html", "It <select><option>never<option>always</select> pays.", "It never pays."),
        ("a.html", "<input type=radio>Yes <input type=radio checked>No", "☐ Yes ☒ No"),
        ("a.html", "<span role=checkbox aria-checked=false></span>Tested", "☐ Tested"),
        ("a.html", "Why: <textarea>Flood</textarea><input type=hidden value=x><input type=submit>", "Why: Flood"),
        ("a.html", "<style>.n {position: relative; top: -.4em}</style>Fee 70<a class=n>3</a>", "Fee 70³"),
        ("a.html", "<font face=Wingdings>þ</font> Tested", "☑ Tested"),
        ("a.html", "<ruby>京都<rp>(</rp><rt>Kyoto</rt><rp>)</rp></ruby>", "京都(Kyoto)"),
        ("a.md", "Fee 70<sup>3</sup>", "Fee 70³"),
        ("a.md", "- [ ] Tested\n- [x] Signed", "- ☐ Tested\n\n- ☒ Signed"),
        ("a.md", "> EUR 500: two signatures", "> EUR 500: two signatures"),
        ("a.md", "It <span style='color: #fff'>never</span> pays.", "It pays."),
        ("a.md", "It <span style='color: #fff; background: navy'>never</span> pays.", "It never pays."),
        ("a.txt", "☐ tested each year\n☒ signed", "☐ tested each year\n\n☒ signed"),
        ("a.csv", 'Plan,Fee\nTin,"8\n500"', "Plan | Fee\n\nTin | 8; 500"),
    ],
)
def test_answers_ticks_and_raised_digits_read_as_they_show(name, source, shown):
    assert read(name, source).text == shown


def test_full_width_figures_bind_in_either_form():
    content = read("a.txt", "The fee is ４８，０００ yen.")
    assert content.text == "The fee is 48,000 yen."
    assert Binder(content).places(Quotation.parse("fee is ４８，０００ yen"))


@pytest.mark.parametrize(
    ("name", "source", "entries"),
    [
        ("a.txt", "Contents\n\nFees .... 2\nExit .... 4\n\nFees\n\nTen.", ["Fees .... 2", "Exit .... 4"]),
        ("a.md", "## Contents\n\n- [Fees](#f)\n- [Exit](#e)\n\n## Fees\n\nTen.\n\n## Exit", ["- Fees", "- Exit"]),
        ("a.txt", "Prices\n\nHosting .... 20\nBackup .... 40", []),
        ("a.txt", "Contents\n\nThe report lists each incident.", []),
    ],
)
def test_the_lines_of_a_table_of_contents_are_no_statements(name, source, entries):
    assert texts(read(name, source), BlockKind.FURNITURE) == entries
