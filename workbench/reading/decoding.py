"""Bytes to text."""

from bs4.dammit import UnicodeDammit

from workbench.errors import UnreadableFileError

# What is labelled so is Windows-1252 in practice.
_LATIN_1 = ("iso-8859-1", "latin1", "latin-1")
# What mail programs mean by these labels, under the names that Python knows.
_WIDER = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc-kr": "cp949", "ks_c_5601-1987": "cp949"}
_WIDER |= {"iso-2022-jp": "iso2022_jp_ext", "windows-874": "cp874", "iso-8859-8-i": "iso-8859-8"}
# Fixed-width exports leave a stray NUL; a program or a picture is full of them.
MOST_NULS = 0.02


def decode(data: bytes, declared: str | None = None) -> str:
    """The text, by its byte order mark, else as a mail or a page declares, else as UTF-8, else as Windows-1252."""
    encodings = [_WIDER.get((declared or "").lower(), declared or "utf-8"), "utf-8", "windows-1252"]
    text = UnicodeDammit(data, user_encodings=encodings, exclude_encodings=_LATIN_1).unicode_markup or ""
    if text.count("\0") > MOST_NULS * len(data):
        raise UnreadableFileError("It is not text in an encoding that can be read. Save it as UTF-8, and add it again.")
    return text
