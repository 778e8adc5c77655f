"""A small list with formations, and all that the brute-force referee knows of its armies."""

from itertools import product

import referee
from small_lists import a_collection, a_whole_list, as_gboh, ids_of, with_formations, within

from gboh.engine.wishes import Wishes
from gboh.rules.army import Army
from gboh.rules.counters import Category
from gboh.rules.formations import Officers


class Case:
    """A small list with formations, a pick, a collection, and every legal army that keeps to them."""

    def __init__(self, dice, officers=Officers.NEEDED):
        self.tables, choices = zip(*a_whole_list(dice), strict=True)
        self.formations = with_formations(dice, self.tables)
        game = dice.choice(["spqr", "caesar"])
        self.officers, self.shared = officers, game == "spqr" and officers is Officers.NEEDED
        nation, self.rules = as_gboh(*self.tables, self.formations, game)
        n = dice.choice([0, 2])
        picks = tuple(dice.choices(ids_of(self.tables[n]), k=dice.choice([0, 0, 1, 2])))
        self.army = Army(nation).with_ids(list(Category)[n], picks)
        owned = a_collection(dice, self.tables[1])
        self.wishes = Wishes(owned=owned)
        self.afresh = [within(legal, owned) for legal in choices]
        self.choices = self.afresh.copy()
        self.choices[n] = {part for part in self.choices[n] if referee.contains(part, picks)}

    def figures(self, parts):
        """The officers lacking, the Rout Points and the ratio."""
        needed = referee.officers_needed(self.formations, self.tables, parts, self.shared)
        under = sum(table["limit"] - referee.cost(table, part) for table, part in zip(self.tables, parts, strict=True))
        points = sum(referee.rout_points(self.tables[n], parts[n]) for n in (0, 1))
        return (needed - referee.roles(self.tables[2], parts[2])).total(), points, referee.ratio(under)

    def every(self):
        """The figures of every army. Those of troops and a staff add up, but for the officers and the ratio."""
        tables, troops, unlike = self.tables, set(), [self.unlike(n).items() for n in (0, 1)]
        for ((foot_cost, foot_points, *_), foot), ((horse_cost, horse_points, *_), horse) in product(*unlike):
            needed = frozenset(referee.officers_needed(self.formations, tables, (foot, horse), self.shared).items())
            troops.add((needed, foot_points + horse_points, foot_cost + horse_cost))
        limit, every = sum(table["limit"] for table in tables), set()
        demands = {needed for needed, _, _ in troops}
        for staff in self.choices[2]:
            roles, left = referee.roles(tables[2], staff), limit - referee.cost(tables[2], staff)
            lacking = {needed: sum(max(0, n - roles[role]) for role, n in needed) for needed in demands}
            every |= {(lacking[needed], points, referee.ratio(left - spent)) for needed, points, spent in troops}
        return every

    def unlike(self, n):
        """One of each set of troops that have the same price, Rout Points and formations, by those traits."""
        table, rows = self.tables[n], referee.by_id(self.tables[n])

        def traits(part):
            formations = sorted(rows[id_].get("formation", "") for id_ in part)
            return referee.cost(table, part), referee.rout_points(table, part), *formations

        return {traits(part): part for part in self.choices[n]}

    def of(self, army):
        parts = [tuple(sorted(army.ids(category))) for category in Category]
        assert all(part in legal for part, legal in zip(parts, self.choices, strict=True))
        return self.figures(parts)
