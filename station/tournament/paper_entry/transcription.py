"""From what was typed to journal entries, checked against the paper's own totals."""

from collections import deque
from collections.abc import Mapping
from typing import Any

from station.games import Game, Waiting
from station.journal import Attended, Entry, Filled, Rolled, Sheet, Started
from station.tournament.event import Refused
from station.tournament.paper_entry.form import PaperForm, PaperScores, needed_form


def transcribe(sheet: Sheet, paper: Mapping[str, PaperScores], starter: str = "") -> list[Entry]:
    """The entries that carry the game under way as far as the paper goes.

    A player who has left, by the paper or by the sheet, plays what the paper has for them and then withdraws.
    """
    form, match = needed_form(sheet.opened.game), sheet.match
    if not match.waiting:
        raise Refused("this table has finished")
    game, entries = match.waiting.game, list[Entry]()
    written = {card: paper.get(card.name, PaperScores()) for card in match.game.cards}
    numbers = {card.name: deque(scores.numbers) for card, scores in written.items()}
    turns = {card.name: deque(form.turns(card, scores)) for card, scores in written.items()}
    leaving = [card.name for card, scores in written.items() if scores.left or card.name in match.withdrawn]

    def add(*more: Entry) -> None:
        nonlocal sheet
        for entry in more:
            sheet = sheet.after(entry)
        entries.extend(more)

    add(*(Attended(player=n, status="playing") for n in leaving if n in match.withdrawn and (numbers[n] or turns[n])))
    if match.waiting.phase == "roll-off":
        if not starter:
            raise Refused("say who started")
        add(Started(player=starter))
    while (due := sheet.match.waiting) and due.game == game:
        in_play = due.phase == "play"
        if in_play and turns[due.player]:
            add(*turns[due.player].popleft())
        elif numbers[due.player] and (form.NUMBERS_IN_PLAY or not in_play):
            add(*form.from_number(due.card, numbers[due.player].popleft()))
        elif due.player in leaving:
            if due.card.rolls and written[match.game.card(due.player)].any:
                raise Refused(f"{lacking(form, due)}; half a turn scores nothing, so type the rest of it or none")
            add(Attended(player=due.player, status="withdrawn"))
        else:
            break
    for name in paper:
        if (numbers.get(name) or turns.get(name)) and due and due.game == game:
            raise Refused(f"{lacking(form, due)}, but others have played on; fill that in, or tick Left early")
        if numbers.get(name):
            raise Refused(f"{name} has {len(numbers[name])} more typed than the game has room for")
    if not any(isinstance(entry, Rolled | Filled) for entry in entries):
        raise Refused("nothing was typed in")
    _check_totals(form, sheet.match.games[game - 1], paper)
    for name in leaving:
        if sheet.match.waiting and name not in sheet.match.withdrawn:
            add(Attended(player=name, status="withdrawn"))
    return entries


def lacking(form: PaperForm[Any], due: Waiting) -> str:
    """What the game is waiting for."""
    return f"{due.player} has {form.missing(due.card) if due.phase == 'play' else 'a tie-breaker to play'}"


def _check_totals(form: PaperForm[Any], game: Game, paper: Mapping[str, PaperScores]) -> None:
    for card in game.cards:
        total = paper[card.name].total if card.name in paper else None
        if total not in (None, card.total):
            sums = form.working(card) + ("" if game.played_out(card) else f"; {form.missing(card)}")
            raise Refused(f"the paper gives {card.name} {total}, but it adds up to {card.total} ({sums})")
