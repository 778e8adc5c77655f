"""How the command line reports an error or a warning, with each remedy worded as a command or an option."""

from collections.abc import Iterable, Mapping

from gboh.cli.terminal import warn
from gboh.disk.access import ENCODING_VARIABLE
from gboh.errors import GbohError, ImpossibleError, Note, Way, Wording
from gboh.rules.findings import Finding


def typed(*words: object) -> str:
    """A command to copy, with quotes where a shell needs them."""
    return " ".join(f'"{word}"' if " " in str(word) else str(word) for word in ("gboh", *words))


def _lint(nation: str, rules: str) -> str:
    return f"'{typed('list', 'lint', nation, *(['--rules', rules] if rules else []))}' says more about the list."


def _rulings(rulings: Mapping[str, str]) -> str:
    return " ".join(
        ["The result is not recorded yet.", *(f"With --levels {one}, it is: {end}." for one, end in rulings.items())]
    )


WORDING: Wording = {
    Way.REPLACE_FILE: "Choose another name, or add --force.",
    Way.LINT_LIST: _lint,
    Way.CHOOSE_SHEET: "Choose with --sheet NAME.",
    Way.CHOOSE_ARMY: "Choose one with --army NAME.",
    Way.TAKE_SHEET: 'To take them too, add --sheet "{sheet}".',
    Way.NAME_ENCODING: "Name the file's encoding: --encoding mac-roman for an old Mac, say, or cp1250 for Polish.",
    Way.SAVE_AS_UTF8: f"{Way.SAVE_AS_UTF8.value} Or set {ENCODING_VARIABLE} to its encoding, such as mac-roman.",
    Way.NAME_LIST: "--name sets another name.",
    Way.SAY_ROMAN: "If it is Roman, add --roman.",
    Way.SAY_NOT_ROMAN: "If it is not, add --no-roman.",
    Way.CHOOSE_COMMAND_RULES: "--game chooses others.",
    Way.CREDIT_DESIGNER: "If they are Sal Vasta's, add --prices 1996.",
    Way.FIT_LIST: "Add --fit to apply it.",
    Way.SEE_NATIONS: "'gboh nations' lists them.",
    Way.SEE_COUNTERS: "'gboh show {nation}' lists them.",
    Way.SEE_REASONS: "'gboh check' gives the reasons.",
    Way.PLAY_ALLOWED: "Play {ids}.",
    Way.ALLOW_ELITE: "To allow it, add --rules elite, or give --rules a file with elite = true.",
    Way.NAME_RULES: "Say which rules are to judge it: add --rules with their file, a format, or 1996.",
    Way.USE_OWN_RULES: "To judge it as it was built, leave out --rules.",
    Way.ALLOW_BOXES: "Choose fewer --points, or give --rules a file with boxes = {boxes}.",
    Way.SEE_FORMATS: Way.SEE_FORMATS.value,
    Way.START_ARMY: "'gboh build' and 'gboh new' make one from it.",
    Way.REMOVE_COUNTER: "'gboh remove' takes out any counter.",
    Way.SEARCH_LONGER: "--fix searches for as long as --time-limit allows.",
    Way.BUILD_AFRESH: "An army that 'gboh build' buys afresh can have {ratio}%.",
    Way.UPGRADE: Way.UPGRADE.value,
    Way.GIVE_UP_ELITE: Way.GIVE_UP_ELITE.value,
    Way.SAVE_AS_ARMY: "'gboh export {file} -o army.toml' makes an army file of it.",
    Way.START_EVENT: "'gboh event new {folder}' starts one.",
    Way.SEE_HANDS: "'gboh event hands' says who has yet to choose.",
    Way.REPLACE_ENTRY: "To change his army, add --replace.",
    Way.ALLOW_COPIES: "--copies {copies} lets each be handed out more than once.",
    Way.NAME_ROUND: "To correct that of round {number}, add --round {number}.",
    Way.ENTER_LATE: "To let a newcomer join at the next round, add --late.",
    Way.NAME_PLAYER: "Add --player NAME.",
    Way.CONCEDE: "If he does not play it, give 'gboh event result' --concede \"{player}\".",
    Way.CLEAR_RESULT: "To change that, first clear it with 'gboh event clear'.",
    Way.UNDO_DROP: "'gboh event drop --undo' takes him back.",
    Way.UNPAIR: "'gboh event unpair' takes the latest round back, and 'gboh event swap' changes it.",
    Way.FORCE_UNPAIR: "To take it back all the same, add --force.",
    Way.UNPAIR_LATEST: "'gboh event unpair' takes the latest round back.",
    Way.ADD_ROUND: "To go on, raise the number with 'gboh event rounds'.",
    Way.LET_IN_LATE: "'gboh event enter --late' still lets a player in, and 'gboh event unpair' takes the round back.",
    Way.SEAT_LATECOMER: "'gboh event fix' lets him meet a player who has none, and 'gboh event rounds' adds a round.",
    Way.SEND_AGAIN: "Send the new ones, which 'gboh event sheets' writes.",
    Way.INVITE_AGAIN: "'gboh event invite' gives the new one, and the rules files are up to date.",
    Way.RENEW_HANDICAP: 'If they have not begun, \'gboh event fix\' with "{one}" "{other}" gives them the new one.',
    Way.GIVE_NATION: "'gboh event give' gives him a nation, and 'gboh event rename' corrects a name.",
    Way.TAKE_NATION_BACK: "If that is wrong, first take it back: 'gboh event give' with \"{player}\" --undo.",
    Way.FREE_NATION: "If he has left for good, 'gboh event give' with \"{player}\" --undo frees it.",
    Way.CLEAR_HANDS: "To begin again, take them all back with 'gboh event hands --clear'.",
    Way.END_AUCTION: "Hand out more, or strike off whoever has left with 'gboh event drop'.",
    Way.ENTER_AGAIN: "It is still in {file}.",
    Way.LET_MEET: 'To count it, first let them meet in that round: \'gboh event fix\' with "{one}" "{other}".',
    Way.CHOOSE_LEVELS: _rulings,
    Way.GIVE_LOSSES: "Give them as in Ann=112 Ben=64, or only --concede NAME.",
    Way.NAME_ENDING: "Add --time if time ran out, or --concede NAME.",
}
AT_THE_PROMPT: Wording = {
    **WORDING,
    Way.SEE_COUNTERS: "'army' lists what you have.",
    Way.REMOVE_COUNTER: "'remove' takes out any counter.",
}
# An event's commands take no --rules.
IN_AN_EVENT: Wording = {
    **WORDING,
    **dict.fromkeys((Way.NAME_RULES, Way.USE_OWN_RULES), "Only the event's own rules and lists count."),
}


def explained(said: GbohError | Note) -> str:
    return said.message(WORDING)


def exit_status(error: GbohError) -> int:
    return 1 if isinstance(error, ImpossibleError) else 2


def with_code(finding: Finding, wording: Wording = WORDING) -> str:
    return f"{finding.message(wording)} [{finding.code}]"


def warn_of(notes: Iterable[Note], place: object = "", wording: Wording = WORDING) -> None:
    for note in notes:
        warn(note.at(place).message(wording))
