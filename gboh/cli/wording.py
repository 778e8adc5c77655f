"""The command line's words for each way out."""

from gboh.errors import GbohError
from gboh.remedies import Way, Wording


def typed(*words: object) -> str:
    """A command to copy, with quotes where a shell needs them."""
    return " ".join(f'"{word}"' if " " in str(word) else str(word) for word in ("gboh", *words))


def _lint(nation: str, rules: str) -> str:
    return f"'{typed('list', 'lint', nation, *(['--rules', rules] if rules else []))}' says more about the list."


WORDING: Wording = {
    Way.REPLACE_FILE: "Choose another name, or add --force.",
    Way.LINT_LIST: _lint,
    Way.CHOOSE_SHEET: "Choose with --sheet NAME.",
    Way.CHOOSE_ARMY: "Choose one with --army NAME.",
    Way.TAKE_SHEET: 'To take them too, add --sheet "{sheet}".',
    Way.NAME_LIST: "--name sets another name.",
    Way.SAY_ROMAN: "If it is Roman, add --roman.",
    Way.SAY_NOT_ROMAN: "If it is not, add --no-roman.",
    Way.CHOOSE_GAME: "--game chooses others.",
    Way.CREDIT_DESIGNER: "If they are Sal Vasta's, add --prices 1996.",
    Way.FIT_LIST: "Add --fit to apply it.",
}


def explained(error: GbohError) -> str:
    return error.message(WORDING)
