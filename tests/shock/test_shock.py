"""The odds of shock and of missile fire, against worked cases and against rolled dice."""

import csv
import random
import re
from itertools import chain

import dice
import pytest
from helpers import CASES, SEEDS, read, write

from gboh.rules.counters import TYPES
from gboh.sheets.table.odds_sheet import percent
from gboh.shock import edge, odds
from gboh.shock.charts import Aspect, Fighter, Shot
from gboh.shock.clash import Attack, Clash

TRIALS = 4000


def cases(name):
    return list(csv.DictReader(read(CASES / name).splitlines()))


def side(text):
    """Counters as the cases write them: type, TQ, size, missile and class. Size 10 is double."""
    found = re.findall(r"(\w\w) (\d+) (\d+) ?([AJSBa](?:,.)?\b)? ?([a-z]*)", text)
    return tuple(
        Fighter(kind, int(tq), int(size), missile.replace(",", ""), class_, 1 + (size == "10"))
        for kind, tq, size, missile, class_ in found
    )


def row_of(one):
    return f'type = "{one.type}", tq = {one.tq}, size = {one.size}, class = "{one.class_ or "none"}"'


def said(result):
    return " ".join(result.out.split())


def list_of(*counters):
    rows = "".join(f'{{ id = "c{n}", max = 1, {row} }},' for n, row in enumerate(counters))
    write("own.toml", f'name = "Own"\n[infantry]\ncounters = [{rows}]\n[mounted]\n[leaders]')


@pytest.mark.parametrize("case", cases("shock.csv"))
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


@pytest.mark.parametrize("case", cases("shock-several.csv"))
def test_worked_cases_of_several_counters_support_and_classes(run, case):
    attackers, defenders = side(case["attackers"]), side(case["defenders"])
    list_of(*map(row_of, attackers + defenders))
    further = [f"--with-attacker own.toml:c{n}" for n in range(1, len(attackers))]
    further += [f"--with-defender own.toml:c{len(attackers) + n}" for n in range(1, len(defenders))]
    how = f"--from {case['aspect']} --support {case['support']} {'--standing' * (case['moved'] == 'no')}"
    found = run(f"odds own.toml:c0 own.toml:c{len(attackers)} {' '.join(further)} {how} --json").json
    assert (found["column"], found["superiority"]) == (int(case["column"]), case["superiority"] or None)
    for who in ("attacker", "defender"):
        assert found[f"{who}s"] == pytest.approx(list(map(float, case[f"each_{who}_routs"].split())), abs=0.000051)
        assert found[f"{who}_routs"] == found[f"{who}s"][0]


@pytest.mark.parametrize("case", cases("fights.csv"))
def test_worked_fights_in_line(case):
    (first,), (second,) = side(case["first"]), side(case["second"])
    shares = [float(case[f"share_of_{which}_that_routs"]) for which in ("first", "second")]
    assert [edge.routs(second, first), edge.routs(first, second)] == pytest.approx(shares, abs=0.000051)


@pytest.mark.parametrize(
    ("attackers", "defenders", "support", "column", "superiority"),
    [
        ("PH 7 10", "LI 5 3", 0, 13, "AS"),
        ("PH 7 10", "LG 7 3 + LG 7 3 + LI 5 4", 0, 7, None),
        ("MI 5 5", "HI 6 2 + LI 5 3", 0, 6, None),
        ("LG 7 5 + LG 7 5", "PH 7 10", 2, 1, None),
    ],
)
def test_the_rulebooks_examples(attackers, defenders, support, column, superiority):
    clash = Clash(side(attackers), side(defenders), Attack(support=support))
    assert (clash.column, clash.superiority) == (column, superiority)


def drawn(chance):
    """A counter at random, as the arguments of a Fighter and of the dice's Unit."""
    kind = chance.choice([*TYPES, "PH", "PH", "PH", "EL", "EL", "EL", "LG", "HC"])
    classes = ["indian", "african"] if kind == "EL" else ["cataphract"] * (kind in dice.HORSE)
    missiles = chance.choice(["", "", "", "J", "J", "A", "S", "B", "JA", "a"])
    hexes = chance.choice([1, 1, 2])
    return kind, chance.randint(1, 9), chance.randint(1, 10), missiles, chance.choice(["", *classes]), hexes


def rolled(seed, numbers, play):
    """Two sides of so many counters drawn at random, and how often each counter routs when `play` is rolled out."""
    chance = random.Random(seed)
    sides = [[drawn(chance) for _ in range(number)] for number in numbers]
    hits = [[chance.choice([0, chance.randrange(one[1])]) for one in counters] for counters in sides]
    routs = [0] * sum(numbers)
    for _ in range(TRIALS):
        first, second = (
            [dice.Unit(*one, had) for one, had in zip(*pair, strict=True)] for pair in zip(sides, hits, strict=True)
        )
        play(first, second, lambda: int(chance.random() * 10))
        routs = [count + unit.routed for count, unit in zip(routs, first + second, strict=True)]
    return [tuple(Fighter(*one) for one in counters) for counters in sides], hits, routs


def assert_near(exact, routs):
    """Within four standard errors, so that what is certain must always happen."""
    for chance, count in zip(exact, routs, strict=True):
        assert abs(count - TRIALS * chance) <= 4 * (TRIALS * chance * (1 - chance)) ** 0.5 + (0 < chance < 1)


@pytest.mark.slow
@pytest.mark.parametrize("numbers", [(1, 1)] * 4 + [(1, 2), (2, 1), (2, 2), (1, 3), (3, 2), (3, 3)])
def test_one_shock_against_dice(request, numbers):
    chance = random.Random(request.node.name)
    for _ in range(8 * SEEDS):
        aspect, moved = chance.choice([Aspect.FRONT, *Aspect]), chance.random() < 0.6
        attack = Attack(aspect, moved, chance.randint(-3, 3), chance.randint(-2, 2), chance.randint(0, 2))
        sides, hits, routs = rolled(
            chance.random(),
            numbers,
            lambda a, d, die, how=attack: dice.column_of(a[0], d[0], how.aspect) and dice.shock(a, d, die, *how),
        )
        if (clash := Clash(*sides, attack)).chart_column:
            assert_near(chain(*odds.total(odds.shock_by_step(clash, hits).values())), routs)
        else:
            assert not any(routs)


@pytest.mark.slow
@pytest.mark.parametrize("numbers", [(1, 1)] * 3 + [(1, 2), (2, 1)])
def test_a_fight_against_dice(request, numbers):
    for n in range(7 * SEEDS):
        sides, hits, routs = rolled(f"{request.node.name} {n}", numbers, dice.fight)
        assert_near(chain(*odds.fight(*sides, odds.start(*sides, hits))), routs)


@pytest.mark.slow
@pytest.mark.parametrize("batch", range(SEEDS))
def test_a_fight_in_line_against_dice(batch):
    chance = random.Random(batch)
    for _ in range(25):
        one, other = drawn(chance), drawn(chance)
        fights = [
            dice.in_line(dice.Unit(*one), dice.Unit(*other), lambda: int(chance.random() * 10)) for _ in range(TRIALS)
        ]
        shares = [
            sum(unit.routed / len(units) for units in fought for unit in units) for fought in zip(*fights, strict=True)
        ]
        one, other = Fighter(*one), Fighter(*other)
        assert_near([edge.routs(other, one), edge.routs(one, other)], shares)


def test_missile_fire_against_each_face_of_the_die():
    chance = random.Random(0)
    for _ in range(3000):
        firer, target, missile = drawn(chance), drawn(chance), chance.choice("AJSBa")
        how = chance.choice([1, chance.randint(1, 8)]), chance.random() < 0.5, chance.choice(list(Aspect))
        hits = [dice.fire(dice.Unit(*firer), dice.Unit(*target), missile, lambda n=n: n, *how) for n in range(10)]
        shot = Shot(Fighter(*firer), Fighter(*target), missile, *how)
        assert shot.reaches == (None not in hits)
        if shot.reaches:
            assert shot.chance == sum(map(bool, hits)) / 10
            assert set(hits) <= {0, shot.hits}


@pytest.mark.parametrize(
    ("arguments", "chance", "hits", "words"),
    [
        ("early-mac:macedon-archer caesar:veteran", 0.6, 1, "It gives 1 hit 60% of the time with its arrows."),
        ("early-mac:macedon-archer greek:theban-block", 0.3, 1, "adds 3 against the front of heavy infantry"),
        ("early-mac:macedon-archer greek:theban-block --from flank", 0.5, 1, "It hits on a roll of 0 to 4."),
        ("early-mac:macedon-archer early-mac:macedon-archer --range 4", 0, 1, "No roll hits."),
        (
            "persian:dahae indian:elephant --range 3 --moved",
            0.1,
            2,
            "adds 1 for moving. It hits on a roll of 0.",
        ),
        ("eumenid:elephant indian:elephant", 0.4, 1, "40% of the time with its javelins and 60% with its arrows."),
        ("eumenid:elephant caesar:veteran --range 2", 0.4, 1, "Mounted arrows: strength 3 at range 2."),
    ],
)
def test_fire_by_the_chart(run, arguments, chance, hits, words):
    found = run(f"fire {arguments} --json").json
    assert (found["chance"], found["hits"]) == (chance, hits)
    assert words in said(run(f"fire {arguments}"))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("persian:bactrian-cataphract caesar:veteran", "A legion has no superiority over a cataphract."),
        ("indian:elephant carth:elephant", "The defender routs 78.6% of the time, and the attacker 2.05%."),
        ("indian:elephant carth:elephant", "The defender adds 1, as an African elephant that faces an Indian one."),
        ("indian:elephant caesar:veteran", "An Indian elephant: 1 to the right."),
        ("caesar:veteran early-mac:macedon-ph --support 2", "2 supporters beside the phalanx: 4 to the left."),
        ("caesar:veteran early-mac:macedon-ph --support 2 --standing", "Support counts only for a phalanx that is"),
        ("caesar:veteran early-mac:macedon-ph", "The defender is Macedonian phalanx: PH, size 10, TQ 7."),
    ],
)
def test_the_sheet_gives_each_reason(run, arguments, words):
    assert words in said(run(f"odds {arguments}"))


def test_the_first_lines_give_each_counters_chance_and_each_has_its_own_hits(run):
    list_of(*map(row_of, side("PH 7 10 + LG 6 3 + LG 5 3 + LI 4 4")))
    command = "odds own.toml:c0 own.toml:c1 --with-defender own.toml:c2 --with-defender own.toml:c3"
    assert "The defenders, in order, rout 0.54%, 14.2% and 28% of the time, and the attacker 0%." in said(run(command))
    found = run(f"{command} --standing --defender-hits 0 --defender-hits 4 --json").json
    assert found["defenders"] == [0, 1, 0]  # Each roll on column 7 gives 2 to 4 hits, and so one to the second.
    assert found["fight_attacker_routs"] is None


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
        ("caesar:veteran caesar:veteran --support 3", 2, "A phalanx has 0 to 2 phalanxes beside it."),
        (
            "caesar:veteran caesar:veteran" + " --with-defender caesar:veteran" * 3,
            2,
            "1 to 3 counters, and this one has 4",
        ),
        ("caesar:veteran caesar:veteran --attacker-hits 1 --attacker-hits 2", 2, "for 2 counters, and that side has 1"),
        ("caesar:veteran indian:elephant --with-attacker persian:kinsmen", 1, "against the front of elephants"),
    ],
)
def test_what_has_no_odds_says_why(run, arguments, code, words):
    assert words in run(f"odds {arguments}", code=code).err


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ("greek:theban-block caesar:veteran", 1, "Theban block cannot fire: it has no missiles."),
        ("persian:dahae caesar:veteran --range 4", 1, "cannot fire at range 4: its longest range is 3."),
        ("persian:dahae caesar:veteran --range 0", 2, "A range is 1 hex or more."),
        ("persian:dahae veteran", 2, "The target: 'veteran' is not a nation and a counter"),
    ],
)
def test_what_cannot_fire_says_why(run, arguments, code, words):
    assert words in run(f"fire {arguments}", code=code).err


def test_only_what_is_certain_is_shown_as_certain():
    chances = (0, 1e-6, 0.04845, 1 - 1e-6, 1)
    assert [percent(one) for one in chances] == ["0%", "under 0.01%", "4.85%", "over 99.99%", "100%"]
