"""Edits workbooks in LibreOffice by its own commands, as a player does. Run it with the Python that has `uno`.

It reads a list of jobs as JSON. Each has a `file`, its `steps`, and where it is `saved`. A step is a method of `Player`
and its arguments.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException
from com.sun.star.sheet.FillDirection import TO_BOTTOM


class Player:
    def __init__(self, office, book):
        self._book, self._view = book, book.CurrentController
        self._commands = office.createInstance("com.sun.star.frame.DispatchHelper")

    def type(self, cell, text):
        self._do("EnterString", cell, StringName=text)

    def cut(self, cells, to):
        self._do("Cut", cells)
        self._do("Paste", to)

    def copy(self, cells, to):
        self._do("Copy", cells)
        self._do("Paste", to)

    def drag(self, cells, to):
        self._view.ActiveSheet.moveRange(self._cells(to).CellAddress, self._cells(cells).RangeAddress)

    def fill(self, cells):
        self._do("FillDown", cells)

    def pull(self, cells):
        """Drag the corner of the first cell down, which counts on from it."""
        self._cells(cells).fillAuto(TO_BOTTOM, 1)

    def copy_sheet(self, name):
        """He goes on in the copy."""
        self._book.Sheets.copyByName(self._view.ActiveSheet.Name, name, 0)
        self._view.setActiveSheet(self._book.Sheets.getByName(name))

    def _cells(self, name):
        return self._view.ActiveSheet.getCellRangeByName(name)

    def _do(self, command, cells, **arguments):
        assert self._view.ActiveSheet.isProtected()
        self._view.select(self._cells(cells))
        self._commands.executeDispatch(self._view.Frame, f".uno:{command}", "", 0, named(**arguments))


def named(**values):
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


def connected(address):
    resolver = uno.getComponentContext().ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
    for _ in range(600):
        try:
            return resolver.resolve(f"uno:{address}StarOffice.ServiceManager")
        except NoConnectException:
            time.sleep(0.1)
    raise TimeoutError("LibreOffice did not start.")


def main(*soffice):
    address = f"pipe,name=gboh-test-{os.getpid()};urp;"
    with subprocess.Popen([*soffice, "--norestore", f"--accept={address}"]):
        office = connected(address)
        desktop = office.createInstance("com.sun.star.frame.Desktop")
        try:
            office.createInstance("com.sun.star.sheet.GlobalSheetSettings").ReplaceCellsWarning = False
            for job in json.load(sys.stdin):
                book = desktop.loadComponentFromURL(Path(job["file"]).resolve().as_uri(), "_blank", 0, ())
                for step, *arguments in job["steps"]:
                    getattr(Player(office, book), step)(*arguments)
                book.storeToURL(Path(job["saved"]).resolve().as_uri(), named(FilterName="Calc MS Excel 2007 XML"))
                book.close(True)
        finally:
            desktop.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
