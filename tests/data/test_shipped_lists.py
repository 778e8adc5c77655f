"""The lists that come with gboh, and the formula that prices them."""

import re
from itertools import combinations, pairwise, product

import pytest
import referee
from helpers import ROOT, SHIPPED, TESTS, edit, read, write

import gboh
from gboh.in_force.fingerprints import list_fingerprint, list_history
from gboh.in_force.terms import Terms
from gboh.rules.counters import ratings
from gboh.rules.staff import Staff

NATIONS = [gboh.load_nation(id_) for id_ in SHIPPED]
BY_ID = dict(zip(SHIPPED, NATIONS, strict=True))
MANUAL = read(ROOT / "docs" / "nations.md")
TROOPS = [counter for nation in NATIONS for counter in nation.infantry.counters + nation.mounted.counters]
CAVALRY = ("HC", "RC", "BC", "LN", "LC", "CH")
FOOT = ("PH", "LG", "HI", "BI", "MI", "LP", "LI", "SK")


def legal_staffs(terms):
    leaders = [leader.id for leader in terms.nation.leaders.counters for _ in range(leader.max)]
    tried = {ids for count in range(len(leaders)) for ids in combinations(leaders, count + 1)}
    return {ids for ids in tried if Staff(terms.pool, ids, {}).legal}


def troops(id_):
    return BY_ID[id_].infantry.counters + BY_ID[id_].mounted.counters


def test_all_pass_lint_without_a_warning(run):
    assert run("list lint").out.splitlines() == [f"{id_}: playable" for id_ in SHIPPED]


@pytest.mark.parametrize("id_", SHIPPED)
def test_builds_are_legal_to_the_referee_and_varied(run, id_):
    data = run("show --json", id_).json
    assert sum(data["limits"].values()) == 2350
    armies = [gboh.build(id_, seed=seed) for seed in range(8)]
    assert gboh.build(id_, seed=0) == armies[0]
    assert len({tuple(sorted(army.all_ids)) for army in armies}) >= 5
    for army, (name, tolerance) in product(armies, [("infantry", 25), ("mounted", 50)]):
        assert referee.legal_order(
            data[name] | {"limit": data["limits"][name], "tolerance": tolerance}, getattr(army, name)
        )
        assert gboh.check(army).legal


def test_the_designers_five_keep_his_limits(run):
    limits = {nation["id"]: list(nation["limits"].values()) for nation in run("nations --json").json}
    assert [limits[id_] for id_ in ("early-macedonian", "pyrrhic", "carthaginian")] == [[850, 1200, 300]] * 3
    assert [limits[id_] for id_ in ("scipio-roman", "caesar-roman")] == [[1100, 1000, 250]] * 2


def test_what_the_rules_say_of_early_macedonians(run):
    data = run("show early-macedonian --json").json
    leaders = {leader["id"]: leader for leader in data["leaders"]["counters"]}
    assert data["infantry"]["cycle"] == "HI:3, LI:1, SK:2"
    assert data["infantry"]["substitutions"] == [{"buy": "LI", "instead_of": "SK", "up_to": 1}]
    assert min(c["cost"] for c in data["infantry"]["counters"] if c["group"] == "HI") == 39
    assert leaders["alexander"]["commands"] == {"SC": 2, "MCC": 3}
    assert leaders["young-alexander"]["person"] == "alexander"


def test_pyrrhus_has_the_staff_and_types_of_heraclea():
    pieces = BY_ID["pyrrhic"].pieces
    named = [pieces[id_] for id_ in ("megacles", "philocles", "socrates", "milon", "leonnatus-epirus")]
    assert pieces["pyrrhus"].commands == {"SC": len(named)}
    assert 3 in [leader.initiative for leader in named]
    assert max(map(len, legal_staffs(Terms(BY_ID["pyrrhic"])))) == 1 + 4
    assert {counter.type for counter in troops("pyrrhic")} == {"PH", "HI", "MI", "LI", "SK", "HC", "LC", "EL"}


@pytest.mark.parametrize("id_", ["caesar-roman", "pompeian"])
def test_both_sides_of_the_civil_war_have_every_roman_type(id_):
    names = " ".join(counter.name for counter in troops(id_))
    assert all(kind in names for kind in ("Veteran", "Recruit", "Conscript", "Scorpion", "Ballista"))
    assert {("RC", ""), ("SK", "A"), ("SK", "S"), ("OX", "B")} <= {(c.type, c.missile) for c in troops(id_)}


def test_numidians_are_archers_and_pompeys_eastern_legions_are_raw():
    numidians, cretans = (BY_ID["caesar-roman"].pieces[id_] for id_ in ("caesar-numidian-sk", "caesar-archer"))
    assert (numidians.missile, numidians.max, cretans.max) == ("A", 5, 3)
    for legion in ("Syrian", "Macedonian", "Cretan"):
        assert {c.group for c in BY_ID["pompeian"].infantry.counters if legion in c.name} == {"REC"}


def test_tribal_light_troops_are_light_infantry():
    foot, horse = BY_ID["gallic"].infantry.counters, BY_ID["gallic"].mounted.counters
    light = {counter.id: counter.type for counter in foot if counter.type != "BI"}
    assert light == dict.fromkeys(("gallic-archer", "gallic-javelin", "gallic-axeman"), "LI")
    assert (sum(c.max for c in foot if c.type == "BI"), sum(c.max for c in horse)) == (72, 6 + 8)


def test_philip_needs_young_alexander_and_has_no_place_for_antipater(run):
    terms = Terms(BY_ID["early-macedonian"])
    assert [ids for ids in legal_staffs(terms) if "philip" in ids] == [("philip", "parmenion", "young-alexander")]
    antipater = run("price --role SC --initiative 4 --range 6 --combat 5 --charisma 1 --json").json["cost"]
    philip, *others = (terms.pieces[id_].cost for id_ in ("philip", "parmenion", "young-alexander"))
    assert [philip + other + antipater for other in others] == [258, 272]
    assert terms.pool.band.low == 275


def test_a_pictured_counter_says_where_its_max_is_from():
    pictured = [c for c in TROOPS if c.basis == "transcribed" and c.source.startswith("SPQR rulebook")]
    uncounted = {counter.id: counter.source for counter in pictured if "count from" not in counter.source}
    assert len(uncounted) == 11
    assert [id_ for id_, source in uncounted.items() if "; Max " not in source or f"`{id_}`" not in MANUAL] == []


def test_three_recruit_rows_are_rated_from_legion_v():
    tq = {counter.id: counter.tq for counter in troops("republican-roman")}
    assert tq["recruit-equites"] == tq["equites-v"]
    assert all(tq[f"recruit-ala-{kind}"] == tq[f"{kind}-ala-v"] - 1 for kind in ("equites", "triarii"))
    assert all(tq[f"recruit-{kind}"] == tq[f"{kind}-xiv"] for kind in ("velites", "hastati", "principes", "triarii"))


def test_the_manual_quotes_disputed_rows_as_the_lists_have_them():
    section = MANUAL.split("## Where the sources disagree")[1].split("\n## ")[0]
    quoted = re.findall(r"(?m)^\| (`.*`) \| (TQ|Size|Max) (\d+)", section)
    assert len(quoted) > 10
    for ids, key, figure in quoted:
        for id_ in re.findall("`(.*?)`", ids):
            assert int(figure) in [getattr(counter, key.lower()) for counter in TROOPS if counter.id == id_], id_


@pytest.mark.parametrize(
    ("id_", "short_of", "without_staff"),
    [
        ("greek", ["mounted"], ["epaminondas", "onomarchus", "theagenes"]),
        ("indian", ["infantry"], ["porus"]),
        ("antigonid", [], ["demetrius"]),
        ("eumenid", [], []),
        ("republican-roman", [], ["laevinus"]),
        ("gallic", ["mounted"], []),
    ],
)
def test_why_a_list_has_a_house_split(id_, short_of, without_staff):
    write("rules.toml", "house_splits = false")
    terms = Terms(BY_ID[id_], gboh.load_rules("rules.toml").rules)
    stock = {name: sum(o.cost * o.max for o in market.offers.values()) for name, market in terms.markets.items()}
    staffs = legal_staffs(terms)
    assert [name for name in stock if stock[name] < terms.bands[name].low] == short_of
    assert [one.id for one in terms.pool.commanders if not any(one.id in ids for ids in staffs)] == without_staff
    if id_ in ("antigonid", "eumenid"):
        assert terms.limits["infantry"] > 0.9 * stock["infantry"]
    if id_ == "republican-roman":
        assert {len(ids) for ids in staffs if "varro" not in ids} == {
            1 + sum(terms.pieces["regulus"].commands.values())
        }


@pytest.mark.parametrize("nation", NATIONS, ids=SHIPPED)
def test_the_table_of_nations_has_each_lists_split_and_estimates(nation):
    row = next(line for line in MANUAL.splitlines() if line.startswith(f"| `{nation.id}` |"))
    estimated, split = (cell.strip() for cell in row.split("|")[3:5])
    flags = [piece.basis == "estimated" for piece in nation.pieces.values()]
    assert split == " / ".join(f"{limit:,}" for limit in nation.limits.values())
    assert (bool(estimated), estimated == "Everything") == (any(flags), all(flags))


def test_size_ten_is_double_and_the_guessed_mas_are_as_the_manual_says():
    assert all((counter.hexes == 2) == (counter.size >= 10) for counter in TROOPS)
    assert {counter.ma for counter in TROOPS if counter.id.startswith("hypaspist")} == {"5"}
    assert {counter.ma for counter in TROOPS if "cataphract" in counter.name} == {"7"}


def test_the_persian_cap_is_on_the_double_sized_hoplites():
    infantry = BY_ID["persian"].infantry
    assert infantry.caps == ((tuple(c.id for c in infantry.counters if (c.type, c.hexes) == ("HI", 2)), 5),)


def test_every_row_says_where_it_is_from():
    pieces = [piece for nation in NATIONS for piece in nation.pieces.values()]
    assert all(piece.basis == "estimated" or (piece.basis == "transcribed" and piece.source) for piece in pieces)
    assert 3 * sum(counter.basis == "transcribed" for counter in TROOPS) >= 2 * len(TROOPS)
    for id_ in ("pyrrhic", "caesar-roman", "pompeian", "gallic"):
        assert {piece.basis for piece in gboh.load_nation(id_).pieces.values()} == {"estimated"}


def test_one_id_is_one_physical_counter():
    seen = {}
    for piece in (piece for nation in NATIONS for piece in nation.pieces.values()):
        printed = {**ratings(piece), "max": 0, "group": "", "basis": piece.basis}
        assert seen.setdefault(piece.id, printed) == printed, piece.id


def test_no_released_id_has_gone():
    for line in read(TESTS / "saved" / "ids.txt").splitlines():
        nation, *ids = line.split()
        nation = gboh.load_nation(nation)
        assert [id_ for id_ in ids if nation.current_id(id_) not in nation.pieces] == []


@pytest.mark.parametrize("nation", NATIONS, ids=SHIPPED)
def test_every_change_to_a_list_is_recorded(nation):
    now, recorded = list_fingerprint(nation), list(list_history().get(nation.id, {}))
    assert recorded[-1:] == [now], (
        "Put what `python tests/support/list_history.py` prints into gboh/data/list_history.toml."
    )


def test_cavalry_costs_more_than_any_infantry_of_its_tq_or_less():
    foot = [counter for counter in TROOPS if counter.type in FOOT and counter.id != "theban-block"]
    for horse in (counter for counter in TROOPS if counter.type in CAVALRY):
        assert all(horse.cost > other.cost for other in foot if other.tq <= horse.tq), horse.id


@pytest.mark.parametrize(("tq", "size"), [(4, 5), (6, 5), (8, 3)])
def test_heavier_is_dearer_and_elephants_fall_between(run, tq, size):
    def price(type_, more=""):
        return run(f"price --type {type_} --tq {tq} --size {size} --json {more}").json["cost"]

    assert all(price(heavy) > price(light) for heavy, light in pairwise(FOOT))
    assert price("HC") > price("LN") > price("LC") > price("EL", "--missile J,a") > price("EL") > price("PH")
    assert price("LC", "--ma 7") > 2 * price("LC", "--ma 6")


def test_price_shows_its_arithmetic(run):
    out = run("price --type hi --tq 5 --size 10").out
    assert all(text in out for text in ("5 × 4", "30 × 1.3", "Price, rounded: 39", "not Sal Vasta's"))
    # (28 + 49 + 18 + 8 + 4 + 3 + 5) × 1.2 = 138, then × 1.15 and × 1.4
    assert run("price --role OC --initiative 7 --range 9 --elite --json").json["cost"] == [138, 159, 193]
    assert "--type HI" in run("price --tq 5", code=2).err


def test_triarii_cost_less_under_doctrine_and_the_block_counts_six_times(run):
    triarii = [c for c in run("show republican-roman --json").json["infantry"]["counters"] if c["group"] == "TR"]
    assert all(counter["cost_doctrine"] < counter["cost"] for counter in triarii)
    assert gboh.check(gboh.Army(gboh.load_nation("greek"), ("theban-block",))).rout_points == 42


def test_estimates_are_flagged_in_show(run):
    out = run("show carthaginian").out
    assert "Mago*" in out
    assert "Hannibal*" not in out


@pytest.mark.parametrize(
    ("old", "new", "code", "exit_code"),
    [
        ("mounted = 300", "mounted = 900", "cannot-finish", 1),
        ("commands = { SC = 2 }", "commands = {}", "no-legal-staff", 1),
        ("max = 2, cost = 50, cost_doctrine = 40", "max = 2, cost = 500", "never-bought", 0),
        ("size = 2, tq = 6", "size = 2, tq = 6, ma = 6", "ma-category", 0),
        ("EL:1", "EL:1, CH:1", "empty-group", 0),
        ("leaders = 100", "leaders = 101", "limits-sum", 0),
    ],
)
def test_lint(run, drill, old, new, code, exit_code):
    edit("drill.toml", old, new)
    assert code in [finding["code"] for finding in run("list lint drill.toml --json", code=exit_code).json["findings"]]


def test_lint_tries_doctrine_too(run, drill):
    edit("drill.toml", "max = 3, cost = 90", "max = 3, cost = 90, cost_doctrine = 1")
    assert (
        "Mounted: there is no legal way to spend 250 to 350 points with Doctrine."
        in run("list lint drill.toml", code=1).out
    )


def test_show_names_all_the_substitutions_of_a_cycle_in_one_sentence(run):
    said = "Cycle: 3 EL, 1 CH, 1 LC; 1 CH may replace EL and 1 LC may replace EL in each go-around."
    assert said in " ".join(run("show indian").out.split())
