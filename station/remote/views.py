"""The table as a phone is shown it. `can` lists what a player may do, and nothing else is carried out."""

from collections.abc import Mapping, Sequence

from station.games import GAMES, MAX_PLAYERS, Roll, Waiting
from station.games.setup import offered_games
from station.games.wording import describe_place, describe_unfinished, lamps, rolls_in_words, what_wins
from station.insights.parts import COACHES
from station.journal import Journal
from station.journal.people import Look
from station.journal.statuses import absences
from station.play import offers
from station.play.announcements import Announcement, standings
from station.play.just_roll import HANDFULS, JustRoll, describe_handful
from station.play.lineup import Lineup
from station.play.lying import lying
from station.play.observations import ObservedThrow
from station.play.session import MatchSession
from station.remote.remote import IN_QUESTION, Deed, Json
from station.remote.sheets import game_sheet, match_sheet

BUSY: Json = {"screen": "busy", "can": []}
EARLIER_ROLLS = 12


def _can(deeds: Mapping[Deed, object]) -> list[Deed]:
    return [deed for deed, allowed in deeds.items() if allowed]


def _people(looks: Mapping[str, Look]) -> list[Json]:
    return [{"name": name} | look._asdict() for name, look in looks.items()]


def _call(announcement: Announcement) -> Json:
    return {name: getattr(announcement, name) for name in ("cue", "headline", "detail", "cheer", "setback")}


def _shot(seen: ObservedThrow | None) -> Json | None:
    return None if not seen else {"picture": IN_QUESTION, "seen": seen.evidence()["reading"]["dice"]}


def lobby(journal: Journal, lineup: Lineup, house_rules: Sequence[str]) -> Json:
    unfinished, offered, card = journal.unfinished(begun=True), list(offered_games()), GAMES[lineup.game[0]]
    free, rules = (name for name in lineup.candidates() if name not in lineup.seated), card.own_rules(house_rules)
    always: dict[Deed, object] = {"seat": True, "unseat": True, "use-game": True, "just-roll": True}
    can: dict[Deed, object] = {"use-rules": card.RULE_OPTIONS, "starts": lineup.seated[1:], "start": lineup.seated}
    return {
        "screen": "lobby",
        "can": _can(always | can | {"carry-on": unfinished}),
        "unfinished": unfinished and describe_unfinished(unfinished.match),
        "games": [GAMES[game].TITLE + (" match" if games > 1 else "") for game, games in offered],
        "game": offered.index(lineup.game) if lineup.game in offered else offered.index((lineup.game[0], 1)),
        "rule_sets": [{"name": name, "label": name, "on": each == rules} for name, each in card.RULE_SETS.items()],
        "house_rules": [
            {"name": key, "label": each.label, "on": key in rules} for key, each in card.RULE_OPTIONS.items()
        ],
        "rules": card.rules_in_words(rules),
        "starter": lineup.starter,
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
        "counts": [table.handful.count],
        "chart": [bar._asdict() for bar in table.chart],
        "handfuls": list(map(describe_handful, HANDFULS)),
        "handful": HANDFULS.index(table.handful),
        "guess": guess,
        "shot": _shot(table.in_question),
        "rolls": [roll.as_json() for roll in reversed(table.rolls)][:EARLIER_ROLLS],
    }


def match(journal: Journal, lineup: Lineup, session: MatchSession, camera: bool, hints: bool, next_step: str) -> Json:
    """`next_step` is what the event, if any, is waiting for."""
    sheet, played, waiting = session.sheet, session.match, session.match.waiting
    card, game = played.setup.card, played.games_begun[-1]
    choices, edits, question = offers.open_choices(session, camera), offers.may_correct(session), session.question
    stops, changing = offers.earlier_stops(session), offers.may_change_players(session)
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
        "starts": offers.may_choose_starter(session),
        "join": edits and changing and len(played.seating) < MAX_PLAYERS,
        "step-out": changing,
        "come-back": changing,
        "withdraw": edits and changing,
        "give-up": edits and not played.finished,
        "home": not session.in_event,
    }
    players = _people(journal.people.looks_at(played.seating, sheet.id))
    over = played.games[session.result_of - 1] if session.result_of else game if played.finished else None
    totals, last, aim = (over or game).play.totals(played.seating), session.last_roll, what_wins(played)
    absent = absences(sheet)
    for each in players:
        name = each["name"]
        each |= {"total": totals.get(name, 0), "match_total": played.totals[name], "status": played.status(name)}
        each["absence"] = absent.get(name, "")
    result = {"detail": standings(sheet, session.result_of), "setback": False} if over and not question else {}
    sheets = [game_sheet(sheet, number) for number in range(1, len(played.games_begun) + 1)]
    return {
        "screen": "match",
        "can": _can(can),
        "title": card.TITLE,
        "rules": card.rules_in_words(played.setup.rules),
        "aim": aim,
        "call": _call(session.announcement)
        | result
        | ({"headline": offers.about_question(session)} if question else {}),
        "stopped": session.frozen or ("Paused" if session.paused and waiting else ""),
        "players": players,
        "others": lineup.free_to_join(sheet) if can["join"] else [],
        "due": waiting and waiting.player,
        "place": waiting and describe_place(waiting, played.setup.games, heading=True),
        "lamps": waiting and waiting.card.ROLLS != 1 and _lamps(waiting),
        "handover": session.handover,
        "backlog": session.backlog,
        "stops": [offers.describe_stop(stop) for stop in stops],
        "winner": played.winner,
        "attested_by": sheet.attested_by,
        "faces": card.FACES,
        "counts": list(waiting.card.ways_on) if waiting else [],
        "sets_aside": card.SETS_ASIDE,
        "camera": camera,
        "lying": lying(session)._asdict(),
        "last_roll": last and isinstance(roll := last.item.move, Roll) and {"number": last.item.seq, "dice": roll.dice},
        "at_stake": waiting.card.at_stake if waiting and waiting.card.rolls else None,
        "standing": sorted(waiting.card.standing) if waiting else (),
        "choices": [{"box": box, "label": card.CHOICES[box], "points": points} for box, points in choices.items()],
        "answers": [each._asdict() for each in offers.answers(session)],
        "shot": _shot(session.in_question),
        "undo": sheet.would_undo,
        "sheets": sheets,
        "match_sheet": aim and match_sheet(played),
        "next_step": next_step if session.in_event and played.finished else "",
    }


def _lamps(waiting: Waiting) -> Json:
    return {"numbers": list(lamps(waiting)), "lit": len(waiting.card.rolls), "words": rolls_in_words(waiting)}
