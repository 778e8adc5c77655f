"""How the builder shows its rows. The page's address holds that beside the army, so Back and a reload follow it."""

from collections.abc import Mapping
from typing import NamedTuple

from gboh.rules.army import Army

BOUGHT = "bought"
TURNS = ("show", "unfold", "fold")  # the actions that change only the view
# The actions after which no row may vanish
STEADY = ("", "buy", "remove", "set", "rename", "unfold", "fold", "correct")


class View(NamedTuple):
    only_bought: bool = False
    emptied: tuple[str, ...] = ()  # rows that stay among the bought at 0, so that nothing moves under his finger
    unfolded: str = ""  # the row that shows "My counter says…"

    @property
    def pairs(self) -> dict[str, str]:
        pairs = {"only": BOUGHT * self.only_bought, "emptied": " ".join(self.emptied), "unfolded": self.unfolded}
        return {key: value for key, value in pairs.items() if value}


def view_after(params: Mapping[str, str], army: Army) -> View:
    """The view once the button in `do` has made this army. With no row left to show, it is that of all rows."""
    action, _, target = params.get("do", "").partition(" ")
    only_bought = (target if action == "show" else params.get("only")) == BOUGHT
    kept = {*params.get("emptied", "").split(), target * (action == "remove")} if action in STEADY else ()
    emptied = tuple(id_ for id_ in army.nation.pieces if only_bought and id_ in kept and id_ not in army.all_ids)
    unfolded = target if action == "unfold" else params.get("unfolded", "") * (action in ("", "set", "rename"))
    return View(only_bought and bool(army.all_ids or emptied), emptied, unfolded * (unfolded in army.nation.pieces))
