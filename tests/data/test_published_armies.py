"""Our lists allow the armies that they draw on, every legion whole, and the designer's staff for Alexander."""

from collections import Counter as Tally

import pytest
import referee
import tomli
from helpers import CASES, read

import gboh
from gboh.armies import shipped
from gboh.in_force.terms import Terms
from gboh.rules.buying import Buyer
from gboh.rules.counters import TROOPS, Category
from gboh.search.bounds import Bounds
from gboh.search.clock import Clock
from gboh.search.troops import TroopSearch, find_order

SCALED = tomli.loads(read(CASES / "published" / "scaled.toml"))
DRAWS_ON = {
    "early-macedonian": ["Chaeronea", "Lyginus", "Granicus", "Issus", "Gaugamela"],
    "late-macedonian": ["Jaxartes", "Arigaeum", "Hydaspes", "Gaugamela"],
    "persian": ["Granicus", "Issus", "Gaugamela"],
    "greek": ["Leuctra", "Mantinea", "Crocus Field", "Chaeronea"],
    "indian": ["Hydaspes", "Arigaeum"],
    "antigonid": ["Gabiene", "Gaza"],
    "eumenid": ["Gabiene"],
    "carthaginian": ["Zama", "Great Plains"],
    "scipio-roman": ["Zama", "Great Plains"],
    "republican-roman": ["Lautulae", "Zama", "Great Plains"],
}
# A battle's counters are those of both sides. These are in the list, but fought for the enemy there.
THE_ENEMYS = {
    ("carthaginian", "Zama"): {"numidian-mi", "numidian-li"},
    ("scipio-roman", "Great Plains"): {"numidian-mi", "numidian-li"},
}
# The two armies of Leuctra and of Mantinea are both Greek.
THEBANS = {
    "Leuctra": {"theban-block", "thebes-hoplite", "sacred-band", "greek-ally-lp", "thebes-lc"},
    "Mantinea": {"theban-block", "thebes-hoplite", "argos-hoplite", "mercenary-lp", "thebes-lc"},
}
FANS_COUNTS = {
    ("caesar-roman", "Bibracte"): {"tenth-legion-cohort": 10, "veteran-cohort": 30, "recruit-cohort": 20}
    | {"caesar-numidian-sk": 5, "caesar-archer": 3, "caesar-slinger": 3, "caesar-gallic-rc": 4, "caesar-gallic-ln": 6}
}
RECRUIT_LEGION = {"recruit-velites": 3, "recruit-hastati": 4, "recruit-principes": 4, "recruit-triarii": 3}
RECRUIT_ALA = {"recruit-ala-velites": 2, "recruit-ala-triarii": 2}


def published_armies():
    for id_, battle in ((id_, battle) for id_, battles in DRAWS_ON.items() for battle in battles):
        rows, enemy = shipped.battles()[battle].pieces, THE_ENEMYS.get((id_, battle), ())
        army = {key: row.copies for key, row in rows.items() if row.copies and key not in enemy}
        if id_ == "greek" and battle in THEBANS:
            yield id_, f"{battle}, Thebes", {key: army.pop(key) for key in THEBANS[battle]}
        yield id_, battle, army
    yield from ((id_, battle, army) for (id_, battle), army in FANS_COUNTS.items())


def published_parts():
    """Their Infantry and their Mounted. The Early Macedonian infantry has the designer's cycle, whatever it allows."""
    for id_, battle, army in published_armies():
        for category in TROOPS:
            counters = gboh.load_nation(id_).troops(category).counters
            part = {one.id: min(army[one.id], one.max) for one in counters if one.id in army}
            if part and (id_, category) != ("early-macedonian", Category.INFANTRY):
                yield pytest.param(id_, category, part, id=f"{id_} at {battle}, {category}")


def legions():
    for id_ in ("scipio-roman", "republican-roman"):
        counters = gboh.load_nation(id_).infantry.counters
        for number in ("I", "X", "V", "III", "XIV"):
            rows = [one for one in counters if one.formation in (f"Legion {number}", f"Ala {number}")]
            if any(one.group == "HA" for one in rows):
                legion = {one.id: one.max for one in rows} | (RECRUIT_ALA if number == "XIV" else {})
                yield pytest.param(id_, legion, id=f"{id_}, legion {number}")
    for number, cohorts in (("vii", 8), ("xv", 6), ("xix", 10)):
        legion = RECRUIT_LEGION | RECRUIT_ALA | {f"cohort-{number}": cohorts}
        yield pytest.param("republican-roman", legion, id=f"republican-roman, legion {number.upper()}")
    for id_ in ("caesar-roman", "pompeian"):
        for one in gboh.load_nation(id_).infantry.counters:
            if one.formation:
                yield pytest.param(id_, {one.id: 10}, id=f"{id_}, {one.formation}")


def is_legal(run, id_, category, order):
    """The referee's verdict on an order of purchase."""
    data, tolerance = run("show --json", id_).json, 25 if category is Category.INFANTRY else 50
    return referee.legal_order(data[category] | {"limit": data["limits"][category], "tolerance": tolerance}, order)


def can_be_bought_whole(run, id_, category, part):
    found = TroopSearch(Buyer(market_of(id_, category)), Clock(), Bounds(part)).any()
    return found and Tally(part) <= Tally(found.order) and is_legal(run, id_, category, found.order)


def market_of(id_, category):
    return Terms(gboh.load_nation(id_)).markets[category]


@pytest.mark.parametrize(("id_", "category", "part"), list(published_parts()))
def test_a_published_army_can_be_bought_whole_or_in_its_proportions(run, request, id_, category, part):
    market = market_of(id_, category)
    if market.cost(Tally(part).elements()) <= market.band.high:
        assert can_be_bought_whole(run, id_, category, part)
        return
    army = Tally(SCALED[request.node.callspec.id])
    buyer = find_order(market, tuple(army.elements()), Clock(), stops=True)
    assert army <= Tally(part) and is_legal(run, id_, category, tuple(buyer.bought))
    ours, theirs = (Tally(market.offers[key].group for key in Tally(one).elements()) for one in (army, part))
    misplaced = sum(abs(ours[group] - count * ours.total() / theirs.total()) for group, count in theirs.items()) / 2
    assert misplaced < 3


@pytest.mark.parametrize(("id_", "legion"), list(legions()))
def test_a_legion_can_be_bought_whole_with_its_ala_if_it_has_one(run, id_, legion):
    assert can_be_bought_whole(run, id_, Category.INFANTRY, legion)


@pytest.mark.parametrize("id_", ["early-macedonian", "late-macedonian"])
def test_alexander_can_lead_two_subordinates_and_three_contingent_commanders(id_):
    staff = ("alexander", "craterus", "coenus", "mcc", "mcc", "mcc")
    army = gboh.complete(gboh.Army(gboh.load_nation(id_), leaders=staff), seed=1)
    assert gboh.check(army).legal and sorted(army.leaders) == sorted(staff)
