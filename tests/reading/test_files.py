import io
import json
import re
import zipfile
from functools import cache

import pytest

from workbench.errors import UnreadableFileError
from workbench.reading.files import read_file
from workbench.settings.reading import ReadingSettings


def zipped(name, data):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return saved.getvalue()


OLD_OFFICE = b"\xd0\xcf\x11\xe0"


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.md", b"", "is empty"),
        ("a.txt", b" \n\n", "holds no text"),
        ("a.html", b"<script>start()</script>", "holds no text"),
        ("a.doc", b"x", "Save it as .docx"),
        ("a.exe", b"x", "These can: .pdf"),
        ("a.docx", b"%PDF-1.7", "Change its ending to .pdf"),
        ("a.pdf", b"<!DOCTYPE html><p>Please sign in", "it is a web page"),
        ("a.csv", zipped("xl/workbook.xml", ""), "Change its ending to .xlsx"),
        ("a.xlsx", b"Item,Cost", "is not one"),
        ("a.docx", OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("a.xlsx", OLD_OFFICE, "older Office format"),
        ("a.docx", zipped("word/document.xml", "<x/>")[:-30], "damaged"),
        ("a.docx", zipped("word/document.xml", "<x/>"), "damaged"),
        ("a.xlsx", zipped("xl/workbook.xml", "<x"), "damaged"),
        ("a.txt", b"\x7fELF" + bytes(200), "not text"),
        ("a.eml", b"Only words", "no mail headers"),
        ("a.txt", b"x" * 5001, "limit of 5,000 bytes"),
        ("a.docx", zipped("word/document.xml", bytes(100_000)), "unpacks to 100,000 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_named_with_the_remedy(name, data, message):
    with pytest.raises(UnreadableFileError, match=f"^{name}: .*{message}"):
        read_file(data, name, ReadingSettings(max_bytes=5000, max_unpacked_bytes=50_000))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["Größe: 5 €", "Can-C™ © £m £m ® — ±½", "é"])
def test_text_reads_alike_in_the_usual_encodings(text, encoding):
    assert read_file(text.encode(encoding), "NOTES.TXT", ReadingSettings(), language="en").text == text


GERMAN = "Der Dienstleister meldet jeden schwerwiegenden Vorfall innerhalb von vier Stunden."


@pytest.mark.parametrize(
    ("page", "given", "language"),
    [
        (f'<html lang="fr-BE"><p>{GERMAN}', "en", "en"),
        (f'<html lang="fr-BE"><p>{GERMAN}', None, "fr"),
        (f"<p>{GERMAN}", None, "de"),
        ("<p>OR-106", None, None),
    ],
)
def test_the_language_is_given_else_declared_else_detected(page, given, language):
    assert read_file(page.encode(), "a.html", ReadingSettings(), language=given).language == language


def test_real_office_files_give_their_live_text_and_no_other(public_data):
    @cache
    def text_of(name):
        return read_file((public_data / "files" / name).read_bytes(), name, ReadingSettings(), language="en").text

    cases = [json.loads(line) for line in (public_data / "files" / "expected.jsonl").read_bytes().splitlines()]
    cases = [case for case in cases if not case["file"].endswith((".pdf", ".jpg"))]
    assert cases
    for case in cases:
        pattern = r"[\s|]+".join(map(re.escape, (case.get("phrase") or case["absent"]).split()))
        assert bool(re.search(pattern, text_of(case["file"]))) == ("phrase" in case), case


def test_a_table_of_names_gets_no_language():
    names = "Vendor,Site\nBrückner AG,Zürich\nVan Dijk BV,Utrecht\nSilva Lda,Porto\n"
    assert read_file(names.encode(), "a.csv", ReadingSettings()).language is None
    sites = "Name,Site\nVan der Aa van den Berg,voorbeeld.nl\nVan der Ende van het Hof,winkel.nl\nDe Wit,handel.nl\n"
    assert read_file(sites.encode(), "a.csv", ReadingSettings()).language is None
    answers = "Question,Answer\nIs all of the data encrypted while it is stored?,Yes\nAre the backups tested?,No\n"
    assert read_file(answers.encode(), "a.csv", ReadingSettings()).language == "en"
