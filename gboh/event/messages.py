"""What passes between an organiser and his players: the invitation, a game's link, and its result."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import NamedTuple

from gboh.documents import packs, toml_text
from gboh.documents.catalog import Catalog
from gboh.documents.codes import GAME_CODE, RESULT_CODE
from gboh.documents.fields import Fields, parse_toml
from gboh.documents.links import link_in, packed_again, spelled_out, to_code
from gboh.documents.packs import Pack
from gboh.event.event_file import LARGEST, read_hand
from gboh.event.model import Event, Hand, unheld
from gboh.event.records import Records
from gboh.in_force.fingerprints import digest, list_fingerprint
from gboh.rules.army import Army
from gboh.rules.fields import LONGEST_NAME
from gboh.rules.prices import Formula
from gboh.rules.rout import MOST_HANDICAP, Rout
from gboh.rules.ruleset import Rules
from gboh.upgrade.events import upgraded_result


class Invitation(NamedTuple):
    """A club pack with one more table, for the event. It serves wherever rules do."""

    name: str
    pack: Pack
    nations: Mapping[str, str]  # each frozen list's fingerprint, whether or not the pack holds that list
    hands: Sequence[Hand]

    @property
    def free_nations(self) -> list[str]:
        """What a player without a hand may field: a nation that nobody holds, or any if none is left."""
        return unheld(self.nations, self.hands) or list(self.nations)


class Fixture(NamedTuple):
    """One game of an event, as its link carries it to the players."""

    title: str
    event: str  # its key
    round: int
    armies: tuple[str, str]  # as codes, with their players' names
    handicaps: tuple[int, int]

    @property
    def place(self) -> tuple[str, int, str]:
        """The event's key, the round, and the table's number, with which the title ends."""
        return self.event, self.round, self.title.rpartition(" ")[2]

    @property
    def players(self) -> list[str]:
        return [link.pairs.get("player", "") for link in map(link_in, self.armies) if link]


class SentResult(NamedTuple):
    """A game's result as a player sends it from Play. It has the losses, from which the event decides who won."""

    event: str
    round: int
    losses: dict[str, int]
    time: bool
    conceded_by: str
    levels: dict[str, Rout]  # that both played at, with any handicap; empty if the result does not say


def event_key(event: Event) -> str:
    """The key by which links and results name their event. It survives a renaming."""
    return digest([event.first_name or event.name, event.seed])


def invitation_text(records: Records, ours: Catalog, whole: bool) -> str:
    """An invitation's text. Unless it is to be `whole`, it only names the lists that come with gboh."""
    event, nations = records.event, [records.lists.by_id(id_) for id_ in records.nations]
    lists = tuple(nation for nation in nations if whole or not ours.labelled(replace(nation, shipped=False)).shipped)
    hands = [] if event.passes_left else [asdict(hand) for hand in event.held_hands]
    table = {"name": event.name, "nations": {one.id: list_fingerprint(one) for one in nations}, "hands": hands}
    return packs.invitation_text(Pack(records.rules, lists), table)


def parse_invitation(text: str, name: str, formula: Formula) -> Invitation | None:
    """The invitation in a text, or None if that is a plain pack."""
    file = packs.pack_fields(text, name)
    if "event" not in file:
        return None
    table, nations = file.table("event").only("name", "nations", "hands"), packs.invited_lists(file)
    return Invitation(
        table.text("name"), packs.read_pack(file, formula), nations, list(map(read_hand, table.tables("hands")))
    )


def army_code(army: Army, rules: Rules, ours: Catalog, event: str = "") -> str:
    """An entered army's code, with the frozen list unless gboh knows it; or '' if that is too large."""
    nation = replace(ours.labelled(replace(army.nation, shipped=False)), frozen=False)
    return to_code(replace(army, nation=nation), rules, event) if nation.shipped or packs.carried_list(nation) else ""


def fixture_code(fixture: Fixture) -> str:
    armies = list(map(spelled_out, fixture.armies))
    return GAME_CODE.write(toml_text.document(fixture._asdict() | {"armies": armies}))


def read_fixture(text: str) -> Fixture:
    file = parse_toml(GAME_CODE.read(text), GAME_CODE.name, Fixture._fields)
    armies, handicaps = list(map(packed_again, file.texts("armies"))), file.get("handicaps", list, "two numbers")
    if len(armies) != 2 or len(handicaps) != 2:
        raise file.error("armies", "a game needs two armies, each with its handicap.")
    first, second = (file.in_range("handicaps", number, 0, MOST_HANDICAP) for number in handicaps)
    title = file.text("title", longest=2 * LONGEST_NAME)
    return Fixture(title, file.text("event"), file.number("round", 1, LARGEST), (armies[0], armies[1]), (first, second))


def report_code(report: SentResult) -> str:
    levels = {name: asdict(level) for name, level in report.levels.items()}
    return RESULT_CODE.write(toml_text.document(report._asdict() | {"levels": levels}))


def read_report(text: str) -> SentResult:
    toml, place = RESULT_CODE.read(text), RESULT_CODE.name
    file = Fields(upgraded_result(parse_toml(toml, place, SentResult._fields).data), place, toml)
    lost, played, loser = file.table("losses"), file.table("levels", required=True), file.text("conceded_by", "")
    losses = {name: lost.number(name, 0, LARGEST) for name in lost.by_id().values()}
    rows = {name: played.table(name).only("points", "ratio") for name in played.by_id().values()}
    levels = {
        name: Rout(row.number("points", 0, LARGEST), row.number("ratio", 0, LARGEST)) for name, row in rows.items()
    }
    named = {*losses, *filter(None, [loser])}
    if not named or len(losses) == 1 or (levels and (len(levels) != 2 or named - levels.keys())):
        raise file.error("levels", "a result needs the levels of its two players.")
    return SentResult(file.text("event"), file.number("round", 1, LARGEST), losses, file.flag("time"), loser, levels)
