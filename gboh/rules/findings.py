"""What a check reports. A finding is data: its code and numbers are for programs, its words for players."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from gboh.errors import PLAIN, Note, Remedy, Wording
from gboh.rules.counters import Category
from gboh.words import one_line


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTICE = "notice"


class Code(StrEnum):
    """The values are stable. Each stands with its severity and the rule behind it."""

    severity: Severity
    rule: str

    def __new__(cls, value: str, rule: str = "", severity: Severity = Severity.ERROR) -> "Code":
        code = str.__new__(cls, value)
        code._value_, code.rule, code.severity = value, rule, severity
        return code

    NATION_NOT_ALLOWED = "nation-not-allowed", "The rules file names the nations that may be played."
    UNKNOWN_COUNTER = "unknown-counter", "An army holds only counters from its nation's list."
    WRONG_CATEGORY = "wrong-category", "A counter is bought in the category where the list has it."
    OVER_MAX = "over-max", "No counter or leader is bought beyond its Max."
    OVER_CAP = "over-cap", "Counters that share a cap stay within it together."
    OVERSPENT = "overspent", "Spending may pass the limit by the tolerance at most."
    UNDERSPENT = "underspent", "Spending may fall short of the limit by the tolerance at most."
    MUST_KEEP_BUYING = "must-keep-buying", "A player may not stop while he can afford an available counter."
    BOUGHT_PAST_LIMIT = "bought-past-limit", "Buying ends at the limit, so only the last purchase crosses it."
    CYCLE_BROKEN = "cycle-broken", "A slot is skipped only if its group has nothing available and affordable."
    DEAD_END = "dead-end", "Every category must finish within its tolerance."
    NO_COMMANDER = "no-commander", "An army has exactly one Overall Commander."
    TWO_COMMANDERS = "too-many-commanders", "An army has exactly one Overall Commander."
    SAME_PERSON = "same-person", "No person is bought twice."
    OVER_COMMAND = "over-command", "An Overall Commander leads no more of a role than he did in one battle."
    WRONG_COMMANDER = "wrong-commander", "Some leaders serve only certain Overall Commanders."
    ELITE_NOT_ALLOWED = "elite-not-allowed", "Elite Initiative is off unless a rules file allows it."
    NOT_ELITE = "not-elite", "Elite Initiative is only for leaders in the army who have the ability."

    REORDERED = "reordered", "An army is legal if its counters can be bought in some order.", Severity.NOTICE
    HEROIC_OFF = "heroic-off", "Heroic Charisma is off when Elite Initiative is off.", Severity.NOTICE
    NO_DOCTRINE = "no-doctrine-prices", "Doctrine matters only where a list prices it.", Severity.NOTICE
    SIZE_FIXED = "size-fixed", "If the rules set a size, it overrides the size of the army.", Severity.NOTICE
    NO_OFFICER = "no-officer", "A legion may do without its officer.", Severity.NOTICE
    PRICE_CHANGED = "price-changed", "An army is checked at today's prices.", Severity.NOTICE
    RATINGS_CHANGED = "ratings-changed", "An army is checked with today's ratings.", Severity.NOTICE
    RENAMED = "counter-renamed", "A counter's old id stays valid.", Severity.NOTICE
    LIST_CHANGED = "list-changed", "An army is checked against today's list.", Severity.NOTICE
    WORKBOOK_DIFFERS = "workbook-differs", "Prices come from the list, never from a workbook.", Severity.NOTICE
    RULES_CHANGED = "rules-changed", "Rules that you name override the rules that the army has.", Severity.NOTICE


CHANGES = (Code.PRICE_CHANGED, Code.RATINGS_CHANGED, Code.LIST_CHANGED, Code.RULES_CHANGED)  # since an army was saved


@dataclass(frozen=True)
class Finding:
    code: Code
    category: Category | None
    problem: str
    remedy: Remedy = ""
    numbers: Mapping[str, int] = field(default_factory=dict)
    counter: str | None = None

    @property
    def severity(self) -> Severity:
        return self.code.severity

    @property
    def is_error(self) -> bool:
        return self.severity is Severity.ERROR

    @property
    def note(self) -> Note:
        return Note(self.problem, self.remedy, self.category.label if self.category else "")

    def message(self, wording: Wording = PLAIN) -> str:
        return one_line(self.note.message(wording))
