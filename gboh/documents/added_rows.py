"""The cycles and staffs of a list that a player is making: reading what he types, and making room for a new row.

A slot of the cycle must be filled while its group has counters, and a substitution is optional. The room goes again
with its last row. A `table` is the Infantry or the Mounted in the data of a list file.
"""

import re
from collections import Counter as Tally
from collections.abc import Container, Iterable, Mapping, Sequence
from math import gcd
from typing import Any

from gboh.documents.fields import FormFields
from gboh.documents.list_file import Data, read_nation, short_data
from gboh.errors import InputError
from gboh.rules.counters import TROOPS, Role, group_name
from gboh.rules.cycle import MOST_SLOTS, Cycle, read_runs
from gboh.rules.nation import Nation, Troops, whole_staff
from gboh.rules.prices import Formula
from gboh.words import listed, matches, one_line, slug

OPTIONAL = "+"  # RC+ is the group of added RC, where the cycle has a slot for RC.
USUAL_SLOTS = 8
CYCLE_MARKS = ",;:"  # No group that is in a cycle can have one.
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_NOTHING = ("", "0", "none", "nobody", "no-one", "any-order")
_TIMES = re.compile(r"(?<=[0-9]) ?x(?![a-z])|(?<=[0-9])X\b|(?<![A-Za-z])X(?= ?[0-9])|(?<![a-z])x(?= ?[0-9])|[:=×*()]")
_STAFF = list(Role)[1:]


def slots_of(table: Data) -> Tally[str]:
    """How many slots each group has in the cycle of Infantry or Mounted. A group's capitals do not matter."""
    runs = read_runs(table.get("cycle", ""))
    return Tally(map(str.casefold, Cycle(runs).slots if runs else ()))


def optional_group(type_: str, table: Data) -> str:
    """A group for a counter of this type that has no slot. In one that has, it would forbid a skip."""
    group, slots = type_, slots_of(table)
    while group.casefold() in slots:
        group += OPTIONAL
    return group


def missing_substitutions(table: Data) -> list[Data]:
    """A substitution for each group that nobody could buy.

    It may fill every slot of the group that has most counters of its type, or else one slot of the largest group.
    """
    slots, rows = slots_of(table), table["counters"]
    spelt = {group.casefold(): group for group, _ in read_runs(table.get("cycle", ""))}
    reached = {*slots, *(swap["buy"].casefold() for swap in table.get("substitutions", ()))}
    groups = {row["group"].casefold(): row for row in reversed(rows) if row["group"] and slots}
    found = []
    for row in reversed([row for key, row in groups.items() if key not in reached]):
        alike = (other["group"].casefold() for other in rows if other.get("type") == row.get("type"))
        kin = Tally(group for group in alike if group in slots)
        replaced = (kin or slots).most_common(1)[0][0]
        found.append({"buy": row["group"], "instead_of": spelt[replaced], "up_to": slots[replaced] if kin else 1})
    return found


def reach_every_group(table: Data, before: Troops, ours: Cycle) -> None:
    """Give a new group the slots of one that has just lost its last counter, or else a substitution.

    `ours` is the cycle of the shipped list that is being corrected. Its groups stay even without counters.
    """
    if not (runs := read_runs(table.get("cycle", ""))):
        return
    groups = {row["group"].casefold(): row["group"] for row in table["counters"] if row["group"]}
    emptied = {one.group.casefold() for one in before.counters} - groups.keys()
    emptied -= {group.casefold() for group in (*ours.slots, *(swap.buy for swap in ours.substitutions))}
    swaps = [swap for swap in table.get("substitutions", ()) if swap["buy"].casefold() not in emptied]
    swapped = {swap[key].casefold() for swap in swaps for key in ("buy", "instead_of")}
    vacant = (emptied - swapped) & slots_of(table).keys()
    new = [group for key, group in groups.items() if key not in swapped | slots_of(table).keys()]
    heirs = dict(zip(sorted(vacant), new, strict=False))
    kept = ((heirs.get(g.casefold(), g), n) for g, n in runs if g.casefold() not in vacant - heirs.keys())
    table |= {"cycle": str(Cycle(tuple(kept))), "substitutions": swaps}
    swaps += missing_substitutions(table)


def with_cycles_of(nation: Nation, old: Nation, categories: Container[str], formula: Formula) -> Nation:
    """Give an import the cycles of the list that it replaces, if it has rows for every group. New rows are optional."""
    data, old_data = short_data(nation, formula), short_data(old, formula)
    for category in (one for one in TROOPS if one in categories):
        table, was = data[category], old_data[category]
        groups = {one.id: one.group for one in old.troops(category).counters}
        if groups and {groups.get(row["id"]) for row in table["counters"]} >= set(groups.values()):
            table |= {"cycle": was.get("cycle", ""), "substitutions": was.get("substitutions", [])}
            for row in table["counters"]:
                row["group"] = groups.get(row["id"]) or optional_group(row["group"], table)
            table["substitutions"] += missing_substitutions(table)
    return read_nation(FormFields(data), nation.id, formula)


def command_new_roles(leaders: Sequence[Data], old_roles: Container[str]) -> list[Role]:
    """Let each Overall Commander command the leaders of a role that the list did not have. Gives those roles."""
    staff = whole_staff((Role(row["role"]), row.get("max", 1)) for row in leaders if row["role"] not in old_roles)
    given = dict[Role, None]()
    for commander in (row for row in leaders if row["role"] == Role.OC):
        lacking = {role: number for role, number in staff.items() if not commander.get("commands", {}).get(role)}
        if lacking:
            commander["commands"] = {**commander.get("commands", {}), **lacking}
            given |= dict.fromkeys(lacking)
    return list(given)


def reach_every_role(leaders: list[Data], before: Nation, ours: Nation | None, given_staff: Container[str]) -> None:
    """Let the Overall Commanders command a role that is new, but for those whose staff he has just typed.

    In a correction of `ours`, that goes with the role's last leader.
    """
    old_roles = {one.role for one in before.leaders.counters}
    command_new_roles([row for row in leaders if row["id"] not in given_staff], old_roles)
    gone = old_roles - {row["role"] for row in leaders}
    our_staffs = {one.id: one.commands for one in ours.leaders.counters} if ours else {}
    for row in (row for row in leaders if row["id"] in our_staffs and "commands" in row):
        spare = gone - our_staffs[row["id"]].keys()
        row["commands"] = {role: number for role, number in row["commands"].items() if role not in spare}


def read_staff(text: str) -> dict[str, int]:
    """Whom an Overall Commander commands: '3 SC, 4 LC', 'SC:3 LC:4' or 'three subordinates and a cavalry commander'."""
    staff: Tally[str] = Tally()
    for name, count in _counts(text, "Give each role with its number, such as 2 SC, 1 CC."):
        if not (role := _meant(name, {role: role.label for role in _STAFF})):
            roles = listed((f"{role} ({role.label})" for role in _STAFF), "or")
            raise InputError(f"'{name[:60]}' is no role that he can command.", f"Use {roles}.")
        staff[str(role)] += count
    return dict(staff)


def read_cycle(text: str, groups: Iterable[str]) -> str:
    """A cycle as a list file has it, from that or from the likes of '3 HI, 1 LI' or '3 phalanx and 2 skirmishers'."""
    names = {group: group_name(group) for group in groups}
    runs = _counts(text, "Give each group with its number, such as 3 HI, 1 LI.", names)
    return str(Cycle(tuple((_meant(name, names) or name, count) for name, count in runs)))


def proposed_cycle(entries: Sequence[Mapping[str, Any]]) -> str:
    """The groups in the proportion of their counters, in about eight slots, as the designer derived his."""
    counts: Tally[str] = Tally()
    spelled: dict[str, str] = {}
    for entry in entries:
        counts[spelled.setdefault(entry["group"].casefold(), entry["group"])] += entry["max"]
    if not 0 < len(counts) <= MOST_SLOTS - USUAL_SLOTS or any(mark in "".join(counts) for mark in CYCLE_MARKS):
        return ""
    each = max(1, min(counts.values()), counts.total() / USUAL_SLOTS)
    slots = {group: max(1, int(count / each + 0.5)) for group, count in counts.items()}
    return str(Cycle(tuple((group, count // gcd(*slots.values())) for group, count in slots.items())))


def _counts(text: str, example: str, known: Iterable[str] = ()) -> list[tuple[str, int]]:
    """Each name with the number before or after it, or else with 1. A known name may have digits or any word in it."""
    text, found = one_line(text), []
    if slug(text[:20]) in _NOTHING:
        return []
    for part in filter(None, map(str.strip, re.split("[,;]", text))):
        whole = re.fullmatch(r"([^:]+): ?([0-9]{1,6})", part), re.fullmatch(r"([0-9]{1,6}) (.+)", part)
        if whole[0] and whole[0][1].strip() in known:
            found.append((whole[0][1].strip(), int(whole[0][2])))
        elif whole[1] and whole[1][2] in known:
            found.append((whole[1][2], int(whole[1][1])))
        else:
            found += [pair for piece in re.split(r"(?i)[+&/]|\band\b", part) for pair in _pairs(piece, example)]
    return found


def _pairs(text: str, example: str) -> list[tuple[str, int]]:
    words = (str(_NUMBERS.index(word.lower()) + 1) if word.lower() in _NUMBERS else word for word in text.split())
    text = _TIMES.sub(" ", re.sub(r"^an? ", "1 ", " ".join(words)))
    tokens = [token for token in (one.strip(" .") for one in re.findall(r"[0-9]+|[^0-9]+", text)) if token]
    tokens += ["1"] if len(tokens) == 1 else []
    names, numbers = tokens[::2], tokens[1::2]
    names, numbers = (numbers, names) if tokens and _is_count(tokens[0]) else (names, numbers)
    if len(names) != len(numbers) or any(map(_is_count, names)) or not all(map(_is_count, numbers)):
        raise InputError(example)
    return [(name, int(number)) for name, number in zip(names, numbers, strict=True)]


def _is_count(token: str) -> bool:
    return bool(re.fullmatch("[0-9]{1,6}", token))


def _meant(typed: str, names: Mapping[Any, str]) -> str:
    """The code of the group or role that a player means by its code, its name or a plural. '' if that is unclear."""
    if typed in names:
        return typed
    codes = {slug(code): code for code in names}
    found = matches(typed[:100], {key: [names[code]] for key, code in codes.items()})
    return codes[found[0]] if len(found) == 1 else ""
