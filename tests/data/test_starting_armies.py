"""A starting army is true to the battle that it is named for, and has the officers that its troops need."""

from collections import Counter as Tally

import pytest
from helpers import SHIPPED, write

import gboh
from gboh.armies import shipped

ARMIES = {
    f"{nation} {id_}": one.army
    for nation in SHIPPED
    for id_, one in shipped.starting_armies(gboh.load_nation(nation)).items()
}
NAMED_FOR_NO_BATTLE = {"carthaginian army-of-spain", "persian western-satrapies", "republican-roman fifth-legion"}
# The commander, the officers whom the army must have, and the list's other officers who were there.
# They are from the published scenarios where a source gives the staff, and otherwise from history.
STAFFS = {
    "antigonid gabiene": ("antigonus", "young-demetrius peithon", "nearchus hippostratus nicanor"),
    "antigonid gaza": ("demetrius", "peithon andronicus boeotus", ""),
    "caesar-roman bibracte": ("caesar", "", "labienus"),
    "caesar-roman pharsalus": ("caesar", "mark-antony", "publius-sulla domitius-calvinus"),
    "carthaginian cannae": ("hannibal", "maharbal hasdrubal", "hanno mago"),
    # No source names his officers at Zama. Hasdrubal and Mago were dead, and Maharbal is last heard of in Italy.
    "carthaginian zama": ("hannibal", "", "hanno hamilcar bostar"),
    "early-macedonian chaeronea": ("philip", "young-alexander parmenion", ""),
    "early-macedonian gaugamela": ("alexander", "parmenion craterus", "coenus"),
    "early-macedonian granicus": ("alexander", "parmenion", "craterus coenus"),
    "eumenid gabiene": ("eumenes", "old-antigenes teutamus", "eudamus philip-satrap"),
    "eumenid gabiene-left-wing": ("eumenes", "eudamus", "old-antigenes teutamus philip-satrap"),
    "gallic alesia": ("vercingetorix", "commius vercassivellaunus", ""),
    "gallic gergovia": ("vercingetorix", "", "gallic-chief"),
    "greek chaeronea": ("theagenes", "chares demosthenes", ""),
    "greek crocus-field": ("onomarchus", "phayllus", "lycophron mnaseas"),
    "greek leuctra": ("epaminondas", "pelopidas", ""),
    "indian hydaspes": ("porus", "spitaces", "meroes abisares"),
    "indian hydaspes-vanguard": ("porus", "spitaces", "meroes abisares"),
    "late-macedonian arigaeum": ("alexander", "ptolemy leonnatus", ""),
    "late-macedonian hydaspes": ("alexander", "craterus coenus", "antigenes"),
    "late-macedonian jaxartes": ("alexander", "craterus", "ptolemy"),
    "persian gaugamela": ("darius", "bessus mazaeus", "phrataphernes barsaentes bupares atropates"),
    # The list has only two officers of Issus, and it takes three of Gaugamela's to reach the Leaders limit.
    "persian issus": ("darius", "rheomithres aristodemus", "mazaeus phrataphernes barsaentes"),
    "pompeian pharsalus-centre": ("pompey", "metellus-scipio", "afranius lentulus ahenobarbus"),
    "pompeian pharsalus-left-wing": ("pompey", "labienus ahenobarbus", "lentulus"),
    "pyrrhic asculum": ("pyrrhus", "", "milon leonnatus-epirus philocles socrates"),  # Megacles fell at Heraclea.
    "pyrrhic heraclea": ("pyrrhus", "megacles leonnatus-epirus", "milon philocles socrates"),
    "republican-roman bagradas-plains": ("regulus", "", ""),
    "republican-roman cannae": ("varro", "paullus-colleague", ""),
    "republican-roman heraclea": ("laevinus", "plautius rebilus drusus", ""),
    "scipio-roman great-plains": ("scipio", "laelius", "masinissa"),
    "scipio-roman zama": ("scipio", "masinissa", "laelius"),
}


def roles(army):
    return Tally(army.nation.pieces[id_].role for id_ in army.leaders)


def in_formations(army):
    """How many counters the army has of each formation, and how many that formation has in all."""
    counts = Tally(army.infantry + army.mounted)
    return {
        formation: (have, formation.size or sum(one.max for one in members))
        for formation, members in army.nation.members.items()
        if (have := sum(counts[one.id] for one in members))
    }


@pytest.mark.parametrize("name", sorted(ARMIES.keys() - NAMED_FOR_NO_BATTLE))
def test_an_army_with_a_battles_name_has_its_commander_and_officers(name):
    army, (commander, famous, others) = ARMIES[name], STAFFS[name]
    subordinates = {id_ for id_ in army.leaders if army.nation.pieces[id_].role == "SC"}
    assert {commander, *famous.split()} <= set(army.leaders)
    assert subordinates <= {*famous.split(), *others.split()}


def test_alexander_has_the_designers_staff_at_the_granicus():
    assert roles(ARMIES["early-macedonian granicus"]) == {"OC": 1, "SC": 2, "MCC": 3}


def test_only_caesar_at_pharsalus_lacks_an_officer():
    """By SPQR one officer of a role does for all its formations. By Caesar each legion needs its own."""

    def lacking(army):
        needed = Tally()
        for formation, (have, full) in in_formations(army).items():
            needed[formation.officer] += -(-have // full)
        del needed[None]
        return (Tally(set(needed)) if army.nation.command_rules == "spqr" else needed) - roles(army)

    # Antony and three legates would bring Caesar's staff to 308 points, and he may spend 275.
    assert [name for name, army in ARMIES.items() if lacking(army)] == ["caesar-roman pharsalus"]


@pytest.mark.parametrize(
    ("name", "number"),
    [
        ("scipio-roman great-plains", "I"),
        ("scipio-roman zama", "X"),
        ("republican-roman bagradas-plains", "I"),
        ("republican-roman heraclea", "III"),
        ("republican-roman fifth-legion", "V"),
        ("republican-roman cannae", "XIV"),
    ],
)
def test_a_consul_has_a_whole_legion_with_its_ala(name, number):
    whole = {formation.name for formation, (have, full) in in_formations(ARMIES[name]).items() if have == full}
    assert {f"Legion {number}", f"Ala {number}"} <= whole


@pytest.mark.parametrize(
    ("name", "present", "absent"),
    [
        ("carthaginian zama", "african-elephant africa-ph bruttian", "iberian-hi"),
        ("carthaginian cannae", "africa-ph celt-mi numidian-lc celt-ln", "african-elephant"),
        ("persian gaugamela", "persian-chariot bactrian-cataphract dahae-horse-archer mardian-archer", "cardaces"),
        ("greek leuctra", "theban-block sacred-band", "sparta-hoplite athens-hoplite"),
        ("greek crocus-field", "mercenary-hoplite mercenary-mi", "theban-block sacred-band sparta-hoplite"),
        ("greek chaeronea", "sacred-band athens-hoplite thebes-hoplite", "theban-block sparta-hoplite"),
        ("late-macedonian hydaspes", "late-companion allied-dahae", "greek-ally oxybeles"),
    ],
)
def test_an_army_has_the_troops_that_its_battle_is_known_for(name, present, absent):
    assert set(ARMIES[name].all_ids) & {*present.split(), *absent.split()} == set(present.split())


@pytest.mark.parametrize("points", [1400, 1800])
@pytest.mark.parametrize("start", ["greek --start chaeronea", "carth --start zama", "early-mac --start granicus"])
def test_an_adapted_army_keeps_the_usual_ratio(run, start, points):
    assert run(f"build {start} --points {points} --json").json["rout"]["ratio"] == 35


def test_an_adapted_army_that_loses_its_commander_loses_the_battles_name(run):
    write("mine.toml", "[owned]\ntheagenes = 0")
    run("build greek --start chaeronea --collection mine.toml -o other.toml")
    run("build greek --start chaeronea --points 1800 -o same.toml")
    assert [gboh.load_army(file).name for file in ("other.toml", "same.toml")] == ["", "Chaeronea"]
