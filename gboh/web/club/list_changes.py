"""What a change does to a player's lists, in words: adding a row, Undo, and bringing a list back from the bin."""

from collections.abc import Iterator
from dataclasses import replace

from gboh.armies.lists import contents
from gboh.documents.stored import LIST, BinReason, UndoStep, Writes, after
from gboh.in_force.facts import list_changes
from gboh.in_force.terms import Terms
from gboh.rules.counters import TROOPS, Role
from gboh.rules.nation import Nation
from gboh.rules.ruleset import Rules
from gboh.web import player_setup
from gboh.web.exchange import Answer, Ask
from gboh.web.store import edits
from gboh.words import counted

MOST_SAID = 3
Pair = tuple[Nation | None, Nation | None]  # a list as it is, and as it would be


def changes(writes: Writes, ask: Ask) -> list[str]:
    """What these writes to the browser's storage would do to the player's lists."""
    return [line for pair in _pairs(writes, ask) for line in _lines(*pair)]


def undo(ask: Ask, key: str, step: UndoStep) -> Answer:
    """Undo a change to a list, and say what that does. If it removes rows, the bin keeps the list as it was."""
    lines = changes(step.before, ask)
    if len(lines) > MOST_SAID + 1:
        lines[MOST_SAID:] = [f"And {len(lines) - MOST_SAID} more changes."]
    pairs = _pairs(step.before, ask)
    lost = [
        one.name for now, then in pairs if now for one in now.pieces.values() if not then or one.id not in then.pieces
    ]
    what = f"Undo removed {lost[0] if len(lost) == 1 else counted(len(lost), 'row')}"
    loss = BinReason(f"Before {what}", is_part=True) if lost and not step.loss else None
    answer = edits.undo(ask.browser, key, step, step.page, *lines, loss=loss)
    if not answer.news.binned:
        return answer
    # The usual words for that come with a second Undo, which would do the opposite of the page's.
    return replace(
        answer, news=answer.news._replace(said=[*answer.news.said, "The bin keeps what you had."], binned="")
    )


def side_effects(before: Nation, now: Nation, rules: Rules) -> Iterator[str]:
    """Tell of the substitutions and roles that came with new rows, and of a row so cheap that armies must buy it."""
    for category in TROOPS:
        old, new = before.troops(category).cycle, now.troops(category).cycle
        yield from (f"{swap}." for swap in new.substitutions if old.runs and swap not in old.substitutions)
    terms, old_roles = Terms(now, rules), {one.role for one in before.leaders.counters}
    for role in sorted({one.role for one in now.leaders.counters} - old_roles - {Role.OC}):
        yield f"The role {role.label} is now among each Overall Commander's Commands."
    for id_ in now.pieces.keys() - before.pieces.keys():
        if (cost := terms.pieces[id_].cost) <= terms.bands[now.categories[id_]].tolerance:
            yield f"{now.name_of(id_)} costs only {cost}, so by the rules an army with that much left must keep buying."


def _pairs(writes: Writes, ask: Ask) -> list[Pair]:
    host, keys = ask.host.setup, [key for key in writes if key.startswith(LIST.key)]
    now, then = (
        {one.id: one for one in player_setup.pack_of({key: stored[key] for key in keys if key in stored}, host).lists}
        for stored in (ask.stored, after(ask.stored, writes))
    )
    ours = {id_: host.lists.corrected_by(one) for id_, one in (now | then).items()}
    return [(now.get(id_, usual), then.get(id_, usual)) for id_, usual in ours.items()]


def _lines(now: Nation | None, then: Nation | None) -> Iterator[str]:
    if not (now and then):
        for nation in filter(None, (now, then)):
            yield f"The nation {nation.own_name} is {'removed' if now else 'put back'}, with {contents(nation)}."
        return
    yield from list_changes(now, then, added="is put back").values()
