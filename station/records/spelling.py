"""How the parts of a line may be spelled. Nothing here knows whose turn it is."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from station.errors import StationError
from station.games import GAMES, Attend, Attending, Card, Dice, Join, name_key
from station.games.catalogue import house_rules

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


def _rule_spellings() -> dict[str, str]:
    """Each without a plural "s"."""
    return {
        _squeezed(spelling).removesuffix("s"): key
        for key, rule in house_rules().items()
        for spelling in (key, *rule.spellings)
    }


@cache
def _choice_spellings(card: type[Card]) -> dict[str, str]:
    own = {spelling: key for key, label in card.CHOICES.items() for spelling in (key, label)}
    return {_squeezed(spelling): key for spelling, key in {**own, **card.CHOICE_SPELLINGS}.items()}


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
    """The keyword and the value of a line such as `players: Ann, Bo`."""
    if not (found := _HEADER.fullmatch(line)):
        return _rules_in_other_words(line)
    word = found[1].lower()
    if "player" in word:
        return "players", found[2]
    keyword = "rules" if "rule" in word else word.rstrip(" 0123456789")
    return keyword, _uncommented(found[2])


def _rules_in_other_words(line: str) -> tuple[str, str] | None:
    """A line that begins like `Rules used:`, as long as what follows the colon is nothing but house rules."""
    label, _, value = _uncommented(line).partition(":")
    named = rules(value) if re.search(r"\brules?\b", label, re.IGNORECASE) else frozenset()
    return ("rules", value) if named and named <= house_rules().keys() else None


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
    for key, card in GAMES.items():
        if _squeezed(text) in map(_squeezed, (key, card.TITLE, *card.OTHER_TITLES)):
            return key
    return text


def rules(text: str) -> frozenset[str]:
    squeezed, spellings = _squeezed(text), _rule_spellings()
    known_words = [*(f"{spelling}s?" for spelling in spellings), "and", "none", "standard"]
    if re.sub("|".join(known_words), "", squeezed):
        return frozenset({text})  # for the rules to refuse
    return frozenset(rule for spelling, rule in spellings.items() if spelling in squeezed)


def speaks_of_other_rules(title: str, in_force: frozenset[str]) -> bool:
    """Whether a title seems to choose house rules, other than those that are being played."""
    title = _uncommented(title)
    squeezed = _squeezed(title)
    if named := {rule for spelling, rule in _rule_spellings().items() if spelling in squeezed}:
        return not named <= in_force
    telling = {"rule", *(rule.group.removesuffix("s") for rule in house_rules().values() if rule.group)}
    return not in_force and any(word.removesuffix("s") in telling for word in re.findall(r"\w+", title.lower()))


def coming_or_going(player: str, text: str, players: Sequence[str]) -> Attend | Join | None:
    said = name_key(text)
    if said.startswith(f"{REPLACES} "):
        absent = "".join(names(text.strip()[len(REPLACES) :]))
        return Join(player, next((name for name in players if name_key(name) == name_key(absent)), absent))
    statuses = {words: Attend(player, status) for status, words in ATTENDING.items()}
    return Join(player) if said == JOINS else statuses.get(said)


def turn(text: str, card: Card) -> WrittenTurn:
    """Rolls parted by `/`, then any choice after `>`. Where a roll is a single die, spaces part the rolls too."""
    thrown, *chosen = re.split(r"[-=]?>|\N{RIGHTWARDS ARROW}", text, maxsplit=1)
    box = "".join(chosen).strip(' \t,;"')
    rolls = [dice for part in re.split(r"[/|]", thrown) if (dice := _dice(part, card))]
    if card.DICE == 1:
        rolls = [(value,) for dice in rolls for value in dice]
    return WrittenTurn(rolls, _choice_spellings(type(card)).get(_squeezed(box), box) or None)


def _dice(text: str, card: Card) -> Dice:
    words = re.sub(r'[,;+&"()]|\band\b|(?<=\d)[-\N{EN DASH}](?=\d)|\.$', " ", name_key(text)).split()
    for word in words:
        if not word.isdecimal():
            hint = f"; put > before the {card.CHOICE_NAME}" if card.CHOICES and word.isalpha() else ""
            raise StationError(f"{word!r} is not the number on a die{hint}")
    if card.DICE > 1 and card.FACES < 10 and len(words) == 1:
        words = list(words[0])  # 12346
    return tuple(map(int, words))


def _plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").split())


def _uncommented(text: str) -> str:
    return re.sub(rf"({_QUOTED})|#.*", r"\1", text).strip(" \t,;")
