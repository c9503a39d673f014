from email.message import EmailMessage

from workbench.documents import Content, Mark, MarkKind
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
    assert content.text.endswith("One.")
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
    raw = b"Subject: Yes\nContent-Type: text/plain; charset=iso-8859-1\n\n> We\x92re interested."
    assert read(raw).text.endswith("\n\nWe’re interested.")


def test_scanned_text_stays_marked_when_it_is_moved():
    scan = Content(text="Scanned", marks=(Mark(kind=MarkKind.OCR, start=0, end=7),))
    whole = joined([Content(text="Typed"), scan])
    assert [(mark.kind, mark.slice(whole.text)) for mark in whole.marks] == [(MarkKind.OCR, "Scanned")]
