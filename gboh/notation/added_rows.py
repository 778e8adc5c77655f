"""Making room for a row that is added to a list, so that it can be bought and no army has to buy it.

A slot of the cycle must be filled while its group has counters, and a substitution is optional. These functions work on
the data of a list file.
"""

from collections import Counter as Tally
from collections.abc import Container, Sequence

from gboh.notation.nation_file import Data
from gboh.rules.counters import Role
from gboh.rules.cycle import Cycle, read_runs
from gboh.rules.nation import whole_staff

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
