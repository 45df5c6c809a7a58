"""What each kind of correction does to a timeline."""

from dataclasses import replace

from station.games import Dice, Fill, Roll, RuleError
from station.games.card import check_dice
from station.journal.entries import Admitted, Changed, Deleted, Edit, Inserted, Reassigned, Stopped, Voided
from station.journal.timeline import Item, Timeline, stage_of


def find(timeline: Timeline, seq: int) -> Item:
    for item in timeline.items:
        if item.seq == seq and isinstance(item.move, Roll | Fill):
            return item
    raise RuleError(f"entry {seq} is not a roll or a choice of box on this sheet")


def corrected(timeline: Timeline, edit: Edit, seq: int) -> Timeline:
    target = find(timeline, edit.target)
    items = list(timeline.items)
    at = items.index(target)
    match edit:
        case Changed():
            items[at] = _changed(timeline, target, edit)
        case Inserted():
            _check_roll(timeline, target, edit.dice)
            items.insert(at, Item(seq, target.stage, Roll(target.player, edit.dice), corrected=True, turn=target.turn))
            if edit.shift:
                return _shifted(timeline, items, items[at:], target)
        case Deleted() if isinstance(target.move, Roll):
            del items[at]
            if edit.shift:
                return _shifted(timeline, items, items[at:], target)
        case Deleted() | Voided():
            gap = Roll(target.player, ()) if isinstance(target.move, Roll) else Fill(target.player, "")
            items[at] = replace(target, move=gap, corrected=True)
        case Reassigned():
            if edit.player not in timeline.match.players:
                raise RuleError(f"{edit.player!r} is not playing")
            moved = _turn_of(timeline, target) if edit.whole_turn else [target]
            items = [replace(_for(item, edit.player), corrected=True) if item in moved else item for item in items]
        case Stopped():
            since = moves_since(timeline, edit.target)
            items = [item for item in items if item not in since]
    return timeline.with_items(items)


def moves_since(timeline: Timeline, seq: int) -> list[Item]:
    """A roll before which its turn could have ended by choice, and the rolls and choices that follow it."""
    target = find(timeline, seq)
    at = next((at for at, counted in enumerate(timeline.counted) if counted.item is target), None)
    if at is None or not (isinstance(target.move, Roll) and timeline.counted[at].place.choices):
        raise RuleError(f"entry {seq} is not a roll before which a turn could have ended")
    if timeline.held:
        raise RuleError("the roll that a correction asks for must be played first")
    return [counted.item for counted in timeline.counted[at:] if isinstance(counted.item.move, Roll | Fill)]


def admitted(timeline: Timeline, edit: Admitted, seq: int, following: Item | None) -> Timeline:
    """`following` is the first move that came after it, if any."""
    waiting, items, card = timeline.match.waiting, list(timeline.items), timeline.match.setup.card
    if edit.player not in timeline.match.players:
        raise RuleError(f"{edit.player!r} is not playing")
    if not (following or waiting):
        raise RuleError("the game was already over")
    stage = following.stage if following else stage_of(waiting or timeline.counted[-1].place)
    item = Item(seq, stage, Roll(edit.player, edit.dice), corrected=True)
    _check_roll(timeline, item, edit.dice)
    if not following and waiting and waiting.player == edit.player:
        return timeline.add(item)
    if card.TURN_ENDS == "dice" and stage[1] == "play":
        item = replace(item, turn=following.turn if following and following.player == edit.player else seq)
    at = items.index(following) if following else len(items)
    items.insert(at, item)
    return _shifted(timeline, items, items[at:], item) if edit.shift else timeline.with_items(items)


def _for(item: Item, player: str) -> Item:
    return replace(item, move=replace(item.move, player=player))


def _check_roll(timeline: Timeline, target: Item, dice: Dice) -> None:
    card = timeline.match.setup.card
    usual = 1 if target.stage[1] == "roll-off" else card.DICE
    any_number = range(1, usual + 1) if card.SETS_ASIDE else [usual]
    allowed = list(next((each.place.card.ways_on for each in timeline.counted if each.item is target), any_number))
    check_dice(dice, len(dice) if len(dice) in allowed else allowed[-1], card.FACES)


def _changed(timeline: Timeline, target: Item, edit: Changed) -> Item:
    if isinstance(target.move, Fill):
        if edit.box not in timeline.match.setup.card.CHOICES:
            raise RuleError(f"entry {target.seq} is a choice of box, and there is no box called {edit.box!r}")
        for counted in timeline.counted:
            if counted.item is target:
                counted.place.card.fill(edit.box)  # refuses a box that was not open at the time
        return replace(target, move=Fill(target.player, edit.box), corrected=True)
    _check_roll(timeline, target, edit.dice)
    source = "corrected" if target.source == "camera" else target.source
    return replace(target, move=Roll(target.player, edit.dice), source=source, corrected=True)


def _turn_of(timeline: Timeline, target: Item) -> list[Item]:
    if target.turn:
        return [item for item in timeline.items if (item.player, item.turn) == (target.player, target.turn)]
    turns = {
        counted.item: (counted.item.stage, counted.place.round, counted.item.player)
        for counted in timeline.counted
        if isinstance(counted.item.move, Roll | Fill)
    }
    return [item for item, turn in turns.items() if turn == turns.get(target)] or [target]


def _shifted(timeline: Timeline, items: list[Item], later: list[Item], target: Item) -> Timeline:
    """Deal the later rolls of the target's game out afresh, in the order in which they were thrown."""
    if timeline.match.setup.card.TURN_ENDS != "count":
        return timeline.with_items(items)  # only where turns pass by counting rolls does a slip spread to other players
    game, phase = target.stage
    phases = ("roll-off",) if phase == "roll-off" else ("play", "tie-break", "match-tie-break")
    dealt = timeline.with_items(items[: len(items) - len(later)])
    for item in later:
        waiting = dealt.match.waiting
        shifts = isinstance(item.move, Roll) and item.stage[0] == game and item.stage[1] in phases
        if shifts and waiting and waiting.game == game and waiting.phase in phases:
            item = replace(_for(item, waiting.player), stage=(game, waiting.phase))
        dealt = replace(dealt, orders=timeline.orders).offer(item)
    return timeline.with_items(dealt.items)
