"""What an army file records of its list and rules, and the notices when they have changed since."""

from collections.abc import Iterator

from gboh.in_force.fingerprints import is_1996, is_same_list, list_fingerprint, rules_fingerprint
from gboh.in_force.terms import Terms
from gboh.remedies import Way
from gboh.rules.army import Army, Saved
from gboh.rules.counters import TROOPS, Category
from gboh.rules.findings import Code, Finding
from gboh.words import listed


def record(army: Army, terms: Terms) -> Saved:
    """What an army's file records of its terms. It keeps the record of a counter that the list has lost."""
    before = army.saved.counters if army.saved else {}
    counters = {
        id_: {"name": terms.pieces[id_].name, **terms.ratings[id_]} if id_ in terms.pieces else before[id_]
        for id_ in dict.fromkeys(army.all_ids)
        if id_ in terms.pieces or id_ in before
    }
    nation = terms.nation
    return Saved(nation.id, list_fingerprint(nation), rules_fingerprint(terms.rules), counters, _in_words(terms))


def notices(army: Army, terms: Terms) -> list[Finding]:
    saved = army.saved
    if saved is None:
        return []
    found = list(_counter_changes(army, saved, terms))
    for what, now in _in_words(terms).items():
        if saved.terms.get(what, now) != now:
            text = f"Since this army was saved, the {what.replace('_', ' ')} went from {saved.terms[what]} to {now}."
            found.append(Finding(Code.LIST_CHANGED, None, text))
    is_other_list = saved.list_fingerprint and not is_same_list(terms.nation, saved.list_fingerprint)
    if is_other_list and saved.own_list and not terms.nation.path:
        text = f"This army was saved with a list of its own ({saved.list_fingerprint}), and is judged by the one here."
        found.insert(0, Finding(Code.LIST_CHANGED, None, text, Way.USE_OWN_RULES))
    elif is_other_list and not found:
        spared = ", but not the prices or ratings of the counters in it" if saved.counters else ""
        text = f"The list has changed since this army was saved{spared}."
        found.append(Finding(Code.LIST_CHANGED, None, text))
    if saved.rules_fingerprint not in ("", now := rules_fingerprint(terms.rules)):
        in_force = "those of 1996, which are in force" if is_1996(terms.rules) else f"those in force ({now})"
        text = f"This army was saved under other rules ({saved.rules_fingerprint}) than {in_force}."
        found.append(
            Finding(Code.RULES_CHANGED, None, text, Way.USE_OWN_RULES if saved.own_rules else Way.USE_SAVED_RULES)
        )
    return found


def _in_words(terms: Terms) -> dict[str, str]:
    words = {f"{category}_limit": str(band.limit) for category, band in terms.bands.items()}
    for category in TROOPS:
        cycle = terms.nation.troops(category).cycle
        swaps = "".join(f" ({swap.up_to} {swap.buy} for {swap.instead_of})" for swap in cycle.substitutions)
        words[f"{category}_cycle"] = f"{cycle}{swaps}" or "any order"
    for category in Category:
        caps = (f"{cap.max} of {'/'.join(cap.counters)}" for cap in terms.caps(category))
        words[f"{category}_caps"] = listed(caps)
    return words


def _counter_changes(army: Army, saved: Saved, terms: Terms) -> Iterator[Finding]:
    held = set(army.all_ids)
    for old_id, old in saved.counters.items():
        id_ = terms.nation.current_id(old_id)
        if id_ not in held or id_ not in terms.pieces:
            continue
        piece, category = terms.pieces[id_], terms.nation.categories[id_]
        new = terms.ratings[id_]
        if id_ != old_id:
            yield Finding(Code.RENAMED, category, f"'{old_id}' is now called '{id_}'.", counter=id_)
        if old.get("cost", new["cost"]) != new["cost"]:
            text = f"{piece.name} cost {old['cost']} when this army was saved, and costs {new['cost']} now."
            yield Finding(Code.PRICE_CHANGED, category, text, counter=id_)
        changed = [
            f"{key} was {old.get(key, 'none')} and is {new.get(key, 'none')}"
            for key in {**old, **new}
            if key not in ("name", "cost") and old.get(key) != new.get(key)
        ]
        if changed:
            text = f"{piece.name} has changed since this army was saved: {'; '.join(changed)}."
            yield Finding(Code.RATINGS_CHANGED, category, text, counter=id_)
