"""The mark by which gboh knows a roster or a sheet as its own, and as unchanged.

It stands at the end of the file, as a comment where the format has those. In format 1 it reads

    Written by gboh from ann.toml.
    Mark 1: SEAL ARMY PLACE

SEAL is a digest of all the rest of the file. A roster adds ARMY, a digest of its army's code. One that came from an
army file adds that file's name and PLACE, a digest of the path that leads to it, so that no folder's name travels.
"""

import hashlib
import re
from typing import NamedTuple

FORMAT = 1
LONGEST_SOURCE = 38  # so that the line is as narrow as the text roster
_MARK = re.compile(
    rb"Written by gboh(?: from (?P<source>[^:\r\n]{1,200}))?\.\s+Mark %d: (?P<seal>\w{8})"
    rb"(?: (?P<army>\w{8}))?(?: (?P<place>\w{8}))?" % FORMAT
)
_UNSEALED = "00000000"
_NOT_IN_A_MARK = re.compile(r"(?i)gboh\w*-|[^\w .-]|-(?=-)")  # a code, and all that could end a comment or a cell


class Mark(NamedTuple):
    army: str = ""
    source: str = ""
    place: str = ""


NO_ARMY = Mark()  # the mark of any sheet but a roster


class FoundMark(NamedTuple):
    mark: Mark
    is_unchanged: bool


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[: len(_UNSEALED)]


def marked(data: bytes, format_: str, mark: Mark) -> bytes:
    """Add the mark to a file's contents, and seal them."""
    source = _NOT_IN_A_MARK.sub("_", mark.source)[-LONGEST_SOURCE:]
    written = f"Written by gboh from {source}." if source else "Written by gboh."
    lines = [written, f"Mark {FORMAT}: {_UNSEALED} {mark.army} {mark.place}"]
    line = " ".join(lines).rstrip().encode()
    match format_:
        case ".xlsx":  # It is the comment of the zip file, which is lost when a spreadsheet program saves it.
            data = data[:-2] + len(line).to_bytes(2, "little") + line
        case ".pdf":  # It follows all that the file points to.
            body, last_word, end = data.rpartition(b"startxref")
            data = body + b"% " + line + b"\n" + last_word + end
        case ".html" | ".md":
            data += b"\n<!-- " + line + b" -->\n"
        case ".csv":
            data += b"Note,Mark" + b"," * (data.partition(b"\n")[0].count(b",") - 1) + line + b"\r\n"
        case _:
            data += "\n".join(["", *lines]).rstrip().encode() + b"\n"
    *_, found = _MARK.finditer(data)
    return data[: found.start("seal")] + _seal(data, found).encode() + data[found.end("seal") :]


def mark_in(data: bytes) -> FoundMark | None:
    """Find a file's mark. The last counts, since an army may have a name that looks like a mark."""
    if not (marks := list(_MARK.finditer(data))):
        return None
    last = marks[-1]
    mark = Mark(*((last[field] or b"").decode(errors="replace") for field in Mark._fields))
    return FoundMark(mark, last["seal"].decode() == _seal(data, last))


def _seal(data: bytes, found: re.Match[bytes]) -> str:
    """Digest all of a file but its seal. Line ends do not count, since mail and version control change them."""
    rest = data[: found.start("seal")] + data[found.end("seal") :]
    return digest(rest.replace(b"\r\n", b"\n"))
