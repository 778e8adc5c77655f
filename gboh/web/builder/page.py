"""The builder's page: it opens the army in the address, does what a button says, saves the army, and shows it."""

from collections import Counter as Tally
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import parse_qsl, urlencode

from gboh.armies import advice
from gboh.armies.building import has_own_name
from gboh.armies.choices import FreePicks
from gboh.armies.opening import need_its_rules, under
from gboh.armies.setup import Setup
from gboh.documents import links
from gboh.documents.stored import COLLECTION, BinReason, Writes
from gboh.engine.check import Status, Verdict
from gboh.engine.frontier import PicksRuleOutError
from gboh.engine.repair import Repair
from gboh.errors import GbohError, InputError
from gboh.rules.army import Army, Saved
from gboh.rules.counters import Category
from gboh.web import player_setup
from gboh.web.army_links import army_in, pairs_of
from gboh.web.builder import display
from gboh.web.builder.actions import KEEPING_PICKS, act
from gboh.web.builder.display import FixedParts, RowRefusal
from gboh.web.builder.moving import Move
from gboh.web.exchange import PAGE_SECONDS, WORDING, Answer, Ask, Browser, News, Tab
from gboh.web.owning import ANSWERS, supply_of
from gboh.web.store import edits
from gboh.web.store.autosave import ArmyDraft, picks_digest
from gboh.web.store.edits import StorageEdit

if TYPE_CHECKING:
    from gboh.web.builder.correcting import Correction

PICKS = ("buy", "remove", "legion")  # the actions that change only the counters, and are drawn in haste
REPLACING = {"clear": BinReason("Cleared")}  # the actions that put the player's picks in the bin
REPLACING |= dict.fromkeys(("surprise", "best", "against", "start", "adopt"), BinReason("Replaced"))
COPIED = "Another tab has changed this army, so yours is now saved as a copy."
PICKS_BINNED = f"Undo brings your picks back. The bin keeps them for {edits.DAYS} days."
NOTES_BINNED = f"The bin, under My armies, keeps your earlier notes for {edits.DAYS} days."


class _Linked(NamedTuple):
    """An army with the setup that judges it, and its link."""

    army: Army
    setup: Setup
    pairs: dict[str, str]
    link: str
    fixed: FixedParts | None = None  # if the army is that of the last page, or differs only by a pick


class _LastAction(NamedTuple):
    """What the page says of the button that was pressed."""

    said: Sequence[str] = ()
    binned: str = ""  # a sentence on the picks or notes that went to the bin
    added: Repair | None = None  # by gboh, to the player's own picks
    refusal: str = ""
    afresh: str = ""  # the action that would do what was refused, at the price of the picks
    refused_row: RowRefusal | None = None
    hasty: bool = False  # Show the page at once, and settle the dead ends afterwards.


_free_picks = FreePicks()
# The army of the last page, after all that decides how its link opens. A pick goes on from here.
_last_shown: tuple[object, _Linked] | None = None


def army(ask: Ask) -> Answer:
    if "saved" in ask.params:
        return _open_saved(ask.params["saved"], ask.browser)
    (action, target), draft = ask.action, ArmyDraft.of(ask.browser)
    shown = _opened(ask, draft)
    if not action:
        return _show(ask, draft, shown, _LastAction(hasty=not (ask.tab.id or ask.browser.refreshing)))
    if action in display.VIEW_ACTIONS:
        category = shown.army.nation.categories.get(target, "") if action == "unfold" else target
        if category in list(Category):
            draft = ArmyDraft(replace(draft.browser, tab=replace(draft.tab, touched=category)))
        return replace(_show(ask, draft, shown, _LastAction()), same_step=action == "fold")
    if action in ANSWERS:
        from gboh.web.club.collection import record_answer  # Few need it, and the app starts sooner without.

        return record_answer(ask, f"/army?{shown.link}")
    try:
        return (_save_words if action in ("set", "rename") else _act_and_save)(ask, draft, shown)
    except GbohError as error:
        return _refused(ask, draft, shown, error)


def _open_saved(id_: str, browser: Browser) -> Answer:
    if (saved := ArmyDraft(replace(browser, tab=Tab(id_))).saved) is None:
        raise InputError("This army is not saved in this browser.", "To pass one on, use Share.")
    return Answer(address=f"/army?{saved.link}", onward=True, tab=Tab(id_, picks_digest(saved.link)))


def _opened(ask: Ask, draft: ArmyDraft) -> _Linked:
    """The army in the address. A pick or a refresh finds it ready, if the last page has written that very link."""
    goes_on = ask.tab.id and (ask.browser.refreshing or ask.action[0] in PICKS)
    if goes_on and (last := _last_shown) and last[0] == _how_it_opens(ask.params, ask, draft):
        return last[1]
    return _linked(*army_in({**ask.params, "event": draft.purpose.event}, ask), ask)


def _how_it_opens(pairs: Mapping[str, str], ask: Ask, draft: ArmyDraft) -> object:
    """All that decides which army a link opens as, and what is said of its rules and its list."""
    own_setup = player_setup.setup_entries(draft.browser.stored), draft.browser.stored.get(COLLECTION.key)
    return [pairs.get(key, "") for key in links.KEYS], draft.purpose.event, own_setup, ask.host.setup


def _remember(shown: _Linked, fixed: FixedParts, ask: Ask, draft: ArmyDraft) -> None:
    """Keep an army that has nothing to accept and no lost counter, as its link would open it."""
    global _last_shown
    saved = Saved(list_fingerprint=shown.pairs["list"], rules_fingerprint=shown.pairs["rules"])
    _last_shown = (
        _how_it_opens(shown.pairs, ask, draft),
        shown._replace(army=replace(shown.army, saved=saved), fixed=fixed),
    )


def _linked(army: Army, setup: Setup, ask: Ask, fixed: FixedParts | None = None) -> _Linked:
    pairs = pairs_of(army, setup.rules, ask)
    return _Linked(army, setup, pairs, links.as_query(pairs), fixed)


def _named(shown: _Linked, draft: ArmyDraft, typed: Mapping[str, str], ask: Ask) -> _Linked:
    """The army under its saved names, but for those that the player has just typed."""
    army = draft.named(shown.army, typed)
    return shown if army == shown.army else _linked(army, shown.setup, ask)


def _typed(ask: Ask) -> dict[str, str]:
    """The names and notes that the player has changed. The form has them all, but another tab may have later ones."""
    return {name: ask.params.get(name, "") for name in ask.params.get("typed", "").split()}


def _act_and_save(ask: Ask, draft: ArmyDraft, shown: _Linked) -> Answer:
    (action, target), typed = ask.action, _typed(ask)
    before = _named(shown, draft, typed, ask)
    if action == "undo":
        return _undo(ask, draft, before, typed)
    army, setup, said = before.army, before.setup, list[str]()
    loss, list_edit = REPLACING.get(action), None
    if action != "adopt" and not before.fixed:
        need_its_rules(army)
    if action == "adopt":
        army, setup = under(army, ask.setup)
    elif action == "correct":
        correction = _correction(army, target, ask)
        army, list_edit, said = correction.made(setup)
        loss = BinReason("Before it was moved") if correction.moves_the_army else None
    else:
        army, said = act(army, setup, ask)
    after = _linked(army if before.fixed else army.afresh(), setup, ask, before.fixed)
    if not draft.may_replace:
        typed, draft, said = {"notes": draft.notes} | typed, draft.as_copy(), [*said, COPIED]
    edit = draft.change(before.link, after.link, typed, loss if before.army.all_ids else None)
    writes = edits.writes_for(list_edit._replace(picks=edit.picks), draft.browser)[0] if list_edit else {}
    writes |= draft.saving(edit)
    step = _LastAction(
        said,
        binned=PICKS_BINNED if edit.loss else "",
        added=Repair(before.army, army) if action in KEEPING_PICKS and before.army.all_ids else None,
        hasty=action in PICKS and not (said or edit.loss),
    )
    page = _show_saved(ask, _touching(draft, before.army, army), after, step, writes)
    return replace(page, same_step=action == "correct")


def _undo(ask: Ask, draft: ArmyDraft, shown: _Linked, typed: Mapping[str, str]) -> Answer:
    """Go back to the army before the last change, under the names typed since. A correction goes back with its army."""
    if not (step := draft.step_to_undo(shown.link)):
        return _show(ask, draft, shown, _LastAction())
    (key, saved), now = step, shown.army
    army, setup = army_in(dict(parse_qsl(saved.link)), ask)
    name = now.name if has_own_name(now) or has_own_name(army) else army.name
    earlier = _linked(replace(army, name=name, player=now.player), setup, ask)
    writes, said = draft.entries(earlier.link, typed) | {key: None}, []
    if army.nation != now.nation and not draft.browser.refusals:
        from gboh.web.builder.correcting import taken_back  # Few need it, and the app starts sooner without.

        to_the_list = taken_back(draft.browser, now.nation, picks_digest(shown.link))
        said = ["Your correction is undone." if to_the_list else "Only this army goes back. Your list stays as it is."]
        writes |= to_the_list
    return _show_saved(ask, _touching(draft, now, army), earlier, _LastAction(said), draft.saving(StorageEdit(writes)))


def _save_words(ask: Ask, draft: ArmyDraft, shown: _Linked) -> Answer:
    """Save the names and notes. The saved picks stay, even if the page shows an earlier step."""
    typed = _typed(ask)
    named = _named(shown, draft, typed, ask)
    edit = StorageEdit(draft.entries(draft.renamed(named.link), typed), loss=draft.lost_notes(typed))
    step = _LastAction(binned=NOTES_BINNED if edit.loss else "")
    return replace(_show_saved(ask, draft, named, step, draft.saving(edit)), same_step=True)


def _touching(draft: ArmyDraft, before: Army, after: Army) -> ArmyDraft:
    """The draft with the first category that has changed as the one that a phone shows."""
    changed = (category.value for category in Category if sorted(before.ids(category)) != sorted(after.ids(category)))
    return ArmyDraft(replace(draft.browser, tab=replace(draft.tab, touched=next(changed, draft.tab.touched))))


def _refused(ask: Ask, draft: ArmyDraft, shown: _Linked, error: GbohError) -> Answer:
    """The army as it was, with the reason in the row that was pressed, or else in the bar at the foot."""
    (action, target), why = ask.action, error.message(WORDING)
    if action == "buy" and target in shown.army.nation.pieces:
        refusal = display.refused_pick(shown.army, shown.setup, target, error)
        return _show(ask, draft, shown, _LastAction(refused_row=refusal))
    if action == "correct":  # The row stays unfolded, and the script keeps what was typed into its inputs.
        step = _LastAction(refused_row=RowRefusal(target, f"Not saved. {why[0].upper()}{why[1:]}"))
        page = _show(replace(ask, params={**ask.params, "do": f"unfold {target}"}), draft, shown, step)
        return replace(page, news=News(errors=dict.fromkeys(ask.params, why)))
    afresh = ("best" if action == "optimise" else "surprise") if isinstance(error, PicksRuleOutError) else ""
    return _show(ask, draft, shown, _LastAction(refusal=why, afresh=afresh))


def _show_saved(ask: Ask, draft: ArmyDraft, shown: _Linked, step: _LastAction, writes: Writes) -> Answer:
    """The page as it will be once the writes are made."""
    browser = draft.browser.after(writes, draft.tab)
    return replace(_show(replace(ask, browser=browser), ArmyDraft(browser), shown, step), writes=writes)


def _show(ask: Ask, draft: ArmyDraft, shown: _Linked, step: _LastAction) -> Answer:
    army, setup, pairs, link, fixed = shown = _named(shown, draft, {}, ask)
    verdict, choices = _free_picks.answer(army, setup, PAGE_SECONDS, step.hasty)
    move = None  # An army that was remembered has nothing to be moved to.
    if not fixed:
        move = Move(verdict, ask, stays=bool(draft.purpose.event))
        fixed = display.fixed_parts(move, setup)
    if not (move and (move.is_to_another_setup or move.built or (army.saved and army.saved.counters))):
        _remember(shown, fixed, ask, draft)

    view = display.view_after(ask.params, army)
    added = Tally(step.added.after.all_ids) - Tally(step.added.before.all_ids) if step.added else Tally()
    correction = view.unfolded and _correction(army, view.unfolded, ask).form()
    panels = [display.panel(one, added, step.refused_row, view, correction) for one in choices]
    stuck = [one.category for one in panels if one.status is Status.ILLEGAL]
    ratio, way_out = advice.ratio(verdict, setup, step.hasty), advice.way_out(army, setup, stuck)
    title, is_current = army.name or army.nation.name, draft.has(link)
    html = ask.render(
        "builder/page",
        **fixed._asdict(),
        **display.faults(army, verdict, panels, draft.tab.touched),
        title=title,
        army=army,
        verdict=verdict,
        terms=verdict.terms,
        drawn=display.drawn_up(army, verdict.terms),
        panels=panels,
        touched=draft.tab.touched or next(iter(stuck), Category.INFANTRY),
        ratio=ratio,
        way_out=way_out,
        detour=None if way_out else display.detour(verdict.terms, setup, fixed, bool(stuck)),
        move=move,
        supply=supply_of(verdict, ask) if fixed.has_collection else None,
        against=_against(verdict, draft.purpose.enemy, ask) if draft.purpose.enemy else None,
        state=pairs | view.pairs,
        view=view,
        has_turned=ask.action[0] == "show",
        step=step,
        draft=draft,
        is_current=is_current,
        can_undo=bool(draft.step_to_undo(link)),
    )
    is_pending = ratio.is_pending or bool(step.hasty and move and move.is_to_another_setup)
    return Answer(
        title,
        html,
        "&".join(filter(None, [f"/army?{link}", urlencode(view.pairs)])),
        ask_again=is_pending or any(one.outlook.unsettled for one in choices),
        tab=replace(draft.tab, seen=picks_digest(link)) if is_current else draft.tab,
        subject=draft.tab.id,
    )


def _correction(army: Army, id_: str, ask: Ask) -> "Correction":
    from gboh.web.builder.correcting import Correction  # Few need it, and the app starts sooner without.

    return Correction(army, id_, ask)


def _against(verdict: Verdict, code: str, ask: Ask) -> object:
    from gboh.web.builder.enemy import against  # Few need it, and the app starts sooner without.

    return against(verdict, code, ask)
