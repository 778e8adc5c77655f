"""A club pack: a rules file that holds lists too. An army carries its own rules and list as two small packs."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from gboh import resources
from gboh.documents import list_file, rules_file, toml_text
from gboh.documents.codes import PACK_CODE
from gboh.documents.fields import Fields, parse_toml
from gboh.documents.file_names import why_no_list_id
from gboh.documents.kinds import kind_of_file
from gboh.documents.list_file import FORMAT, data_text, explicit_data
from gboh.documents.rules_file import rules_text
from gboh.errors import InputError
from gboh.in_force.fingerprints import is_1996
from gboh.rules.nation import Nation
from gboh.rules.prices import Formula
from gboh.rules.ruleset import RULES_1996, Rules

MOST_LISTS = 30
MOST_CARRIED_LETTERS = 8_000  # of its rules or of its list, so that an army's code has room for both
RENAME_LIST = "Save the list as a file of another name, and use that in its place."
HEADING = "# A club pack from gboh. Open it in the app, or use it as a rules file.\n"


class Pack(NamedTuple):
    rules: Rules = RULES_1996
    lists: tuple[Nation, ...] = ()


def parse_pack(text: str, name: str, formula: Formula) -> Pack:
    """The pack in a file, a code or a link. An invitation or a plain rules file will do too."""
    return read_pack(pack_fields(text, name), formula)


def is_code(text: str) -> bool:
    """Whether a text holds a pack as a code or a link, and not as the text of a file."""
    return not kind_of_file(text) and PACK_CODE.is_in(text)


def pack_fields(text: str, name: str) -> Fields:
    if is_code(text):
        try:
            text = PACK_CODE.read(text)
        except InputError as error:
            raise error.at(name) from None
    file = parse_toml(text, name or PACK_CODE.name, (*rules_file.KEYS, "lists", "event"), FORMAT)
    if lists := file.table("lists").data:
        _check_size(text, lists, "event" in file, file.file)
    return file


def read_pack(file: Fields, formula: Formula) -> Pack:
    """Read a pack that a player is given. Its lists may become files, so each needs an id that can name one."""
    pack, tables = read_kept_pack(file, formula), file.table("lists")
    for key, nation in zip(tables.data, pack.lists, strict=True):
        # An invitation's lists are files already, though perhaps on a system that allows more names.
        if (problem := id_problem(nation.id)) and ("event" not in file or "/" in nation.id):
            table, at = (tables.table(key), "corrects") if nation.corrects else (tables, key)
            raise table.error(at, problem, "Give the list an id of letters, digits and hyphens.")
    return pack


def read_kept_pack(file: Fields, formula: Formula) -> Pack:
    """Read a pack that an army carries or a browser has stored, whatever ids its lists have."""
    tables, lists = file.table("lists"), dict[str, Nation]()
    for id_, key in tables.by_id().items():
        nation = list_file.read_nation(tables.table(key).only("format", *list_file.KEYS), id_, formula)
        if lists.setdefault(nation.id, nation) is not nation:
            raise tables.error(key, f"the pack has two lists for {nation.id}.")
    return Pack(rules_file.read_rules(file, formula), tuple(lists.values()))


def invited_lists(file: Fields) -> dict[str, str]:
    """The fingerprint of each list of an invitation, by its id, whether or not it holds that list."""
    fingerprints = file.table("event").table("nations")
    return {id_: fingerprints.text(key) for id_, key in fingerprints.by_id().items()}


def id_problem(id_: str) -> str:
    return (why := why_no_list_id(id_)) and f"the id '{id_[:60]}' cannot be a file's name, since {why}."


def pack_text(pack: Pack) -> str:
    """A pack's file, with every price written out, so that each member of the club reads the same."""
    for nation in pack.lists:
        if problem := id_problem(nation.id):
            raise InputError(problem, RENAME_LIST, nation.name)
    text = HEADING + _bare_text(pack)
    _check_size(text, [nation.id for nation in pack.lists], False, PACK_CODE.name)
    return text


def invitation_text(pack: Pack, event: Mapping[str, object]) -> str:
    text = "\n".join([HEADING + _bare_text(pack), "[event]", *toml_text.pairs(event), ""])
    _check_size(text, [nation.id for nation in pack.lists], True, "The invitation")
    return text


def pack_code(pack: Pack) -> str:
    return code_of(pack_text(pack))


def code_of(text: str) -> str:
    code = PACK_CODE.write(text)
    if len(code) > PACK_CODE.most_letters:
        raise InputError(
            f"{PACK_CODE.name} is larger than a link's limit of {PACK_CODE.most_letters:,} letters.", "Use a file."
        )
    return code


def carried_rules(rules: Rules) -> str:
    """The code in which an army carries its rules, or '' for those of 1996."""
    return "" if is_1996(rules) else carried_pack(Pack(rules))


def carried_list(nation: Nation) -> str:
    """The code in which an army carries its list, or '' for one that comes with gboh today."""
    return "" if nation.shipped and not nation.frozen else carried_pack(Pack(lists=(nation,)))


@lru_cache(maxsize=64)
def read_carried(code: str, formula: Formula) -> Pack:
    return read_kept_pack(pack_fields(PACK_CODE.read(code), "The army's own rules or list"), formula)


def read_carried_list(code: str, formula: Formula) -> Nation:
    if len(lists := read_carried(code, formula).lists) != 1:
        raise InputError("The army's own list is damaged.")
    return lists[0]


@lru_cache(maxsize=64)
def carried_pack(pack: Pack) -> str:
    """The pack's code, or '' if it exceeds MOST_CARRIED_LETTERS."""
    text = _bare_text(pack)
    code = PACK_CODE.write(text) if len(text.encode()) < PACK_CODE.most_bytes else ""
    return code if len(code) <= MOST_CARRIED_LETTERS else ""


def _bare_text(pack: Pack) -> str:
    lists = (data_text(explicit_data(nation), f"lists.{toml_text.key(nation.id)}") for nation in pack.lists)
    return "\n".join([rules_text(pack.rules, FORMAT), *lists])


def _check_size(text: str, ids: Iterable[str], is_invitation: bool, name: str) -> None:
    """Refuse a pack that is too large. In an invitation, the lists that come with gboh are not counted."""
    ours = resources.list_ids() if is_invitation else frozenset()
    if sum(id_ not in ours for id_ in ids) > MOST_LISTS or len(text.encode()) >= PACK_CODE.most_bytes:
        raise InputError(
            f"a pack may hold {MOST_LISTS} lists and {PACK_CODE.most_bytes // 1000:,} kB at most.", place=name
        )
