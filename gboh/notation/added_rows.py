"""Making room for a row that is added to a list, so that it can be bought and no army has to buy it.

A slot of the cycle must be filled while its group has counters, and a substitution is optional. The room goes again
with its last row. A `table` is the Infantry or the Mounted in the data of a list file.
"""

from collections import Counter as Tally
from collections.abc import Container, Sequence

from gboh.notation.fields import Boxes
from gboh.notation.nation_file import Data, read_nation, short_data
from gboh.rules.counters import TROOPS, Role
from gboh.rules.cycle import Cycle, read_runs
from gboh.rules.nation import Nation, Troops, whole_staff
from gboh.rules.prices import Formula

OPTIONAL = "+"  # RC+ is the group of added RC, where the cycle has a slot for RC.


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

    What the cycle of the list that he corrects has, `ours`, stays even without counters.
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
    """An import with these cycles of the list that it replaces, if it has rows for them. Its new rows are optional."""
    data, old_data = short_data(nation, formula), short_data(old, formula)
    for category in (one for one in TROOPS if one in categories):
        table, was = data[category], old_data[category]
        groups = {one.id: one.group for one in old.troops(category).counters}
        if groups and {groups.get(row["id"]) for row in table["counters"]} >= set(groups.values()):
            table |= {"cycle": was.get("cycle", ""), "substitutions": was.get("substitutions", [])}
            for row in table["counters"]:
                row["group"] = groups.get(row["id"]) or optional_group(row["group"], table)
            table["substitutions"] += missing_substitutions(table)
    return read_nation(Boxes(data), nation.id, formula)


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
