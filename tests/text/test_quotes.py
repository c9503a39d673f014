import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.documents import Content, Mark, MarkKind, Range
from workbench.text.diffs import Change, nearest, word_diff
from workbench.text.folding import Folded
from workbench.text.quotes import Binder, Quotation


def bound(source, quote, *marks):
    places = Binder(Content(text=source, marks=marks)).places(Quotation.parse(quote))
    return [piece.slice(source) for piece in places[0]] if places else None


@pytest.mark.parametrize(
    ("source", "quote", "expected"),
    [
        ("See Article\u00a046 now.", "See Article 46\n  now.", "See Article\u00a046 now."),
        ("the entity’s ‘plan’ is due", 'the entity\'s "plan" is due', "the entity’s ‘plan’ is due"),
        ("a third-party risk", "a third‑party risk", "a third-party risk"),
        ("risk — the duty", "risk - the duty", "risk — the duty"),
        ("The ﬁnancial oﬃce", "financial office", "ﬁnancial oﬃce"),
        ("sound management of risk", "sound manage-\nment of risk", "sound management of risk"),
        ("sound manage\u00adment", "sound management", "sound manage\u00adment"),
        ("a third-party risk", "a third-\nparty risk", "a third-party risk"),
        ("If so, firms must pay; or not", "Firms must pay.", "firms must pay"),
        ("If so, firms must pay.", "“[F]irms must pay”.", "firms must pay."),
        ("under Article 19(1)", "under Article 19 (1)", "under Article 19(1)"),
        ("le cafe\u0301 ferme", "le café ferme", "le cafe\u0301 ferme"),
        ("l’entité financière", "entité financière", "entité financière"),
        ("İ ß 🙂 ﬁ then the duty applies", "the duty applies", "the duty applies"),
        ("a loss of -5 points", "-5 points", "-5 points"),
    ],
)
def test_typography_is_folded(source, quote, expected):
    assert bound(source, quote) == [expected]


@pytest.mark.parametrize(
    ("source", "quote"),
    [
        ("Firms shall report.", "Firms shall not report."),
        ("within 72 hours", "within 24 hours"),
        ("Firms shall promptly report.", "Firms shall report."),
        ("It is unlawful to trade", "lawful to trade"),
        ("It is non-compliant today", "compliant today"),
        ("Firms cannot trade", "Firms can"),
        ("Firms can’t trade", "Firms can"),
        ("within 120 days", "20 days"),
        ("a fine of 1,500 euros", "500 euros"),
        ("a fine of 1,500 euros", "a fine of 1"),
        ("a fine of 2.5 %", "a fine of 2."),
        ("a fine of EUR 10\u00a0000\u00a0000", "a fine of EUR 10 000"),
        ("a fine of EUR 10 000 000 or more", "000 000 or more"),
        ("a loss of -5 points", "5 points"),
        ("a loss of 5 points", "-5 points"),
        ("a loss of -5 points", "a loss of 5 points"),
        ("points 1, 5 and 6", "points 1,5 and 6"),
        ("in 1-5 days", "in 15 days"),
        ("they must re-sign it", "they must resign it"),
        ("it is not able to", "it is notable to"),
        ("an area of 10² m", "an area of 102 m"),
        ("the Supplier shall pay", "the supplier shall pay"),
        ("interest of 5%.", "interest of 5"),
        ("Offshoring |  | X", "Offshoring | X"),
        ("le café ferme", "le cafe"),
        ("Firms, other than banks, pay", "Firms other than banks pay"),
        ("one two three", "three … one"),
        ("one two three", "…"),
    ],
)
def test_a_changed_quote_never_binds(source, quote):
    assert bound(source, quote) is None


@pytest.mark.parametrize("mark", ["…", "...", "[...]", "[…]", "(...)", ". . ."])
def test_marked_omissions_bind_in_order_and_as_tightly_as_they_can(mark):
    source = "Firms pay late. Firms, when asked, report to the authority."
    assert bound(source, f"Firms {mark} report to {mark}") == ["Firms", "report to"]
    assert Binder(Content(text=source)).places(Quotation.parse(f"Firms {mark} report"))[0][0].start == 16


def test_a_word_broken_at_a_line_end_binds_with_or_without_its_hyphen():
    kept, dropped = (Mark(kind=MarkKind.LINE_END_HYPHEN, start=2, end=end) for end in (3, 2))
    assert bound("co-operate now", "cooperate now", kept) == ["co-operate now"]
    assert bound("cooperate now", "co-operate now", dropped) == ["cooperate now"]
    assert bound("cooperate now", "co operate now", dropped) is None


def test_a_footnote_mark_may_be_quoted_or_left_out():
    source, call = "the Council (12) decides", Mark(kind=MarkKind.NOTE_CALL, start=12, end=16)
    assert bound(source, "the Council decides", call) == bound(source, source, call) == [source]


WORDS = st.sampled_from(["ﬁrm", "Straße", "İzmir", "🙂", "shall", "72", "third-party", "(a)", "it’s", "naïve", "1,5"])


@given(st.lists(WORDS, min_size=1, max_size=30), st.sampled_from([" ", "\n", "\u00a0", "  "]), st.data())
def test_a_span_slices_to_its_quote(words, space, data):
    first = data.draw(st.integers(0, len(words) - 1))
    quote = [*words[first : data.draw(st.integers(first + 1, len(words)))], "end"]
    source = " ".join([*words[:first], *quote, *words])
    assert bound(source, space.join(quote)) == [" ".join(quote)]


def test_the_nearest_text_shows_which_words_differ():
    source = "Fees are due monthly. Firms shall report incidents within 72 hours of finding them. Records are kept."
    quote = "Firms shall not report incidents within 24 hours of finding them."
    place = nearest(quote, Folded(source), Range(start=0, end=len(source)))
    assert place.slice(source) == "Firms shall report incidents within 72 hours of finding them."
    changes = [(run.change, run.text.strip()) for run in word_diff(place.slice(source), quote)]
    assert [change for change in changes if change[0] is not Change.SAME] == [
        (Change.ADDED, "not"),
        (Change.REMOVED, "72"),
        (Change.ADDED, "24"),
    ]


def test_an_unrelated_quote_has_no_nearest_text():
    source = "Firms shall report incidents within 72 hours."
    assert nearest("The moon is made of green cheese.", Folded(source), Range(start=0, end=len(source))) is None
