"""Reading a TOML table key by key, so that every mistake is reported with its place and its cause."""

import re
from collections.abc import Callable, Container, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

import tomli  # Unlike tomllib, it reads TOML 1.1 under every Python, and it is compiled.

from gboh.errors import InputError, Remedy, Way
from gboh.rules.counters import ROW_FIELDS
from gboh.rules.fields import LONGEST_NAME, Field, fields_of
from gboh.words import as_id, did_you_mean, listed, one_line

FORMAT = 1
_DASHES = "\u2010-\u2015\u2212\ufe63\uff0d"  # what keyboards and word processors make of a minus
_TEXT = 'text in "quotes"'
_STRING = r""""(?:\\.|[^"\\\n])*+"?|'[^'\n]*+'?"""
# It passes over each string and comment, and its group is a key with far more parts than any of ours.
_DEEP_KEY = re.compile(rf"{_STRING}|#.*|(\.(?:[ \t]*+(?:[\w-]++|(?>{_STRING}))[ \t]*+\.){{20}})")
Choice = TypeVar("Choice", bound=str)
Value = TypeVar("Value")


def parse_toml(text: str, name: str, keys: Iterable[str], latest: int = FORMAT) -> "Fields":
    """Read the top table of a file, which may have these keys, and a format up to `latest`."""
    fields = Fields(load_toml(text, name), name, text)
    if (version := fields.number("format", 1, 9999, FORMAT)) > latest:
        raise fields.error(
            "format", f"this file is in format {version}, and this gboh reads up to {latest}.", Way.UPGRADE
        )
    return fields.only("format", *keys)


def load_toml(text: str, name: str) -> dict[str, Any]:
    # tomli allows a key 1,000 parts, and takes time and memory with the square of their number.
    if any(_DEEP_KEY.findall(text)):
        raise InputError("a key is nested too deeply.", place=name)
    try:
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        raise _syntax_error(error, name) from None
    except (RecursionError, ValueError):
        raise InputError("a value is nested too deeply or is too long.", place=name) from None


def typed_value(text: str) -> int | float | str:
    """Read typed text as a number if it is one, such as 1,500 or −10% or 1.25 or 1,25."""
    plain = re.sub(r"(?<=\d)[, ](?=\d{3}$)|%$", "", text.strip()).rstrip().replace(",", ".")
    plain = re.sub(rf"^[-{_DASHES}] ?", "-", plain)
    if re.fullmatch(r"[-+]?[0-9]{1,12}", plain):
        return int(plain)
    return float(plain) if re.fullmatch(r"[-+]?[0-9]{0,12}\.[0-9]{1,12}", plain) else text.strip()


# The parser's commonest causes in a player's words, each with the likely slip
_SLIPS = {
    "Invalid value": ("invalid value", 'Text goes between "quotes", and true and false are in lower case.'),
    "Unclosed array": ("a list breaks off", "Is a comma or a ] missing before this?"),
    "Unclosed inline table": ("a row breaks off", 'Is a comma, a " or a } missing before that column?'),
    "Invalid initial character for a key part": ("a key should be here", "Is a } missing from the row before?"),
    "Expected '=' after a key in a key/value pair": ("a key has no =", "Write it as in tq = 7."),
    "Illegal character '\\n'": ("a text has no end", 'Is its closing " missing?'),
}


def _syntax_error(error: tomli.TOMLDecodeError, name: str) -> InputError:
    """Word the parser's error for a player, with a hint at the likely slip."""
    cause, text = error.msg, error.doc
    if error.pos >= len(text):
        last = text.rstrip("\n").count("\n") + 1
        return InputError(f"the file ends too soon ({cause.lower()}).", "Was it cut off?", f"{name}, line {last}")
    line = text.split("\n", error.lineno)[error.lineno - 1]
    hint = ""
    if line.startswith("<"):
        hint = "This looks like a web page, and not a .toml file."
    elif re.search("[“”‘’]", line):  # noqa: RUF001
        hint = 'Use plain "quotes", not curly ones.'
    elif re.search(rf"= *[{_DASHES}] ?[0-9]", line):
        hint = "Write the minus as a plain hyphen, as in -10."
    elif "\\" in line:
        hint = "Write a path with / or between 'single quotes'."
    elif "\xa0" in line:
        hint = "The line has a no-break space, as pasted text often does. Type it again."
    cause, likely = _SLIPS.get(cause, (cause, ""))
    hint = hint or likely
    quoted = line.strip()[:80] + (" …" if hint else "")
    return InputError(
        f"{cause[0].lower()}{cause[1:]}: {quoted}", hint, f"{name}, line {error.lineno}, column {error.colno}"
    )


def _shown(value: object) -> str:
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and value.bit_length() > 64:
        return "a number so large"
    return f'"{value[:60]}"' if isinstance(value, str) else str(value).lower()


class _TableKey(NamedTuple):
    """One step from the top of a file to a table: a key, and which row if it holds a list of tables."""

    key: str
    row: int = 0
    id: str | None = None

    def patterns(self, text: str) -> list[str]:
        """The patterns that lead to this step. A row is found by its id, or by counting if there is one a line."""
        key, found = re.escape(self.key), [_key_pattern(self.key)]
        if self.id is not None:
            return [*found, rf"^.*\bid\s*=\s*[\"']{re.escape(self.id)}[\"']"]
        if self.row and re.search(rf"(?m)^[ \t]*\[\[{key}\]\]", text):
            return found + [rf"\n[ \t]*\[\[{key}\]\]"] * (self.row - 1)
        if self.row and re.search(rf"\b{key} *= *\[ *\n", text):
            return found + [r"\n[ \t]*\{"] * self.row
        return found


class Fields:
    """A table, and where it stands in its file. A getter without a default requires its key."""

    def __init__(
        self, data: Mapping[str, Any], file: str, text: str = "", place: str = "", trail: tuple[_TableKey, ...] = ()
    ) -> None:
        self.data, self.file, self._text, self._place, self._trail = data, file, text, place, trail

    def __contains__(self, key: str) -> bool:
        return key in self.data

    def only(self, *keys: str) -> "Fields":
        for key in self.data:
            if key not in keys:
                hint = did_you_mean(key, keys) or f"The keys here are {listed(keys)}."
                raise self.error(key, "unknown key.", hint)
        return self

    def error(self, key: str, problem: str, remedy: Remedy = "") -> InputError:
        return InputError(problem, remedy, self._whole_place(key))

    def _whole_place(self, key: str) -> str:
        return ", ".join(filter(None, [self.file, self._line(key), self.place_of(key)]))

    def get(self, key: str, kind: type[Value], what: str, default: Value | None = None) -> Value:
        if key not in self.data:
            if default is None:
                raise self._missing(key, what)
            return default
        return self.expect(key, self.data[key], kind, what)

    def _missing(self, key: str, what: str) -> InputError:
        return self.error(key, "this key is missing.", f"It needs {what}.")

    def expect(self, key: str, value: object, kind: type[Value], what: str) -> Value:
        if not isinstance(value, kind) or (isinstance(value, bool) and kind is not bool):
            raise self.error(key, f"expected {what}, not {_shown(value)}.")
        return value

    def number(self, key: str, low: int, high: int, default: int | None = None) -> int:
        return self.in_range(key, self.get(key, int, f"a whole number from {low:,} to {high:,}", default), low, high)

    def in_range(self, key: str, value: object, low: int, high: int) -> int:
        what = f"a whole number from {low:,} to {high:,}"
        number = self.expect(key, value, int, what)
        if not low <= number <= high:
            raise self.error(key, f"expected {what}, not {_shown(number)}.")
        return number

    def optional_number(self, key: str, low: int, high: int) -> int | None:
        return self.number(key, low, high) if key in self else None

    def flag(self, key: str, default: bool = False) -> bool:
        return self.get(key, bool, "true or false", default)

    def text(self, key: str, default: str | None = None, longest: int = LONGEST_NAME) -> str:
        text = one_line(self.get(key, str, _TEXT, default))
        if len(text) > longest:
            raise self.error(key, f"this is {len(text):,} characters long, and the limit is {longest:,}.")
        if not text and default is None:
            raise self.error(key, "this may not be empty.")
        return text or default or ""

    def texts(self, key: str) -> tuple[str, ...]:
        what = 'a list of texts, such as ["one", "two"]'
        return tuple(one_line(self.expect(key, item, str, what)) for item in self.get(key, list, what, []))

    def ids(self, key: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(as_id, self.texts(key))))

    def choice(self, key: str, options: Iterable[Choice], default: Choice | None = None) -> Choice:
        typed, known = self.text(key, default), {option.casefold(): option for option in options}
        if typed.casefold() not in known:
            raise self.error(key, f"expected {listed(known.values(), 'or')}, not {_shown(typed)}.")
        return known[typed.casefold()]

    def declared(self, owner: type, but: Container[str] = ()) -> dict[str, Any]:
        """Read the declared fields of a class, by its attributes. The caller reads the keys in `but` himself."""
        return {field.attribute: self._declared(field) for key, field in fields_of(owner).items() if key not in but}

    def _declared(self, field: Field) -> Any:
        if field.key not in self and not field.is_required:
            return field.default
        if field.choices:
            return self.choice(field.key, field.choices, field.default or None)
        if field.type is int:
            return self.number(field.key, field.low, field.high)
        if field.type is bool:
            return self.flag(field.key)
        return self.ids(field.key) if field.type is tuple else self.text(field.key, field.default, field.longest)

    def read(self, key: str, reader: Callable[[], Value]) -> Value:
        """Run a reader that does not know where its value stands, and give its errors the place of this key."""
        try:
            return reader()
        except InputError as error:
            raise error.at(self._whole_place(key)) from None

    def by_id(self) -> dict[str, str]:
        """Map each id to its key as typed, in a table whose keys are ids."""
        keys: dict[str, str] = {}
        for key in self.data:
            if keys.setdefault(as_id(one_line(key)), key) != key:
                raise self.error(key, "this id is given twice.")
        return keys

    def table(self, key: str, required: bool = False) -> "Fields":
        data = self.get(key, dict, f"a table: [{key}]", None if required else {})
        return self._within(data, self.place_of(key), _TableKey(key))

    def tables(self, key: str) -> list["Fields"]:
        what, tables = "a list of tables, such as [{ ... }, { ... }]", []
        for number, item in enumerate(self.get(key, list, what, []), 1):
            data = self.expect(key, item, dict, what)
            id_ = data["id"] if isinstance(data.get("id"), str) else None
            place = f"{self.place_of(key)}[{number if id_ is None else id_[:60]}]"
            tables.append(self._within(data, place, _TableKey(key, number, id_)))
        return tables

    def _within(self, data: Mapping[str, Any], place: str, step: _TableKey) -> "Fields":
        return Fields(data, self.file, self._text, place, (*self._trail, step))

    def place_of(self, key: str) -> str:
        return ".".join(filter(None, [self._place, key[:60]]))

    def _line(self, key: str) -> str:
        """Name a key's line, or return ''. The parser keeps no positions, so each key on the way is looked for."""
        at, steps = None, [*self._trail, *([_TableKey(key)] if key in self.data else [])]
        if any(len(name or "") > LONGEST_NAME for step in steps for name in (step.key, step.id)):
            return ""  # The search would take as long as the name times the text.
        for pattern in (pattern for step in steps for pattern in step.patterns(self._text)):
            found = re.compile(pattern, re.MULTILINE).search(self._text, at or 0)
            if not found:
                return ""
            at = found.start() + found[0].startswith("\n")
        return "" if at is None else f"line {self._text.count(chr(10), 0, at) + 1}"


class FormFields(Fields):
    """The same data as a player typed it into a form or a sheet, where he sees no file, table or key."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        super().__init__(data, "")

    def _whole_place(self, key: str) -> str:
        return ROW_FIELDS[key].title if key in ROW_FIELDS else key[:1].upper() + key[1:60].replace("_", " ")

    def _missing(self, key: str, what: str) -> InputError:
        return self.error(key, "this may not be empty.", "" if what == _TEXT else f"It needs {what}.")

    def _within(self, data: Mapping[str, Any], place: str, step: _TableKey) -> Fields:
        return FormFields(data)


def _key_pattern(key: str) -> str:
    """A pattern for a key before its = or in a [header]."""
    name = rf"[\"']?{re.escape(key)}[\"']?"
    return rf"^[ \t]*\[+(?:[\w.-]+\.)?{name}[\].]|^(?:[^#\n]*?[{{,.])?[ \t]*{name}[ \t]*[=.]"
