"""Which rules and which list judge an army: each way to open one against each thing that it can carry.

Ann sends armies of Caesar's. Ben opens them, and has a correction of that list and house rules of his own.
"""

import contextlib
import re
import shutil
import tempfile
from pathlib import Path

import pytest
from builder_pages import ServedTab
from helpers import CASES, EXAMPLES, SHIPPED, edit, read, server, write
from hypothesis import given, settings
from hypothesis import strategies as st
from tabs import Tab

import gboh

REFUSED = None
ANNS_ARMIES = {
    "nothing": "caesar",
    "rules": "caesar --rules Ann-rules.toml",
    "a correction": "Ann.toml",
    "both": "Ann.toml --rules Ann-rules.toml",
    "a nation": "drill.toml",
    "only its rules' fingerprint": "caesar --rules Ann-rules.toml",
}
# Whose rules and whose list count, for each of those armies in turn. The drill list names no author.
JUDGED_BY = {
    "as built": ["1996 ours", "Ann ours", "1996 Ann", "Ann Ann", "1996 drill", "1996 ours"],
    "as built, on Ben's server": ["1996 ours", "Ann ours", "1996 Ann", "Ann Ann", "1996 drill", "Ben ours"],
    "under Ben's": ["Ben Ben", "Ben Ben", "Ben Ben", "Ben Ben", "Ben drill", "Ben Ben"],
    "in Ben's event": ["Ben Ben", "Ben Ben", "Ben Ben", "Ben Ben", REFUSED, "Ben Ben"],
    "the standard game": ["1996 ours", "1996 ours", "1996 ours", "1996 ours", REFUSED, "1996 ours"],
}
LOST_RULES = pytest.mark.parametrize("army", ["only its rules' fingerprint"], indirect=True)


def each_army(way):
    cases = list(zip(ANNS_ARMIES, JUDGED_BY[way], strict=True))
    return pytest.mark.parametrize(("army", "expected"), cases, indirect=["army"])


@pytest.fixture
def army(request, run):
    """Her army as sent.toml, without the file of its list. The value is its link's query."""
    shutil.copy(CASES / "drill.toml", "drill.toml")
    for name, hexes, game in (("Ann", 18, "spqr"), ("Ben", 19, "alexander")):  # so that their fingerprints differ
        write(f"{name}-rules.toml", f'name = "{name}"\nbattle.deploy_to = {hexes}')
        run(f"list export caesar -o {name}.toml")
        edit(f"{name}.toml", "format = 2", f'corrects = "caesar-roman"\nauthor = "{name}"')
        edit(f"{name}.toml", 'game = "caesar"', f'game = "{game}"')
    run(f"build {ANNS_ARMIES[request.param]} --seed 1 -o sent.toml")
    if "fingerprint" in request.param:
        write("sent.toml", re.sub(r"own_rules = .*", "", read("sent.toml")))
    for file in ("Ann.toml", "drill.toml"):
        Path(file).unlink()
    saved = dict(re.findall(r'(?m)^(list|own_\w+|\w+_fingerprint) = "(.*)"', read("sent.toml")))
    keys = {"list": "nation", "list_fingerprint": "list", "rules_fingerprint": "rules"}
    return "&".join(f"{keys.get(key, key)}={value}" for key, value in saved.items())


@pytest.fixture
def bens_list(army):
    write("my-lists/Ben.toml", read("Ben.toml"))


def whose(text):
    """The rules and the list that a verdict names."""
    rules, list_ = re.search(r"(?i)judged by (.+?) and (.+?list)", " ".join(text.split())).groups()
    lists = {"the list": "ours", "a player's own list": "drill"}
    return " ".join([re.search("1996|Ann|Ben", rules)[0], lists.get(list_, list_[:3])])


def printed(client, address):
    return client.get(address.replace("/army?", "/download/txt?")).text


@each_army("as built")
def test_a_command_judges_an_army_as_its_sender_did(run, bens_list, expected):
    assert whose(run("check sent.toml").out) == expected


@each_army("as built")
def test_so_does_a_program(run, bens_list, expected):
    judged_by = gboh.check(gboh.load_army("sent.toml")).to_json()["judged_by"]
    assert judged_by == run("check sent.toml --json").json["judged_by"]
    assert (judged_by["rules"]["name"] or "1996") == expected.split()[0]


@each_army("as built")
def test_so_does_the_app(army, expected):
    tab = Tab().go("/rules").type({"name": "Ben", "boxes": "2"}).go(f"/army?{army}")
    assert "Ben" not in tab.text.partition("Judge it by my rules and list")[0].partition("See ")[0]
    if "own_rules" in army or "rules=4413-6fa3" in army:
        assert whose(tab.go(f"/roster?{army}").text) == expected


@each_army("as built, on Ben's server")
def test_so_does_a_server_with_rules_and_a_list_of_its_own(army, bens_list, expected):
    rules = gboh.load_rules("Ben-rules.toml").rules
    client = server(rules=rules).test_client()
    opened = ServedTab(rules=rules).press("/open", file=("sent.toml", Path("sent.toml").read_bytes()))
    address = (opened if opened.answer.address else opened.follow("Open the army")).answer.address
    assert whose(printed(client, address)) == whose(printed(client, f"/army?{army}")) == expected


@each_army("under Ben's")
def test_rules_that_a_command_names_count_with_its_lists(run, bens_list, expected):
    assert whose(run("check sent.toml --rules Ben-rules.toml").out) == expected


@each_army("under Ben's")
def test_an_army_moves_to_the_players_own_rules_and_list(run, army, expected):
    pack = run("rules pack --rules Ben-rules.toml --list Ben.toml").out
    tab = Tab().press("/open", code=pack).click("accept").go(f"/army?{army}").click("adopt")
    assert whose(tab.go(tab.answer.address.replace("/army", "/roster")).text) == expected


@each_army("in Ben's event")
def test_an_event_judges_by_what_it_has_frozen(run, bens_list, expected):
    run("event new cup --rules Ben-rules.toml")
    shutil.rmtree("my-lists")
    said = run("event enter cup sent.toml --player Ann", code=0 if expected else 2)
    assert whose(said.out) == expected if expected else "the event has no list for Drill" in said.err


@each_army("the standard game")
def test_a_referee_asks_for_the_standard_game(run, bens_list, expected):
    said = run("check sent.toml --rules 1996", code=0 if expected else 2)
    assert whose(said.out) == expected if expected else "the standard game has no list for Drill" in said.err


def test_the_standard_game_has_the_usual_size_and_no_list_file(run):
    run("list export greek -o greek.toml")
    edit("greek.toml", "tq = 9", "tq = 8")
    run("build greek.toml --points 1200 --seed 1 -o small.toml")
    assert run("check small.toml --rules 1996 --json", code=1).json["judged_by"]["standard"]
    judged_by = run("check small.toml --rules 1996 --points 1500 --json", code=1).json["judged_by"]
    assert (judged_by["points"], judged_by["rules"]["standard"], judged_by["list"]["shipped"]) == (1500, True, True)
    fixed = run("check small.toml --rules 1996 --fix --json").json
    again = run("check small.toml --json").json
    assert (again["judged_by"]["standard"], again["rout"], again["changes"]) == (True, fixed["rout"], [])


@each_army("as built")
def test_the_line_that_says_legal_names_all_but_the_standard_game(run, army, expected):
    for files in ("sent.toml", "sent.toml sent.toml"):
        line = re.search("sent.toml: LEGAL.*", run(f"check {files}").out)[0]
        assert whose(line) == expected if expected != "1996 ours" else "udged" not in line


@pytest.mark.parametrize("army", ["nothing", "rules", "only its rules' fingerprint"], indirect=True)
def test_a_referee_who_has_named_rules_is_not_asked_to(run, army):
    assert "add --rules" not in "".join(run("check sent.toml --rules Ben-rules.toml"))


@pytest.mark.parametrize("army", ["nothing", "both"], indirect=True)
@pytest.mark.parametrize("rules", ["1996", "Ben-rules.toml", "pack.toml"])
def test_rules_that_a_program_names_count_as_they_do_in_a_command(run, army, rules):
    run("rules pack --rules Ben-rules.toml --list Ben.toml -o pack.toml")
    edit("sent.toml", "infantry = [", "points = 1000\ninfantry = [")
    said = run(f"check sent.toml --json --rules {rules}", code=int(rules != "1996")).json
    verdict = gboh.check(gboh.load_army("sent.toml"), gboh.load_rules(rules)).to_json()
    assert all(verdict[key] == said[key] for key in ("judged_by", "status", "fingerprint"))
    assert gboh.build("caesar", gboh.load_rules(rules)).nation.author == "Ben" * (rules == "pack.toml")


@pytest.mark.parametrize("army", ["nothing", "rules", "a correction", "both"], indirect=True)
@pytest.mark.parametrize("rules", ["1996", "Ben-rules.toml"])
def test_undo_takes_back_a_move_to_other_rules_another_list_and_size(run, army, rules):
    edit("sent.toml", "infantry = [", "points = 2000\ninfantry = [")
    before = run("check sent.toml --json", code=1).json
    run(f"remove sent.toml {before['army']['leaders'][0]} --rules {rules}")
    run(f"remove sent.toml {before['army']['mounted'][0]}")
    assert run("check sent.toml --json", code=1).json["judged_by"] != before["judged_by"]
    run("undo sent.toml")
    run("undo sent.toml")
    after = run("check sent.toml --json", code=1).json
    assert all(after[key] == before[key] for key in ("judged_by", "army", "spent", "fingerprint"))


@pytest.mark.parametrize("file", ["drill.toml", "my-lists/drill.toml"])
def test_a_list_file_that_an_army_names_counts_as_it_is_today(run, file):
    write(file, read(CASES / "drill.toml"))
    run(f"build {file.replace('my-lists/drill.toml', 'drill')} --with scout --seed 1 -o a.toml -o a.html")
    built = run("check a.toml --json").json["spent"]["mounted"]
    edit(file, "max = 1, cost = 51", "max = 1, cost = 52")
    edit(file, "cost = 50 }", "cost = 51 }")
    assert run("check a.toml --json").json["spent"]["mounted"] > built
    assert run("check a.html --json").json["spent"]["mounted"] == built  # A roster names no file.


def test_a_friends_nation_is_not_taken_for_mine_of_the_same_name(run):
    write("my-lists/drill.toml", 'author = "Ann"\n' + read(CASES / "drill.toml"))
    built = run("build drill --with scout --seed 1 -o a.toml --json").json["spent"]
    edit("my-lists/drill.toml", '"Ann"', '"Ben"')
    edit("my-lists/drill.toml", "cost = 50 }", "cost = 51 }")
    assert run("check a.toml --json").json["spent"] == built


@LOST_RULES
@pytest.mark.parametrize(
    "command",
    [
        *("export sent.toml -o new.html", "export sent.toml -o new.toml", "match sent.toml sent.toml -o new.html"),
        *("remove sent.toml caesar", "buy sent.toml", "complete sent.toml", "losses sent.toml"),
    ],
)
def test_an_army_without_its_rules_is_neither_saved_nor_printed_until_rules_are_named(run, army, command):
    before = read("sent.toml")
    assert "does not carry them. Say which rules are to judge it: add --rules" in run(command, code=2).err
    assert (read("sent.toml"), list(Path().glob("new.*"))) == (before, [])
    run(command.replace("buy sent.toml", "next sent.toml"), "--rules", "1996")


@pytest.mark.parametrize("army", ["rules", "only its rules' fingerprint"], indirect=True)
def test_a_finished_army_moves_to_the_rules_that_complete_names(run, army):
    counters = run("check sent.toml --json").json["army"]
    run("complete sent.toml --rules 1996")
    assert whose(run("export sent.toml -o r.txt").out + read("r.txt")) == "1996 ours"
    assert run("check sent.toml --json").json["army"] == counters


@LOST_RULES
def test_nor_by_a_fix_a_program_or_the_app(run, army):
    assert "saved under other rules than those of 1996" in run("check sent.toml").out
    edit("sent.toml", "leaders = [", 'leaders = ["nobody",')
    before, loaded = read("sent.toml"), gboh.load_army("sent.toml")
    assert "does not carry them" in run("check sent.toml --fix", code=2).err
    for write_it, name in ((gboh.save_army, "new.toml"), (gboh.export, "new.html")):
        with pytest.raises(gboh.InputError, match="does not carry them"):
            write_it(loaded, name)
        write_it(loaded, name, gboh.load_rules("1996"))
    assert read("sent.toml") == before

    tab = Tab().go(f"/army?{army}")
    assert "does not carry them" in tab.click("finish").text
    assert "does not carry them" in Tab().go(tab.answer.address.replace("/army", "/roster")).problem
    assert "LEGAL" in tab.go(tab.click("adopt").click("finish").answer.address.replace("/army", "/roster")).text


def test_in_a_match_each_army_keeps_its_level_and_one_set_of_battle_rules_counts(run):
    write("half.toml", "rout.ratio = 50")
    write("push.toml", "battle.push = true")
    levels = [
        run(f"build greek --rules {rules} --seed 1 -o {name}.toml -o {name}.txt --json").json["rout"]["routs_at"]
        for name, rules in (("a", "1996"), ("b", "half.toml"), ("c", "push.toml"))
    ]
    assert [side["routs_at"] for side in run("match a.toml b.toml --json").json["sides"]] == levels[:2]
    assert "different rules of battle" in run("match a.toml c.toml", code=2).err
    assert "Both sides play the Push" in run("match a.toml c.toml --rules push.toml").out
    pushing = Tab().press("/open", code=run("rules pack --rules push.toml").out).click("accept")
    for tab, push in ((Tab(), "No Push"), (pushing, "Both sides play the Push")):
        tab.press("/match", a1_code=read("c.txt"), b1_code=read("a.txt"))
        assert push in tab.text and "that you have set under Club, House rules" in tab.text


GAMES = [
    "",
    "--rules tournament",
    "--rules evening",
    "--rules club.toml",
    "--points 1500",
    "--rules club.toml --doctrine",
]
FORMS = ["toml", "html", "xlsx", "txt", "md", "bbcode", "csv"]


def _exported(run, file, to):
    run("export", file, "-o", to)


def _by_a_program(run, file, to):
    (gboh.save_army if to.suffix == ".toml" else gboh.export)(gboh.load_army(file), to)


def _address_in_the_app(file):
    return ServedTab().press("/open", file=(file.name, file.read_bytes())).answer.address


def _through_the_app(run, file, to):
    address = _address_in_the_app(file).replace("/army?", f"/download/{to.suffix[1:]}?")
    to.write_bytes(server().test_client().get(address).data)


def _as_a_link(run, file, to):
    run("export", f"http://localhost{_address_in_the_app(file)}", "-o", to)


def _edited_and_taken_back(run, file, to):
    army = to.with_name("edited.toml")
    run("export", file, "-o", army)
    run("remove", army, gboh.load_army(army).leaders[0])
    run("undo", army)
    run("check --fix", army)
    run("export", army, "-o", to)


STEPS = [_exported, _by_a_program, _through_the_app, _as_a_link, _edited_and_taken_back]


def figures(verdict):
    return {key: verdict[key] for key in ("legal", "spent", "rout", "army", "elite", "fingerprint", "judged_by")}


@pytest.mark.slow
def test_an_army_has_the_same_figures_after_any_chain_of_saving_exporting_and_opening(run):
    """It is built on one computer, and each step is on another that has neither its rules nor its list."""
    shutil.copy(CASES / "drill.toml", "drill.toml")
    write("club.toml", "elite = true\nrout.ratio = 42\nrout.max_bonus = 0\nprice_changes.infantry = -15")
    run("list export caesar -o mine.toml")
    edit("mine.toml", "format = 2", 'corrects = "caesar-roman"\nauthor = "Ann"')
    edit("mine.toml", "tq = 7", "tq = 6")
    on_our_lists = st.tuples(st.sampled_from([*SHIPPED, "../mine.toml"]), st.sampled_from(GAMES))
    chains = st.lists(st.tuples(st.sampled_from(STEPS), st.sampled_from(FORMS)), min_size=1, max_size=4)

    @settings(max_examples=EXAMPLES * 4 // 15)
    @given(on_our_lists | st.tuples(st.just("../drill.toml"), st.sampled_from(GAMES[::3])), st.integers(0, 99), chains)
    def trial(game, seed, chain):
        with tempfile.TemporaryDirectory(dir=".") as folder, contextlib.chdir(folder):
            line = f"build {' '.join(game).replace('club', '../club')} --seed {seed} -o first/army.toml --json"
            built, file = figures(run(line).json), Path("first/army.toml")
            for number, (step, form) in enumerate(chain):
                sent, to = Path("sent/by/mail", str(number), file.name), Path("kept", str(number), f"army.{form}")
                for one in (sent, to):
                    one.parent.mkdir(parents=True)
                step(run, shutil.copy(file, sent), to)
                file = to
                assert figures(run("check --json", file).json) == built
                assert figures(gboh.check(gboh.load_army(to)).to_json()) == built
                if form not in ("toml", "xlsx", "csv"):
                    assert re.search(rf"(?i)routs at\s*{built['rout']['routs_at']}\b", re.sub("<.*?>", "", read(to)))

    trial()
