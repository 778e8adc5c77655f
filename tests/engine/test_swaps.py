"""The change that reaches a better ratio, and the one that makes room, agree with the brute-force referee."""

from collections import Counter as Tally
from itertools import product

import pytest
import referee
from helpers import SHIPPED
from hypothesis import given
from small_lists import a_collection, a_whole_list, as_gboh, dice, ids_of, with_formations, within

import gboh
from gboh.engine import swaps
from gboh.engine.build import complete
from gboh.engine.check import check
from gboh.engine.optimise import optimise
from gboh.engine.swaps import better_ratio, make_room
from gboh.errors import SearchLimitError
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.counters import Category, Elite
from gboh.rules.findings import Code
from gboh.rules.ruleset import Rules
from gboh.search.clock import Clock


def as_sets(army):
    return tuple(tuple(sorted(army.ids(category))) for category in Category)


def keeps_its_order(before, after):
    """Whether the first copies of each counter, as many as stay, are in the same order in both."""
    staying = Tally(before) & Tally(after)
    remaining = iter(after)
    return all(id_ in remaining for n, id_ in enumerate(before) if before[:n].count(id_) < staying[id_])


@given(dice)
def test_a_better_ratio_is_the_nearest_and_then_routs_latest(dice):
    tables, choices = zip(*a_whole_list(dice), strict=True)
    formations = with_formations(dice, tables) if dice.random() < 0.5 else []
    game = dice.choice(["spqr", "caesar"])
    nation, rules = as_gboh(*tables, formations, game)
    mine = tuple(dice.choice(sorted(legal)) for legal in choices)
    owned = a_collection(dice, dice.choice(tables))
    at_most = {id_: max(count, sum(mine, ()).count(id_)) for id_, count in owned.items()}
    commander = next(id_ for id_ in mine[2] if id_.startswith("oc"))
    allowed = [within(legal, at_most) for legal in choices]
    allowed[2] = {staff for staff in allowed[2] if commander in staff}

    def figures(n, part):
        """The changes, the Rout Points and the points unspent; then the troops' formations, or the leaders' roles."""
        rows, key = referee.by_id(tables[n]), "formation" if n < 2 else "role"
        points = referee.rout_points(tables[n], part) if n < 2 else 0
        posts = tuple(sorted(rows[id_][key] for id_ in part if key in rows[id_])) if formations else ()
        return referee.distance(mine[n], part), points, tables[n]["limit"] - referee.cost(tables[n], part), posts

    def outcome(three):
        changes, points, under = (sum(one[n] for one in three) for n in range(3))
        return changes, referee.ratio(under), points * referee.ratio(under) // 100 + 1

    def unled(parts):
        needed = referee.officers_needed(formations, tables, parts, shared=game == "spqr")
        return (needed - referee.roles(tables[2], parts[2])).total()

    _, ratio, routs_at = outcome([*map(figures, range(3), mine)])
    unlike = [{figures(n, part): part for part in allowed[n]} for n in range(3)]
    better = sorted(
        ((changes, -at), three)
        for three in product(*unlike)
        for changes, its_ratio, at in [outcome(three)]
        if its_ratio > ratio and at > routs_at
    )
    led = (rank for rank, three in better if unled([*map(dict.get, unlike, three)]) <= unled(mine))
    best = next(led, None)
    verdict = check(Army(nation, *mine), rules)
    found = better_ratio(verdict, owned, Clock())
    assert (found is not None) == bool(best)
    if found:
        parts = as_sets(found.army)
        changes, its_ratio, at = outcome([*map(figures, range(3), parts)])
        assert all(part in legal for part, legal in zip(parts, allowed, strict=True))
        assert (changes, -at) == best
        assert unled(parts) <= unled(mine)
        assert (found.legal, found.rout.ratio, found.rout.routs_at) == (True, its_ratio, at)
        assert its_ratio > ratio
        assert all(keeps_its_order(verdict.army.ids(one), found.army.ids(one)) for one in Category)


@pytest.mark.parametrize("nation", SHIPPED)
def test_a_shipped_army_at_the_plain_ratio_is_lifted(nation):
    verdict = check(optimise(Army(gboh.load_nation(nation)), "tq", ratio=35).army)
    found = better_ratio(verdict, {}, Clock())
    assert check(found.army).legal
    assert found.rout.ratio > 35
    assert found.rout.routs_at > verdict.rout.routs_at


@pytest.mark.parametrize("seed", [6, 9, 18])
def test_a_better_ratio_begins_no_legion_that_would_lack_its_tribune(seed):
    verdict = check(complete(Army(gboh.load_nation("republican-roman")), seed=seed))
    found = better_ratio(verdict, {}, Clock())
    assert Code.NO_OFFICER not in {finding.code for finding in found.findings}


def test_an_unfinished_army_has_no_better_ratio():
    army = gboh.build("antigonid", seed=1)
    assert better_ratio(check(army.with_ids(Category.LEADERS, army.leaders[:-1])), {}, Clock()) is None


def test_a_better_ratio_that_is_not_found_in_time_is_not_denied():
    with pytest.raises(SearchLimitError):
        better_ratio(check(gboh.build("antigonid", seed=1)), {}, Clock(0))


@pytest.mark.parametrize("elite", [{}, {"alexander": Elite.PARTIAL}])
def test_a_better_ratio_leaves_elite_initiative_as_it_is(elite):
    rules, nation = Rules(elite=True), gboh.load_nation("early-macedonian")
    armies = (gboh.complete(Army(nation, leaders=("alexander",), elite=elite), rules, seed=n) for n in range(4))
    found = [better_ratio(check(army, rules), {}, Clock()) for army in armies]
    assert {(one.legal, one.army.elite == elite) for one in found if one} == {(True, True)}


def room_made(dice):
    """The rank of the room that gboh makes for a random pick, and the best rank that the referee finds."""
    tables, choices = zip(*a_whole_list(dice), strict=True)
    nation, rules = as_gboh(*tables)
    n = dice.choice([0, 0, 2])
    category, table, rows = list(Category)[n], tables[n], referee.by_id(tables[n])
    picks = dice.choice([dice.choice(sorted(choices[n])), tuple(dice.choices(ids_of(table), k=dice.randrange(8)))])
    pick, owned = dice.choice(ids_of(table)), a_collection(dice, table)
    legal = within(choices[n], {id_: max(count, picks.count(id_)) for id_, count in owned.items()})
    wanted = Tally((*picks, pick))

    def rank(kept):
        drops, key = list((wanted - kept).elements()), "role" if n == 2 else "group"
        strangers = sum(rows[id_][key] != rows[pick][key] for id_ in drops)
        is_unfinished = tuple(sorted(kept.elements())) not in legal
        return len(drops), is_unfinished, strangers, abs(referee.cost(table, drops) - rows[pick]["cost"])

    ways = [wanted & Tally(whole) for whole in legal if whole.count(pick) >= wanted[pick]]
    found = make_room(Army(nation).with_ids(category, picks), Terms(nation, rules), pick, owned, Clock())
    if found:
        assert Tally(found.ids(category)) in ways
        assert keeps_its_order(picks, found.ids(category))
    return found and rank(Tally(found.ids(category))), min(map(rank, ways), default=None)


@given(dice)
def test_room_is_made_by_the_fewest_drops_and_the_likeliest(dice):
    found, best = room_made(dice)
    assert found == best


@pytest.mark.slow
@given(dice)
def test_among_too_many_ways_to_make_room_one_that_is_legal_at_once_still_wins(dice):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(swaps, "MOST_COMPARED", 1)
        found, best = room_made(dice)
    assert (found and found[:2]) == (best and best[:2])


def test_another_commander_takes_the_place_of_the_first_and_of_his_elite_initiative():
    nation = gboh.load_nation("early-macedonian")
    army = Army(nation, leaders=("alexander",), elite={"alexander": Elite.FULL})
    found = make_room(army, Terms(nation, Rules(elite=True)), "philip", {}, Clock())
    assert (found.leaders, found.elite) == (("philip",), {})
