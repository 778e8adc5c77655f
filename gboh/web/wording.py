"""The app's words for each way out. The rest keep their plain wording."""

from gboh.remedies import Way, Wording

WORDING: Wording = {
    Way.SEE_NATIONS: "The army may come from a list of its owner's own, which is not here.",
    Way.SEE_COUNTERS: "Use a name from the rows below.",
    Way.LINT_LIST: "",
    Way.ALLOW_ELITE: "",
    Way.GIVE_UP_ELITE: "Set it to none.",
    Way.SEARCH_LONGER: "",
    Way.UPGRADE: "Get the latest gboh, and open it there.",
    Way.START_ARMY: "Open an army file or a roster.",
}
