"""`dice-station games`, `export` and `stats`: what the journal holds. They only read, so a game may be going on."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from hardware.disk import write_durably
from station import exports
from station.cli.read import JsonOption
from station.errors import StationError
from station.exports.grid import Grid, Row
from station.exports.terminal import grid_text
from station.games import GAMES, name_key
from station.games.catalogue import title_of
from station.insights.fairness import DieCheck, check_dice
from station.insights.history import Career, careers
from station.journal import Journal, Listing
from station.journal.clock import local_date
from station.journal.summary import state_of

BAR_WIDTH = 40


@contextmanager
def _journal() -> Iterator[Journal]:
    with Journal(write=False) as journal:
        yield journal
        for notice in journal.take_notices():
            print(notice, file=sys.stderr)


def games(as_json: JsonOption = False) -> None:
    """List the stored games, the most recently played last."""
    with _journal() as journal:
        listings = journal.listings()[::-1]
    if as_json:
        for listing in listings:
            print(json.dumps(vars(listing)))
    elif listings:
        print(grid_text(Grid("", ["Id", "Date", "Game", "State", "Scores"], [list(map(_listed, listings))])))
    else:
        print("No games are stored yet.")


def _listed(listing: Listing) -> Row:
    game = title_of(listing.game) + (" match" if listing.games > 1 else "")
    scores = ", ".join(
        f"{name} {listing.totals[name]}{' (won)' if name == listing.winner else ''}" for name in listing.players
    )
    return [listing.id, local_date(listing.started), game, state_of(listing), scores]


def export(
    game: Annotated[str, typer.Argument(metavar="ID", help="An id from `games`, the start of one, or `last`.")],
    format: Annotated[str | None, typer.Option(help="record, json, csv or pdf; else as --out ends.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Else standard output.")] = None,
) -> None:
    """Write out a stored game's sheet."""
    by_suffix = {each.suffix: name for name, each in exports.FORMATS.items()}
    format = format.lower() if format else by_suffix.get(out.suffix.lower() if out else "", "record")
    with _journal() as journal:
        sheet = journal.find(game)
        if out and any(out.resolve() == own.resolve() for own in journal.folder.glob("journal*")):
            raise StationError(f"{out}: that would overwrite the journal; choose another name")
    content = exports.export(sheet, format)
    if not out and format == "pdf" and sys.stdout.isatty():
        raise StationError("a PDF cannot be shown here; give --out FILE")
    if not out:
        sys.stdout.buffer.write(content)
    elif out.exists() and not out.is_file():
        out.write_bytes(content)  # a pipe or a device
    else:
        write_durably(out.resolve(), content)


def stats(
    player: Annotated[str | None, typer.Argument(metavar="[PLAYER]", help="One player, with head to head.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Show the players' history, and whether the dice look fair."""
    with _journal() as journal:
        players, dice = careers(journal.outcomes()), [] if player else check_dice(journal.tallies())
    if player and not (players := [career for career in players if name_key(career.name) == name_key(player)]):
        raise StationError(f"nobody called {player!r} has finished a game; `dice-station stats` lists those who have")
    if as_json:
        for career in players:
            print(json.dumps({"kind": "player"} | asdict(career)))
        for die in dice:
            facts = {name: getattr(die, name) for name in ("rolls", "evidence", "verdict", "text")}
            print(json.dumps({"kind": "die"} | asdict(die) | facts))
        return
    tables = [_careers(game, players) for game in GAMES if any(career.game == game for career in players)]
    tables += [_rivals(career) for career in players if player and career.rivals]
    print("\n\n".join(map(grid_text, [*tables, *map(_faces, dice)])) or "No games have been played yet.")


def _careers(game: str, players: list[Career]) -> Grid:
    rows: list[Row] = [
        [each.name, each.games, each.wins, f"{each.average:.1f}", each.best, each.best_match]
        for each in players
        if each.game == game
    ]
    header = ["Player", "Games", "Wins", "Average", "Best", "Best match" if any(row[-1] for row in rows) else ""]
    return Grid(GAMES[game].TITLE, header, [rows])


def _rivals(career: Career) -> Grid:
    rows: list[Row] = [[name, each.won, each.lost, each.tied] for name, each in career.rivals.items()]
    return Grid(f"{GAMES[career.game].TITLE}, head to head", ["Against", "Won", "Lost", "Tied"], [rows])


def _faces(die: DieCheck) -> Grid:
    scale = min(1.0, BAR_WIDTH / max(1, *die.counts))
    rows: list[Row] = [[face, count, "#" * round(count * scale)] for face, count in enumerate(die.counts, 1)]
    return Grid(die.die + (", entered by hand" if die.by_hand else ""), ["Face", "Rolls", ""], [rows], [die.text])
