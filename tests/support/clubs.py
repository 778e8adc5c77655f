"""A club's own game in the app, set up by pressing its buttons."""

from tabs import Tab

CAESAR = "/list?id=caesar-roman"

VETERAN = "infantry veteran-cohort"


def corrected(tab=None):
    """Ann finds that the veterans have TQ 6: (6 × 4 + 4 + 2) × 1.35 = 40.5."""
    return (tab or Tab()).go(CAESAR).type({"  author": "Ann"}).type({f"{VETERAN} tq": "6"})


def army_of(tab, nation):
    return tab.go("/").follow(nation).press(None, "finish")


BATTLES = ["Issus", "Gaugamela", "Granicus"]


def owner(battles=BATTLES):
    return Tab().go("/collection").type({f"battle {name}": "1" for name in battles})
