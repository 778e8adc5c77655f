"""The odds of one shock. The armies of the game under way come first."""

from typing import NamedTuple
from urllib.parse import urlencode

from gboh.errors import GbohError, InputError
from gboh.notation.fields import typed_value
from gboh.notation.stored import GAME
from gboh.reports.odds_sheet import odds_sheet, shock
from gboh.rules.counters import Counter
from gboh.shock.charts import Aspect
from gboh.shock.clash import Attack
from gboh.web.exchange import Answer, Ask
from gboh.web.under_way import under_way
from gboh.web.wording import WORDING

ROLES = ("attacker", "defender")
KEYS = ("from", "standing", "shift", "modifier", *(role + part for role in ROLES for part in ("", "_army", "_hits")))


class Source(NamedTuple):
    name: str
    counters: dict[str, Counter]


def odds(ask: Ask) -> Answer:
    asked, sources = {key: ask.params.get(key, "").strip() for key in KEYS}, _sources(ask)
    if ask.params.get("do") == "swap":
        for part in ("", "_army", "_hits"):
            asked[f"attacker{part}"], asked[f"defender{part}"] = asked[f"defender{part}"], asked[f"attacker{part}"]
    counters = [_chosen(asked, role, sources, n) for n, role in enumerate(ROLES)]
    try:
        aspect = Aspect(asked["from"] if asked["from"] in list(Aspect) else Aspect.FRONT)
        attack = Attack(aspect, not asked["standing"], _number(asked["shift"]), _number(asked["modifier"]))
        hits = _number(asked["attacker_hits"]), _number(asked["defender_hits"])
        sheet, refusal = odds_sheet(shock(counters[:1], counters[1:], attack, (hits[:1], hits[1:]))), ""
    except GbohError as error:
        sheet, refusal = None, error.message(WORDING)
    values = {"asked": asked, "sources": sources, "roles": ROLES, "aspects": list(Aspect)}
    html = ask.render("odds", sheet=sheet, refusal=refusal, has_game=GAME.key in ask.stored, **values)
    query = urlencode({key: value for key, value in asked.items() if value})
    return Answer("Shock odds", html, f"{ask.path}?{query}", same_step=bool(ask.action[0]))


def _sources(ask: Ask) -> dict[str, Source]:
    sources = {}
    game = under_way(ask.stored, ask)
    for n, side in enumerate(game.sides if game else (), 1):
        rows = (row for one in side.rosters for row in one.counters)
        sources[f"side {n}"] = Source(f"In play: {side.name}", {row.piece.id: row.piece for row in rows})
    for nation in ask.setup.lists.readable()[0]:
        sources[nation.id] = Source(
            nation.name, {one.id: one for one in nation.infantry.counters + nation.mounted.counters}
        )
    return {key: source for key, source in sources.items() if source.counters}


def _chosen(asked: dict[str, str], role: str, sources: dict[str, Source], usual: int) -> Counter:
    """The counter in one role. When its army changes, that army's first stands in, and `asked` says so."""
    if asked[f"{role}_army"] not in sources:
        asked[f"{role}_army"] = list(sources)[usual % len(sources)]
    counters = sources[asked[f"{role}_army"]].counters
    if asked[role] not in counters:
        asked[role] = next(iter(counters))
    return counters[asked[role]]


def _number(text: str) -> int:
    if not isinstance(number := typed_value(text or "0"), int):
        raise InputError(f"'{text[:20]}' is not a whole number.")
    return number
