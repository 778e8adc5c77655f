"""Start from one legal army, change one thing, and read the finding."""

import json
import re
from pathlib import Path

import pytest
from helpers import ARMY, edit, read, write, write_army

from gboh.disk import access

pytestmark = pytest.mark.usefixtures("drill")
FOOT = ARMY["infantry"]


def errors(result):
    return {f["code"]: f["message"] for f in result["findings"] if f["severity"] == "error"}


def test_a_legal_army(run):
    result = run("check army.toml --json").json
    assert (result["file"], result["legal"], result["status"]) == ("army.toml", True, "legal")
    assert result["spent"] == {"infantry": 194, "mounted": 281, "leaders": 100, "total": 575}
    assert result["rout"] == {"points": 64, "ratio": 35, "level": 22.4, "routs_at": 23}
    assert result["army"]["mounted"] == ["companion", "companion", "scout", "elephant"]
    assert [finding["code"] for finding in result["findings"]] == ["heroic-off"]


@pytest.mark.parametrize(
    ("change", "status", "code", "message"),
    [
        (
            {"infantry": FOOT[:-1]},
            "unfinished",
            "must-keep-buying",
            "Infantry: 18 points are left and Archer costs 12, so you must keep buying.",
        ),
        (
            {"infantry": FOOT[:2]},
            "unfinished",
            "underspent",
            "Infantry: 85 spent, but the least allowed is 175 (limit 200 - 25). Spend at least 90 more.",
        ),
        (
            {"infantry": [*FOOT, "guard"]},
            "illegal",
            "overspent",
            "Infantry: 244 spent, but the most allowed is 225 (limit 200 + 25). Drop at least 19 points.",
        ),
        (
            {"infantry": ["3 phalanx", "archer"]},
            "illegal",
            "cycle-broken",
            "Infantry: no order of buying these counters follows the cycle 1 HI, 1 LI, 1 SK. Go-around 1 needs another "
            "LI, which cannot be skipped while Peltast (25) is available and affordable. That leaves 2 HI and 1 SK "
            "with no slot. Add LI, or drop HI or SK.",
        ),
        (
            {"infantry": ["3 phalanx"]},
            "illegal",
            "dead-end",
            "Infantry: no further purchases lead to a legal finish at 175 to 225 points. Drop or change a counter.",
        ),
        (
            {"infantry": ["4 archer"]},
            "illegal",
            "over-max",
            "Infantry: the army has 4 × Archer and the Max is 3. Drop 1.",
        ),
        (
            {"infantry": ["2 phalanx", "2 guard"]},
            "illegal",
            "over-cap",
            "Infantry: Phalanx and Guard share a Max of 3 and the army has 4. Drop 1.",
        ),
        (
            {"infantry": [*FOOT, "arher"]},
            "illegal",
            "unknown-counter",
            "Infantry: Drill has no counter 'arher'. Did you mean 'archer'? It is kept (1 in the army) but not "
            "counted: replace or remove it.",
        ),
        (
            {"infantry": [*FOOT, "scout"]},
            "illegal",
            "wrong-category",
            "Infantry: Scout belongs under Mounted and is not counted here. Remove it, and buy it there.",
        ),
        (
            {"leaders": ["general"]},
            "unfinished",
            "no-commander",
            "Leaders: there is no Overall Commander. Add one: King or Regent.",
        ),
        (
            {"leaders": ["king", "regent"]},
            "illegal",
            "too-many-commanders",
            "Leaders: the army has 2 Overall Commanders (King and Regent) and may have only one. Drop 1.",
        ),
        (
            {"leaders": ["king", "prince", "mcc"]},
            "illegal",
            "same-person",
            "Leaders: King and Prince are the same person, who serves once. Keep one.",
        ),
        (
            {"leaders": ["king", "prince", "mcc"]},
            "illegal",
            "wrong-commander",
            "Leaders: Prince serves only Regent, not King. Drop him or change commander.",
        ),
        (
            {"leaders": ["king", "3 mcc"]},
            "illegal",
            "over-command",
            "Leaders: King may command 2 Macedonian Contingent Commanders (MCC) and the army has 3. Drop 1.",
        ),
        (
            {"leaders": ["king", "general"]},
            "unfinished",
            "must-keep-buying",
            "Leaders: 10 points are left and Captain costs 10, so you must keep buying.",
        ),
        (
            {"elite": {"king": "partial"}},
            "illegal",
            "elite-not-allowed",
            "Leaders: King has partial Elite Initiative, which these rules do not allow. Remove him from 'elite', or "
            "use a rules file with elite = true.",
        ),
        (
            {"elite": {"general": "full"}},
            "illegal",
            "not-elite",
            "Leaders: General cannot have Elite Initiative. Remove him from 'elite'.",
        ),
    ],
)
def test_one_fault_and_its_repair(run, change, status, code, message):
    write_army(**change)
    result = run("check army.toml --json", code=1).json
    assert (result["status"], errors(result)[code]) == (status, message)
    assert run("check army.toml --fix --json").json["repair"]["applied"]
    assert run("check army.toml --json").json["legal"]


def test_buying_ends_at_the_limit(run):
    write("rules.toml", "limits.mounted = 180\ntolerances = { mounted = 100, infantry = 0, leaders = 0 }")
    write_army(mounted=["2 companion", "2 scout"])
    assert "bought-past-limit" in errors(run("check army.toml --rules rules.toml --json", code=1).json)


def test_any_order_will_do_and_a_legal_one_is_shown(run):
    write_army(infantry=[" 2x Archer", "2 PELTAST ", "2 × phalanx"])
    assert run("check army.toml --json").json["army"]["infantry"] == FOOT


def test_the_purchases_are_told(run):
    write_army(infantry=["phalanx", "2 peltast", "phalanx", "peltast"], mounted=["2 companion", "2 scout"])
    edit("drill.toml", "max = 1, cost = 51", "max = 0, cost = 51")
    out = run("check army.toml --full").out
    assert "Go-around 1: Phalanx; Peltast; Peltast (LI instead of SK). Spent 110." in out
    assert "Go-around 1: 2 × Companion; Scout; EL skipped (used up). Spent 230." in out
    assert "Go-around 2: 2 × HC skipped (70 left, cheapest 90); Scout. Spent 280." in out
    assert "Buying stopped with 5 left: the cheapest available counter, Archer*, costs 12." in out


def test_the_suggestion_is_in_words_and_changes_nothing(run):
    write_army(infantry=[*FOOT, "guard"])
    before = read("army.toml")
    assert "Infantry: drop 1 Guard." in run("check army.toml", code=1).out
    assert read("army.toml") == before


def test_one_bad_file_does_not_stop_the_others(run):
    write_army("short.toml", leaders=[])
    lines = [json.loads(line) for line in run("check gone.toml short.toml army.toml --json", code=2).out.splitlines()]
    assert lines[0] == {"file": "gone.toml", "error": "gone.toml: there is no such file."}
    assert [line["status"] for line in lines[1:]] == ["unfinished", "legal"]
    assert "short.toml: UNFINISHED, 2 errors" in run("check short.toml army.toml", code=1).out


def test_no_rout_level_off_the_table(run):
    write_army(mounted=[])
    assert run("check army.toml --json", code=1).json["rout"] is None


def test_doctrine_has_its_own_prices(run):
    for doctrine, spent in ((False, 50), (True, 40)):
        write_army(infantry=["guard"], doctrine=doctrine)
        assert run("check army.toml --json", code=1).json["spent"]["infantry"] == spent


@pytest.mark.parametrize(("level", "spent"), [("none", 90), ("partial", 100), ("full", 120)])
def test_elite_initiative_has_three_prices(run, level, spent):
    write("rules.toml", "elite = true")
    write_army(leaders=["king", "general"], elite={"king": level})
    result = run("check army.toml --rules rules.toml --json", code=int(level == "none")).json
    assert result["spent"]["leaders"] == spent
    assert "heroic-off" not in str(result)


@pytest.mark.parametrize(
    ("rules", "points", "ratio"),
    [
        ("rout.ratio = 40", 64, 40),
        ("rout = { elephant = 5, skirmisher = 2, double_multiplier = 3 }", 64 + 3 + 2 + 14, 35),
        ("rout.multipliers = { scout = 6 }", 64 + 30, 35),
        ("limits.mounted = 330", 64, 45),
        ("limits.mounted = 330\nrout.max_bonus = 5", 64, 40),
        ("[limits]\nmounted = 1\n[limits.nation.drill]\nmounted = 330", 64, 45),
        ("prices.Elephant = 50", 64, 40),
        ("rout.steps = [{ up_to = 10, adjust = 0 }, { up_to = 100, adjust = 7 }]", 64, 42),
    ],
)
def test_a_rules_file_moves_the_numbers(run, rules, points, ratio):
    write("rules.toml", rules)
    rout = run("check army.toml --rules rules.toml --json").json["rout"]
    assert (rout["points"], rout["ratio"]) == (points, ratio)
    assert "Rules that differ from 1996" in run("check army.toml --rules rules.toml --full").out


def test_a_rules_file_names_the_nations_and_hears_of_typos(run):
    write("rules.toml", 'nations = ["greek", "persain"]\nprices.falanx = 9')
    result = run("check army.toml --rules rules.toml --json", code=1)
    assert "nation-not-allowed" in errors(result.json)
    assert "Did you mean 'persian'?" in result.err
    assert "no list has a counter 'falanx'" in result.err
    assert "do not allow" in run("build indian --rules rules.toml", code=1).err


def test_a_saved_army_survives_changes_to_its_list(run):
    run("export army.toml -o saved.toml")
    edit("drill.toml", "tq = 7, max = 3, cost = 60", "tq = 6, max = 3, cost = 61")
    edit("drill.toml", 'id = "scout"', 'aliases = ["scout"], id = "ranger"')
    edit("drill.toml", "leaders = 100", "leaders = 101")
    write("drill.toml", re.sub(r'.*id = "elephant".*\n', "", read("drill.toml")))
    result = run("check saved.toml --json", code=1).json
    found = {finding["code"]: finding["message"] for finding in result["findings"]}
    assert found["price-changed"] == "Infantry: Phalanx cost 60 when this army was saved, and costs 61 now."
    assert "tq was 7 and is 6" in found["ratings-changed"]
    assert "Elephant is not in this list. It cost 51 points." in found["unknown-counter"]
    assert "leaders limit went from 100 to 101" in found["list-changed"]
    assert result["army"]["mounted"] == ["companion", "companion", "ranger", "elephant"]
    assert result["spent"]["infantry"] == 196
    run("remove saved.toml mcc")
    assert "Elephant is not in this list. It cost 51 points." in run("check saved.toml", code=1).out


def test_other_rules_than_it_was_saved_under_give_a_notice(run):
    write("rules.toml", "elite = true")
    write("same.toml", 'name = "Plain"\nrout.ratio = 35\n[limits.nation.greek]')
    run("export army.toml -o saved.toml")
    assert "rules-changed" in run("check saved.toml --rules rules.toml").out
    assert "rules-changed" not in run("check saved.toml --rules same.toml").out


def test_the_fingerprint_follows_counters_prices_and_rules_only(run):
    def fingerprint(more=""):
        return run(f"check army.toml --json {more}").json["fingerprint"]

    first = fingerprint()
    write_army(infantry=FOOT[::-1], name="Other")
    write("rules.toml", "battle.push = true")
    assert fingerprint() == first != fingerprint("--rules rules.toml")
    edit("drill.toml", "cost = 51", "cost = 52")
    assert fingerprint() != first


def test_a_file_that_another_command_holds_keeps_no_other_from_being_fixed(run, monkeypatch):
    write_army("short.toml", leaders=["king"])
    monkeypatch.setattr(access, "WAIT_SECONDS", 0.05)
    with access.locked(Path("army.toml").resolve()):
        held, fixed = map(json.loads, run("check army.toml short.toml --fix --json", code=2).out.splitlines())
    assert "another gboh command has been changing it" in held["error"]
    assert fixed["legal"]


def test_a_misspelling_does_not_change_how_the_rest_is_repaired(run):
    foot = "carthage-levy african-li carthage-levy carthage-levy african-li balearic-slinger bruttian bruttian"
    horse = ["2 numidian-lc", "4 carthage-hc", "2 african-elephant", "celt-ln", "numidian-lc", "carthage-hc"]
    rest = ["3 bruttian", *foot.split(), "2 carthage-levy", "2 african-li", "2 balearic-slinger", "celt-mi"]
    for first in ("bruttian", "bruttianx"):
        army = {"nation": "carthaginian", "points": 1400, "infantry": [first, *rest], "mounted": horse, "leaders": []}
        write_army(f"{first}.toml", **army)
    right, misspelt = (run(f"check {name}.toml --fix --json").json for name in ("bruttian", "bruttianx"))
    assert misspelt["rout"] == right["rout"]


def test_a_repair_that_overspends_comes_with_one_that_does_not(run):
    """It costs 2,660 of 2,350. Three drops can make it legal, but it takes four to keep the usual ratio."""
    foot = ["12 macedon-ph", "5 thrace-lp", "2 mercenary-slinger", "2 macedon-archer", "agrianian"]
    horse = ["5 thessalian", "2 greek-ally-lc", "2 prodromoi", "4 companion", "companion-agema", "thessalian-elite"]
    horse += ["paeonian-lc", "macedon-lc", "asian-lc", "thrace-lc"]
    leaders = ["alexander", "parmenion", "craterus", "2 mcc"]
    write_army(nation="early-macedonian", infantry=foot, mounted=horse, leaders=leaders)
    repair = run("check army.toml --json", code=1).json["repair"]
    assert (len(repair["drop"]["mounted"]), len(repair["without_overspending"]["drop"]["mounted"])) == (3, 4)
    assert "That overspends, which lowers the Rout Ratio" in run("check army.toml --fix").out


def test_a_fix_corrects_a_misspelling_rather_than_buy_something_else(run):
    write_army(infantry=["2 Falanx", "2 peltast", "2 archer"], leaders=["king", "general", "Captain"])
    assert run("check army.toml --fix --json").json["army"]["infantry"] == FOOT
    assert 'leaders = ["king", "general", "mcc"]' in read("army.toml")


@pytest.mark.parametrize(
    "command", ["losses saved.toml", "match saved.toml army.toml", "next saved.toml", "export saved.toml -o r.txt"]
)
def test_naming_other_rules_than_its_own_never_goes_unsaid(run, command):
    write("rules.toml", "rout.ratio = 45")
    run("export army.toml -o saved.toml --rules rules.toml")
    assert not run(command).err
    assert "saved.toml: This army was saved under other rules" in run(command, "--rules", "tournament").err


def test_many_files_come_back_in_order(run):
    write_army("short.toml", leaders=[])
    printed = run("check --json army.toml gone.toml short.toml", code=2)
    lines = [(line["file"], line.get("legal")) for line in map(json.loads, printed.out.splitlines())]
    assert lines == [("army.toml", True), ("gone.toml", None), ("short.toml", False)]
    assert printed.err == "gone.toml: there is no such file.\n"


def test_a_house_split_keeps_its_name_when_only_a_tolerance_changes(run):
    write("rules.toml", "tolerances.leaders = 20")
    assert "A house split: Infantry 200" in run("check army.toml --rules rules.toml --full").out
    write("rules.toml", "limits.mounted = 290")
    assert "Limits from the house rules: Infantry 200" in run("check army.toml --rules rules.toml --full").out
