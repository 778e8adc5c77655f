"""The commands that run an event, which is kept in a folder."""

from collections.abc import Callable

from gboh.cli.events import players, rounds, whole
from gboh.cli.options import group

COMMANDS: dict[str, Callable[..., None]] = {
    "new": whole.new,
    "invite": whole.invite,
    "standings": whole.standings,
    "save": whole.save,
    "open": whole.open_,
    "enter": players.enter,
    "rename": players.rename,
    "drop": players.drop,
    "sit-out": players.sit_out,
    "apart": players.apart,
    "deal": players.deal,
    "draft": players.draft,
    "keep": players.keep,
    "auction": players.auction,
    "give": players.give,
    "hands": players.hands_,
    "rounds": rounds.plan,
    "pair": rounds.pair,
    "round": rounds.round_,
    "unpair": rounds.unpair,
    "fix": rounds.fix,
    "swap": rounds.swap,
    "sheets": rounds.sheets,
    "result": rounds.result,
    "clear": rounds.clear,
}

app = group("Run a competition: entries, pairings, results and standings.")
for name, command in COMMANDS.items():
    app.command(name)(command)
