"""Prints what every command says and writes, over all nations and an event.

To show that a change keeps behaviour, run it with each version and compare:

    PYTHONPATH=path/to/version python tests/transcript.py > version.txt
"""

import contextlib
import hashlib
import io
import os
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

import steady_clock.sitecustomize  # noqa: F401 (so that a busy machine cuts no search short)

from gboh.cli import main

CASES = Path(__file__).resolve().parent / "cases"
FILES = {
    "club.toml": 'name = "Club"\nelite = true\nrout.max_bonus = 5\nprices.falanx = 9\nbattle.push = true',
    "greeks.toml": 'nations = ["greek", "persain"]\nlimits.leaders = 900',
    "owned.toml": "[owned]\nmacedon-ph = 6\ncompanion-agema = 0\nphalanx = 1\nnone-such = 1",
    "typo.toml": 'nation = "drill.toml"\ninfantry = ["4 archer", "falanx", "scout"]'
    '\nleaders = ["king", "regent", "prince"]',
    "elite.toml": 'nation = "drill.toml"\nleaders = ["king", "3 mcc"]'
    '\nelite = { king = "full", mcc = "full", x = "full" }',
    "dead.toml": 'nation = "drill.toml"\ninfantry = ["3 phalanx", "guard"]\nmounted = ["2 scout"]',
    "bad.toml": "nation = greek",
    "lost.toml": 'nation = "gre"',
    "newer.toml": "format = 2",
}
EACH_NATION = """
show {n}
show {n} --json --rules club.toml
list lint {n} --json
list export {n} -o {n}-list.toml -o {n}-list.xlsx -o {n}-list.html -o {n}-list.md
list import {n}-list.xlsx -o {n}-again.toml
build {n} --seed 1 --player Ann -o {n}.toml -o r.html -o r.xlsx -o r.txt -o r.md -o r.bbcode -o r.csv
build {n} --seed 2 --rules club.toml --elite partial --doctrine --collection owned.toml --json
build {n} --maximize rout-level --json
build {n} --maximize shock --ratio 35 --without SK
build {n} --rules greeks.toml
check {n}.toml --rules club.toml
export {n}.toml -o r.html -o r.txt --rules club.toml
losses {n}.toml
match {n}.toml drilled.toml -o m.html
match {n}.toml {n}.toml --ally-b drilled.toml
new {n} {n}-new.toml --name Mine
buy {n}-new.toml < 1 1 1 zz 99 u m 2 l 1 q
next {n}-new.toml --collection owned.toml
next {n}-new.toml --any-order --json
check {n}-new.toml
losses {n}-new.toml
complete {n}-new.toml --seed 3
undo {n}-new.toml
check {n}-new.toml --fix --json
"""
FIRST = "build drill.toml --seed 1 -o drilled.toml"
ONCE = """
--version
nations
nations --json --rules greeks.toml
compare
compare indian drill.toml --json --collection owned.toml
compare greek --rules greeks.toml
price --type HI --tq 5 --size 10
price --type XX --tq 5 --size 10
price --type HI --tq 5 --size 10 --missile 12 --ma x
price --role OC --initiative 7 --range 9 --elite --json
price --tq 5
check typo.toml elite.toml dead.toml bad.toml lost.toml newer.toml gone.toml drill.toml r.html
check typo.toml elite.toml dead.toml bad.toml --json --collection owned.toml
check typo.toml
check dead.toml --rules greeks.toml
export typo.toml -o r.txt -o r.html
export typo.toml -o r.docx
match typo.toml dead.toml
match drilled.toml drilled.toml --ally-a drilled.toml
next dead.toml
remove typo.toml falanx 2 archer
remove typo.toml 9 archer
buy typo.toml 2 phalanx phalanx phalanx
buy elite.toml general regent
buy elite.toml king --elite full
buy elite.toml general --elite full --rules club.toml
buy elite.toml --elite full
buy dead.toml scout 2
buy dead.toml p
buy dead.toml nobody
undo dead.toml
complete typo.toml
complete dead.toml
build drill.toml --with "3 phalanx"
build drill.toml --with scout --without scout
build drill.toml --without HC
build drill.toml --commander nobody
build drill.toml --ratio 33
build drill.toml --seed 2 -o drilled.toml
build nowhere
new greek x.toml --rules greeks.toml
new indian x.toml --rules greeks.toml
losses drilled.toml king 9 mcc
losses drilled.toml companion scout --json
list lint drill.toml gone.toml --rules greeks.toml
list import sheets/mixed-leaders.xlsx -o l.toml
list import sheets/mixed-leaders.xlsx -o l.toml --sheet upland
list import sheets/mixed-leaders.xlsx -o l.toml --sheet nowhere
list import sheets/errors.xlsx -o errors.toml --fit
list import sheets/footnotes.csv -o notes.toml
list lint notes.toml --fit
event new none --rules greeks.toml
event new cup --seed 1 --rounds 3 --handicap --list drill.toml
event new cup
event pair nowhere
event enter cup persian.toml --player Ann
event enter cup greek.toml --player ann
event enter cup gallic.toml --player ann --replace
event enter cup dead.toml --player Ben
event enter cup drilled.toml --player Ben
event enter cup indian.toml --player Cat
event enter cup eumenid.toml --player Dan
event enter cup pyrrhic.toml --player Eve
event enter cup pyrrhic.toml --player Fay
event drop cup Fay
event deal cup Ann Ben
event sheets cup
event pair cup --sheets
event enter cup greek.toml --player Gus
event pair cup
{results}
event pair cup --json
event drop cup Ann
event drop cup Ann
{results}
event result cup Ann=1
event result cup Anne=1 Ben=2
event pair cup
event sheets cup --round 2
event standings cup
event standings cup --json -o s.html -o s.xlsx
event new dealt --seed 1
event deal dealt A B C D E F G H I J K L M N O
event deal dealt Ann Ben
event enter dealt greek.toml --player Ann
event enter dealt greek.toml --player Cat
event hands dealt
event new drafted --seed 1
event draft drafted Ann Ben
event keep drafted Ann persian
event enter drafted greek.toml --player Ann
event keep drafted Ben greek gallic
event keep drafted Ben indian
event new sold --seed 1
event auction sold persian Ann=60 Ben=60
event auction sold persian Cat=10
event auction sold greek Cat=15
"""
PLAYERS = ("Ann", "Ben", "Cat", "Dan", "Eve")
ENDINGS = ("{a}=1 {b}=2", "{a}=10 {b}=20 --time", "--concede {a}", "{a}=5 {b}=900", "{a}=900 {b}=0 --concede {b}")
RESULTS = [f"event result cup {end.format(a=a, b=b)}" for a in PLAYERS for b in PLAYERS if a < b for end in ENDINGS]


def run(line: str, seen: dict) -> None:
    command, _, answers = line.partition(" < ")
    sys.stdin, out, errors = io.StringIO("\n".join(answers.split())), io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(errors):
        try:
            main(shlex.split(command))
        except SystemExit as stop:
            status = stop.code or 0
    text = f"$ {line}\n{out.getvalue()}{re.sub('(?m)^(?=.)', '! ', errors.getvalue())}exit {status}"
    print(re.sub(r"! Searching: .*\n", "", text).replace(str(Path.cwd()), "."))
    for path in sorted(filter(Path.is_file, Path().rglob("*"))):
        stamp = path.stat().st_mtime_ns
        if seen.get(path) != stamp:
            seen[path] = stamp
            print(f"wrote {path} {hashlib.sha256(path.read_bytes()).hexdigest()[:12]}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["GBOH_LISTS"] = "my-lists"
        shutil.copy(CASES / "drill.toml", ".")
        shutil.copytree(CASES / "sheets", "sheets")
        for name, text in FILES.items():
            Path(name).write_text(text, encoding="utf-8")
        nations = sorted(path.stem for path in (CASES.parent.parent / "lists").glob("*.toml"))
        script = [FIRST, *(EACH_NATION.format(n=id_) for id_ in nations), ONCE.format(results="\n".join(RESULTS))]
        seen: dict = {}
        for line in filter(None, "\n".join(script).splitlines()):
            run(line, seen)
