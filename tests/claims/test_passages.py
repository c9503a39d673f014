from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.evidence.library import AGREEMENT, REGISTER, reading
from workbench.claims.passages import LONGEST_PASSAGE, passages
from workbench.documents import BlockKind, Content
from workbench.reading.draft import Draft


def drafted(blocks):
    draft = Draft()
    for kind, words, depth in blocks:
        draft.add(kind, words, depth=depth)
    return Content(text=draft.text, blocks=draft.blocks)


def texts(content):
    return [passage.slice(content.text) for passage in passages(content)]


def test_a_clause_keeps_its_list_and_knows_its_headings():
    agreement = reading(AGREEMENT)
    [keep] = [passage for passage in passages(agreement) if "shall keep" in passage.slice(agreement.text)]
    assert keep.slice(agreement.text).endswith("copies of their certificates.")
    assert keep.headings == ("Hosting Agreement", "5. Subcontracting")


def test_the_later_part_of_a_long_list_has_the_lead_in_as_context():
    items = [(BlockKind.ITEM, f"duty {n} " + "word " * 100 + ";", 1) for n in range(6)]
    content = drafted([(BlockKind.PARAGRAPH, "The Supplier shall not:", 0), *items])
    last = passages(content)[-1]
    assert last.slice(content.text).startswith("duty ")
    assert last.wording(content.text).startswith("The Supplier shall not:\nduty ")


def test_a_row_has_its_header_as_context():
    register = reading(REGISTER)
    assert passages(register)[2].wording(register.text) == "id | provider | note\nPO-106 | Cedar Ltd | Cleaning"


def test_an_unstyled_heading_goes_with_its_paragraph():
    assert texts(reading("Late fees\n\nInterest is due.\n\nNothing else is.")) == [
        "Late fees\n\nInterest is due.",
        "Nothing else is.",
    ]


def test_a_heading_with_nothing_under_it_can_be_found():
    assert texts(reading("# Terms\n\n## Exit plan\n\n## Fees\n\nNone.")) == ["Exit plan", "None."]


def test_an_articles_number_above_its_title_is_no_passage():
    [passage] = passages(reading("## Article 17\n\n## Incident management\n\nEntities shall have a process."))
    assert passage.headings == ("Incident management",)


BLOCKS = st.tuples(
    st.sampled_from(BlockKind),
    st.sampled_from(["Title", "It shall:", "and so on.", "A sentence. " * 200 + "End.", "x" * 4000]),
    st.integers(1, 3),
).map(lambda block: (*block[:2], block[2] if block[0] in (BlockKind.ITEM, BlockKind.HEADING) else 0))


@settings(max_examples=60)
@given(st.lists(BLOCKS, max_size=10))
def test_passages_are_bounded_and_hold_all_the_prose_and_no_furniture(blocks):
    content = drafted(blocks)
    found = passages(content)
    assert all(before.end <= after.start for before, after in pairwise(found))
    assert all(0 < passage.end - passage.start <= LONGEST_PASSAGE for passage in found)
    covered = {offset for passage in found for offset in range(passage.start, passage.end)}
    for block in content.blocks:
        letters = {offset for offset in range(block.start, block.end) if content.text[offset] != " "}
        if block.kind is BlockKind.FURNITURE:
            assert not letters & covered
        elif block.kind not in (BlockKind.HEADING, BlockKind.TABLE_HEADER):
            assert letters <= covered
