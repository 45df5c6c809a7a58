"""The table as a phone is shown it. `can` lists what a player may do, and nothing else is carried out."""

from collections.abc import Mapping, Sequence

from station.games import GAMES, Fill, Roll
from station.games.moves import spell
from station.games.setup import offered_games
from station.games.sheet import sheet_lines
from station.games.wording import describe_place, rolls_in_words
from station.insights.parts import COACHES
from station.journal import Counted, Journal, Rolled, Sheet
from station.journal.people import Look
from station.play import offers
from station.play.announcements import Announcement
from station.play.just_roll import HANDFULS, JustRoll, describe_handful
from station.play.lineup import Lineup
from station.play.observations import ExpectedRoll, ObservedThrow
from station.play.session import MatchSession
from station.remote.remote import IN_QUESTION, Deed, Json

BUSY: Json = {"screen": "busy", "can": []}
EARLIER_ROLLS = 12


def _can(deeds: Mapping[Deed, object]) -> list[Deed]:
    return [deed for deed, allowed in deeds.items() if allowed]


def _people(looks: Mapping[str, Look]) -> list[Json]:
    return [{"name": name} | look._asdict() for name, look in looks.items()]


def _call(announcement: Announcement) -> Json:
    return {name: getattr(announcement, name) for name in ("cue", "headline", "detail", "cheer")}


def _shot(seen: ObservedThrow | None) -> Json | None:
    return None if not seen else {"picture": IN_QUESTION, "seen": seen.evidence()["reading"]["dice"]}


def lobby(journal: Journal, lineup: Lineup, house_rules: Sequence[str]) -> Json:
    unfinished = journal.unfinished()
    games = [
        {"title": GAMES[game].TITLE + " match" * (games > 1), "rules": GAMES[game].rules_in_words(house_rules)}
        for game, games in offered_games()
    ]
    free = (name for name in lineup.candidates() if name not in lineup.seated)
    return {
        "screen": "lobby",
        "can": _can({"seat": True, "unseat": True, "start": lineup.seated, "carry-on": unfinished, "just-roll": True}),
        "games": games,
        "seated": _people(journal.people.looks_at(lineup.seated)),
        "others": _people({name: journal.people.own_look(name) for name in free}),
    }


def just_roll(table: JustRoll) -> Json:
    question, guess = table.question, table.guess
    can: dict[Deed, object] = {"roll": True, "use-dice": True, "home": True, "dismiss": question}
    return {
        "screen": "just-roll",
        "can": _can(can | {"undo": table.rolls and not question}),
        "call": _call(table.announcement),
        "faces": table.faces,
        "count": table.handful.count,
        "handfuls": list(map(describe_handful, HANDFULS)),
        "handful": HANDFULS.index(table.handful),
        "guess": guess,
        "shot": _shot(table.in_question),
        "rolls": [roll.as_json() for roll in reversed(table.rolls)][:EARLIER_ROLLS],
    }


def match(journal: Journal, session: MatchSession, camera: bool, hints: bool, next_step: str) -> Json:
    """`next_step` is what the event, if any, is waiting for."""
    sheet, played, waiting = session.sheet, session.match, session.match.waiting
    card, game = played.setup.card, played.games_begun[-1]
    choices, edits, question = offers.open_choices(session, camera), offers.may_correct(session), session.question
    stops = offers.earlier_stops(session)
    can: dict[Deed, object] = {
        "roll": offers.may_enter_dice(session, camera),
        "choose": choices,
        "hint": choices and hints and played.setup.game in COACHES and not session.in_event,
        "answer": question and not session.stopped,
        "overrule": offers.may_overrule(session),
        "went-out": offers.may_call_out(session, camera),
        "dismiss": offers.may_drop(session),
        "stopped": stops and not (question or session.stopped),
        "count-offer": offers.may_count_offer(session),
        "next": (session.handover or session.result_of) and not session.stopped,
        "pause": not session.stopped,
        "resume": session.paused and waiting and not session.frozen,
        "undo": edits and sheet.would_undo and not (question or (played.finished and sheet.attested_by)),
        "redo": edits and sheet.would_redo and not question,
        "preview": edits,
        "correct": edits,
        "referee": session.in_event and not session.frozen and not (played.finished and sheet.attested_by),
        "attest": offers.may_attest(session),
        "rematch": played.finished and played.players and not session.in_event,
        "home": not session.in_event,
    }
    players = _people(journal.people.looks_at(played.seating, sheet.id))
    totals = played.totals if played.finished and played.setup.games > 1 else game.play.totals(played.seating)
    return {
        "screen": "match",
        "can": _can(can),
        "title": card.TITLE,
        "rules": card.rules_in_words(played.setup.rules),
        "call": _call(session.announcement),
        "stopped": session.frozen or "Paused" * (session.paused and bool(waiting)),
        "players": [
            each | {"total": totals.get(each["name"], 0), "status": played.status(each["name"])} for each in players
        ],
        "due": waiting and waiting.player,
        "place": waiting and describe_place(waiting, played.setup.games, heading=True),
        "roll": waiting
        and ("is next" if session.handover else "" if waiting.card.ROLLS == 1 else rolls_in_words(waiting)),
        "handover": session.handover,
        "backlog": session.backlog,
        "stops": [offers.describe_stop(stop) for stop in stops],
        "winner": played.winner,
        "attested_by": sheet.attested_by,
        "faces": card.FACES,
        "count": ExpectedRoll.by(played).count,
        "camera": camera,
        "rolls": waiting.card.rolls if waiting else (),
        "standing": sorted(waiting.card.standing) if waiting else (),
        "kept": session.kept,
        "choices": [{"box": box, "label": card.CHOICES[box], "points": points} for box, points in choices.items()],
        "answers": [{"label": each.label, "kind": each.kind, "dice": each.dice} for each in offers.answers(session)],
        "shot": _shot(session.in_question),
        "undo": sheet.would_undo,
        "sheets": [_sheet(sheet, number) for number in range(1, len(played.games_begun) + 1)],
        "next_step": next_step * (session.in_event and played.finished),
    }


def _turns(sheet: Sheet, game: int) -> dict[tuple[str, int], list[Counted]]:
    """A game's moves, by player and turn."""
    turns: dict[tuple[str, int], list[Counted]] = {}
    for move in sheet.moves:
        if (move.place.game, move.place.phase) == (game, "play"):
            turns.setdefault((move.place.player, move.place.round), []).append(move)
    return turns


def _sheet(sheet: Sheet, number: int) -> Json:
    """The card's rows. Where those do not show each turn, a row for each comes first, with its rolls."""
    game, turns = sheet.match.games[number - 1], _turns(sheet, number)
    card = sheet.match.setup.card

    def cell(player: str, turn: int | None, text: object) -> Json:
        items = [move.item for move in turns.get((player, turn or 0), ())]
        return {
            "text": "" if text is None else str(text),
            "turn": turn if items else None,
            "corrected": any(item.corrected for item in items),
            "stamp": hash((sheet.id, *((item.seq, item.move) for item in items))) % 2**53,  # changes if a move does
        }

    def rolls(player: str, turn: int) -> Json:
        """With the total that the turn left the player on."""
        moves = (move.item.move for move in turns.get((player, turn), ()))
        text = " · ".join(spell(move.dice) for move in moves if isinstance(move, Roll))
        after = following[0].place.card if (following := turns.get((player, turn + 1))) else game.card(player)
        return cell(player, turn, text) | {"total": after.total if after.turns_played == turn else None}

    rows = []
    if not card.CHOICES:
        for turn in range(1, 1 + (card.TURNS or max((turn for _, turn in turns), default=0))):
            cells = [rolls(player, turn) for player in game.order]
            rows.append({"label": f"{card.TURN_NAME.capitalize()} {turn}", "sum": False, "cells": cells})
    for line in sheet_lines(game.cards):
        each = zip(game.order, line.cells, strict=True)
        cells = [cell(player, row and row.turn, row and row.value) for player, row in each]
        rows.append({"label": line.label, "sum": line.is_sum, "cells": cells})
    return {"players": game.order, "rows": rows}


def turn(sheet: Sheet, game: int, player: str, number: int) -> list[Json]:
    """What lies behind a cell: each roll with its picture, and the choice with the others that were open."""
    labels, moves = sheet.match.setup.card.CHOICES, list[Json]()
    for counted in _turns(sheet, game).get((player, number), ()):
        move, entry = counted.item.move, sheet.entry(counted.item.seq)
        about: Json = {"number": counted.item.seq, "corrected": counted.item.corrected}
        if isinstance(move, Fill):
            choices = counted.place.choices.items()
            boxes = [{"box": box, "label": labels[box], "points": points} for box, points in choices]
            moves.append(about | {"box": move.box, "label": labels[move.box], "choices": boxes})
        elif isinstance(move, Roll):
            read = entry.reading if isinstance(entry, Rolled) else None
            shot = read and {"picture": getattr(entry, "picture", ""), "seen": read.get("dice", [])}
            moves.append(about | {"dice": move.dice, "shot": shot})
    return moves
