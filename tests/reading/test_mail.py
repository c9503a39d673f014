from email.message import EmailMessage

import pytest

from tests.reading.pdf.printing import marked
from workbench.documents import Content, Mark, MarkKind
from workbench.errors import UnreadableFileError
from workbench.reading.files import read_file
from workbench.reading.joining import joined
from workbench.settings.reading import ReadingSettings


def mail(body="Please see the attached files.", **attachments):
    message = EmailMessage()
    message["Subject"], message["From"] = "Prüfung", "risk@example.org"
    message.set_content(body)
    for name, data in attachments.items():
        message.add_attachment(data, maintype="application", subtype="octet-stream", filename=name.replace("_", "."))
    return message


def read(message, **limits):
    return read_file(bytes(message), "mail.eml", ReadingSettings(**limits), language="en")


def test_attachments_follow_under_their_names_with_their_structure():
    content = read(mail(terms_md=b"## 5. Fees\n\n5.1 It pays:\n\n(a) rent.", costs_csv=b"Item,Cost\nRent,12\n"))
    assert content.text.startswith("Prüfung\n\nFrom: risk@example.org\n\nPlease see the attached files.")
    assert "Attachment: costs.csv\n\nItem | Cost" in content.text
    assert content.provisions[1].parts[0].slice(content.text) == "(a) rent."
    assert [(cell.slice(content.text), cell.number) for cell in content.tables[0].rows[0]] == [
        ("Rent", None),
        ("12", 12),
    ]
    assert "\n\n".join(block.slice(content.text) for block in content.blocks) == content.text


def test_an_unreadable_attachment_is_a_warning_and_the_rest_is_read():
    content = read(mail(old_doc=b"x", notes_txt=b"Read me."))
    assert "old.doc" in content.warnings[0]
    assert content.text.endswith("Read me.")


def test_attachments_past_the_limit_are_reported():
    content = read(mail(a_txt=b"One.", b_txt=b"Two."), max_attachments=1)
    assert content.text.endswith("One.\n\nAttachment: b.txt\n\n[not read: embedded file]")
    assert "Only the first 1" in content.warnings[0]


def test_a_clause_number_that_two_attachments_share_is_not_citable():
    content = read(mail(a_md=b"## 1. Fees\n\nTen.", b_md=b"## 1. Term\n\nA year."))
    assert not content.provisions
    assert "number their provisions alike" in content.warnings[0]


def test_the_html_alternative_decides_what_is_struck_out():
    message = mail("We will not pay.")
    message.add_alternative("<p>We will <s>not</s> pay.</p>", subtype="html")
    assert read(message).text.endswith("We will pay.")


def test_a_forwarded_message_is_read():
    message = mail()
    message.add_attachment(mail("The original words."))
    assert read(message).text.endswith("The original words.")


def test_a_malformed_address_is_shown_as_written():
    assert read(b"To: risk@\n\nThe words.").text == "To: risk@\n\nThe words."


def test_latin_1_is_read_as_windows_writes_it():
    raw = b"Subject: Yes\nContent-Type: text/plain; charset=iso-8859-1\n\nWe\x92re interested."
    assert read(raw).text.endswith("\n\nWe’re interested.")


def test_scanned_text_stays_marked_when_it_is_moved():
    scan = Content(text="Scanned", marks=(Mark(kind=MarkKind.OCR, start=0, end=7),))
    whole = joined([Content(text="Typed"), scan])
    assert [(mark.kind, mark.slice(whole.text)) for mark in whole.marks] == [(MarkKind.OCR, "Scanned")]


def body(text, kind="text/plain; charset=utf-8", encoding="utf-8"):
    return read(f"Subject: Re\nContent-Type: {kind}\n\n{text}".encode(encoding))


@pytest.mark.parametrize(
    ("text", "kind", "quoted"),
    [
        ("No.\n\n> We will pay\n> in May.\n>> Will you?\n\nSorry.", "plain", ["> We will pay in May.", ">> Will you?"]),
        ("Bands:\n>250 seats: free\n> EUR 9 a seat: ask\n>= 3 sites: ask", "plain", []),
        ("On Monday, sales@example.org wrote:\n> 30 days is fine.", "plain", ["> 30 days is fine."]),
        ("> Bands:\n>\n> >250 seats: free", "plain", ["> Bands:", "> >250 seats: free"]),
        ("<p>No.</p><blockquote type=cite>We will pay.</blockquote><p>Sorry.</p>", "html", ["> We will pay."]),
        (
            "<p>No.</p><p>Von: Vertrieb<br>Gesendet: Montag</p><p>We will pay.</p>",
            "html",
            ["Von: Vertrieb", "Gesendet: Montag", "We will pay."],
        ),
        ("The term runs\n\nFrom: 1 May\n\nTo: 30 June", "plain", []),
    ],
)
def test_an_earlier_mail_stays_marked_as_quoted(text, kind, quoted):
    assert marked(body(text, f"text/{kind}"), MarkKind.QUOTED_MAIL) == quoted


def test_a_more_than_sign_stays_where_it_opens_a_line():
    assert body("Bands:\n\n>250 seats: free").text.endswith("\n\n>250 seats: free")


@pytest.mark.parametrize(("option", "joined_up"), [("; delsp=yes", "Some Datenschutz."), ("", "Some Daten schutz.")])
def test_flowed_lines_are_joined_as_the_mail_says(option, joined_up):
    assert body("Some Daten \nschutz.", f"text/plain; format=flowed{option}").text.endswith(joined_up)


@pytest.mark.parametrize(
    ("charset", "text"), [("iso-2022-jp", "大阪で保管"), ("koi8-r", "Срок"), ("iso-8859-2", "Łódź")]
)
def test_the_declared_charset_is_honoured(charset, text):
    assert body(text, f"text/plain; charset={charset}", charset).text.endswith(text)


@pytest.mark.parametrize("page", ["<html><body><p>&nbsp;</p></body></html>", "<img src='cid:offer'>"])
def test_the_plain_part_is_read_where_the_html_one_has_no_words(page):
    message = mail("We will not pay.")
    message.add_alternative(page, subtype="html")
    assert read(message).text.endswith("We will not pay.")


def test_the_limits_on_attachments_hold_for_all_depths_together():
    message = mail(a_txt=b"One.")
    message.add_attachment(mail(b_txt=b"Two.", c_txt=b"Three."))
    content = read(message, max_attachments=3)
    assert "Two." in content.text
    assert "Three." not in content.text


def test_attachments_that_outgrow_the_limit_on_text_together_are_refused(monkeypatch):
    monkeypatch.setattr("workbench.reading.limits.MOST_CHARACTERS", 1000)
    with pytest.raises(UnreadableFileError, match="limit of 1,000 characters"):
        read(mail(a_txt=b"word " * 150, b_txt=b"word " * 150))


@pytest.mark.parametrize(("label", "codec", "words"), [("shift_jis", "cp932", "料金①"), ("windows-874", "cp874", "ค่า")])
def test_a_charset_is_read_as_mail_programs_mean_it(read, label, codec, words):
    mail = f"Subject: Fee\nContent-Type: text/plain; charset={label}\n\n{words}"
    assert read(mail.encode(codec), "mail.eml").text.endswith(words)
