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
}


def explained(error: GbohError) -> str:
    return error.message(WORDING)
