"""A verdict on the screen: in brief, so that it fits, or after the whole roster."""

from collections.abc import Sequence

from gboh.armies import checking
from gboh.cli import terminal
from gboh.cli.wording import WORDING, with_code
from gboh.engine.check import Verdict
from gboh.in_force.facts import ChangeLine
from gboh.in_force.fingerprints import is_standard
from gboh.rules.findings import Code, Finding
from gboh.search.clock import Clock
from gboh.sheets.columns import key, used_in
from gboh.sheets.provenance import ESTIMATED, judged_by
from gboh.sheets.render.sheet import Block, Bullets, Text, section
from gboh.sheets.roster.as_text import counters_in_brief, roster_sheet, verdict_in_brief
from gboh.sheets.roster.model import Roster, roster
from gboh.words import counted

MOST_LINES = 20  # for a legal army
EARLIER_SECONDS = 2.0  # to judge an army as it was built
RECONSTRUCTED = "Prices are a reconstruction and not Sal Vasta's."


def in_brief(name: str, verdict: Verdict, lacks: Sequence[str] = (), advice: Sequence[str] = ()) -> None:
    _in_brief(name, roster(verdict, WORDING), lacks, advice)


def with_counters(name: str, verdict: Verdict) -> None:
    show_counters(sheet := roster(verdict, WORDING))
    _in_brief(name, sheet, (), ())


def show_counters(sheet: Roster) -> None:
    tables = counters_in_brief(sheet)
    estimates = [Text(ESTIMATED, "quiet")] * sheet.has_estimates
    terminal.show_blocks([*tables, *key(used_in(tables, sheet.verdict.army.nation)), *estimates, Text("")])


def in_full(name: str, verdict: Verdict, lacks: Sequence[str] = (), advice: Sequence[str] = ()) -> None:
    terminal.show(roster_sheet(roster(verdict, WORDING), findings=False))
    terminal.say()
    _say(_verdict_line(name, verdict, lacks))
    blocks: list[Block] = [*map(Text, _if_standard(verdict)), *(Text(line, "bad") for line in lacks)]
    blocks.append(Bullets([with_code(f) + (f" Rule: {f.code.rule}" if f.is_error else "") for f in _findings(verdict)]))
    blocks += map(Text, _then_and_now(verdict))
    for heading, changes in checking.sections(verdict.history).items():
        blocks += section(heading, list(map(_with_codes, changes)))
    terminal.show_blocks([*blocks, *_repair(advice)])


def as_one_of_many(name: str, verdict: Verdict, lacks: Sequence[str], advice: Sequence[str]) -> None:
    details = [*_if_standard(verdict), *lacks, *map(with_code, _findings(verdict)), *_then_and_now(verdict)]
    for heading, changes in checking.sections(verdict.history).items():
        details += [f"{heading}:", *(f"  {_with_codes(line)}" for line in changes)]
    _say(_verdict_line(name, verdict, lacks))
    for line in (*details, *advice):
        terminal.say(terminal.wrapped(line, "  ", "    "))


def _in_brief(name: str, sheet: Roster, lacks: Sequence[str], advice: Sequence[str]) -> None:
    """Print the verdict, the spending, the reasons and the repair, and as many notices as fit."""
    verdict = sheet.verdict
    title = " · ".join(filter(None, [verdict.army.name, sheet.byline]))
    head = [*map(Text, [title, *_if_standard(verdict), ""]), *verdict_in_brief(sheet), Text("")]
    prices = RECONSTRUCTED if sheet.provenance.is_reconstruction else " ".join(sheet.provenance.prices)
    notices = [with_code(one) for one in _findings(verdict) if not one.is_error and one.code is not Code.REORDERED]
    notices += [*_then_and_now(verdict), *map(_with_codes, verdict.history.lines(touching=True))]
    errors, first_line = list(map(with_code, verdict.errors)), _verdict_line(name, verdict, lacks)
    for shown in range(min(len(notices), MOST_LINES), -1, -1):
        more = f"{counted(len(notices) - shown, 'more notice')} and " * (shown < len(notices))
        body = [Bullets([*errors, *notices[:shown]]), *_repair(advice)]
        tail = [*key(used_in(body, verdict.army.nation)), Text(f"{prices} --full shows {more}the roster.", "quiet")]
        tail += [Text(line, "bad") for line in lacks]
        if not verdict.legal or terminal.height([first_line, *head, *body, *tail]) <= MOST_LINES:
            break
    _say(first_line)
    terminal.show_blocks([*head, *body, *tail])


def _repair(advice: Sequence[str]) -> list[Block]:
    return [Text(""), Text(advice[0], "strong"), Bullets(advice[1:]), Text("")] if advice else []


def _say(line: Text) -> None:
    """Print a line as a message, so that it stays whole in a pipe."""
    terminal.say(line.text, line.tone)


def _verdict_line(name: str, verdict: Verdict, lacks: Sequence[str]) -> Text:
    """The line that says LEGAL or not. A referee may read no other, so it names any departure from the standard."""
    game = "" if is_standard(verdict.terms) else f". {judged_by(verdict.terms)}"
    if not verdict.legal:
        return Text(f"{name}: {verdict.status.upper()}, {counted(len(verdict.errors), 'error')}{game}", "bad")
    rout = f", routs at {verdict.rout.routs_at}" if verdict.rout else ""
    but = ", but you cannot field it" * bool(lacks)
    return Text(f"{name}: LEGAL{rout}, fingerprint {verdict.fingerprint}{but}{game}", "bad" if lacks else "good")


def _if_standard(verdict: Verdict) -> list[str]:
    return [judged_by(verdict.terms)] if is_standard(verdict.terms) else []


def _findings(verdict: Verdict) -> list[Finding]:
    """A verdict's findings without those about single changes, which are listed apart."""
    changes = verdict.history.details
    return [finding for finding in verdict.findings if finding not in changes]


def _then_and_now(verdict: Verdict) -> list[str]:
    before = checking.as_it_was(verdict.history, Clock(EARLIER_SECONDS))
    if before is None:
        return []
    return [f"As it was built: {checking.standing(before)}.", f"Now: {checking.standing(verdict)}."]


def _with_codes(line: ChangeLine) -> str:
    return " ".join([str(line), *dict.fromkeys(f"[{change.code}]" for change in line.changes)])
