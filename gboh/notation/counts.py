"""So many of each: a commander's staff or a cycle as people write them, and the cycle that suits some counters."""

import re
from collections import Counter as Tally
from collections.abc import Iterable, Mapping, Sequence
from math import gcd
from typing import Any

from gboh.errors import InputError
from gboh.rules.counters import Role, group_name
from gboh.rules.cycle import MOST_SLOTS, Cycle
from gboh.words import listed, matches, one_line, slug

USUAL_SLOTS = 8
CYCLE_MARKS = ",;:"  # No group that is in a cycle can have one.
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_NOTHING = ("", "0", "none", "nobody", "no-one", "any-order")
_TIMES = re.compile(r"(?<=[0-9]) ?x(?![a-z])|(?<=[0-9])X\b|(?<![A-Za-z])X(?= ?[0-9])|(?<![a-z])x(?= ?[0-9])|[:=×*()]")
_STAFF = list(Role)[1:]


def read_staff(text: str) -> dict[str, int]:
    """Whom an Overall Commander commands: '3 SC, 4 LC', 'SC:3 LC:4' or 'three subordinates and a cavalry commander'."""
    staff: Tally[str] = Tally()
    for name, count in _counts(text, "Give each role with its number, such as 2 SC, 1 CC."):
        if not (role := _meant(name, {role: role.label for role in _STAFF})):
            roles = listed((f"{role} ({role.label})" for role in _STAFF), "or")
            raise InputError(f"'{name[:60]}' is no role that he can command.", f"Use {roles}.")
        staff[str(role)] += count
    return dict(staff)


def read_cycle(text: str, groups: Iterable[str]) -> str:
    """A cycle as a list file has it, from that or from the likes of '3 HI, 1 LI' or '3 phalanx and 2 skirmishers'."""
    names = {group: group_name(group) for group in groups}
    runs = _counts(text, "Give each group with its number, such as 3 HI, 1 LI.", names)
    return str(Cycle(tuple((_meant(name, names) or name, count) for name, count in runs)))


def proposed_cycle(entries: Sequence[Mapping[str, Any]]) -> str:
    """The groups in the proportion of their counters, in about eight slots, as the designer derived his."""
    counts: Tally[str] = Tally()
    spelled: dict[str, str] = {}
    for entry in entries:
        counts[spelled.setdefault(entry["group"].casefold(), entry["group"])] += entry["max"]
    if not 0 < len(counts) <= MOST_SLOTS - USUAL_SLOTS or any(mark in "".join(counts) for mark in CYCLE_MARKS):
        return ""
    each = max(1, min(counts.values()), counts.total() / USUAL_SLOTS)
    slots = {group: max(1, int(count / each + 0.5)) for group, count in counts.items()}
    return str(Cycle(tuple((group, count // gcd(*slots.values())) for group, count in slots.items())))


def _counts(text: str, example: str, known: Iterable[str] = ()) -> list[tuple[str, int]]:
    """Each name with the number before or after it, or else with 1. A known name may have digits or any word in it."""
    text, found = one_line(text), []
    if slug(text[:20]) in _NOTHING:
        return []
    for part in filter(None, map(str.strip, re.split("[,;]", text))):
        whole = re.fullmatch(r"([^:]+): ?([0-9]{1,6})", part), re.fullmatch(r"([0-9]{1,6}) (.+)", part)
        if whole[0] and whole[0][1].strip() in known:
            found.append((whole[0][1].strip(), int(whole[0][2])))
        elif whole[1] and whole[1][2] in known:
            found.append((whole[1][2], int(whole[1][1])))
        else:
            found += [pair for piece in re.split(r"(?i)[+&/]|\band\b", part) for pair in _pairs(piece, example)]
    return found


def _pairs(text: str, example: str) -> list[tuple[str, int]]:
    words = (str(_NUMBERS.index(word.lower()) + 1) if word.lower() in _NUMBERS else word for word in text.split())
    text = _TIMES.sub(" ", re.sub(r"^an? ", "1 ", " ".join(words)))
    tokens = [token for token in (one.strip(" .") for one in re.findall(r"[0-9]+|[^0-9]+", text)) if token]
    tokens += ["1"] if len(tokens) == 1 else []
    names, numbers = tokens[::2], tokens[1::2]
    names, numbers = (numbers, names) if tokens and _is_count(tokens[0]) else (names, numbers)
    if len(names) != len(numbers) or any(map(_is_count, names)) or not all(map(_is_count, numbers)):
        raise InputError(example)
    return [(name, int(number)) for name, number in zip(names, numbers, strict=True)]


def _is_count(token: str) -> bool:
    return bool(re.fullmatch("[0-9]{1,6}", token))


def _meant(typed: str, names: Mapping[Any, str]) -> str:
    """The one code that is meant by itself, by its name or enough of that, or by their plurals. Or else ''."""
    if typed in names:
        return typed
    codes = {slug(code): code for code in names}
    found = matches(typed[:100], {key: [names[code]] for key, code in codes.items()})
    return codes[found[0]] if len(found) == 1 else ""
