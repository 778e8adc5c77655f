"""The rules as a form. Each input is one key of a rules file, whose reader is the judge."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

from gboh.armies.setup import Setup
from gboh.documents import toml_text
from gboh.documents.fields import Fields, typed_value
from gboh.documents.list_ids import name_in
from gboh.documents.packs import Pack, parse_pack
from gboh.documents.rules_file import read_rules, rules_data, rules_text
from gboh.documents.stored import RULES
from gboh.errors import InputError
from gboh.rules.counters import CAVALRY, TYPES, Category
from gboh.rules.fields import Field
from gboh.rules.nation import Leaders, Nation, Troops
from gboh.rules.ruleset import NON_ROMAN_LIMITS, PRICE_KINDS, ROMAN_LIMITS, RULES_1996, TOLERANCES, Rules
from gboh.sheets.provenance import all_changes, weight_label
from gboh.web import player_setup
from gboh.web.exchange import WORDING, Answer, Ask
from gboh.web.store import live_forms
from gboh.web.store.edits import StorageEdit
from gboh.web.store.live_forms import TEXT


class RuleInput(NamedTuple):
    path: tuple[str, ...]
    label: str
    usual: object = ""  # what holds while it is empty; a tick has True or False
    options: Mapping[Any, str] | None = None
    is_text: bool = False

    @property
    def name(self) -> str:
        return ".".join(self.path)

    def value(self, data: Mapping[str, Any]) -> object:
        if self.path[0] == "nations":
            return self.path[1] in data.get("nations", ())
        table = reduce(lambda table, key: table.get(key, {}), self.path[:-1], data)
        return table.get(self.path[-1], self.usual if self.options or isinstance(self.usual, bool) else "")

    def set(self, data: dict[str, Any], text: str) -> None:
        if self.path[0] == "nations":
            others = [id_ for id_ in data.get("nations", ()) if id_ != self.path[1]]
            toml_text.put(data, ["nations"], sorted([*others, self.path[1]] if text else others) or None)
        elif isinstance(self.usual, bool):
            toml_text.put(data, self.path, bool(text))
        else:
            value = text if self.is_text else typed_value(text)
            toml_text.put(data, self.path, value if text.strip() else None)


class Section(NamedTuple):
    title: str
    about: str
    inputs: Sequence[RuleInput]


def rules(ask: Ask) -> Answer:
    browser, setup = ask.browser, ask.setup
    his, nations = player_setup.pack_of(browser.stored, ask.host.setup).rules, setup.lists.readable()[0]
    sections = _sections(setup, [*nations, *_absent(his, nations)])
    inputs = {one.name: one for section in sections for one in section.inputs}

    def apply(before: Rules, typed: Mapping[str, str]) -> Rules:
        data = rules_data(_from_text(typed[TEXT], setup) if TEXT in typed else before)
        for name in typed.keys() - {TEXT}:
            inputs[name].set(data, typed[name])
        after = read_rules(Fields(data, ""), setup.formula)
        player_setup.check_fits(Pack(after), browser.stored)
        return after

    if answer := live_forms.answer_undo(ask, ask.path):
        return answer
    if ask.action[0]:
        typed = {name: text for name, text in ask.params.items() if name in inputs or name == TEXT}
        after, errors = live_forms.apply_typed(his, typed, apply)
        writes = RULES.entry(None) | player_setup.rules_entry(after, ask.host.setup) if after != his else {}
        how = live_forms.typed_over(rules_text(his), rules_text(after)) if TEXT in typed else ""
        edit = StorageEdit(writes, ask.path, live_forms.bin_reason_for(writes, ask, how), list(typed))
        return live_forms.store_and_show(
            browser, edit, errors, *(["That text replaces your rules."] if how and edit.loss else [])
        )
    typos = [note._replace(place="").message(WORDING) for note in Setup(setup.lists, his).typos([])]
    values = {"data": rules_data(his), "text": rules_text(his), "changes": all_changes(setup.rules, nations)}
    return live_forms.page_with_undo(
        ask, "club/rules", "House rules", ask.path, sections=sections, typos=typos, **values
    )


def _from_text(text: str, setup: Setup) -> Rules:
    pack = parse_pack(text, "The text", setup.formula)
    if pack.lists:
        raise InputError("This is a pack with lists.", "Open it under Club.")
    return pack.rules


def _absent(rules: Rules, nations: Sequence[Nation]) -> list[Nation]:
    """A blank list for each nation that the rules name and that is not here, so that it keeps its inputs."""
    ids = {*rules.nations, *rules.nation_limits, *rules.price_changes} - {*PRICE_KINDS, *(one.id for one in nations)}
    return [Nation(id_, f"{name_in(id_)} (not here)", Troops(), Troops(), Leaders()) for id_ in sorted(ids)]


def _sections(setup: Setup, nations: Sequence[Nation]) -> list[Section]:
    declared = {one.name: one for one in (_input_for(table, rule) for table, rule, _ in RULES_1996.declared())}
    house_splits, bonus = declared.pop("house_splits"), declared.pop("rout.max_bonus")
    declared["points"] = declared["points"]._replace(usual="each player's choice")
    general, rout, battle = (
        [one for one in declared.values() if one.path[:-1] == table] for table in ((), ("rout",), ("battle",))
    )
    general.append(bonus._replace(usual=RULES_1996.rout.largest_bonus))
    limits = [
        RuleInput((*path, category), f"{category.label}: {what}", amounts[category])
        for path, what, amounts in (
            (("limits", "non_roman"), "non-Roman limit", NON_ROMAN_LIMITS),
            (("limits", "roman"), "Roman limit", ROMAN_LIMITS),
            (("tolerances",), "tolerance", TOLERANCES),
        )
        for category in Category
    ]
    kinds = {CAVALRY: "Cavalry", **{category.value: category.label for category in Category}}
    weights = [
        RuleInput(("weights", *name.split(".")), weight_label(name), weight)
        for name, weight in setup.formula.weights.items()
    ]
    return [
        Section("The game", "An empty box keeps the rule of 1996.", general),
        Section(
            "Prices",
            "In percent: −10 is a tenth cheaper. Cavalry leaves out chariots and elephants.",
            _percentages(kinds),
        ),
        Section(
            "Prices by type", "In percent.", _percentages({code: f"{code}, {one.name}" for code, one in TYPES.items()})
        ),
        Section("Prices by nation", "In percent.", _percentages({nation.id: nation.name for nation in nations})),
        Section(
            "The price formula",
            "The points of a counter or leader are added up, and then multiplied by each factor that fits.",
            weights,
        ),
        Section(
            "Limits",
            "A house split is a list's own set of three limits. Untick House splits to give every list those of 1996.",
            [*limits, house_splits],
        ),
        Section("Rout", "", rout),
        Section(
            "Nations allowed",
            "Tick the nations that may be played. If you tick none, all are allowed.",
            [RuleInput(("nations", one.id), one.name, False) for one in nations],
        ),
        Section(
            "The battle",
            "The Aux Phase comes from the Caesar game. The Push is a step of Shock Combat in the Alexander game.",
            battle,
        ),
    ]


def _input_for(table: str, rule: Field) -> RuleInput:
    options = {choice: rule.in_words(choice) for choice in rule.choices}
    label = f"{rule.label}, in {rule.unit}" if rule.unit else rule.label
    usual = "" if rule.default is None else rule.default
    return RuleInput((table, rule.key) if table else (rule.key,), label, usual, options, is_text=rule.type is str)


def _percentages(labels: Mapping[str, str]) -> list[RuleInput]:
    return [RuleInput(("price_changes", kind), label, 0) for kind, label in labels.items()]
