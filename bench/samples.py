"""The armies and events that both tables measure."""

from dataclasses import astuple, replace
from itertools import cycle

import gboh
from bench.measure import command
from gboh.event.folder import Folder
from gboh.event.model import Player


def broken(army):
    """Illegal, so that `check` looks for a repair."""
    return replace(army, infantry=army.infantry[2:] + army.infantry[-1:] * 3)


def new_event(folder, players):
    """Each player has an army, from all nations in turn. The caller writes the event's file."""
    command("event", "new", folder, "--seed", 1, runs=1)
    event = Folder(folder).read().event
    (folder / "armies").mkdir()
    for n, nation in zip(range(players), cycle(gboh.nations())):
        army = gboh.build(nation, seed=n)
        gboh.save_army(army, folder / "armies" / f"{n}.toml")
        event.players.append(Player(f"Player {n}", nation, f"{n}.toml", *astuple(gboh.check(army).rout)))
    return event
