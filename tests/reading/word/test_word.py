import io
import re
import zipfile

import pytest

from tests.graphs import citing, node
from workbench.documents import BlockKind, MarkKind
from workbench.library.intake import Filing, Upload
from workbench.reading.files import read_file
from workbench.settings.reading import ReadingSettings

NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
LEVELS = [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)"), ("lowerRoman", "(%4)")]
NUMBERING = (
    '<w:abstractNum w:abstractNumId="0">'
    + "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for n, (form, text) in enumerate(LEVELS)
    )
    + '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2">'
    '<w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>'
)
STYLES = (
    '<w:style w:styleId="Base"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
    '<w:style w:styleId="Top"><w:name w:val="heading 1"/><w:basedOn w:val="Base"/></w:style>'
    '<w:style w:styleId="Toc"><w:name w:val="toc 1"/></w:style>'
    '<w:style w:styleId="Gone"><w:rPr><w:strike/></w:rPr></w:style>'
)


def relations(targets):
    links = "".join(f'<Relationship Type="x/{kind}" Target="{target}"/>' for kind, target in targets.items())
    return f"<Relationships>{links}</Relationships>"


def saved_document(*body, footnotes=""):
    parts = {"numbering": NUMBERING, "styles": STYLES, "footnotes": footnotes}
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("_rels/.rels", relations({"officeDocument": "word/document.xml"}))
        archive.writestr("word/_rels/document.xml.rels", relations({name: f"{name}.xml" for name in parts}))
        for name, xml in {**parts, "document": f"<w:body>{''.join(body)}</w:body>"}.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {NAMESPACE}>{xml}</w:{name}>")
    return saved.getvalue()


def read(*body, footnotes=""):
    return read_file(saved_document(*body, footnotes=footnotes), "contract.docx", ReadingSettings(), language="en")


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*runs, level=None, listing=1, properties=""):
    if level is not None:
        properties += f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{listing}"/></w:numPr>'
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(r if r.startswith('<') else run(r) for r in runs)}</w:p>"


def test_automatic_numbers_count_nest_and_restart():
    content = read(
        paragraph("1. Fees 2", properties='<w:pStyle w:val="Toc"/>'),
        paragraph("Fees", properties='<w:pStyle w:val="Top"/>'),
        *(paragraph("It pays:", level=1), paragraph("for:", level=2), paragraph("hosting.", level=3)),
        *(paragraph("It keeps:", level=1), paragraph("logs.", level=2)),
        *(paragraph("Law applies.", level=0, listing=2), paragraph("Courts decide.", level=0, listing=2)),
    )
    assert [block.label for block in content.blocks[1:]] == ["1.", "1.1", "(a)", "(i)", "1.2", "(a)", "7.", "8."]
    assert [block.kind for block in content.blocks[:2]] == [BlockKind.FURNITURE, BlockKind.HEADING]
    assert [provision.key for provision in content.provisions[:3]] == ["cl_1", "cl_1.1", "cl_1.2"]
    assert [part.path for part in content.provisions[1].parts] == [("a",), ("a", "i")]


def test_a_typed_label_is_a_label_too():
    content = read(paragraph("<w:r><w:t>5.1</w:t><w:tab/><w:t>It pays.</w:t></w:r>"))
    assert (content.text, content.blocks[0].label) == ("5.1 It pays.", "5.1")


@pytest.mark.parametrize(
    "dead",
    [
        "<w:del><w:r><w:delText>not </w:delText></w:r></w:del>",
        f"<w:moveFrom>{run('not ')}</w:moveFrom>",
        run("not ", "<w:strike/>"),
        run("not ", "<w:vanish/>"),
        run("not ", '<w:rStyle w:val="Gone"/>'),
    ],
)
def test_dead_text_is_left_out_and_reported(dead):
    content = read(paragraph("It shall ", dead, run("pay.", '<w:strike w:val="0"/>')))
    assert content.text == "It shall pay."
    assert "left out" in content.warnings[0]


def test_a_pending_insertion_is_read_and_marked():
    content = read(paragraph("Within ", f"<w:ins>{run('ten')}{run(' working')}</w:ins>", " days.", level=0))
    assert content.text == "1. Within ten working days."
    assert [(m.kind, m.slice(content.text)) for m in content.marks] == [(MarkKind.PENDING_INSERTION, "ten working")]


def test_a_deleted_paragraph_takes_no_number():
    deleted = paragraph(f"<w:del>{run('Old.')}</w:del>", level=0, properties="<w:rPr><w:del/></w:rPr>")
    assert read(paragraph("First.", level=0), deleted, paragraph("Next.", level=0)).text == "1. First.\n\n2. Next."


def test_a_field_shows_its_result_and_not_its_code():
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("begin", "separate", "end"))
    code = "<w:r><w:instrText>REF _Ref1</w:instrText></w:r>"
    assert read(paragraph("See ", begin, code, separate, "7.1", end, ".")).text == "See 7.1."


def test_a_footnote_is_read_only_if_live_text_calls_it():
    calls = [f'<w:r><w:footnoteReference w:id="{n}"/></w:r>' for n in (4, 5)]
    notes = "".join(f'<w:footnote w:id="{n}">{paragraph(text)}</w:footnote>' for n, text in ((4, "Old."), (5, "Live.")))
    content = read(paragraph("Within 72", f"<w:del>{calls[0]}</w:del>", calls[1], " hours."), footnotes=notes)
    assert content.text == "Within 72[1] hours.\n\n[1] Live."
    assert content.marks[0].slice(content.text) == "[1]"


def test_a_table_is_typed_and_loses_its_deleted_rows():
    def row(*cells, properties=""):
        return f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(f'<w:tc>{paragraph(c)}</w:tc>' for c in cells)}</w:tr>"

    (table,) = read(
        "<w:tbl>", row("Item", "Fee"), row("Old", "5", properties="<w:del/>"), row("New", "7"), "</w:tbl>"
    ).tables
    assert (table.columns, [cells[1].number for cells in table.rows]) == (("Item", "Fee"), [7])


def test_a_real_agreements_cross_references_all_find_their_clause(public_data):
    content = read_file(
        (public_data / "files/ilpa-model-lpa.docx").read_bytes(), "a.docx", ReadingSettings(), language="en"
    )
    titles = {provision.number: provision.title for provision in content.provisions}
    cited = re.findall(r"Section (\d\d?(?:\.\d\d?)+) \(([A-Z][a-z][^)]+)\)", content.text)
    assert len(cited) > 100
    assert all(number in titles for number, _ in cited)
    named = [titles[number].lower() == title.lower() for number, title in cited if titles[number]]
    assert sum(named) > 0.9 * len(named)


def test_text_in_its_backgrounds_colour_or_of_no_size_is_hidden():
    white, navy = '<w:color w:val="FFFFFF"/>', '<w:shd w:val="clear" w:fill="000080"/>'
    content = read(
        paragraph(run("It pays"), run(" never ", white), run("not", '<w:sz w:val="2"/>'), run("rent.")),
        paragraph(run("Banner", white), properties=navy),
    )
    assert content.text == "It pays rent.\n\nBanner"
    assert content.warnings == ("Hidden text was left out, and cannot be quoted.",)


@pytest.mark.parametrize(
    "black",
    [
        '<w:highlight w:val="black"/>',
        '<w:color w:val="000000"/><w:highlight w:val="black"/>',
        '<w:color w:val="000000"/><w:shd w:val="clear" w:fill="000000"/>',
    ],
)
def test_words_that_are_blacked_out_leave_one_gap(black):
    content = read(paragraph(run("It pays "), run("no", black), run(" more", black), run(" rent.")))
    assert content.text == "It pays ████ rent."
    assert sum("redaction, in 1 place" in warning for warning in content.warnings) == 1


@pytest.mark.parametrize(
    ("quote", "ceiling"), [("It shall sell data.", "INT"), ("Staff may leave.", "INT"), ("It pays rent.", "DET")]
)
def test_a_quote_that_needs_a_tracked_deletion_to_be_accepted_is_only_a_reading(workbench, quote, ceiling):
    def deleted(text):
        return f"<w:del><w:r><w:delText>{text}</w:delText></w:r></w:del>"

    data = saved_document(
        paragraph(deleted("A whole clause."), properties="<w:rPr><w:del/></w:rPr>"),
        paragraph(run("It pays rent.")),
        paragraph(run("It shall "), deleted("not "), run("sell data.")),
        paragraph(run("2. "), deleted("No "), run("Staff may leave.")),
    )
    workbench.add_upload(Upload(file_name="terms.docx", data=data), Filing(language="en"))
    assert node(workbench.validate(citing(quote, "terms", source="documents")), "C1").evidence_ceiling == ceiling


def test_a_contract_that_is_laid_out_as_a_table_has_its_clauses():
    rows = [(paragraph(level=0), "It hosts."), (paragraph(level=0), "It shall not:"), (paragraph(run("(a)")), "sell.")]
    cells = (f"<w:tr><w:tc>{label}</w:tc><w:tc>{paragraph(run(words))}</w:tc></w:tr>" for label, words in rows)
    content = read(f"<w:tbl>{''.join(cells)}</w:tbl>")
    assert content.provision("cl_2").slice(content.text) == "2. It shall not:\n\n(a) sell."
    assert content.blocks[-1].kind is BlockKind.ITEM
