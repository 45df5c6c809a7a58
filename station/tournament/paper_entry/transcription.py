"""From what was typed to journal entries, checked against the paper's own totals."""

from collections import deque
from collections.abc import Mapping
from typing import Any

from station.games import Game
from station.journal import Entry, Filled, Rolled, Sheet, Started
from station.tournament.event import Refused
from station.tournament.paper_entry.form import PaperForm, PaperScores, needed_form


def transcribe(sheet: Sheet, paper: Mapping[str, PaperScores], starter: str = "") -> list[Entry]:
    """The entries that carry the game under way as far as the paper goes."""
    form = needed_form(sheet.opened.game)
    if not (waiting := sheet.match.waiting):
        raise Refused("this table has finished")
    game, entries = waiting.game, list[Entry]()
    if waiting.phase == "roll-off":
        entries.append(Started(player=starter))
        sheet = sheet.after(entries[0])
    written = {card: paper.get(card.name, PaperScores()) for card in sheet.match.game.cards}
    numbers = {card.name: deque(scores.numbers) for card, scores in written.items()}
    turns = {card.name: deque(form.turns(card, scores)) for card, scores in written.items()}
    while (due := sheet.match.waiting) and due.game == game:
        in_play = due.phase == "play"
        if in_play and turns[due.player]:
            more = turns[due.player].popleft()
        elif numbers[due.player] and (form.NUMBERS_IN_PLAY or not in_play):
            more = form.from_number(due.card, numbers[due.player].popleft())
        else:
            break
        for entry in more:
            sheet = sheet.after(entry)
        entries += more
    for name in paper:
        if numbers.get(name) or turns.get(name):
            cause = f"{due.player}'s next turn is missing" if due and due.game == game else "the game is over by then"
            raise Refused(f"not everything typed for {name} fits: {cause}")
    if not any(isinstance(entry, Rolled | Filled) for entry in entries):
        raise Refused("nothing was typed in")
    _check_totals(form, sheet.match.games[game - 1], paper)
    return entries


def _check_totals(form: PaperForm[Any], game: Game, paper: Mapping[str, PaperScores]) -> None:
    for card in game.cards:
        total = paper[card.name].total if card.name in paper else None
        if total not in (None, card.total):
            raise Refused(f"the paper gives {card.name} {total}, but it adds up to {card.total} ({form.working(card)})")
