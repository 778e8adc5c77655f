"""The enemy that a player builds against. It is stored beside the army, and is no part of it."""

from dataclasses import replace
from typing import NamedTuple

from gboh.armies.setup import Setup
from gboh.documents.links import to_code
from gboh.engine.check import Verdict
from gboh.errors import GbohError, InputError
from gboh.in_force.terms import Terms
from gboh.sheets.table.game import Side, different_terms
from gboh.sheets.table.match_up import MatchUp
from gboh.web.army_links import address, army_in, judged_code, pairs_of
from gboh.web.club.hub import profile
from gboh.web.exchange import Answer, Ask
from gboh.web.store import army_choice, edits
from gboh.web.store.autosave import ArmyDraft
from gboh.web.store.edits import StorageEdit


class EnemyCard(NamedTuple):
    name: str
    match_up: MatchUp
    warnings: list[str]


def choice(ask: Ask) -> Answer:
    """The page that chooses an enemy, and what its buttons do."""
    draft, nations = ArmyDraft.of(ask.browser), ask.setup.lists
    (army, setup), (action, target) = army_in(ask.params, ask), ask.action
    # In an event a player's rules may allow only the nation that was handed out.
    rules = replace(setup.rules, nations=()) if draft.purpose.event else setup.rules
    if not action:
        values = {"nations": Setup(nations, rules).nations()[0], "groups": army_choice.grouped_options(ask)}
        html = ask.render("enemy", state=pairs_of(army, setup.rules, ask), **values)
        return Answer("Choose an enemy", html, address(army, setup.rules, ask, ask.path), tab=draft.tab)
    code = ""
    if action == "typical":
        nation = army.nation if target == army.nation.id else nations.by_id(target)
        typical = profile(Terms(nation, rules, points=army.points)).typical
        code = to_code(replace(typical.army, name=f"Typical {nation.own_name}"[:100]), typical.terms.rules)
    elif action == "army":
        if not (chosen := ask.params.get("code", "").strip() or ask.params.get("saved_army", "")):
            raise InputError("Choose an army, or paste a code.")
        [[code]] = army_choice.codes_of([[chosen]], ask, like=(rules, army.points))
        enemy = judged_code(code, ask.host.setup)  # A bad code is refused now, before it is stored.
        if army_choice.is_starting(chosen):  # Its name is only its battle's, which may be that of the player's army.
            code = to_code(replace(enemy.army, name=f"{enemy.army.commander} at {enemy.army.name}"), enemy.terms.rules)
    writes = draft.purpose_entry(replace(draft.purpose, enemy=code)) if draft.saved else {}
    answer = edits.store_and_go(draft.browser, StorageEdit(writes), address(army, setup.rules, ask))
    return replace(answer, same_step=False, tab=replace(draft.tab, enemy=code))


def against(verdict: Verdict, code: str, ask: Ask) -> EnemyCard | None:
    """What the builder shows of an army against the enemy in a code."""
    try:
        enemy = judged_code(code, ask.host.setup)
    except GbohError:
        return None  # Its list has gone from the server.
    name = enemy.army.name or enemy.army.nation.name
    sides = Side("your army", [verdict]), Side("his army", [enemy])
    return EnemyCard(
        name, MatchUp(sides), different_terms(sides) + [f"The enemy is {enemy.status}."] * (not enemy.legal)
    )
