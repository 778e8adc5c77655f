"""An army that keeps its officers is the best such army, by the brute-force referee."""

from itertools import product

import pytest
import referee
from helpers import write_army
from hypothesis import given
from small_lists import a_collection, a_whole_list, as_gboh, dice, ids_of, with_formations, within

from gboh.engine.build import complete
from gboh.engine.optimise import Objective, optimise
from gboh.engine.wishes import Wishes
from gboh.errors import ImpossibleError
from gboh.rules.army import Army
from gboh.rules.counters import Category


class Case:
    """A small list with formations, a pick, a collection, and every legal army that keeps to them."""

    def __init__(self, dice):
        self.tables, choices = zip(*a_whole_list(dice), strict=True)
        self.formations = with_formations(dice, self.tables)
        nation, self.rules = as_gboh(*self.tables, self.formations)
        n = dice.choice([0, 2])
        picks = tuple(dice.choices(ids_of(self.tables[n]), k=dice.choice([0, 0, 1])))
        self.army = Army(nation).with_ids(list(Category)[n], picks)
        owned = a_collection(dice, self.tables[1])
        self.wishes = Wishes(owned=owned)
        self.choices = [within(legal, owned) for legal in choices]
        self.choices[n] = {part for part in self.choices[n] if referee.contains(part, picks)}

    def figures(self, parts):
        """The formations that lack an officer, the Rout Points and the ratio."""
        needed = referee.officers_needed(self.formations, self.tables, parts)
        under = sum(table["limit"] - referee.cost(table, part) for table, part in zip(self.tables, parts, strict=True))
        points = sum(referee.rout_points(self.tables[n], parts[n]) for n in (0, 1))
        return (needed - referee.roles(self.tables[2], parts[2])).total(), points, referee.ratio(under)

    def every(self):
        """The figures of every army. Those of troops and a staff add up, but for the officers and the ratio."""
        tables, troops = self.tables, set()
        for parts in product(*(self.unlike(n) for n in (0, 1))):
            needed = frozenset(referee.officers_needed(self.formations, tables, parts).items())
            points = sum(referee.rout_points(tables[n], parts[n]) for n in (0, 1))
            troops.add((needed, points, sum(referee.cost(tables[n], parts[n]) for n in (0, 1))))
        limit, every = sum(table["limit"] for table in tables), set()
        for staff in self.choices[2]:
            roles, left = referee.roles(tables[2], staff), limit - referee.cost(tables[2], staff)
            for needed, points, spent in troops:
                every.add((sum(max(0, n - roles[role]) for role, n in needed), points, referee.ratio(left - spent)))
        return every

    def unlike(self, n):
        """One of each set of troops that have the same price, Rout Points and formations."""
        table, rows = self.tables[n], referee.by_id(self.tables[n])

        def traits(part):
            formations = sorted(rows[id_].get("formation", "") for id_ in part)
            return referee.cost(table, part), referee.rout_points(table, part), *formations

        return {traits(part): part for part in self.choices[n]}.values()

    def of(self, army):
        parts = [tuple(sorted(army.ids(category))) for category in Category]
        assert all(part in legal for part, legal in zip(parts, self.choices, strict=True))
        return self.figures(parts)


@given(dice)
def test_the_best_army_has_the_fewest_formations_unled_and_then_the_best_score(dice):
    case, goal, wanted = Case(dice), dice.choice(["rout-level", "rout-points"]), dice.choice([None, None, 30, 35, 40])

    def rank(unled, points, ratio):
        return -unled, points * ratio if goal == "rout-level" else points, ratio

    ranks = [rank(*figures) for figures in case.every() if wanted in (None, figures[2])]
    if not ranks:
        with pytest.raises(ImpossibleError):
            optimise(case.army, goal, case.rules, ratio=wanted, wishes=case.wishes, officers=True)
        return
    best = optimise(case.army, goal, case.rules, ratio=wanted, wishes=case.wishes, officers=True)
    assert rank(*case.of(best.army)) == max(ranks)
    assert (best.score, best.proven) == (max(ranks)[1], True)


@given(dice)
def test_a_random_army_has_the_fewest_formations_unled(dice):
    case = Case(dice)
    if every := case.every():
        army = complete(case.army, case.rules, seed=dice.randrange(100), wishes=case.wishes, officers=True)
        assert case.of(army)[0] == min(every)[0]


def lacks_officers(verdict):
    return any(finding["code"] == "no-officer" for finding in verdict["findings"])


def test_the_best_scipio_has_his_tribunes_only_if_asked(run):
    plain, led = (run(f"build scipio --maximize rout-level --json {option}").json for option in ("", "--officers"))
    assert (lacks_officers(plain), lacks_officers(led)) == (True, False)
    assert "tribune" in led["army"]["leaders"]
    assert (led["legal"], led["optimum"]["proven"]) == (True, True)


def test_picks_that_need_too_many_officers_are_kept_with_a_notice(run):
    write_army(nation="republican-roman", infantry=[], mounted=[], leaders=[])
    verdict = run("complete army.toml --with hastati-i --without RLC --officers --seed 1 --json").json
    assert (verdict["legal"], lacks_officers(verdict)) == (True, True)


def test_a_nation_without_formations_is_built_as_ever(run):
    for wish in ("--seed 3", "--maximize tq"):
        assert run(f"build greek {wish} --officers").out == run(f"build greek {wish}").out


def test_the_help_explains_each_goal(run):
    said = " ".join(run("build --help").out.split())
    assert all(f"{goal}: {goal.about}" in said for goal in Objective)
