"""Games to test with: the printed samples, and random ones."""

from station.games import BOXES, Fill, Match, Roll, Setup
from station.journal import (
    Attended,
    Attested,
    Changed,
    Deleted,
    Disputed,
    Filled,
    Inserted,
    Joined,
    Opened,
    Reassigned,
    Redone,
    Rejected,
    Rolled,
    Ruled,
    Sheet,
    Started,
    Undone,
    Voided,
)

PAIR = ("Denise", "Larry")
# The printed sample game is the first. The other two are made up to give the printed match's totals.
SAMPLE_GAMES = [
    {
        "Denise": [(4, 11), (6, 7), (9, 2), (8, 12), (2, 4), (8, 3), (4, 9), (12, 12)],
        "Larry": [(10, 9), (11, 11), (7, 8), (6, 6), (5, 9), (12, 5), (7, 3), (1, 10)],
    },
    {
        "Larry": [(12, 12), (11, 11), (9, 9), (7, 5), (4, 4), (1, 2), (1, 2), (1, 2)],
        "Denise": [(12, 12), (10, 10), (6, 6), (5, 5), (1, 2), (1, 2), (1, 2), (2, 1)],
    },
    {
        "Denise": [(12, 12), (12, 5), (8, 8), (6, 7), (5, 6), (1, 2), (1, 2), (1, 2)],
        "Larry": [(12, 1), (11, 10), (9, 8), (7, 7), (6, 6), (3, 4), (1, 2), (1, 2)],
    },
]
SAMPLE_ROLLS = [roll for number in range(8) for rounds in SAMPLE_GAMES[0].values() for roll in rounds[number]]


def sample_record(games=1):
    lines = []
    for game in SAMPLE_GAMES[:games]:
        lines += ["game: twelvz-up", f"players: {', '.join(game)}"]
        lines += ["{}: {} {}".format(name, *game[name][number]) for number in range(8) for name in game]
    return "\n".join(lines) + "\n"


def rolled(match, *rolls):
    """The match after these rolls or boxes, each by whoever is due."""
    for roll in rolls:
        player = match.waiting.player
        dice = (roll,) if isinstance(roll, int) else roll
        match = match.after(Fill(player, roll) if isinstance(roll, str) else Roll(player, dice))
    return match


def twelvz_up(*rolls, players=PAIR, games=1, roll_off=False):
    return rolled(Match.start(Setup("twelvz-up", tuple(players), games=games, roll_off=roll_off)), *rolls)


def opened(game="twelvz-up", players=PAIR, roll_off=False, **more):
    return Opened(game=game, players=players, roll_off=roll_off, **more)


def entries(*rolls, source="camera"):
    return [
        Filled(box=roll)
        if isinstance(roll, str)
        else Rolled(dice=(roll,) if isinstance(roll, int) else roll, source=source)
        for roll in rolls
    ]


def sheet_of(*rolls, **setup):
    """A sheet whose first roll is entry 2."""
    return after(Sheet.open(opened(**setup), "test"), *entries(*rolls))


def after(sheet, *more):
    for entry in more:
        sheet = sheet.after(entry)
    return sheet


def sample_sheet(games=1):
    sheet = Sheet.open(opened(games=games, roll_off=True), "sample", "2025-06-15T12:00:00+00:00")
    for game in SAMPLE_GAMES[:games]:
        roll_off = (9, 2) if next(iter(game)) == "Denise" else (2, 9)
        sheet = after(
            sheet, *entries(*roll_off, *(roll for n in range(8) for rounds in game.values() for roll in rounds[n]))
        )
    return sheet


def random_play(sheet, rng, top=None):
    """A legal next roll or box. A low `top` face makes ties common."""
    waiting = sheet.match.waiting
    if waiting.choices and (not waiting.can_roll or rng.random() < 0.6):
        return Filled(box=rng.choice(list(waiting.choices)))
    top = top or sheet.match.setup.card.FACES
    return Rolled(dice=tuple(rng.randint(1, top) for _ in range(waiting.dice)), source="camera")


def random_interruption(sheet, rng):
    """Anything else that a table or a referee might try. The sheet may well refuse it."""
    card = sheet.match.setup.card
    dice = tuple(rng.randint(1, card.FACES) for _ in range(rng.choice([1, card.DICE])))
    target = rng.randint(max(1, sheet.seq - rng.choice([5, 200])), sheet.seq)
    player, shift = rng.choice(sheet.match.seating), rng.random() < 0.5
    return rng.choice(
        [
            Undone(),
            Redone(),
            Changed(target=target, dice=dice, box=rng.choice(BOXES)),
            Inserted(target=target, dice=dice, shift=shift),
            Deleted(target=target, shift=shift),
            Reassigned(target=target, player=player, whole_turn=shift),
            Voided(target=target),
            Attended(player=player, status=rng.choice(["away", "playing", "playing", "withdrawn"])),
            Joined(player=f"Late, {sheet.seq}", replacing=rng.choice(["", player])),
            Started(player=player),
            Attested(by=player),
            Rejected(reason="cocked"),
            Disputed(target=target),
            Ruled(decision=rng.choice(["change", "reroll"]), dice=dice, target=target),
        ]
    )
