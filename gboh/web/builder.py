"""The builder's page."""

import contextlib
from collections import Counter as Tally
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from gboh import shipped
from gboh.core.free_picks import free_picks
from gboh.core.starting import ADAPTED
from gboh.engine.check import Status, Verdict
from gboh.engine.optimise import Objective
from gboh.engine.repair import Repair
from gboh.engine.swaps import better_ratio
from gboh.engine.trim import trim
from gboh.errors import GbohError, InputError
from gboh.in_force.fingerprints import is_standard
from gboh.reports.provenance import ESTIMATED, game_title, provenance
from gboh.reports.roster import roster, running_rout
from gboh.rules.army import Army
from gboh.rules.counters import MISSILES, TYPES, Category, Elite, count_estimated
from gboh.rules.rout import possible_ratios
from gboh.search.clock import Clock
from gboh.web import autosave, storage
from gboh.web.actions import News, UnknownActionError, act
from gboh.web.army_links import address, army_in, in_own_game, pairs_of, query_of, size_problem
from gboh.web.autosave import Draft
from gboh.web.exchange import PAGE_SECONDS, Answer, Ask, Browser
from gboh.web.panels import Panel, panel
from gboh.web.wording import WORDING
from gboh.words import counted

ADVICE_SECONDS = 1.0
COPIED = "Another tab has changed this army, so yours is now saved as a copy."


class _Step(NamedTuple):
    """What the player's last action did."""

    said: Sequence[str] = ()
    added: Repair | None = None  # by gboh, to his own picks
    refusal: str = ""
    hasty: bool = False  # Show it at once, and settle the dead ends afterwards.


def army(ask: Ask) -> Answer:
    if ask.browser and "saved" in ask.params:
        return _open_saved(ask.params["saved"], ask.browser)
    before, ask = army_in(ask.params, ask)
    if "do" not in ask.params:
        return _show(ask, before, _Step(hasty=bool(ask.browser and not ask.browser.tab)))
    try:
        if ask.browser and ask.browser.acting:
            return _act_and_save(ask, ask.browser, before)
        after, news = act(before, ask)
    except UnknownActionError:
        raise
    except GbohError as error:
        return _show(ask, before, _Step(refusal=error.message(WORDING)))
    return Answer(address="&".join(filter(None, [address(after, ask), urlencode(news)])), onward=True)


def _open_saved(id_: str, browser: Browser) -> Answer:
    saved = storage.read_army(browser.stored.get(storage.ARMY + id_))
    if saved is None:
        raise InputError("This army is not saved in this browser.", "To pass one on, use Share.")
    return Answer(address=f"/army?{saved.link}", onward=True, tab=asdict(Draft(id_, saved.stamp)))


def _act_and_save(ask: Ask, browser: Browser, before: Army) -> Answer:
    action, link = ask.params["do"].partition(" ")[0], query_of(before, ask)
    draft, after, news = Draft.of(browser).at(link, browser), before, News()
    if action == "undo":
        after, ask = army_in(dict(parse_qsl(draft.past[-1])), ask) if draft.past else (before, ask)
        after, draft = replace(after, name=before.name, player=before.player), replace(draft, past=draft.past[:-1])
    else:
        if action == "adopt":
            after, ask = in_own_game(before, ask)
        else:
            after, news = act(before, ask)
        draft = draft if query_of(after, ask) == link else draft.after(link)
    after = replace(after, saved=None)
    kept, writes = autosave.save(draft, query_of(after, ask), ask.params.get("notes", ""), browser)
    said = [COPIED] if kept.id != draft.id else []
    change = Repair(before, after)
    added = change if action in ("finish", "optimise", "repair") and before.all_ids else None
    touched = next((category.value for category in Category if change.size(category)), draft.touched)
    now = replace(browser, stored={**browser.stored, **writes}, tab=asdict(replace(kept, touched=touched)))
    step = _Step(said, added, hasty=action in ("buy", "remove") and not said)
    page = _show(replace(ask, params=news, browser=now), after, step)
    return replace(page, writes=writes, same_step=action == "rename")


def _show(ask: Ask, army: Army, step: _Step) -> Answer:
    draft, saved = None, None
    if ask.browser:
        draft = Draft.of(ask.browser)
        saved = draft.saved(ask.browser)
        if saved and draft.may_replace(ask.browser):  # Back takes back picks, but not names.
            names = dict(parse_qsl(saved.link))
            army = replace(army, name=names.get("name", ""), player=names.get("player", ""))
    verdict, choices = free_picks(army, ask.setup, PAGE_SECONDS, step.hasty)
    link, sheet = query_of(army, ask), roster(verdict, WORDING)
    is_current = bool(saved and autosave.same_army(saved.link, link))
    if draft and saved and is_current:
        draft = replace(draft, seen=saved.stamp)
    added = Tally(step.added.after.all_ids) - Tally(step.added.before.all_ids) if step.added else Tally()
    panels = [panel(one, added) for one in choices]
    html = ask.render(
        "builder",
        **_about_the_list(ask, verdict),
        **_advice(ask, army, verdict, panels, draft.touched if draft else ""),
        **_about_the_game(ask, verdict),
        army=army,
        against=_against(verdict, draft.enemy, ask) if draft and draft.enemy else None,
        roster=sheet,
        panels=panels,
        rout=running_rout(verdict)[0],
        state=pairs_of(army, ask),
        said=[*_news(ask, verdict), *step.said],
        step=step,
        added=added,
        draft=draft,
        saved=saved,
        is_current=is_current,
    )
    ask_again = any(one.outlook.unsettled for one in choices)
    return Answer(sheet.title, html, f"/army?{link}", ask_again=ask_again, tab=asdict(draft) if draft else {})


def _against(verdict: Verdict, code: str, ask: Ask) -> object:
    from gboh.web.enemy import against  # Few need it, and the app starts sooner without.

    return against(verdict, code, ask)


def _advice(ask: Ask, army: Army, verdict: Verdict, panels: list[Panel], touched: str) -> dict[str, Any]:
    """The army's state, the category that most needs the player, and any change that would help."""
    owned, clock = ask.setup.owned(army.nation), Clock(ADVICE_SECONDS)
    stuck = [one.category for one in panels if one.status is Status.ILLEGAL]
    drops, swap = [], None
    with contextlib.suppress(GbohError):  # The page is complete without them.
        drops = Repair(army, trim(army, verdict.terms, stuck, owned, clock)).steps() if stuck else []
        swap = better_ratio(verdict, owned, clock)
    open_ = [one for one in panels if one.advice]
    return {
        "status": Status.ILLEGAL if stuck else verdict.status,
        "pressing": min(open_, key=lambda one: (one.category not in stuck, one.category != touched), default=None),
        "drops": drops,
        "swap": swap,
        "errors": [finding.message(WORDING) for finding in verdict.errors if not finding.category],
        "strays": [id_ for c in Category for id_ in dict.fromkeys(army.ids(c)) if id_ not in army.known(c)][:20],
    }


def _about_the_list(ask: Ask, verdict: Verdict) -> dict[str, Any]:
    terms = verdict.terms
    types = dict.fromkeys(counter.type for counter in terms.counters.values())
    estimates = [ESTIMATED] if count_estimated(terms.pieces.values()) else []
    return {
        "goals": list(Objective),
        "levels": list(Elite),
        "ratios": possible_ratios(terms.rules.rout),
        "types": {code: TYPES[code].name for code in types},
        "missiles": MISSILES,
        "has_elite": any(leader.elite for leader in terms.pool.leaders.values()),
        "has_estimates": bool(estimates),
        "has_collection": bool(ask.setup.collection),
        "longest_notes": storage.LONGEST_NOTES,
        "about": [*estimates, *terms.nation.notes, *provenance(terms, terms.pieces).lines],
    }


def _about_the_game(ask: Ask, verdict: Verdict) -> dict[str, Any]:
    terms, (own_army, own) = verdict.terms, in_own_game(verdict.army, ask)
    is_his = query_of(own_army, own) == query_of(verdict.army, ask)
    too_large = size_problem(terms)
    return {
        "is_standard": is_standard(terms),
        "own_game": "" if is_his or not ask.browser else game_title(own.setup.terms(own_army)),
        "too_large": too_large.message(WORDING) if too_large else "",
        "starting_armies": shipped.starting_armies(terms.nation),
    }


def _news(ask: Ask, verdict: Verdict) -> list[str]:
    """An address carries only keys and numbers, so a link cannot put words on a page."""
    news, goal, kept = ask.params.get("news"), ask.params.get("goal", ""), ask.params.get("kept", "")[:4]
    if news == "adapted":
        return [ADAPTED]
    if news not in ("proven", "unproven") or not verdict.rout:
        return []
    if news == "unproven":
        return ["The search reached its limit: this army is legal but not proven best."]
    if goal not in list(Objective):
        return ["This army is proven best."]
    worth = sum(Objective(goal).worth(row.piece, verdict.terms) * row.number for row in roster(verdict).counters)
    value = verdict.rout.level if goal == Objective.ROUT_LEVEL else worth
    limits = [f"keep your {counted(int(kept), 'pick')}"] if kept.isdecimal() and int(kept) else []
    limits += ["grant your wishes"] if "wished" in ask.params else []
    among = f"all armies that {' and '.join(limits)}" if limits else "all legal armies"
    return [f"{Objective(goal).label} {value} is proven best among {among}."]
