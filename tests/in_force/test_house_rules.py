"""Formats, and prices to taste."""

import pytest
from helpers import FORMULA, ROOT, read, write, write_army

import gboh
from gboh.documents.packs import parse_pack
from gboh.documents.rules_file import rules_text


def costs(run, nation, rules):
    write("taste.toml", rules)
    data = run("show --json --rules taste.toml", nation).json
    return {row["id"]: row["cost"] for part in ("infantry", "mounted", "leaders") for row in data[part]["counters"]}


def test_a_tournament_army_gains_nothing_by_underspending(run):
    best = run("build persian --maximize rout-level --rules tournament --json").json
    assert (best["rout"]["ratio"], best["judged_by"]["rules"]["name"]) == (35, "Tournament")


def test_the_other_formats(run):
    assert run("build gallic --rules evening --json").json["judged_by"]["points"] == 1400
    assert run("build carthaginian --rules ELITE --elite full --json").json["elite"] == {"hannibal": "full"}
    for out in (run("event new cup").out, run("rules formats").out):
        assert all(name in out for name in ("tournament", "evening", "elite"))
    run("event new evening-cup --rules evening")
    assert gboh.load_rules("evening-cup/rules.toml").rules.points == 1400


def test_a_file_counts_before_a_format_and_a_misspelling_gets_the_names(run):
    write("tournament", "points = 1234")
    assert run("build greek --rules tournament --json").json["judged_by"]["points"] == 1234
    assert "Did you mean 'evening'?" in run("build greek --rules evning", code=2).err


def test_cavalry_ten_percent_cheaper_takes_one_line(run):
    before, after = costs(run, "persian", "format = 1"), costs(run, "persian", "price_changes.cavalry = -10")
    assert (before["kinsmen"], after["kinsmen"]) == (87, 78)  # (28 + 5) × 1.2 × 2.2, less 10%
    assert [after[id_] for id_ in ("persian-elephant", "persian-chariot", "immortals")] == [
        before[id_] for id_ in ("persian-elephant", "persian-chariot", "immortals")
    ]


def test_changes_multiply_and_a_fixed_price_wins(run, drill):
    rules = "price_changes = { hc = 50, Mounted = -10, drill = 100, leaders = -50 }\nprices = { scout = 7 }"
    before, after = costs(run, "drill.toml", "format = 1"), costs(run, "drill.toml", rules)
    assert (before["companion"], after["companion"]) == (90, 243)  # × 1.5 × 0.9 × 2
    assert (after["scout"], after["phalanx"], after["king"]) == (7, 2 * before["phalanx"], before["king"])


@pytest.mark.parametrize(("fixed", "prices"), [("55", [55, 65, 85]), ("[55, 58, 99]", [55, 58, 99])])
def test_elite_initiative_is_paid_for_on_top_of_a_fixed_price(run, drill, fixed, prices):
    """The list has the King at 60, 70 and 90. Given one price, his other two move by as many points."""
    assert costs(run, "drill.toml", f"elite = true\nprices.king = {fixed}")["king"] == prices
    write_army(leaders=["king", "general", "mcc"], elite={"king": "partial"})
    assert run("check army.toml --rules taste.toml --json").json["spent"]["leaders"] == prices[1] + 30 + 10


def test_the_formulas_weights(run, drill):
    after = costs(run, "early-macedonian", "[weights]\ntq = 5\ntype.HI = 1.0\nleaders.role.MCC = 0.9")
    assert after["greek-ally"] == 5 * 5 + 10
    assert after["mcc"] == 36  # (12 + 9 + 10 + 4 + 2 + 3) × 0.9
    assert run("price --type HI --tq 5 --size 10 --rules taste.toml --json").json["cost"] == 35
    assert costs(run, "drill.toml", "weights.tq = 9")["phalanx"] == 60  # The list's own price stands.


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("weights.tqq = 5", "weights.tqq: unknown key. Did you mean 'tq'?"),
        ("weights.type.HC = nan", "a weight is a number from 0 to 100"),
        ("weights.type = 2", "expected a table"),
        ("weights.leaders.elite.full = 1", "full no less"),
        ("price_changes.HC = -100", "from -90 to 900"),
        ("boxes = 0", "from 1 to 20"),
    ],
)
def test_bad_rules_are_named(run, rules, message):
    write("bad.toml", rules)
    assert message in run("build greek --rules bad.toml", code=2).err


def test_a_misspelt_kind_is_warned_of(run):
    write("taste.toml", "price_changes.cavlry = -10")
    assert "Did you mean 'cavalry'?" in run("build greek --rules taste.toml").err


def test_the_page_of_old_and_new_prices_says_who_is_still_playable(run):
    write("taste.toml", "price_changes.cavalry = -50")
    run("rules show taste.toml -o page.md")
    page = read("page.md")
    assert "| Kinsmen | HC | 87 | 44 |" in page
    assert "| Early Macedonian | NO |" in page  # All its horse then costs about 800.
    assert "| Persian | yes |" in page
    assert "cavalry 50% cheaper" in run("build persian --rules taste.toml --full").out


def test_rules_are_written_as_they_were_read():
    text = read(ROOT / "docs" / "files.md").split("```toml\n")[3].split("```")[0].replace("\n# ", "\n")
    rules = parse_pack(text, "", FORMULA).rules
    assert rules.weights and rules.price_changes and rules.nation_limits
    assert parse_pack(rules_text(rules), "", FORMULA).rules == rules
