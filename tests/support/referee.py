"""A brute-force referee. It reads the rules literally, and shares no code with gboh.

A category is a dict as in a list file, plus its "limit" and "tolerance". An army is a sorted tuple of ids.
"""

from collections import Counter
from functools import cache
from itertools import product


def slots_of(category):
    return _slots(category.get("cycle", ""))


@cache
def _slots(cycle):
    parts = [part.split(":") for part in cycle.split(",") if part.strip()]
    return [group.strip() for group, count in parts for _ in range(int(count))]


def by_id(category):
    return {counter["id"]: counter for counter in category["counters"]}


def cost(category, army):
    counters = by_id(category)
    return sum(counters[id_]["cost"] for id_ in army)


def available(category, army, counter):
    if army.count(counter["id"]) >= counter["max"]:
        return False
    caps = [cap for cap in category.get("caps", []) if counter["id"] in cap["counters"]]
    return all(sum(id_ in cap["counters"] for id_ in army) < cap["max"] for cap in caps)


def affordable(category, army):
    left = category["limit"] - cost(category, army)
    return [c for c in category["counters"] if available(category, army, c) and c["cost"] <= left]


def finished(category, army):
    return cost(category, army) >= category["limit"] - category["tolerance"] and not affordable(category, army)


START = ((), 0, ())


def moves(category, state):
    """Each (id bought, or None for a skip; the next state). A state is (army, slot, substitutions used)."""
    army, slot, used = state
    spent, slots = cost(category, army), slots_of(category)
    if spent >= category["limit"]:
        return

    def onward(army, used):
        wraps = slot + 1 >= len(slots)
        return tuple(sorted(army)), 0 if wraps else slot + 1, () if wraps else tuple(sorted(used))

    on_offer = [c for c in category["counters"] if available(category, army, c)]
    if slots and not any(c["group"] == slots[slot] and spent + c["cost"] <= category["limit"] for c in on_offer):
        yield None, onward(army, used)
    for c in on_offer:
        if spent + c["cost"] > category["limit"] + category["tolerance"]:
            continue
        if not slots or c["group"] == slots[slot]:
            yield c["id"], onward((*army, c["id"]), used)
        for n, swap in enumerate(category.get("substitutions", [])):
            if (swap["buy"], swap["instead_of"]) == (c["group"], slots[slot]) and used.count(n) < swap["up_to"]:
                yield c["id"], onward((*army, c["id"]), (*used, n))


def reachable(category, states, skips_only=False):
    seen, todo = set(states), list(states)
    while todo:
        for id_, state in moves(category, todo.pop()):
            if state not in seen and not (skips_only and id_):
                seen.add(state)
                todo.append(state)
    return seen


def after(category, order):
    """The states that these purchases, in this order, can lead to. Empty if the order is not allowed."""
    states = {START}
    for bought in order:
        due = reachable(category, states, skips_only=True)
        states = {then for state in due for id_, then in moves(category, state) if id_ == bought}
    return states


def legal_armies(category, order=()):
    return {army for army, _, _ in reachable(category, after(category, order)) if finished(category, army)}


def legal_order(category, order):
    return bool(after(category, order)) and finished(category, tuple(order))


def staff_fits(category, staff):
    leaders, counts = by_id(category), Counter(staff)
    commanders = [leaders[id_] for id_ in staff if leaders[id_]["role"] == "OC"]
    if len(commanders) != 1 or any(count > leaders[id_]["max"] for id_, count in counts.items()):
        return False
    persons = [leaders[id_].get("person", id_) for id_ in counts]
    roles = Counter(leaders[id_]["role"] for id_ in staff)
    return (
        len(persons) == len(set(persons))
        and all(n <= commanders[0].get("commands", {}).get(role, 0) for role, n in roles.items() if role != "OC")
        and all(commanders[0]["id"] in leaders[id_].get("serves", [commanders[0]["id"]]) for id_ in staff)
        and all(sum(counts[id_] for id_ in cap["counters"]) <= cap["max"] for cap in category.get("caps", []))
    )


def legal_staffs(category):
    leaders, staffs = category["counters"], set()
    for counts in product(*(range(leader["max"] + 1) for leader in leaders)):
        staff = tuple(sorted(one["id"] for one, n in zip(leaders, counts, strict=True) for _ in range(n)))
        left = category["limit"] - cost(category, staff)
        could_join = (one["cost"] <= left and staff_fits(category, (*staff, one["id"])) for one in leaders)
        if abs(left) <= category["tolerance"] and staff_fits(category, staff) and not any(could_join):
            staffs.add(staff)
    return staffs


def roles(category, staff):
    return Counter(by_id(category)[id_]["role"] for id_ in staff)


def officers_needed(formations, categories, parts, shared=False):
    """How many of each role the troops need: one for every formation, or for every `size` counters begun.

    Under SPQR they are `shared`, so one of each role will do.
    """
    rows = by_id(categories[0]) | by_id(categories[1])
    have = Counter(rows[id_].get("formation") for id_ in (*parts[0], *parts[1]))
    needed = Counter()
    for formation in formations:
        count = have[formation["name"]]
        needed[formation["officer"]] += len(range(0, count, formation.get("size", count + 1)))
    return Counter(set(+needed)) if shared else needed


def rout_points(category, army):
    def one(c):
        if "rout_multiplier" in c:
            return c["rout_multiplier"] * c["tq"]
        return {"EL": 2, "SK": 1}.get(c["type"], c["tq"] * c.get("hexes", 1))

    return sum(map(one, map(by_id(category).get, army)))


def ratio(under):
    adjust = 0 if abs(under) <= 25 else 5 if abs(under) <= 50 else 10 if abs(under) <= 75 else 15
    return 35 + adjust if under > 0 else 35 - adjust


def contains(whole, part):
    return not Counter(part) - Counter(whole)


def distance(one, other):
    return (Counter(one) - Counter(other)).total() + (Counter(other) - Counter(one)).total()


def best_worths(category, values, at_least, at_most):
    """For each cost, the most that a legal army within the bounds is worth."""
    best = {}
    for army in legal_armies(category):
        if contains(army, at_least) and all(army.count(id_) <= n for id_, n in at_most.items()):
            spent, worth = cost(category, army), sum(map(values.get, army))
            best[spent] = max(worth, best.get(spent, worth))
    return best
