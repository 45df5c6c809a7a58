"""How the parts of a line may be spelled. Nothing here knows whose turn it is."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from station.errors import StationError
from station.games import BOX_NAMES, GAMES, UPPER, Attend, Attending, Dice, Join, name_key
from station.games.yardzee import YardzeeCard

ATTENDING: dict[Attending, str] = {"away": "steps out", "playing": "returns", "withdrawn": "withdraws"}
JOINS, REPLACES = "joins", "replaces"

_QUOTED = r'"((?:[^"]|"")*)"'
_COLON = ":\N{FULLWIDTH COLON}"
# A word processor's quotes round a whole name. Those round a nickname inside one are part of the name.
_CURLED = re.compile(r"(^|[:=,;\t]|replaces)(\s*)[“„«]([^“”„«»]*)[”“»](?=\s*(?:[:,;#\d]|$))")
_KEYWORD = r"games|game(?: ?\d+(?= ?:))?|players?|(?:house[ -])?rules?|format"
_HEADER = re.compile(rf"({_KEYWORD})(?:\s*[{_COLON}=]|[\s,;](?![^#]*[{_COLON}]))[\s,;]*(.*)", re.IGNORECASE)
_DECORATION = r"[-=*_~.:\s\[\]\N{EN DASH}\N{EM DASH}]*+"
_HEADING = re.compile(
    rf"{_DECORATION}(?:(?:game|round|turn|tie[ -]?break(?:er)?s?) ?\d*{_DECORATION})?(?:#.*)?", re.IGNORECASE
)
_NAME = re.compile(rf"\s*(?:{_QUOTED}\s*|((?:[^,;\t#]|#\d)*))(?:[,;\t]|#.*|$)")


def _squeezed(text: str) -> str:
    return re.sub(r"[\W_]", "", name_key(text))


_GAMES = {_squeezed(game): game for game in GAMES} | {"twelvesup": "twelvz-up"}
_RULES = {_squeezed(rule).removesuffix("s"): rule for rule in YardzeeCard.HOUSE_RULES} | {"100once": "hundred-once"}
_BOXES = (
    {_squeezed(spelling): box for box, printed in BOX_NAMES.items() for spelling in (box, printed)}
    | {f"{face}s": box for face, box in enumerate(UPPER, 1)}
    | {"aces": "ones", "smstraight": "small_straight", "lgstraight": "large_straight"}
    | dict.fromkeys(("5ofakind", "fiveofakind", "yahtzee"), "yardzee")
)


@dataclass(frozen=True)
class WrittenTurn:
    rolls: list[Dice]
    box: str | None


def tidy(line: str) -> str:
    """A line without its margins, or the quotes and empty cells that a spreadsheet adds. "" if it says nothing."""
    line = line.strip("\ufeff\u200b\x1a").strip().strip(",;\t ")
    if '"' not in line:
        line = _CURLED.sub(r'\1\2"\3"', line)
    if (whole := re.fullmatch(_QUOTED, line)) and ":" in line:
        line = whole[1].replace('""', '"').strip()
    return "" if _HEADING.fullmatch(line) else line


def header(line: str) -> tuple[str, str] | None:
    """The keyword and the value of a line such as `game: yardzee`."""
    if not (found := _HEADER.fullmatch(line)):
        return _rules_in_other_words(line)
    word = found[1].lower()
    keyword = "players" if "player" in word else "rules" if "rule" in word else word.rstrip(" 0123456789")
    return keyword, found[2] if keyword == "players" else _uncommented(found[2])


def _rules_in_other_words(line: str) -> tuple[str, str] | None:
    """`Rules used: free jokers`, as long as what follows the colon is nothing but house rules."""
    label, _, value = _uncommented(line).partition(":")
    named = rules(value) if re.search(r"\brules?\b", label, re.IGNORECASE) else frozenset()
    return ("rules", value) if named and named <= set(_RULES.values()) else None


def speaker(line: str, players: Sequence[str]) -> tuple[str, str] | None:
    """The name that begins a line, spelled as in `players` if it is there, and what follows it."""
    known = {name_key(player): player for player in players}
    if found := re.fullmatch(rf"{_QUOTED}[\s{_COLON},;]+(.*)", line):
        name, rest = found[1].replace('""', '"'), found[2]
    elif found := re.fullmatch(rf"((?:[^{_COLON}#]|#\d)+)[{_COLON}](.*)", line):
        name, rest = _plain(found[1]), found[2]
    else:
        said = name_key(line)
        keys = [key for key in known if re.match(rf"{re.escape(key)}(?:[ ,;=]|$)", said)]
        if len(keys) != 1:
            return None
        name, rest = keys[0], said.removeprefix(keys[0]).lstrip(" =-")
    return known.get(name_key(name), name), _uncommented(rest)


def names(text: str) -> tuple[str, ...]:
    found = (each[1].replace('""', '"') if each[1] is not None else _plain(each[2]) for each in _NAME.finditer(text))
    return tuple(name for name in found if name)


def written(name: str) -> str:
    """A name as a record spells it: in quotes if it would otherwise be read as something else."""
    plain = re.fullmatch(r"\w[\w .'&-]*", name) and name == _plain(name)
    return name if plain and tidy(f"{name}:") and not header(f"{name}:") else '"' + name.replace('"', '""') + '"'


def game(text: str) -> str:
    return _GAMES.get(_squeezed(text), text)


def rules(text: str) -> frozenset[str]:
    squeezed = _squeezed(text)
    found = frozenset(rule for spelling, rule in _RULES.items() if spelling in squeezed)
    if re.sub("|".join([*(f"{spelling}s?" for spelling in _RULES), "and", "none", "standard"]), "", squeezed):
        return frozenset({text})  # for the rules to refuse
    return found


def speaks_of_other_rules(title: str, in_force: frozenset[str]) -> bool:
    """Whether a title seems to choose house rules, other than those that are being played."""
    squeezed = _squeezed(_uncommented(title))
    if named := {rule for spelling, rule in _RULES.items() if spelling in squeezed}:
        return not named <= in_force
    return not in_force and bool(re.search(r"\b(?:rules?|jokers?)\b", _uncommented(title), re.IGNORECASE))


def coming_or_going(player: str, text: str, players: Sequence[str]) -> Attend | Join | None:
    said = name_key(text)
    if said.startswith(f"{REPLACES} "):
        absent = "".join(names(text.strip()[len(REPLACES) :]))
        return Join(player, next((name for name in players if name_key(name) == name_key(absent)), absent))
    statuses = {words: Attend(player, status) for status, words in ATTENDING.items()}
    return Join(player) if said == JOINS else statuses.get(said)


def turn(text: str, dice_in_a_roll: int) -> WrittenTurn:
    """`4 11`, or `1 2 3 4 6 / 1 2 3 4 5 > large straight`."""
    thrown, *chosen = re.split(r"[-=]?>|\N{RIGHTWARDS ARROW}", text, maxsplit=1)
    box = "".join(chosen).strip(' \t,;"')
    rolls = [dice for part in re.split(r"[/|]", thrown) if (dice := _dice(part, dice_in_a_roll))]
    if dice_in_a_roll == 1:
        rolls = [(value,) for dice in rolls for value in dice]
    return WrittenTurn(rolls, _BOXES.get(_squeezed(box), box) or None)


def _dice(text: str, dice_in_a_roll: int) -> Dice:
    words = re.sub(r'[,;+&"()]|\band\b|(?<=\d)[-\N{EN DASH}](?=\d)|\.$', " ", name_key(text)).split()
    for word in words:
        if not word.isdecimal():
            hint = "; put > before the box" if dice_in_a_roll > 1 and word.isalpha() else ""
            raise StationError(f"{word!r} is not the number on a die{hint}")
    if dice_in_a_roll > 1 and len(words) == 1:
        words = list(words[0])  # 12346
    return tuple(map(int, words))


def _plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").split())


def _uncommented(text: str) -> str:
    return re.sub(rf"({_QUOTED})|#.*", r"\1", text).strip(" \t,;")
