"""An army from whatever holds one: an army file, a roster of ours, a code or a link."""

import io
import re
from urllib.parse import parse_qsl

from gboh.errors import InputError
from gboh.files import army_code, links
from gboh.files.army_file import Follow, parse_army
from gboh.files.catalog import Catalog
from gboh.files.kinds import LINK, Holds, codes_in, kind_of_file, looks_like_roster
from gboh.files.text import MOST_BYTES, check_size, decode
from gboh.rules.army import Army
from gboh.words import visible

NO_CODE = "Only a roster that has an army code on it can be opened."


def text_of(data: bytes, name: str) -> str:
    """A file's text, or the words of a workbook."""
    if not data.startswith(b"PK\x03\x04"):
        return decode(data, name)
    import zipfile

    check_size(data, name)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = [part for part in archive.namelist() if re.search(r"sheet\d\.xml|sharedStrings|content\.xml", part)]
            words = "".join(archive.open(part).read(MOST_BYTES).decode(errors="replace") for part in parts[:10])
    except Exception:  # Damage shows in many ways.
        raise InputError("this workbook is damaged or cut off.", place=name) from None
    if not army_code.CODE.is_in(words):
        raise InputError("this workbook holds no army.", NO_CODE, name)
    return words


def is_shared(text: str) -> bool:
    """Whether it holds an army as a code or a link, and not as the text of an army file."""
    return bool(_shared(text))


def armies_in(text: str) -> list[str]:
    """Each code and link of a message that may hold many. An army file is one."""
    return _shared(text) or [text]


def read_any_army(text: str, name: str, catalog: Catalog, follow: Follow | None = None) -> Army:
    if not (shared := _shared(text)):
        if looks_like_roster(text):
            raise InputError("this looks like a roster, but has no army code.", NO_CODE, name)
        return parse_army(text, name, catalog, follow)
    try:
        if codes := [one for one in shared if not LINK.match(one)]:
            pairs, what = army_code.read_code(codes[-1]), army_code.CODE.name
        else:
            query = shared[-1].partition("?")[2]
            pairs, what = dict(parse_qsl(query.replace("&amp;", "&").rstrip(".,)"))), links.NAME
        return links.from_pairs(pairs, catalog, what, follow)
    except InputError as error:
        raise error.at(name) from None


def _shared(text: str) -> list[str]:
    return [] if kind_of_file(text) else [*codes_in(text, Holds.ARMY), *LINK.findall(visible(text))]
