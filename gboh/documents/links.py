"""An army as a link or a code, and finding those in a message or a roster.

A code, such as gboh1-0Ab3…, is a packed link. Players pass both on, so their format is kept like a file's.
A link of format 2 ends with the fingerprint of its rules, so one that was cut off shows it. Format 1 promises no end:
it is that of a typed link, and of the link within a code, which has a checksum.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from gboh.documents.army_file import CARRIED_KEYS, carried, link_entries
from gboh.documents.codes import ARMY_CODE, PACK_CODE
from gboh.documents.fields import Fields, typed_value
from gboh.documents.kinds import LINK, Holds, codes_in, kind_of_file, looks_like_roster
from gboh.errors import InputError, Way
from gboh.in_force.fingerprints import list_fingerprint, rules_fingerprint
from gboh.rules.army import Army
from gboh.rules.counters import Category
from gboh.rules.fields import LONGEST_NAME
from gboh.rules.ruleset import Rules
from gboh.words import as_id, did_you_mean, one_line, visible

KEYS = ("v", "nation", "name", "player", "points", "doctrine", *Category, "elite", "list", "rules", *CARRIED_KEYS)
OPEN_ENDED, WHOLE = "1", "2"  # the formats
LAST_KEY = "rules"
MOST_IN_A_TEXT = 500  # armies
LOST = "was."  # This and an id give the name of a counter that the list has lost.
NO_CODE = "Only a roster that has an army code on it can be opened."
_PATH = "/army?"
_FINGERPRINT = re.compile("[0-9a-f]{4}-[0-9a-f]{4}")
_START = re.compile(r"(?:gboh\d+-|/army\?)[\w=&%+]{1,40}")  # of a code or a link: enough to tell it from any other


class Link(NamedTuple):
    pairs: Mapping[str, str]
    name: str = "The link"  # as errors call it

    @property
    def lost_names(self) -> dict[str, str]:
        named = ((key, name) for key, name in self.pairs.items() if key.startswith(LOST))
        return {key.removeprefix(LOST): one_line(name[:LONGEST_NAME]) for key, name in named}

    @property
    def event(self) -> str:
        return one_line(self.pairs.get("event", "")[:LONGEST_NAME])

    def as_file(self) -> Fields:
        """The army file that says the same. Keys that mail and forums add to a link are passed over."""
        pairs, name = self
        if (version := pairs.get("v", OPEN_ENDED)) not in (OPEN_ENDED, WHOLE):
            raise InputError(f"{name} is in format '{version[:20]}', and this gboh reads format {WHOLE}.", Way.UPGRADE)
        if version == WHOLE:
            if not (end := _FINGERPRINT.match(pairs.get(LAST_KEY, ""))):
                raise InputError(f"{name} is cut off.", "Copy the whole of it again, or ask for the army's code.")
            pairs = {**pairs, LAST_KEY: end[0]}
        for key in pairs:
            if key not in KEYS and len(key) > 3 and (near := did_you_mean(key, Category)) and key[0] in "iml":
                raise InputError(f"{name} has an unknown part '{key[:40]}'.", near)
        if "nation" not in pairs:
            raise InputError(f"{name} names no nation.", "Was it cut off?")
        if pairs.get("doctrine", "") not in ("", "0", "1"):
            raise InputError(f"{name} has a 'doctrine' that is neither 0 nor 1.")
        data: dict[str, object] = {key: pairs.get(key, "") for key in ("name", "player")}
        data |= {"points": typed_value(pairs["points"])} if pairs.get("points", "").strip() else {}
        data |= {"nation": as_id(pairs["nation"][:200]), "doctrine": pairs.get("doctrine") == "1"}
        for category in Category:
            data[category] = [re.sub(r"^([0-9]+)\*", r"\1 ", entry) for entry in pairs.get(category, "").split()]
        levels = (entry.partition("*") for entry in pairs.get("elite", "").split())
        data["elite"] = {id_: level for level, _, id_ in levels}
        saved = {f"{key}_fingerprint": pairs.get(key, "") for key in ("list", "rules")}
        data["saved"] = saved | {key: pairs.get(key, "") for key in CARRIED_KEYS}
        return Fields(data, name)


def to_pairs(army: Army, rules: Rules) -> dict[str, str]:
    """The keys and values of an army's link. Spaces part its ids, and `2*id` repeats one."""
    pairs = {"v": WHOLE, "nation": army.nation.id, "name": army.name, "player": army.player}
    pairs |= {"points": str(army.points or ""), "doctrine": "1" if army.doctrine else ""}
    for category in Category:
        pairs[category.value] = link_entries(army.ids(category))
    pairs["elite"] = " ".join(f"{level}*{id_}" for id_, level in army.elite.items())
    pairs |= {"list": list_fingerprint(army.nation), **carried(army, rules)}
    pairs |= {LOST + id_: name for id_, name in army.lost_names.items()}
    pairs[LAST_KEY] = (
        army.saved.rules_fingerprint if army.saved and army.saved.needs_rules else rules_fingerprint(rules)
    )
    return {key: value for key, value in pairs.items() if value}


def as_query(pairs: Mapping[str, str]) -> str:
    """The query of a link, with none of the signs that Markdown takes for emphasis."""
    in_order = sorted(pairs.items(), key=lambda pair: pair[0] == LAST_KEY)
    return urlencode(in_order).replace("_", "%5F").replace("~", "%7E")


def to_code(army: Army, rules: Rules, event: str = "") -> str:
    """An army's code. An organiser's names the `event` that the army is for."""
    pairs = to_pairs(army, rules) | {"v": OPEN_ENDED} | ({"event": event} if event else {})
    return ARMY_CODE.write(urlencode(pairs, safe="*"))


def spelled_out(code: str) -> str:
    """An army's code as a link, which packs better within a larger code."""
    return _PATH + ARMY_CODE.read(code)


def packed_again(text: str) -> str:
    """A link as a code, in which damage shows. Any other text stays as it is."""
    return ARMY_CODE.write(text.removeprefix(_PATH)) if text.startswith(_PATH) else text


def is_shared(text: str) -> bool:
    """Whether a text holds an army as a code or a link, and not as the text of an army file."""
    return bool(_shared(text))


def armies_in(text: str) -> list[str]:
    """Each army of a message, once. An army file is one, and so is a roster with a name that looks like a code."""
    return _each_once(_shared(text)) or [text]


def _each_once(shared: list[str]) -> list[str]:
    """The codes and links without repeats, and without any that is only part of another army's name."""
    if len(shared) > MOST_IN_A_TEXT:
        raise InputError(f"this holds more than {MOST_IN_A_TEXT} armies.", "Give them in parts.")
    if len(shared) <= 1:
        return shared
    armies, in_names = dict[object, str](), set[str]()
    for one in shared:
        try:
            pairs = _link_of(one).pairs
            own_words = [PACK_CODE.read(text) if key in CARRIED_KEYS else text for key, text in pairs.items()]
            in_names.update(_START.findall(" ".join(own_words)))
            armies.setdefault(frozenset(item for item in pairs.items() if item[0] != "v"), one)
        except InputError:  # Whoever opens it is told why.
            armies[one] = one
    return [one for one in armies.values() if in_names.isdisjoint(_START.findall(one)[:1])] or shared[-1:]


def link_in(text: str) -> Link | None:
    """The link in a text's one code or link. None if the text may be an army file."""
    if not (shared := _shared(text)):
        if looks_like_roster(text):
            raise InputError("this looks like a roster, but has no army code.", NO_CODE)
        return None
    first, *others = _each_once(shared)
    if others:
        raise InputError(f"this holds {len(others) + 1} armies, and only one can be used here.", "Give its code alone.")
    return _link_of(first)


def _link_of(shared: str) -> Link:
    if LINK.match(shared):
        return Link(dict(parse_qsl(shared.partition("?")[2].replace("&amp;", "&").rstrip(".,)"))))
    return Link(dict(parse_qsl(ARMY_CODE.read(shared))), ARMY_CODE.name)


def _shared(text: str) -> list[str]:
    return [] if kind_of_file(text) else [*codes_in(text, Holds.ARMY), *LINK.findall(visible(text))]
