"""Spreadsheets to import."""

from pathlib import Path

import openpyxl

LAYOUT_1996 = [
    ["Épire"],
    [],
    ["Type", "Counter", "HX", "MS", "SZ", "TQ", "MA", "Max", "$", "$"],
    ["Infantry"],
    ["HI", "Epirus-PH", 2, "", 10, 7, 4.5, 20, 1040],
    ["", "Triarii", "", "", 2, 8, 4, 2, 80, 70],
    ["SK", "Crete", "", "A", 1, 4, 6, 2, 23],
    ["Recruiting Limitations:", "HI:3", "SK:1"],
    ["Total", "", "", "", "", "", "", 24, 1143],
    ["Mounted"],
    ["LC", "Tarentum", "", "J", 4, 6, 8, 3],
    [],
    ["Type", "Leader", "Init", "Line", "Max", "NE", "PE", "Full"],
    ["OC", "Pyrrhus", 7, 2, 1, 150, 170, 210],
    ["SC", "Milon", 5, 0.5, 1, 60],
    ["a) No elephants in the first year."],
]


def text_file(rows, name="in.csv", separator=",", encoding="utf-8", number=str):
    def cell(value):
        return value if isinstance(value, str) else number(value)

    Path(name).write_bytes("".join(separator.join(map(cell, row)) + "\r\n" for row in rows).encode(encoding))
    return name


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    book.save("in.xlsx")
    return "in.xlsx"


def imported(run, file, more=""):
    summary = run(f"list import {file} -o out.toml --force {more}").out
    return run("show out.toml --json").json, summary


def rows(data, *keys):
    pieces = (row for name in ("infantry", "mounted", "leaders") for row in data[name]["counters"])
    return [tuple(row.get(key) for key in keys) for row in pieces]
