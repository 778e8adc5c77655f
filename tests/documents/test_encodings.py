"""Text files in each encoding that people save them in. What is expected is always the text that was encoded."""

import contextlib
import gzip
import html
from pathlib import Path

import pytest
from helpers import ROOT, edit, read, write, write_army
from sheet_files import imported, rows
from tabs import Tab

import gboh
from gboh.documents.text import decode
from gboh.errors import InputError

NAMES = [
    *("Hoplites", "Épire", "Créée", "Troupes d’élite, première ligne", "Bogenschützen", "Fußvolk", "Hyökkääjä"),
    *("¡Caballería númida!", "Šimon Žižka", "Jeźdźcy z Łodzi", "Ὁπλῖται", "Гоплиты", "重装歩兵"),
    *("“Silver Shields”", "Sparta – 3 × PH", "½ — ¼ €", "Men\xa0at\xa0arms", "Elephants 🐘", "★☆", "~™✗è", "8¹"),
]
SHAPES = [
    'format = 1\nname = "@"\n',
    'name = "@"\n',
    'name = "@"\npoints = 1200\nelite = true',
    '# @\nnation = "greek"\nplayer = "@"\ninfantry = [\n' + '  "3 athens-hi",\n' * 20 + "]\n",
    '# encoding = "cp1252"\nname = "@"\n',
    '# charset=utf-8\nname = "@"\n',
    "Type;Name;TQ;Size\nHI;@;6;10\n",
    "Type,Name,TQ,Size\n" + "HI,@,6,10\n" * 300,
    "*\t\t4.5\t(3)\t$12\t-\t4/5\n" * 9 + "@\t\t\t\t\t\t\n",
    ";;;;;;;;\n" * 400 + "@;;;;;;;;\n",
    read(ROOT / "lists" / "greek.toml").encode("ascii", "ignore").decode() + "# @\n",
]
WIDE = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
SHEET = "Type;Name;TQ;Size\nHI;Épire;6;10\n"
NO_TEXT = "this is not a text file, or it is damaged or cut off."
UNMARKED = (
    "this text is in UTF-16 or UTF-32, and lacks the byte-order mark that says so. "
    "Open it in a text editor, and save it again as UTF-8."
)
UNKNOWN = (
    "this text is in an encoding that gboh does not know. "
    "Open it in a text editor, check its accents, and save it again as UTF-8."
)


@pytest.mark.parametrize(
    ("encoding", "mark"), [("cp1252", ""), ("utf-8", ""), *((encoding, "\ufeff") for encoding in ("utf-8", *WIDE))]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_text_is_read_as_it_was_saved(encoding, mark, line_end):
    saved = {}
    for text in (shape.replace("@", name) for shape in SHAPES for name in NAMES):
        with contextlib.suppress(UnicodeEncodeError):
            saved[text] = (mark + text.replace("\n", line_end)).encode(encoding)
    assert len(saved) >= 130
    assert [text[:80] for text, data in saved.items() if decode(data, "file") != text] == []


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_one_accent_at_the_end_of_a_large_file(encoding):
    text = "HI;Hoplites;6;10\n" * 100_000 + "HI;Épire;6;10\n"
    assert decode(text.encode(encoding), "file")[-14:] == "HI;Épire;6;10\n"


@pytest.mark.parametrize("text", ["x", "{}", "é\n\n", "\u200bgboh", "重装"])
def test_a_tiny_file(text):
    assert decode(text.encode(), "file") == text


@pytest.mark.parametrize(
    ("data", "message"),
    [
        *((text.encode(encoding), "the file is empty.") for text in ("", " \r\n") for encoding in ("utf-8", "utf-16")),
        (b"\xef\xbb\xbf", "the file is empty."),
        (bytes(512), NO_TEXT),
        (b"\0\1\2\0", NO_TEXT),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", NO_TEXT),
        (gzip.compress(SHEET.encode(), mtime=0), NO_TEXT),
        (SHEET.encode() + b"\0", NO_TEXT),
        (SHEET.encode() + bytes(101), NO_TEXT),
        (SHEET.encode("utf-16")[:-1], NO_TEXT),
        (SHEET.encode("utf-32")[:-2], NO_TEXT),
        *((SHEET.encode(encoding), UNMARKED) for encoding in WIDE),
        (SHEET.encode("utf-8-sig").partition(b"\x89")[0], UNKNOWN),
        ('name = "légère"\n'.encode("mac-roman"), UNKNOWN),
        ('name = "légères"\n'.encode("mac-roman"), UNKNOWN),
    ],
    ids=lambda value: repr(value[:12]),
)
def test_what_is_no_text_is_refused(data, message):
    with pytest.raises(InputError) as refusal:
        decode(data, "file")
    assert str(refusal.value) == f"file: {message}"


def test_an_army_from_an_old_mac_opens_once_it_is_saved_again(run, drill):
    write_army(name="Armée légère")
    text = read("army.toml")
    Path("army.toml").write_bytes(text.encode("mac-roman"))
    assert UNKNOWN in run("check army.toml", code=2).err
    Path("army.toml").write_bytes(text.encode())
    assert "Armée légère" in run("export army.toml -o army.txt").out + read("army.txt")


def test_the_encoding_of_an_army_and_its_list_can_be_named(run, drill, monkeypatch):
    write_army(name="Armée légère")
    edit("drill.toml", "Phalanx", "Phalange légère")
    for file in ("army.toml", "drill.toml"):
        Path(file).write_bytes(read(file).encode("mac-roman"))
    write("club.toml", 'name = "Épée"')
    assert "set GBOH_ENCODING" in run("check army.toml", code=2).err
    monkeypatch.setenv("GBOH_ENCODING", "mac-roman")
    said = run("check army.toml --rules club.toml --full").out
    assert [name for name in ("Armée légère", "Phalange légère", "Épée") if name not in said] == []
    run("remove army.toml scout")
    assert "Armée légère" in read("army.toml")


@pytest.mark.parametrize("text", ["# André\n", "Müller", 'name = "Zoë"', 'name = "Zoë" '])
def test_a_short_file_in_windows_1252(text):
    assert decode(text.encode("cp1252"), "file") == text


@pytest.fixture
def polish(drill):
    """An army in Windows-1250, and what is to be said of it."""
    write_army(nation="greek", infantry=[], mounted=[], leaders=[], player="Łukasz Wałęsa")
    Path("army.toml").write_bytes(read("army.toml").encode("cp1250"))
    return 'army.toml: this file is not in Unicode. It was read as cp1252, which gives "£ukasz" and "Wa³êsa". Open it'


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("check army.toml", 1),
        ("export army.toml -o r.txt", 0),
        ("complete army.toml", 0),
        ("event enter cup army.toml", 1),
    ],
)
def test_a_command_shows_once_how_it_has_read_the_accents(run, polish, command, status):
    run("event new cup")
    assert run(command, code=status).err.count(polish) == 1


def test_so_it_does_for_rules_a_list_and_a_collection(run, drill):
    edit("drill.toml", "Phalanx", "Phalange légère")
    for file, text in {
        "drill.toml": read("drill.toml"),
        "club.toml": 'name = "Épée"',
        "own.toml": "[owned] # André",
    }.items():
        Path(file).write_bytes(text.encode("cp1252"))
    said = run("check army.toml --rules club.toml --collection own.toml").err
    assert [word for word in ("légère", "Épée", "André") if f'which gives "{word}"' not in said] == []


def test_so_do_a_program_and_the_app(polish):
    with pytest.warns(UnicodeWarning, match=polish):
        gboh.load_army("army.toml")
    file = ("army.toml", Path("army.toml").read_bytes())
    assert polish in html.unescape(Tab().press("/open", file=file).answer.notice)
    assert not Tab().press("/open", file=("army.toml", file[1].decode("cp1250").encode())).answer.notice


def sheet(encoding, *names):
    text = "Type;Name;TQ;Size\r\n" + "".join(f"HI;{name};6;10\r\n" for name in names)
    Path("in.csv").write_bytes(text.encode(encoding))
    return "in.csv"


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *(("mac-roman", name) for name in ("Épire", "Cavalerie légère", "Troupes d’élite", "Bogenschützen")),
        ("Windows-1250", "Jeźdźcy z Łodzi"),
        ("cp1253", "Πελτασταί"),
        ("cp852", "Šimon Žižka"),
        ("utf-16-le", "Hoplites"),
        ("UTF-16", "Épire"),
    ],
)
def test_a_sheet_is_read_in_the_encoding_that_is_named(run, encoding, name):
    data, _ = imported(run, sheet(encoding, name), f"--encoding {encoding}")
    assert rows(data, "name") == [(name,)]


@pytest.mark.parametrize(
    ("option", "problem"),
    [
        ("", "in.csv: this text is in an encoding that gboh does not know."),
        ("--encoding utf-8", "in.csv: this cannot be read in an encoding named 'utf-8'."),
        ("--encoding utf-16", "in.csv: this cannot be read in an encoding named 'utf-16'."),
        *(
            (f"--encoding {name}", f"in.csv: this cannot be read in an encoding named '{name}'.")
            for name in ("klingon", "base64")
        ),
    ],
)
def test_an_encoding_that_does_not_fit_is_refused_with_the_way_out(run, option, problem):
    said = run(f"list import {sheet('mac-roman', 'Cavalerie légère')} -o out.toml {option}", code=2).err
    assert f"{problem} Name the file's encoding: --encoding mac-roman" in said
    assert not Path("out.toml").exists()


@pytest.mark.parametrize(
    ("encoding", "option", "shown"),
    [
        ("cp1252", "", 'cp1252, which gives "Vélites" and "Épire"'),
        ("mac-roman", "", 'cp1252, which gives "VŽlites" and "ƒpire"'),
        ("mac-roman", "--encoding macintosh", 'mac-roman, which gives "Vélites" and "Épire"'),
    ],
)
def test_the_report_shows_accented_names_as_they_were_read(run, encoding, option, shown):
    _, summary = imported(run, sheet(encoding, "Vélites", "Hoplites", "Épire", "Vélites"), option)
    way_out = "Do they look wrong? Name the file's encoding: --encoding mac-roman"
    assert f"in.csv was read as {shown}. {way_out}" in " ".join(summary.split())


def test_the_report_counts_the_accented_names_that_it_has_no_room_for(run):
    _, summary = imported(run, sheet("cp1252", *(f"Épire {number}" for number in range(1, 16))))
    assert '"Épire 12" and 3 more.' in " ".join(summary.split())


@pytest.mark.parametrize(("encoding", "name"), [("utf-8", "Épire"), ("utf-16", "Épire"), ("cp1252", "Hoplites")])
def test_the_report_says_nothing_of_accents_that_are_beyond_doubt(run, encoding, name):
    assert "accents" not in imported(run, sheet(encoding, name))[1]


def test_the_app_reads_a_list_file_from_an_old_mac(drill):
    file = ("drill.toml", f'notes = ["Armée légère"]\n{read("drill.toml")}'.encode("mac-roman"))
    assert "choose its encoding under" in Tab().press("/lists", "import", file=file).problem
    tab = Tab().press("/lists", "import", file=file, encoding="mac-roman")
    assert "Armée légère" in tab.answer.html
