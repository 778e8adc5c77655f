"""An army as a short code, such as gboh1-0Ab3…, which holds its link."""

from urllib.parse import parse_qsl, urlencode

from gboh.files import links
from gboh.files.codes import CodeKind
from gboh.rules.army import Army
from gboh.rules.ruleset import Rules

CODE = CodeKind("gboh", "The code", most_letters=20_000, most_bytes=100_000)
GAME_CODE = CodeKind("gbohgame", "The game's link", most_letters=50_000, most_bytes=100_000)  # two armies, and more


def to_code(army: Army, rules: Rules) -> str:
    return CODE.write(urlencode(links.to_pairs(army, rules), safe="*"))


def read_code(text: str) -> dict[str, str]:
    return dict(parse_qsl(CODE.read(text)))
