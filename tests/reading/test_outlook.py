import struct

import compressed_rtf
import pytest

from tests.reading.pdf.printing import marked
from workbench.documents import MarkKind
from workbench.errors import UnreadableFileError
from workbench.reading.files import read_file
from workbench.settings.reading import ReadingSettings

END, FREE, SECTOR, MINI_SECTOR = -2, -1, 512, 64
SUBJECT, BODY, HTML, RTF, TO, FILE_NAME, FILE_DATA = 0x37, 0x1000, 0x1013, 0x1009, 0x0E04, 0x3707, 0x3701


def compound_file(tree):
    """Microsoft's container, for nested dicts of streams under 4,096 bytes each."""
    entries, mini, mini_chain = [["Root Entry", 5, FREE, FREE, 0, 0]], bytearray(), []

    def chain(table, count):
        first = len(table)
        table += [*range(first + 1, first + count), END]
        return first

    def add(folder, parent):
        for name, value in folder.items():
            entry = [name, 1 if isinstance(value, dict) else 2, parent[3], FREE, 0, 0]
            parent[3] = len(entries)
            entries.append(entry)
            if isinstance(value, dict):
                add(value, entry)
            else:
                count = len(value) // MINI_SECTOR + 1
                entry[4:] = chain(mini_chain, count), len(value)
                mini.extend(value.ljust(count * MINI_SECTOR, b"\0"))

    add(tree, entries[0])
    table, body = [-3], bytearray()

    def store(data):
        count = -(-len(data) // SECTOR)
        body.extend(bytes(data).ljust(count * SECTOR, b"\0"))
        return chain(table, count), count

    entries[0][4:] = store(mini)[0], len(mini)
    mini_table = store(struct.pack(f"<{len(mini_chain)}i", *mini_chain))
    rows = (
        struct.pack("<64sHBBiii36xiQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, FREE, *rest)
        for name, kind, *rest in entries
    )
    directory = store(b"".join(rows))[0]
    layout = (62, 3, 0xFFFE, 9, 6, 0, 1, directory, 0, 4096, *mini_table, END, 0, 0)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H6x10i", *layout)
    return header.ljust(SECTOR, b"\xff") + struct.pack(f"<{len(table)}i", *table).ljust(SECTOR, b"\xff") + body


def storage(header, properties, *attachments):
    tree, listing = {}, bytes(header)
    for number, value in properties.items():
        kind = 0x1F if isinstance(value, str) else 0x102
        tree[f"__substg1.0_{number:04X}{kind:04X}"] = value.encode("utf-16-le") if kind == 0x1F else value
        listing += struct.pack("<HH12x", kind, number)
    attached = {f"__attach_version1.0_#{n:08X}": each for n, each in enumerate(attachments)}
    return tree | attached | {"__properties_version1.0": listing}


def read(properties, *attachments, name="offer.msg"):
    return read_file(compound_file(storage(32, properties, *attachments)), name, ReadingSettings(), language="en")


def test_a_message_is_read_with_its_files_and_the_messages_in_it():
    earlier = storage(8, {}) | {"__substg1.0_3701000D": storage(24, {SUBJECT: "Request", BODY: "What is the fee?"})}
    content = read(
        {SUBJECT: "Prüfung", TO: "Risk team", BODY: "It is € 40.\r\n\r\n> Is it free?"},
        storage(8, {FILE_NAME: "fees.csv", FILE_DATA: b"Item,Cost\nRent,12\n"}),
        earlier,
    )
    assert content.text.startswith("Prüfung\n\nTo: Risk team\n\nIt is € 40.")
    assert marked(content, MarkKind.QUOTED_MAIL) == ["> Is it free?", "Request", "What is the fee?"]
    assert "Attachment: fees.csv\n\nItem | Cost\n\nRent | 12" in content.text
    assert content.text.endswith("Request\n\nWhat is the fee?")


def test_the_html_body_decides_what_is_struck_out():
    assert read({SUBJECT: "Re", BODY: "We do not pay.", HTML: b"<p>We do <s>not</s> pay."}).text == "Re\n\nWe do pay."


def test_a_body_that_is_only_rich_text_is_read():
    rich = compressed_rtf.compress(rb"{\rtf1\ansi We pay {\b in May}.}")
    assert read({SUBJECT: "Re", RTF: rich}).text == "Re\n\nWe pay in May."


def test_a_damaged_or_misnamed_message_is_refused_with_the_remedy():
    with pytest.raises(UnreadableFileError, match="Save it again from Outlook"):
        read({SUBJECT: "Re", RTF: b"not compressed at all"})
    with pytest.raises(UnreadableFileError, match=r"Change its ending to \.msg"):
        read({SUBJECT: "Re"}, name="offer.eml")
