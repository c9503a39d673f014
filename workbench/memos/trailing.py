"""Citations that stand outside their claim: after its full stop, or in a footnote."""

import re
from collections.abc import Sequence

from workbench.documents import Range

_NOTE = re.compile(r"^\[\^(?P<id>[^\]\s]{1,20})\]:[ \t]*(?P<words>.*)", re.MULTILINE)
_CALL = re.compile(r"\[\^([^\]\s]{1,20})\](?!:)")
_AFTER = re.compile(
    r"""
    [.*_"”]{0,4} (?: \[\^ [^\]\s]{1,20} \] )* [ \t]{0,3}
    (?: \( (?P<bracket> (?: [^()\n] | \( [^()\n]{1,5} \) ){1,200} ) \) (?! ,?[ \t][a-z] )   # … days. (Clause 2.1)
      | (?P<sentence> See [ ] [^\n]{1,200}? ) (?= \.? [ \t]* $ | \. [ ] [A-Z][a-z] )        # … days. See clause 2.1.
    )?
    """,
    re.VERBOSE | re.MULTILINE,
)
_EMPHASIS = re.compile(r"[*`]")


def citations_after(text: str, places: Sequence[Range | None]) -> list[list[str]]:
    """For each place in the memo, the words that may say where it is from."""
    notes = {note["id"]: note["words"] for note in _NOTE.finditer(text)}

    def after(place: Range) -> list[str]:
        following = _AFTER.match(text, place.end)
        assert following
        called = map(notes.get, _CALL.findall(text, place.start, following.end()))
        found = filter(None, [following["bracket"], following["sentence"], *called])
        return [_EMPHASIS.sub("", words).rstrip(". \r") for words in found]

    return [after(place) if place else [] for place in places]
