"""The app's words for each way out. The rest keep their plain wording."""

from gboh.remedies import Way, Wording

_UNFOLD = 'unfold "If the file holds several armies"'
WORDING: Wording = {
    Way.SEE_NATIONS: "The army may come from a list of its owner's own, which is not here.",
    Way.SEE_COUNTERS: "Use a name from the list of counters.",
    Way.LINT_LIST: "Its page under Club, Lists says more.",
    Way.ALLOW_ELITE: "The Elite Initiative format under Club allows it.",
    Way.ALLOW_BOXES: "Choose a smaller game, or allow {boxes} boxes under Club, House rules.",
    Way.CHOOSE_SHEET: f"To choose, {_UNFOLD}, type one under Sheets, and import again.",
    Way.CHOOSE_ARMY: f"To choose, {_UNFOLD}, type one under Army, and import again.",
    Way.TAKE_SHEET: f'To take them too, import again: {_UNFOLD}, and add "{{sheet}}" under Sheets.',
    Way.NAME_ENCODING: 'Import it again under Club, Lists, and choose its encoding under "If accents come out wrong".',
    Way.CREDIT_DESIGNER: 'If they are Sal Vasta\'s, set prices = "1996" under As text.',
    Way.NAME_RULES: "To go on with your own rules, accept the change at the top of the army's page.",
    Way.FIT_LIST: "",
    Way.SEE_HANDS: "",
    Way.NAME_ROUND: "",
    Way.NAME_PLAYER: "Type his name.",
    Way.ALLOW_COPIES: "Set Copies to {copies}.",
    Way.ADD_ROUND: "To go on, change Number of rounds, under ⋯ at the top.",
    Way.SEND_AGAIN: "Send the new ones, from Links for Play or Match sheets.",
    Way.RENEW_HANDICAP: "If they have not begun, press Use the new handicap, at their table.",
    Way.GIVE_NATION: "You can give him a nation, under ⋯ beside his name.",
    Way.FREE_NATION: "If he has left for good, press Strike off, beside his name under Hand out the nations.",
    Way.LET_MEET: "To count it, first press Let them meet, under Change the pairing of that round.",
    Way.CHOOSE_LEVELS: "",
    Way.GIVE_LOSSES: "Type both, or say how the game ended.",
    Way.NAME_ENDING: "Check the losses, or say how the game ended.",
    Way.GIVE_UP_ELITE: "Set it to none.",
    Way.SEARCH_LONGER: "",
    Way.UPGRADE: "Get the latest gboh, and open it there.",
    Way.START_ARMY: "Open an army file or a roster.",
}
