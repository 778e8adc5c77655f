"""Reports on all the nations: how they compare, and their prices against shock."""

from functools import lru_cache

from gboh.errors import GbohError, ImpossibleError
from gboh.in_force.terms import Terms
from gboh.render.document import Text
from gboh.reports import comparison
from gboh.reports.audit_sheet import audit as audited
from gboh.reports.audit_sheet import audit_sheet
from gboh.reports.comparison import Profile, comparison_sheet
from gboh.search.clock import Clock
from gboh.web.exchange import Answer, Ask, document_answer
from gboh.web.wording import WORDING

SECONDS_A_NATION = 15.0


def compare(ask: Ask) -> Answer:
    profiles, left_out = [], []
    for nation in ask.setup.nations()[0]:
        try:
            profiles.append(profile(Terms(nation, ask.setup.rules)))
        except GbohError as error:
            left_out.append(Text(f"{nation.name} is left out. {error.message(WORDING)}", "bad"))
    if not profiles:
        raise ImpossibleError("No nation can field an army under your rules.", "Prices, under Club, says why.")
    sheet = comparison_sheet(comparison.comparison(profiles))
    sheet.blocks[:0] = left_out
    return document_answer(ask, sheet, {}, "document")


def audit(ask: Ask) -> Answer:
    found = audited(ask.setup.nations()[0], ask.setup)
    return document_answer(ask, audit_sheet(found), {}, "document", back="/club", back_to="Club")


@lru_cache(maxsize=64)
def profile(terms: Terms) -> Profile:
    """A nation's profile, without extremes that need a search, since that would take a browser too long."""
    return comparison.profile(terms, {}, Clock(SECONDS_A_NATION), extremes=False)
