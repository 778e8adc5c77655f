"""Random small lists, as the referee reads them and as gboh does."""

import referee
import tomlkit
from helpers import FORMULA
from hypothesis import strategies as st

from gboh.documents.list_file import parse_nation
from gboh.rules.counters import Category
from gboh.rules.ruleset import Rules

GROUPS = ["HI", "LI", "SK", "EL"]
NO_TROOPS = {"limit": 0, "tolerance": 0, "counters": []}
ONE_LEADER = {
    "limit": 10,
    "tolerance": 0,
    "counters": [{"id": "oc", "role": "OC", "initiative": 5, "cost": 10, "max": 1}],
}


def random_troops(dice, prefix):
    groups = dice.sample(GROUPS, dice.randint(1, 4))
    dearest = {group: dice.choice([12, 25, 45, 70]) for group in groups}
    counters = []
    for n in range(dice.randint(2, 7)):
        group = dice.choice(groups)
        ratings = {"type": dice.choice([group, "HI"]), "tq": dice.randint(3, 9), "size": dice.randint(1, 10)}
        ratings |= {"hexes": dice.choice([1, 1, 2]), "missile": dice.choice(["", "J"])}
        cost = dice.randint(dearest[group] // 3, dearest[group])
        counters.append({"id": f"{prefix}{n}", "group": group, "cost": cost, "max": dice.randint(1, 3), **ratings})
    stock = sum(counter["cost"] * counter["max"] for counter in counters)
    limit = dice.randint(min(stock, 200) // 3, min(stock, 200))
    category = {
        "limit": limit,
        "tolerance": dice.choice([0, 5, 25, 25, 35]),
        "counters": counters,
        "caps": [],
    }
    for group in dice.choices(groups, k=dice.choice([0, 0, 1, 3])):
        if ids := [counter["id"] for counter in counters if counter["group"] == group]:
            shared = dice.sample(ids, min(2, len(ids)))
            category["caps"].append({"counters": shared, "max": dice.randint(1, 3)})
    if dice.random() < 0.25:
        tangle(dice, category, groups[0])
    if dice.random() < 0.9:
        in_cycle = groups[: dice.randint(max(1, len(groups) - 1), len(groups))]
        runs = in_cycle + dice.choices(in_cycle, k=dice.choice([0, 0, 1]))
        category["cycle"] = ", ".join(f"{group}:{dice.randint(1, 2)}" for group in runs)
        buys = groups[len(in_cycle) :] + dice.choices(groups, k=dice.choice([0, 1, 2]))
        swaps = [{"buy": buy, "instead_of": dice.choice(in_cycle), "up_to": dice.randint(1, 2)} for buy in buys]
        category["substitutions"] = [swap for swap in swaps if swap["buy"] != swap["instead_of"]]
    return category


def tangle(dice, category, group):
    """Move most counters to one group, under caps that overlap in part."""
    ids = [counter["id"] for counter in category["counters"]]
    moved = dice.sample(ids, max(2, len(ids) - 2))
    for counter in category["counters"]:
        if counter["id"] in moved:
            counter["group"] = group
    category["caps"] = [
        {"counters": dice.sample(moved, min(len(moved), dice.randint(2, 3))), "max": dice.randint(1, 4)}
        for _ in range(dice.randint(2, 5))
    ]


def random_leaders(dice):
    commanders = [f"oc{n}" for n in range(dice.randint(1, 2))]
    leaders = [
        {"id": id_, "role": "OC", "cost": dice.randint(30, 70), "max": 1}
        | {"commands": {"SC": dice.randint(0, 2), "MCC": dice.randint(0, 3)}}
        for id_ in commanders
    ]
    # Many leaders are cheap ones, within the tolerance: it is those who can forbid stopping.
    count, dearest = dice.choice([(dice.randint(1, 4), 40), (dice.randint(1, 4), 40), (6, 25)])
    for n in range(count):
        leader = {"id": f"l{n}", "role": dice.choice(["SC", "SC", "MCC"]), "cost": dice.randint(5, dearest)}
        leader["max"] = dice.choice([1, 1, 3])
        if dice.random() < 0.3:
            leader["person"] = dice.choice(["oc0", "l0"])
        if dice.random() < 0.2:
            leader["serves"] = [dice.choice(commanders)]
        leaders.append(leader)
    ids = [leader["id"] for leader in leaders]
    caps = [{"counters": dice.sample(ids, 2), "max": dice.randint(1, 2)} for _ in range(dice.choice([0, 0, 1, 3]))]
    counters = [leader | {"initiative": dice.randint(2, 7)} for leader in leaders]
    return {"limit": dice.randint(50, 110), "tolerance": 25, "counters": counters, "caps": caps}


def ids_of(category):
    return [counter["id"] for counter in category["counters"]]


def a_collection(dice, category):
    return {id_: dice.randint(0, 2) for id_ in dice.choices(ids_of(category), k=dice.choice([0, 0, 2]))}


def within(armies, owned):
    return {army for army in armies if all(army.count(id_) <= count for id_, count in owned.items())}


def a_whole_list(dice):
    """Three categories that can each finish, and the legal choices in each."""
    tables = []
    for make, legal in (
        (lambda: random_troops(dice, "i"), referee.legal_armies),
        (lambda: random_troops(dice, "m"), referee.legal_armies),
        (lambda: random_leaders(dice), referee.legal_staffs),
    ):
        while not (choices := legal(table := make())):
            pass
        tables.append((table, choices))
    return tables


def with_formations(dice, tables):
    """Some formations, to which most counters of these three categories are now given, whatever their group."""
    formations = [{"name": f"F{n}", "officer": dice.choice(["SC", "SC", "MCC"])} for n in range(dice.randint(1, 4))]
    for formation in formations:
        if dice.random() < 0.4:
            formation["size"] = dice.randint(1, 3)
    for counter in tables[0]["counters"] + tables[1]["counters"]:
        if dice.random() < 0.6:
            counter["formation"] = dice.choice(formations)["name"]
    used = {counter.get("formation") for table in tables for counter in table["counters"]}
    return [formation for formation in formations if formation["name"] in used]


def as_gboh(infantry=NO_TROOPS, mounted=NO_TROOPS, leaders=ONE_LEADER, formations=(), game="alexander"):
    """The nation and the rules that say the same as the referee's three categories."""
    categories = dict(zip(Category, (infantry, mounted, leaders), strict=True))
    tables = {
        category.value: {key: value for key, value in table.items() if key not in ("limit", "tolerance")}
        for category, table in categories.items()
    }
    rules = Rules(
        limits={category: table["limit"] for category, table in categories.items()},
        tolerances={category: table["tolerance"] for category, table in categories.items()},
    )
    head = {"name": "Small", "game": game} | ({"formations": formations} if formations else {})
    return parse_nation(tomlkit.dumps(head | tables), "small.toml", "small", FORMULA), rules


dice = st.randoms(use_true_random=True)
