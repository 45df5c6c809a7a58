"""`dice-station score` and `coach`: what a typed record comes to, and what to do next."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from station.cli.read import JsonOption
from station.errors import StationError
from station.exports import print_result
from station.exports.grid import Grid, Row
from station.exports.terminal import grid_text
from station.games import Card, Match
from station.games.moves import spell
from station.insights.parts import COACHES, ODDS, Coach, Odds, coach_of, odds_of
from station.records import read_record

Record = Annotated[Path, typer.Argument(metavar="RECORD", help="A text file with one turn a line.")]


def score(record: Record, as_json: JsonOption = False) -> None:
    """Print the score sheet of a typed record."""
    print_result(read_record(record), as_json)


def coach(
    record: Record,
    review: Annotated[bool, typer.Option("--review", help="Also say what each choice so far cost.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Advise the player who is due in a record: the best move if the game has a coach, or else the odds."""
    match = read_record(record)[-1]
    game = match.setup.game
    if game in COACHES:
        facts, text = _advice(coach_of(game), match, review or match.finished)
    elif game in ODDS:
        facts, text = _odds(odds_of(game), match)
    else:
        raise StationError(f"{record}: {match.setup.card.TITLE} has no coach and no odds")
    print(json.dumps(facts) if as_json else text)


def _advice(coach: Coach, match: Match, look_back: bool) -> tuple[dict[str, Any], str]:
    facts: dict[str, Any] = {"player": None, "expected_total": None, "advice": None}
    parts = []
    if look_back:
        reviews = [_review(coach, card) for card in match.game.cards]
        facts["review"], parts = [each for each, _ in reviews], [text for _, text in reviews]
    if waiting := match.waiting:
        tie_break = waiting.phase != "play"
        advice = coach.advise(waiting.card, tie_break)
        facts |= {"player": waiting.player, "expected_total": round(advice.expected_total, 4), "advice": advice.text}
        facts |= {"action": advice.action, "keep": advice.keep, "box": advice.box, "tie_break": tie_break}
        expected = "Expected in this tie-breaker" if tie_break else "Expected total"
        parts.append(f"{waiting.player}: {advice.text}. {expected}: {advice.expected_total:.4f}.")
    return facts, "\n\n".join(parts)


def _review(coach: Coach, card: Card) -> tuple[dict[str, Any], str]:
    found = coach.review(card)
    sums = {name: round(getattr(found, name), 4) for name in ("par", "cost", "luck", "total")}
    choices = [asdict(choice) | {"cost": round(choice.cost, 4)} for choice in found.choices]
    rows: list[Row] = [
        [each.turn, each.roll, spell(each.dice), each.made, each.best, f"{each.cost:.2f}"]
        for each in found.choices
        if each.cost
    ]
    outcome = "scored" if card.turns_played == card.TURNS else "now expects"
    title = "{} {} {total:.1f}: par {par:.1f}, choices -{cost:.1f}, luck {luck:+.1f}".format(card.name, outcome, **sums)
    text = grid_text(Grid(title, ["Turn", "Roll", "Dice", "Chose", "Best", "Cost"], [rows])) if rows else title
    return {"name": card.name, **sums, "choices": choices}, text


def _odds(odds: Odds, match: Match) -> tuple[dict[str, Any], str]:
    chances, need = odds.chances(match), odds.needs(match)
    rows: list[Row] = [
        [card.name, card.total, odds.percent(chances[card.name])] for card in match.games_begun[-1].cards
    ]
    notes = [f"{need}."] if need else []
    facts = {
        "player": match.waiting and match.waiting.player,
        "expected_total": None,
        "advice": need,
        "chances": chances,
    }
    return facts, grid_text(Grid("Chances of winning the game", ["Player", "Total", "Chance"], [rows], notes))
