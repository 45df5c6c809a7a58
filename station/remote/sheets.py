"""A match's sheets as a phone is shown them, and what lies behind their cells."""

from collections.abc import Sequence

from station.games import Fill, Match, Roll
from station.games.moves import spell
from station.games.sheet import sheet_lines
from station.games.wording import STAGES
from station.journal import Counted, Sheet, ThrowEntry
from station.play.fixes import dice_wanted, fixes_for
from station.play.uncounted import uncounted
from station.remote.remote import Json

MOST_UNCOUNTED = 50  # the latest are listed
Turns = dict[tuple[str, str, int], list[Counted]]  # by phase, player and turn


def _turns(sheet: Sheet, game: int) -> Turns:
    turns: Turns = {}
    for move in sheet.moves:
        if (place := move.place).game == game:
            turns.setdefault((place.phase, place.player, place.round), []).append(move)
    return turns


def _row(label: str, cells: Sequence[Json], is_sum: bool = False) -> Json:
    return {"label": label, "sum": is_sum, "cells": cells}


def game_sheet(sheet: Sheet, number: int) -> Json:
    """The roll-off, the card's rows and any tie-breakers. A turn that the card does not show gets a row of rolls."""
    match, turns = sheet.match, _turns(sheet, number)
    game, card, waiting = match.games[number - 1], match.setup.card, match.waiting

    def cell(phase: str, player: str, turn: int | None, text: object) -> Json:
        items = [move.item for move in turns.get((phase, player, turn or 0), ())]
        return {
            "text": "" if text is None else str(text),
            "phase": phase,
            "turn": turn if items else None,
            "corrected": any(item.corrected for item in items),
            "stamp": hash((sheet.id, *((item.seq, item.move) for item in items))) % 2**53,  # changes if a move does
        }

    def rolls(phase: str, player: str, turn: int) -> Json:
        """In a game with choices only the latest, or else what the choice scored."""
        moves = turns.get((phase, player, turn), [])
        said = [
            move.place.choices[played.box] if isinstance(played := move.item.move, Fill) else _dice(move)
            for move in (moves[-1:] if card.CHOICES else moves)
        ]
        return cell(phase, player, turn, " · ".join(map(str, said)))

    def with_total(player: str, turn: int) -> Json:
        after = following[0].place.card if (following := turns.get(("play", player, turn + 1))) else game.card(player)
        return rolls("play", player, turn) | {"total": after.total if after.turns_played == turn else None}

    def heats(*phases: str) -> list[Json]:
        held = dict.fromkeys((phase, turn) for phase, _, turn in turns if phase in phases)
        return [
            _row(f"{STAGES[phase]} {turn}".removesuffix(" 1"), [rolls(phase, name, turn) for name in game.order])
            for phase, turn in held
        ]

    rows = heats("roll-off")
    if not card.CHOICES:
        for turn in range(1, 1 + (card.TURNS or max((turn for *_, turn in turns), default=0))):
            rows.append(_row(f"{card.TURN_NAME.capitalize()} {turn}", [with_total(name, turn) for name in game.order]))
    elif waiting and (waiting.game, waiting.phase) == (number, "play") and waiting.card.rolls:
        under_way = [rolls("play", name, waiting.round if name == waiting.player else 0) for name in game.order]
        rows.append(_row("This turn", under_way))
    for line in sheet_lines(game.cards):
        each = zip(game.order, line.cells, strict=True)
        cells = [cell("play", name, row and row.turn, row and row.value) for name, row in each]
        rows.append(_row(line.label, cells, line.is_sum))
    if card.WIN_BONUS and match.setup.games > 1:
        rows.append(_row("Bonus Box", [{"text": str(game.bonus(name) or "")} for name in game.order], True))
    rows += heats("tie-break", "match-tie-break")
    return {"title": f"Game {number}", "players": game.order, "rows": rows, "winner": game.winner}


def match_sheet(match: Match) -> Json:
    def row(label: str, figures: dict[str, int], is_sum: bool = False) -> Json:
        return _row(label, [{"text": str(figures.get(name, ""))} for name in match.seating], is_sum)

    rows = [row(f"Game {number}", game.play.totals(game.order)) for number, game in enumerate(match.games_begun, 1)]
    if match.setup.card.WIN_BONUS:
        rows.append(row("Bonuses", match.bonuses))
    rows.append(row("Match total", match.totals, True))
    return {"title": "Match", "players": match.seating, "rows": rows, "winner": match.winner}


def turn(sheet: Sheet, game: int, phase: str, player: str, number: int) -> list[Json]:
    """What lies behind a cell: each roll with its picture, and the choice with the others that were open."""
    labels, moves = sheet.match.setup.card.CHOICES, list[Json]()
    for counted in _turns(sheet, game).get((phase, player, number), ()):
        move, place = counted.item.move, counted.place
        fixes = [{"label": fix.label, "about": fix.about, "needs": fix.needs} for fix in fixes_for(sheet, counted)]
        about: Json = {"number": counted.item.seq, "player": player, "fixes": fixes}
        if isinstance(move, Fill):
            boxes = [{"box": box, "label": labels[box], "points": points} for box, points in place.choices.items()]
            others = [each for each in boxes if each["box"] != move.box]
            moves.append(about | {"box": move.box, "label": labels[move.box], "choices": others})
        elif isinstance(move, Roll):
            counts = list(place.card.ways_on)
            moves.append(about | {"dice": move.dice, "counts": counts, "shot": _shot(sheet, counted.item.seq)})
    return moves


def not_counted(sheet: Sheet) -> list[Json]:
    """The latest first."""
    return [
        {"number": throw.seq, "why": throw.why, "dice": throw.dice, "shot": _shot(sheet, throw.seq)}
        | {"counts": [dice_wanted(sheet, throw.seq, throw.dice)]}
        for throw in uncounted(sheet)[: -MOST_UNCOUNTED - 1 : -1]
    ]


def _dice(counted: Counted) -> str:
    return spell(move.dice) if isinstance(move := counted.item.move, Roll) else ""


def _shot(sheet: Sheet, seq: int) -> Json | None:
    entry = sheet.entry(seq)
    if not (isinstance(entry, ThrowEntry) and entry.reading):
        return None
    return {"picture": entry.picture, "seen": entry.reading.get("dice", [])}
