"""A nation of a player's own, started in the app or in a workbook."""

import io

import openpyxl
import tomli
from tabs import Tab


def counters(category, *rows):
    keys = ("name", "role", "initiative", "max") if category == "leaders" else ("name", "type", "size", "tq", "max")
    return [(category, dict(zip((*keys, "missile"), row.split(", "), strict=False))) for row in rows]


# Antiochus III at Magnesia. The ratings are model-estimated, and serve only as a test.
SELEUCIDS = [
    *counters("infantry", "Phalanx, PH, 10, 7, 10", "Argyraspides, HI, 6, 8, 4", "Galatians, BI, 5, 6, 6"),
    *counters("infantry", "Archers, SK, 1, 4, 8, A"),
    *counters("mounted", "Cataphracts, HC cataphract, 5, 7, 8", "Dahae, LC, 4, 5, 6, A"),
    *counters("mounted", "Scythed chariots, CH, 3, 4, 4", "Elephants, EL indian, 5, 6, 6"),
    *counters("leaders", "Antiochus III, OC, 5", "Seleucus, SC, 4", "Zeuxis, SC, 4", "Philip, SC, 4", "Minnio, SC, 3"),
]

SHEET = [["Name", "Type", "Size", "TQ", "Count"], ["Spears", "HI", 5, 6, 9]]


def started(name="Seleucids", origin="", tab=None):
    return (tab or Tab()).go("/lists").click("new", name=name, **{"from": origin})


def add(tab, category, **row):
    return tab.click(f"add {category}", **{f"new_{category}_{key}": text for key, text in row.items()})


def typed_in(rows=SELEUCIDS, tab=None):
    tab = started(tab=tab)
    for category, row in rows:
        assert not add(tab, category, **row).problem
    return tab


def data(tab):
    return tomli.loads(tab.box("list-text"))


def rows(tab):
    """Each row by its name, with `box` as the start of its boxes' names."""
    parts = {part: data(tab)[part]["counters"] for part in ("infantry", "mounted", "leaders")}
    return {row["name"]: row | {"box": f"{part} {row['id']}"} for part, some in parts.items() for row in some}


def workbook(table=SHEET):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.title = "Sheet1"
    for row in table:
        book.active.append(row)
    book.save(file)
    return file.getvalue()
