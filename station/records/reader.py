"""From a record's lines to the matches that they tell of."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from station.errors import NewerFormatError, StationError
from station.games import GAMES, Fill, Match, Order, Roll, RuleError, Setup, Waiting, check_players, name_key
from station.games.catalogue import house_rules
from station.games.setup import MATCH_GAMES
from station.games.wording import describe_move, in_place
from station.records import spelling
from station.storage.text import decode

FORMAT = 1
MAX_BYTES = 1_000_000
MAX_LINES = 20_000
MAX_LINE_LENGTH = 2_000
log = logging.getLogger(__name__)


class RecordError(StationError):
    """What is wrong with a record, and on which line if it is on one."""

    def __init__(self, cause: str, line: int | None = None, file: Path | None = None) -> None:
        where = ", ".join(str(part) for part in (file, line and f"line {line}") if part)
        super().__init__(f"{where}: {cause}" if where else cause)
        self.cause, self.line = cause, line


@dataclass(frozen=True)
class _Line:
    number: int
    text: str


@dataclass
class _Section:
    """One game's lines."""

    headers: dict[str, _Line] = field(default_factory=dict)  # by keyword, each holding its value
    turns: list[_Line] = field(default_factory=list)

    @property
    def game(self) -> str:
        return spelling.game(self.headers["game"].text)


def read_record(path: Path) -> list[Match]:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    try:
        if len(data) > MAX_BYTES:
            raise RecordError(f"a record is at most {MAX_BYTES:,} bytes")
        return parse_record(decode(data))
    except RecordError as error:
        raise RecordError(error.cause, error.line, path) from None
    except StationError as error:
        raise RecordError(str(error), file=path) from None


def parse_record(text: str) -> list[Match]:
    """Games in a row are one match if the game has matches. Otherwise each stands alone, unless `games:` joins them.

    >>> from station.games.catalogue import DEFAULT_GAME
    >>> (match,) = parse_record(f"game: {DEFAULT_GAME}\\nplayers: Denise, Larry\\nDenise: steps out")
    >>> match.waiting.player
    'Larry'
    """
    titles, sections = _sections(_lines(text))
    matches: list[Match] = []
    number = 0  # of the game within its match
    for section, following in zip(sections, [*sections[1:], None], strict=True):
        previous = matches[-1] if matches else None
        if previous and _goes_on(previous, number, section):
            number += 1
            match = _next_game(matches.pop(), section)
        else:
            number = 1
            match = _first_game(section, following, previous)
        matches.append(_play(match, number, section.turns))
    for line in titles:
        if spelling.speaks_of_other_rules(line.text, matches[0].setup.rules):
            log.warning(
                "line %s: %r is taken as a title, and sets no rule; %s", line.number, line.text[:60], _rules_hint()
            )
        said = spelling.speaker(line.text, matches[0].seating)
        if said and said[0] in matches[0].seating and re.fullmatch(r"\d[\d\s,/]*(>.*)?", said[1]):
            raise RecordError("this turn comes before the `game:` and `players:` lines", line.number)
    return matches


@contextmanager
def _at(line: _Line) -> Iterator[str]:
    """The line's text, and its number on any fault that the block finds."""
    try:
        yield line.text
    except (StationError, RuleError) as error:
        raise RecordError(str(error), line.number) from None


def _rules_hint() -> str:
    """The example is a rule with rivals, if there is one, since a title that names only their group is ambiguous."""
    rules = house_rules()
    example = max(rules, key=lambda key: bool(rules[key].group), default="...")
    return f"for a house rule, write a line such as `rules: {example}`"


def _lines(text: str) -> Iterator[_Line]:
    if "\0" in text:
        raise RecordError("it is not a text file, or a damaged one; save it as plain text")
    lines = re.split(r"\r*\n|\r", text, maxsplit=MAX_LINES)
    if len(lines) > MAX_LINES:
        raise RecordError(f"a record has at most {MAX_LINES:,} lines")
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_LENGTH:
            raise RecordError(f"a line has at most {MAX_LINE_LENGTH:,} characters", number)
        if tidied := spelling.tidy(line):
            yield _Line(number, tidied)


def _sections(lines: Iterator[_Line]) -> tuple[list[_Line], list[_Section]]:
    """The title lines above the first game, and each game's own."""
    titles: list[_Line] = []
    sections = [_Section()]
    for line in lines:
        section = sections[-1]
        keyword, value = spelling.header(line.text) or ("", "")
        unopened = "game" not in section.headers
        if keyword == "game" and spelling.game(value) not in GAMES and not re.search("[:=]", line.text):
            keyword = ""  # "Game night"
        if keyword == "players" and ":" not in line.text and "players" in section.headers:
            keyword = ""  # "Player 1 4 11"
        if not keyword:
            (titles if unopened else section.turns).append(line)
            continue
        if keyword == "game" and not unopened:
            sections.append(section := _Section())
        if keyword in section.headers or section.turns:
            raise RecordError(f"a game has one `{keyword}:` line, between `game:` and its first turn", line.number)
        if keyword == "format" and value != str(FORMAT):
            raise RecordError(str(NewerFormatError("format", repr(value), FORMAT)), line.number)
        section.headers[keyword] = _Line(line.number, value)
    if "game" not in sections[0].headers:
        choices = " or ".join(f"`game: {game}`" for game in GAMES)
        raise RecordError(
            f"a record begins with {choices}, and this has none of them", titles[0].number if titles else None
        )
    return titles, sections


def _goes_on(match: Match, number: int, section: _Section) -> bool:
    """Whether the section is the match's next game. What came before must be finished either way."""
    with _at(section.headers["game"]):
        if match.waiting and match.waiting.game == number:
            raise StationError(f"the game before this one is not finished: {_due(match.waiting)}")
        if number == MATCH_GAMES and section.game == match.setup.game and "games" not in section.headers:
            raise StationError(f"a match has {MATCH_GAMES} games; to start another, put `games: 3` under this line")
        if match.waiting and section.game != match.setup.game:
            raise StationError(f"the match is not finished, and its next game is {match.setup.game}")
    return match.waiting is not None


def _first_game(section: _Section, following: _Section | None, previous: Match | None) -> Match:
    headers = section.headers
    with _at(headers["game"]):
        setup = Setup(section.game, previous.seating if previous else ("nobody yet",), roll_off=False)
        if "players" not in headers and not previous:
            raise StationError("a line such as `players: Denise, Larry` must follow this one")
    if "players" in headers:
        with _at(headers["players"]) as text:
            setup = replace(setup, players=spelling.names(text))
    if "rules" in headers:
        with _at(headers["rules"]) as text:
            setup = replace(setup, rules=spelling.rules(text))
    if "games" in headers:
        with _at(headers["games"]) as text:
            if not text.isdecimal():
                raise StationError(f"`games:` takes the number of games in the match, not {text!r}")
            setup = replace(setup, games=int(text))
    elif setup.card.MATCHES and following and following.game == setup.game:
        setup = replace(setup, games=MATCH_GAMES)
    return Match.start(setup)


def _next_game(match: Match, section: _Section) -> Match:
    headers = section.headers
    if "games" in headers:
        raise RecordError("`games:` belongs under the first game of a match", headers["games"].number)
    if "rules" in headers and spelling.rules(headers["rules"].text) != match.setup.rules:
        raise RecordError("the games of a match all have the same rules", headers["rules"].number)
    if "players" not in headers:
        return match.after(Order(match.games[-2].order))
    with _at(headers["players"]) as text:
        known = {name_key(name): name for name in match.seating}
        order = tuple(known.get(name_key(name), name) for name in spelling.names(text))
        check_players(order)
        match = match.after(Order(order))
        if missing := [name for name in match.players if name not in order]:
            raise StationError(f"{missing[0]} is in this match, but not in this game's `players:` line")
    return match


def _play(match: Match, number: int, turns: list[_Line]) -> Match:
    unfinished: RecordError | None = None
    for line in turns:
        with _at(line) as text:
            if not (said := spelling.speaker(text, match.seating)):
                raise StationError(f"{text[:60]!r} is not a turn: it needs a player's name, a colon and the dice")
            player, words = said
            if move := spelling.coming_or_going(player, words, match.seating):
                match, unfinished = match.after(move), None
                continue
        if unfinished:
            raise unfinished
        with _at(line):
            match, waiting = _take_turn(match, number, player, words)
        if waiting:
            lacks = f"`> {waiting.card.CHOICE_NAME}`" if waiting.choices else "a roll"
            unfinished = RecordError(f"{player}'s turn lacks {lacks}; only the last may be unfinished", line.number)
    return match


def _take_turn(match: Match, number: int, player: str, words: str) -> tuple[Match, Waiting | None]:
    """The match after one line, and what its turn still waits for, if anything."""
    start = match.waiting
    if player not in match.seating:
        raise StationError(f"{player!r} is not playing; the players are {', '.join(map(repr, match.seating))}")
    if not start or start.game != number:
        raise StationError(f"the game is already over, so {player} has no further turn")
    if player != start.player:
        raise StationError(f"{player} is out of turn: {_due(start)}")
    card, turn = start.card, spelling.turn(words, start.card)
    rolls = len(card.rolls) + len(turn.rolls)
    if card.ROLLS and rolls > card.ROLLS:
        at_most = "" if card.TURN_ENDS == "count" else "at most "
        raise StationError(f"a turn has {at_most}{card.ROLLS} rolls, not {rolls}")
    if turn.box and not card.CHOICES:
        raise StationError(f"{card.TITLE} has no boxes to choose")
    moves: list[Roll | Fill] = [Roll(player, dice) for dice in turn.rolls]
    if turn.box:
        moves.append(Fill(player, turn.box))
    for before, move in zip([None, *moves], moves, strict=False):
        if before and card.turns_played > start.card.turns_played:
            raise StationError(f"{describe_move(type(card), before)} ends the turn, so nothing can follow it")
        match, card = match.after(move), card.after(move)
    over = card.turns_played > start.card.turns_played
    return match, None if over else match.waiting


def _due(waiting: Waiting) -> str:
    return f"it is {waiting.player}'s turn {in_place(waiting)}"
