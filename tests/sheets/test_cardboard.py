"""Collections by battle, the pull list, and stand-in counters."""

import re
from collections import Counter as Tally
from pathlib import Path

import pytest
from helpers import SHIPPED, read, write, write_army
from tabs import Tab

import gboh
from gboh.armies import shipped
from gboh.armies.setup import Setup
from gboh.documents.collection_file import parse_collection
from gboh.rules.battles import home_of


@pytest.fixture
def army():
    foot = ["3 africa-ph", "4 bruttian", "2 iberian-hi"]
    write_army(nation="carthaginian", infantry=foot, mounted=[], leaders=["hannibal", "mago"], name="<b>Punic</b>")


def stand_ins(file):
    return Tally(re.findall(r'<svg .*?aria-label="(.*?)"', read(file)))


def test_battles_reuse_counters_so_the_largest_count_is_owned():
    text = 'battles = ["zama", "The Great Plains"]\n[owned]\nbruttian = 3'
    setup = Setup(shipped.catalog(), collection=parse_collection(text, "", shipped.boxes()))
    counts = {id_: number for nation in setup.lists_of_the_boxes() for id_, number in setup.owned(nation).items()}
    # Numidian horse: 5 at Zama and 4 on the Great Plains. No battle of theirs has a Macedonian phalanx.
    assert [counts[id_] for id_ in ("numidian-lc", "iberian-hi", "bruttian", "macedon-ph")] == [5, 10, 3, 0]
    assert not {"alexander", "veteran-cohort"} & set(counts)


def test_a_build_keeps_to_the_battles_owned(run):
    write("mine.toml", 'battles = ["Zama"]')
    army = run("build carthaginian --collection mine.toml --json").json["army"]
    assert not {"iberian-hi", "celt-ln", "sacred-band-hc"} & {*army["infantry"], *army["mounted"]}
    write("mine.toml", 'battles = ["Zamma"]')
    assert "Did you mean 'Zama'?" in run("build carthaginian --collection mine.toml", code=2).err


@pytest.mark.parametrize("id_", SHIPPED)
def test_every_transcribed_counter_has_its_battle_and_all_battles_together_own_its_max(id_):
    nation, battles = gboh.load_nation(id_), shipped.battles()
    for counter in nation.infantry.counters + nation.mounted.counters:
        home = home_of(counter, battles)
        assert (home is not None) == (counter.basis == "transcribed"), counter.id
        if home:
            assert counter.source.startswith(home.name) and home.pieces[counter.id].printed
            assert (
                max(one.pieces[counter.id].copies for one in battles.values() if counter.id in one.pieces)
                >= counter.max
            )


def boxes_of(run, options=""):
    run(f"pull army.toml {options} -o pull.md")
    return re.findall("(?m)^## (.*)", read("pull.md"))


def test_the_pull_list_goes_by_box_and_then_by_type_with_the_names_of_the_source(run, army):
    write("mine.toml", "[owned]\nbruttian = 1")
    assert boxes_of(run, "--collection mine.toml") == ["SPQR (model-estimated)"]
    page = read("pull.md")
    assert re.findall(r"\| (PH|HI|OC|SC) \|", page) == ["PH", "HI", "HI", "OC", "SC"]
    assert "| Bruttian | Bruttium | HI | 5 | 7 | 4 | 3 |" in page
    assert "| Iberian mercenary | Iber Merc | HI | 7 | 8 | 2 |  |" in page


@pytest.mark.parametrize(
    ("nation", "counter", "box"),
    [
        ("carthaginian", "africa-ph", "SPQR"),  # The rulebook pictures it.
        ("greek", "theban-block", "Hoplite (model-estimated)"),
        ("caesar-roman", "veteran-cohort", "Caesar: The Civil Wars (model-estimated)"),
        ("drill.toml", "phalanx", "No box that we know"),
    ],
)
def test_a_box_is_marked_as_an_estimate_unless_a_source_names_it(run, drill, nation, counter, box):
    write_army(nation=nation, infantry=[counter], mounted=[], leaders=[])
    assert boxes_of(run) == [box]


def test_the_army_of_gaugamela_is_in_one_box(run):
    run("build early-macedonian --start gaugamela -o army.toml")
    assert boxes_of(run) == ["Deluxe Alexander (model-estimated)"]


def test_every_battle_and_nation_of_ours_has_a_box():
    unnamed = [name for name, battle in shipped.battles().items() if not battle.box]
    assert sorted(shipped.likely_boxes()) == sorted([*unnamed, *SHIPPED])


def test_stand_ins_for_what_is_lacking_or_for_all(run, army):
    write("mine.toml", "[owned]\nmago = 1")
    assert "No counter is missing" in run("stand-ins army.toml --collection mine.toml -o none.html").out
    assert "Look for them in SPQR" in read("none.html")
    write("mine.toml", "[owned]\nbruttian = 1\nmago = 0")
    run("stand-ins army.toml --collection mine.toml -o some.html")
    assert stand_ins("some.html") == {"Bruttian": 3, "Mago": 1}
    assert "more of some counters than you own" in read("some.html")
    assert "Mago*" in read("some.html") and "<b>" not in read("some.html")
    run("stand-ins army.toml --all -o all.html")
    assert stand_ins("all.html").total() == 11


def test_he_may_lack_any_counter_that_no_source_shows(run, army):
    run("stand-ins army.toml -o some.html")
    assert stand_ins("some.html") == {"Mago": 1}
    run("build caesar --start pharsalus -o caesar.toml")
    run("stand-ins caesar.toml -o caesar.html")
    assert stand_ins("caesar.html").total() == len(gboh.load_army("caesar.toml").all_ids)


def test_a_stand_in_has_a_number_a_back_and_the_ratings_that_a_price_assumes(run, army):
    write("mine.toml", "[owned]\nbruttian = 1")
    run("stand-ins army.toml --collection mine.toml -o some.html")
    faces = [" ".join(re.findall(">([^<]+)</text>", face)) for face in read("some.html").split("<svg")[1:]]
    assert faces[:2] == ["Bruttian HI 2 5 7 4", "Bruttian HI 2 Moved 5 7 4"]
    assert [face.split()[2] for face in faces[:6]] == list("223344")
    assert re.fullmatch(r"Mago\* SC 1 Rng 5\* Init \d Line 1\*", faces[6]) and faces[7] == "Mago* SC 1 Finished"
    assert "which the price formula assumes" in read("some.html")


def test_the_stand_ins_of_a_game_wear_its_colours_for_either_side_or_both():
    tab = Tab().go("/play").click("start zama")
    colours = re.findall(r"--side-\d:(#\w+)", tab.answer.html)
    tab.follow("Stand-ins")
    for every, expected in (("a", colours[:1]), ("1", colours[1:]), ("both", colours)):
        assert re.findall(r'style="--nation:(#\w+)"', tab.press(None, every=every).answer.html) == expected


def test_a_mirror_match_needs_what_one_box_cannot_give_twice(run, army):
    write_army(
        "enemy.toml", nation="carthaginian", infantry=["6 africa-ph", "bruttian"], mounted=[], leaders=["hannibal"]
    )
    run("stand-ins army.toml --against enemy.toml -o both.html")
    assert stand_ins("both.html") == {"African phalanx": 3 + 6 - 7, "Hannibal": 1, "Mago": 1}
    assert "A thick frame marks the second side" in read("both.html")


def test_stand_ins_are_of_true_size(run, army, page):
    run("stand-ins army.toml --all -o all.html")
    page.emulate_media(media="print")
    page.goto(Path("all.html").resolve().as_uri())
    double, single = (page.get_by_label(name).first.bounding_box() for name in ("African phalanx", "Bruttian"))
    assert [round(n) for box in (double, single) for n in (box["width"], box["height"])] == [
        96,
        48,
        48,
        48,
    ]  # 96 an inch
