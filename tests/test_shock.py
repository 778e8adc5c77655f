"""Shock odds, against worked cases and against rolled dice."""

import csv
import random
from fractions import Fraction

import dice
import pytest
from helpers import CASES, read, write

from gboh.reports.odds_sheet import percent
from gboh.rules.counters import TYPES
from gboh.shock import odds
from gboh.shock.charts import Aspect
from gboh.shock.clash import Attack, Clash, Fighter

TRIALS = 4000


def list_of(*counters):
    rows = "".join(f'{{ id = "c{n}", max = 1, {row} }},' for n, row in enumerate(counters))
    write("own.toml", f'name = "Own"\n[infantry]\ncounters = [{rows}]\n[mounted]\n[leaders]')


@pytest.mark.parametrize("case", list(csv.DictReader(read(CASES / "shock.csv").splitlines())))
def test_worked_cases(run, case):
    list_of(
        *(
            f'type = "{case[who]}", tq = {case[f"{who}_tq"]}, size = {case[f"{who}_size"]}'
            for who in ("attacker", "defender")
        )
    )
    found = run(f"odds own.toml:c0 own.toml:c1 --from {case['aspect']} --json").json
    assert (found["column"], found["superiority"]) == (int(case["column"]), case["superiority"] or None)
    for key in (key for key in case if key.endswith("_routs") and case[key]):
        assert found[key] == pytest.approx(float(case[key]), abs=0.000051), key


@pytest.mark.parametrize(
    ("attacker", "defender", "column", "superiority"),
    [
        (("PH", 7, 10), ("LI", 5, 3), 13, "AS"),
        (("PH", 7, 5), ("LG", 7, 5), 7, None),
        (("MI", 5, 5), ("HI", 6, 5), 6, None),
    ],
)
def test_the_rulebooks_example(attacker, defender, column, superiority):
    clash = Clash(Fighter(*attacker), Fighter(*defender), Attack())
    assert (clash.column, clash.superiority) == (column, superiority)


def rolled(seed, play):
    """Two counters drawn at random, and how often each routs when `play` is rolled out."""
    chance = random.Random(seed)
    kinds = [chance.choice([*TYPES, "PH", "PH", "PH"]) for _ in range(2)]
    both = [
        (kind, chance.randint(1, 9), chance.randint(1, 10), kind in ("LI", "LC") and chance.random() < 0.2)
        for kind in kinds
    ]
    hits = tuple(chance.choice([0, chance.randrange(one[1])]) for one in both)
    routs = [0, 0]
    for _ in range(TRIALS):
        units = [dice.Unit(*one, had) for one, had in zip(both, hits, strict=True)]
        play(*units, lambda: int(chance.random() * 10))
        routs = [count + unit.routed for count, unit in zip(routs, units, strict=True)]
    return [Fighter(*one) for one in both], hits, routs


def assert_near(exact, routs):
    """Within four standard errors, so that what is certain must always happen."""
    for chance, count in zip(exact, routs, strict=True):
        assert abs(count - TRIALS * chance) <= 4 * (TRIALS * chance * (1 - chance)) ** 0.5 + (0 < chance < 1)


@pytest.mark.parametrize("batch", range(10))
def test_one_shock_against_dice(batch):
    for seed in range(30 * batch, 30 * batch + 30):
        chance = random.Random(-seed - 1)
        attack = Attack(
            chance.choice(list(Aspect)), chance.random() < 0.6, chance.randint(-3, 3), chance.randint(-2, 2)
        )
        fighters, hits, routs = rolled(
            seed, lambda a, d, die, how=attack: dice.column_of(a, d, how.aspect) and dice.shock(a, d, die, *how)
        )
        clash = Clash(*fighters, attack)
        assert_near(odds.shock(clash, hits) if clash.chart_column else (0, 0), routs)


@pytest.mark.parametrize("batch", range(5))
def test_a_fight_against_dice(batch):
    for seed in range(1000 + 30 * batch, 1030 + 30 * batch):
        fighters, hits, routs = rolled(seed, dice.fight)
        assert_near(odds.fight(*fighters, hits), routs)


def test_hits_a_standing_attacker_a_shift_and_a_modifier(run):
    """LG on LG is column 7. Size 3 against 4 is 1:2 for one who stood, and 2 to the right makes it 8.

    With +3, rolls 0 and 1 give 2/2, and the rest 2/3 or 2/4. The defender, on 3 hits of TQ 6, routs on those 8. On the
    other 2 he is on the brink, and fails on 7 to 9: 0.8 + 0.2 × 0.3.
    """
    list_of('type = "LG", tq = 6, size = 3', 'type = "LG", tq = 6, size = 4')
    command = "odds own.toml:c0 own.toml:c1 --standing --shift 2 --modifier 3 --defender-hits 3"
    found = run(f"{command} --json").json
    assert (found["column"], found["attacker_routs"], found["defender_routs"]) == (8, 0, 0.86)
    for words in ("is column 7", "1:2, rounded in the defender's favour: 1 to the left", "2 to the right", "routs 86%"):
        assert words in run(command).out


def test_skirmishers_give_one_hit_at_most(run):
    """HI on SK is column 12, and 11 to the left makes it 1. There the attacker's hits are 3 to 6: halved, 1 to 3.

    He has TQ 3, so a second hit would put him on the brink. The skirmishers, of TQ 9, take 2 or 4 and stand.
    """
    list_of('type = "HI", tq = 3, size = 5', 'type = "SK", tq = 9, size = 1')
    found = run("odds own.toml:c0 own.toml:c1 --standing --shift -11 --json").json
    assert (found["column"], found["attacker_routs"], found["defender_routs"]) == (1, 0, 0)


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ("early-mac:macedon-archer greek:theban-block", 1, "no shock by skirmishers"),
        ("persian:dahae greek:theban-block", 1, "no shock by light cavalry with bows"),
        ("persian:kinsmen indian:elephant", 1, "against the front of elephants"),
        (
            "persian:kinsmen greek:thebn-blok",
            2,
            "The defender: There is no counter or leader 'thebn-blok'. Did you mean",
        ),
        ("kinsmen greek:theban-block", 2, "The attacker: 'kinsmen' is not a nation and a counter"),
        ("early-mac:parmenion greek:theban-block", 2, "is a leader"),
        ("caesar:veteran caesar:veteran --attacker-hits 7", 2, "0 to 6 hits"),
        ("caesar:veteran caesar:veteran --shift 40", 2, "from -12 to 12"),
    ],
)
def test_what_has_no_odds_says_why(run, arguments, code, words):
    assert words in run(f"odds {arguments}", code=code).err


def test_only_what_is_certain_is_shown_as_certain():
    chances = (0, Fraction(1, 10**6), Fraction(485, 10**4), 1 - Fraction(1, 10**6), 1)
    assert [percent(Fraction(one)) for one in chances] == ["0%", "under 0.01%", "4.85%", "over 99.99%", "100%"]
