"""An army as a short code, such as gboh1-0Ab3…, which holds its link."""

from urllib.parse import parse_qsl, urlencode

from gboh.files import codes, links
from gboh.rules.army import Army
from gboh.rules.ruleset import Rules

CODE, GAME_CODE = codes.ARMY_CODE, codes.GAME_CODE


def to_code(army: Army, rules: Rules) -> str:
    return CODE.write(urlencode(links.to_pairs(army, rules), safe="*"))


def read_code(text: str) -> dict[str, str]:
    return dict(parse_qsl(CODE.read(text)))
