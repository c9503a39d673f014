import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.text.sentences import sentences


@pytest.mark.parametrize(
    "marked",
    [
        "Under Art. 19(4) of Reg. No. 2022/2554, firms must report, e.g. to BaFin.",
        "See Art.\u00a05 para. 2 and Reg. (EU) 2016/679.¦Firms must comply.",
        "It must reflect the state of the art.¦Controllers shall review it.",
        "The answer is no.¦Nobody agreed.",
        "The list is in Annex I.¦Member States shall keep it.",
        'Orvale Inc. (the "Vendor") and Tessik B.V. agree.¦They signed.',
        "It was sold to Orvale Ltd.¦The price was 1.5 million.",
        "Dr. J. S. Rao of the U.S. Treasury spoke at 5 p.m. on Monday.¦Few came.",
        "The fault is the firm's.¦Customers paid.",
        "5.1. The fee is due.¦Is it paid?¦No!¦It is late.",
        "He said “Stop.”¦Work ended.",
        "The fee is due. [S1]¦It is late. [S2][S3]",
        "The fee is due [1].¦It is late.",
        "It ran on Yahoo! Finance for a year.",
        "**Fees are due.**¦Pay them.",
    ],
)
def test_sentences_end_where_a_reader_would_stop(marked):
    text = marked.replace("¦", " ")
    assert [place.slice(text) for place in sentences(text)] == marked.split("¦")


def test_an_empty_line_ends_a_sentence_and_a_wrapped_line_does_not():
    text = "Heading\n \nThe fee\nis due."
    assert [place.slice(text) for place in sentences(text)] == ["Heading", "The fee\nis due."]


def test_a_part_of_a_text_keeps_the_offsets_of_the_whole():
    assert [(place.start, place.end) for place in sentences("One. Two. Three. Four.", 4, 17)] == [(5, 9), (10, 16)]


@given(st.lists(st.sampled_from(["Art.", "The", "end.", " ", "\n", "?", "[S1]", "5.", "”", "İ"])).map("".join))
def test_no_character_is_lost_or_repeated(text):
    assert "".join("".join(place.slice(text) for place in sentences(text)).split()) == "".join(text.split())
