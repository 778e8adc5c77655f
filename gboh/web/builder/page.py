"""The builder's page."""

from collections import Counter as Tally
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from gboh.armies import advice, shipped
from gboh.armies.building import has_own_name
from gboh.armies.choices import FreePicks
from gboh.armies.opening import need_its_rules, under
from gboh.armies.setup import Setup
from gboh.documents.stored import LONGEST_NOTES, Loss
from gboh.engine.check import Status, Verdict
from gboh.engine.frontier import PicksRuleOutError
from gboh.engine.optimise import Objective
from gboh.engine.repair import Repair
from gboh.errors import GbohError, InputError
from gboh.rules.army import Army
from gboh.rules.counters import MISSILES, TYPES, Category, Elite, count_estimated
from gboh.rules.findings import CHANGES, Code
from gboh.sheets.provenance import ESTIMATED, provenance
from gboh.sheets.roster.model import roster
from gboh.web import player_setup
from gboh.web.army_links import address, army_in, pairs_of, query_of, size_problem
from gboh.web.builder.actions import KEEPING_PICKS, act
from gboh.web.builder.moving import Move
from gboh.web.builder.panels import TURNS, Panel, Refusal, detour, panel, refusal, view_after
from gboh.web.builder.picture import drawn_up
from gboh.web.exchange import PAGE_SECONDS, WORDING, Answer, Ask, Browser, News, Tab
from gboh.web.owning import ANSWERS, supply_of
from gboh.web.store import keeping
from gboh.web.store.autosave import Draft, picks_digest
from gboh.web.store.keeping import Edit

if TYPE_CHECKING:
    from gboh.web.builder.correcting import Correction

COPIED = "Another tab has changed this army, so yours is now saved as a copy."
PICKS_BINNED = f"Undo brings your picks back. The bin keeps them for {keeping.DAYS} days."
NOTES_BINNED = f"The bin, under My armies, keeps your earlier notes for {keeping.DAYS} days."
REPLACING = {"clear": Loss("Cleared")}
REPLACING |= dict.fromkeys(("surprise", "best", "against", "start", "adopt"), Loss("Replaced"))
_PICKS = FreePicks()


class _LastAction(NamedTuple):
    """What the player's last action did."""

    said: Sequence[str] = ()
    added: Repair | None = None  # by gboh, to his own picks
    refusal: str = ""
    afresh: str = ""  # the action that would do what was refused, at the price of his picks
    refused_pick: Refusal | None = None  # It is told in its row.
    hasty: bool = False  # Show it at once, and settle the dead ends afterwards.
    binned: str = ""  # what to say of the picks or notes that it has replaced


def army(ask: Ask) -> Answer:
    if "saved" in ask.params:
        return _open_saved(ask.params["saved"], ask.browser)
    before, setup = army_in({**ask.params, "event": Draft(ask.browser).purpose.event}, ask)
    action, target = ask.action
    if not action:
        return _show(ask, before, setup, _LastAction(hasty=not (ask.tab.id or ask.browser.refreshing)))
    if action in TURNS:
        category = before.nation.categories.get(target, "") if action == "unfold" else target
        return replace(_show(_turned_to(ask, category), before, setup, _LastAction()), same_step=action == "fold")
    if action in ANSWERS:
        from gboh.web.club.collection import record_answer  # Few need it, and the app starts sooner without.

        return record_answer(ask, address(before, setup.rules, ask))
    try:
        if action not in ("adopt", "undo", "set", "rename"):
            need_its_rules(before)
        return _act_and_save(ask, Draft.of(ask.browser), before, setup)
    except GbohError as error:
        if action == "buy" and target in before.nation.pieces:
            return _show(ask, before, setup, _LastAction(refused_pick=refusal(before, setup, target, error)))
        if action == "correct":
            return _not_corrected(ask, before, setup, target, error)
        afresh = ("best" if action == "optimise" else "surprise") if isinstance(error, PicksRuleOutError) else ""
        return _show(ask, before, setup, _LastAction(refusal=error.message(WORDING), afresh=afresh))


def _turned_to(ask: Ask, category: str) -> Ask:
    """The request with this category as the one that a phone shows, if it is one."""
    if category in list(Category):
        return replace(ask, browser=replace(ask.browser, tab=replace(ask.tab, touched=category)))
    return ask


def _not_corrected(ask: Ask, army: Army, setup: Setup, id_: str, error: GbohError) -> Answer:
    """The row stays unfolded and says why. The script keeps what he has typed into the boxes that are refused."""
    why = error.message(WORDING)
    step = _LastAction(refused_pick=Refusal(id_, f"Not saved. {why[0].upper()}{why[1:]}", None))
    page = _show(replace(ask, params={**ask.params, "do": f"unfold {id_}"}), army, setup, step)
    return replace(page, news=News(errors=dict.fromkeys(ask.params, why)))


def _open_saved(id_: str, browser: Browser) -> Answer:
    if (saved := Draft(replace(browser, tab=Tab(id_))).saved) is None:
        raise InputError("This army is not saved in this browser.", "To pass one on, use Share.")
    return Answer(address=f"/army?{saved.link}", onward=True, tab=Tab(id_, picks_digest(saved.link)))


def _typed(ask: Ask) -> dict[str, str]:
    """The names and notes that he has changed. The form has them all, but another tab may have later ones."""
    return {name: ask.params.get(name, "") for name in ask.params.get("typed", "").split()}


def _act_and_save(ask: Ask, draft: Draft, shown: Army, setup: Setup) -> Answer:
    action, typed = ask.action[0], _typed(ask)
    before = draft.named(shown, typed)
    if action in ("set", "rename"):
        return _save_words(ask, draft, before, setup, typed)
    link, said = query_of(before, setup.rules, ask), list[str]()
    loss, of_his_list = REPLACING.get(action), Edit({})
    if action == "undo":
        after, setup, edit, said = _undone(ask, draft, before, setup, typed)
    else:
        if action == "adopt":
            after, setup = under(before, ask.setup)
        elif action == "correct":
            correction = _correction(before, ask.action[1], ask)
            after, of_his_list, said = correction.made(setup)
            loss = Loss("Before it was moved") if correction.moves_the_army else None
        else:
            after, said = act(before, setup, ask)
        after = after.afresh()
        if not draft.may_replace:
            typed, draft, said = {"notes": draft.notes} | typed, draft.as_copy(), [*said, COPIED]
        edit = draft.change(link, query_of(after, setup.rules, ask), typed, loss if before.all_ids else None)
    change, binned = Repair(before, after), PICKS_BINNED if edit.loss else ""
    added = change if action in KEEPING_PICKS and before.all_ids else None
    touched = next((category.value for category in Category if change.size(category)), draft.tab.touched)
    step = _LastAction(said, added, hasty=action in ("buy", "remove", "legion") and not (said or binned), binned=binned)
    writes = keeping.writes_for(of_his_list._replace(picks=edit.picks), draft.browser)[0] | draft.saving(edit)
    now = draft.browser.after(writes, replace(draft.tab, touched=touched))
    return replace(_show(replace(ask, browser=now), after, setup, step), writes=writes, same_step=action == "correct")


def _save_words(ask: Ask, draft: Draft, army: Army, setup: Setup, typed: Mapping[str, str]) -> Answer:
    """Save his names and notes. The saved picks stay, even if he is looking at others."""
    edit = Edit(draft.entries(draft.renamed(query_of(army, setup.rules, ask)), typed), loss=draft.lost_notes(typed))
    writes, step = draft.saving(edit), _LastAction(binned=NOTES_BINNED if edit.loss else "")
    page = _show(replace(ask, browser=draft.browser.after(writes, draft.tab)), army, setup, step)
    return replace(page, writes=writes, same_step=True)


def _undone(
    ask: Ask, draft: Draft, shown: Army, setup: Setup, typed: Mapping[str, str]
) -> tuple[Army, Setup, Edit, list[str]]:
    """The army before the last change, under the names that he has typed since. A correction goes with its army."""
    if not (step := draft.step_to_undo(link := query_of(shown, setup.rules, ask))):
        return shown, setup, Edit({}), []
    key, saved = step
    army, setup = army_in(dict(parse_qsl(saved.link)), ask)
    is_his = has_own_name(shown) or has_own_name(army)
    army = replace(army, name=shown.name if is_his else army.name, player=shown.player)
    writes, said = draft.entries(query_of(army, setup.rules, ask), typed) | {key: None}, []
    if army.nation != shown.nation and not draft.browser.refusals:
        from gboh.web.builder.correcting import taken_back  # Few need it, and the app starts sooner without.

        of_his_list = taken_back(draft.browser, shown.nation, picks_digest(link))
        said = ["Your correction is undone." if of_his_list else "Only this army goes back. Your list stays as it is."]
        writes |= of_his_list
    return army, setup, Edit(writes), said


def _show(ask: Ask, army: Army, setup: Setup, step: _LastAction) -> Answer:
    draft = Draft.of(ask.browser)
    army = draft.named(army, {})
    verdict, choices = _PICKS.answer(army, setup, PAGE_SECONDS, step.hasty)
    link, sheet = query_of(army, setup.rules, ask), roster(verdict, WORDING)
    is_current, enemy = draft.has(link), draft.purpose.enemy
    added = Tally(step.added.after.all_ids) - Tally(step.added.before.all_ids) if step.added else Tally()
    view = view_after(ask.params, army)
    correction = view.unfolded and _correction(army, view.unfolded, ask).form()
    panels = [panel(one, added, step.refused_pick, view, correction) for one in choices]
    stuck = [one.category for one in panels if one.status is Status.ILLEGAL]
    ratio = advice.ratio(verdict, setup, step.hasty)
    move = Move(verdict, ask, stays=bool(draft.purpose.event))
    way_out = advice.way_out(army, setup, stuck)
    html = ask.render(
        "builder/page",
        **_about_the_list(verdict, setup),
        **_faults(army, verdict, panels, ask.tab.touched),
        **_about_the_setup(verdict),
        move=move,
        supply=supply_of(verdict, ask),
        can_answer=bool(player_setup.collection(ask.stored)[0]),
        notices=_notices(verdict),
        army=army,
        against=_against(verdict, enemy, ask) if enemy else None,
        roster=sheet,
        panels=panels,
        touched=ask.tab.touched or next(iter(stuck), Category.INFANTRY),
        field=drawn_up(army, verdict.terms),
        ratio=ratio,
        way_out=way_out,
        detour=None if way_out else detour(move, setup, bool(stuck)),
        state=pairs_of(army, setup.rules, ask) | view.pairs,
        view=view,
        has_turned=ask.action[0] == "show",
        said=step.said,
        step=step,
        added=added,
        draft=draft,
        saved=draft.saved,
        is_current=is_current,
        is_unsaved=draft.is_unsaved,
        can_undo=bool(draft.step_to_undo(link)),
    )
    is_pending = ratio.is_pending or (step.hasty and move.is_to_his_game)
    tab = replace(draft.tab, seen=picks_digest(link) if is_current else draft.tab.seen)
    return Answer(
        sheet.title,
        html,
        "&".join(filter(None, [f"/army?{link}", urlencode(view.pairs)])),
        ask_again=is_pending or any(one.outlook.unsettled for one in choices),
        tab=tab,
        subject=tab.id,
    )


def _correction(army: Army, id_: str, ask: Ask) -> "Correction":
    from gboh.web.builder.correcting import Correction  # Few need it, and the app starts sooner without.

    return Correction(army, id_, ask)


def _against(verdict: Verdict, code: str, ask: Ask) -> object:
    from gboh.web.builder.enemy import against  # Few need it, and the app starts sooner without.

    return against(verdict, code, ask)


def _faults(army: Army, verdict: Verdict, panels: list[Panel], touched: str) -> dict[str, Any]:
    """The army's state, the category that most needs the player, and what is wrong outside the categories."""
    stuck = [one.category for one in panels if one.status is Status.ILLEGAL]
    open_ = [one for one in panels if one.advice]
    return {
        "status": Status.ILLEGAL if stuck else verdict.status,
        "pressing": min(open_, key=lambda one: (one.category not in stuck, one.category != touched), default=None),
        "errors": [finding.message(WORDING) for finding in verdict.errors if not finding.category],
        "strays": [id_ for c in Category for id_ in dict.fromkeys(army.ids(c)) if id_ not in army.known(c)][:20],
    }


def _notices(verdict: Verdict) -> list[str]:
    """The notices but for officers and changes, which have their own places, and those that only a file shows."""
    elsewhere = (Code.REORDERED, Code.RENAMED, Code.NO_OFFICER, *CHANGES)
    return [one.message(WORDING) for one in verdict.findings if not one.is_error and one.code not in elsewhere]


def _about_the_list(verdict: Verdict, setup: Setup) -> dict[str, Any]:
    terms = verdict.terms
    types = dict.fromkeys(counter.type for counter in terms.counters.values())
    estimates = [ESTIMATED] if count_estimated(terms.pieces.values()) else []
    return {
        "goals": list(Objective),
        "levels": list(Elite),
        "types": {code: TYPES[code].name for code in types},
        "missiles": MISSILES,
        "has_elite": terms.pool.has_elite,
        "has_estimates": bool(estimates),
        "is_limited": bool(setup.collection),
        "longest_notes": LONGEST_NOTES,
        "about": [*estimates, *terms.nation.notes, *provenance(terms, terms.pieces).lines],
    }


def _about_the_setup(verdict: Verdict) -> dict[str, Any]:
    terms = verdict.terms
    too_large = size_problem(terms)
    return {
        "too_large": too_large.message(WORDING) if too_large else "",
        "starting_armies": shipped.starting_armies(terms.nation),
    }
