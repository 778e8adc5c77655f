"""An army from whatever holds one: an army file, a roster of ours, a code or a link."""

import io
import re
from urllib.parse import parse_qsl

from gboh.errors import InputError
from gboh.files import army_code, links, packs
from gboh.files.army_file import Follow, parse_army
from gboh.files.catalog import Catalog
from gboh.files.text import MOST_BYTES, check_size, decode
from gboh.rules.army import Army
from gboh.words import visible

NO_CODE = "Only a roster that has an army code on it can be opened."
_LINK = re.compile(r"/army\?([^\s<>\"]+)")
_ARMY_FILE = re.compile(r"(?m)^\s*(nation\s*=\s*[\"']|\[infantry\])")
_RULES = re.compile(
    r"(?m)^\W*(A club pack|(lists|rout|limits|tolerances|prices|price_changes|weights|battle)\s*[.\]=])"
)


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
    return not _ARMY_FILE.search(text) and (army_code.CODE.is_in(text) or bool(_LINK.search(visible(text))))


def looks_like_roster(text: str) -> bool:
    return bool(re.search(r"(?i)routs at|no rout level", text))


def armies_in(text: str) -> list[str]:
    """Each code and link of a message that may hold many. An army file is one."""
    if not is_shared(text):
        return [text]
    return [*army_code.CODE.each_in(text), *(found[0] for found in _LINK.finditer(visible(text)))]


def is_pack(text: str) -> bool:
    """Whether it is a club's pack or a rules file. An army holds packs too, but is none."""
    return not _ARMY_FILE.search(text) and not is_shared(text) and bool(packs.CODE.is_in(text) or _RULES.search(text))


def read_any_army(text: str, name: str, catalog: Catalog, follow: Follow | None = None) -> Army:
    if not is_shared(text):
        if not _ARMY_FILE.search(text) and looks_like_roster(text):
            raise InputError("this looks like a roster, but has no army code.", NO_CODE, name)
        return parse_army(text, name, catalog, follow)
    try:
        if army_code.CODE.is_in(text):
            pairs, what = army_code.read_code(text), army_code.CODE.name
        else:
            query = _LINK.findall(visible(text))[-1]
            pairs, what = dict(parse_qsl(query.replace("&amp;", "&").rstrip(".,)"))), links.NAME
        return links.from_pairs(pairs, catalog, what, follow)
    except InputError as error:
        raise error.at(name) from None
