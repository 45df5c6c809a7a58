"""Tournaments: `desk`, `join` and `verify`."""

import json
import os
import signal
import socket
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from station.storage.home import DESK, home

if TYPE_CHECKING:
    from station.desk.web.server import Server

PASSWORD_VARIABLE = "DICE_STATION_PASSWORD"


def desk(
    demo: Annotated[bool, typer.Option("--demo", help="Run an event with simulated tables. Nothing is kept.")] = False,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8012,
    share: Annotated[
        bool, typer.Option("--share", help="Listen on the local network, for stations and phones.")
    ] = False,
    new_password: Annotated[
        bool, typer.Option("--new-password", help="Print a new referee's password, and stop.")
    ] = False,
) -> None:
    """Run a tournament's desk: web pages for the referee and spectators, which stations report to."""
    from station.desk.access import Access
    from station.desk.store import Store
    from station.link.address import EVERYWHERE
    from station.maintenance.backup import settle_restore

    settle_restore()
    chosen = os.environ.get(PASSWORD_VARIABLE) or None
    if new_password:
        with closing(Store(home() / DESK)) as store:
            print(f"The referee's password is now {Access(store).set_password(chosen)}")
        return

    from station.desk.desk import Desk
    from station.desk.web.server import Server

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as parts, suppress(KeyboardInterrupt):
        folder = Path(parts.enter_context(tempfile.TemporaryDirectory(prefix="dice-station-"))) if demo else home()
        running = parts.enter_context(closing(Desk(folder / DESK)))
        server = Server(running, EVERYWHERE if share else host, port)
        password = running.access.password_to_tell(chosen)
        server.start()
        parts.callback(server.stop)
        if demo:
            from station.desk.demo import Demo

            parts.enter_context(closing(Demo(running, server.site.own_url, folder)))
        print(_welcome(server, password), flush=True)
        while True:
            time.sleep(3600)


def _welcome(server: "Server", password: str) -> str:
    site = server.site
    told = (
        f"{password}   (shown only now)"
        if password
        else "as it was set; `dice-station desk --new-password` makes another"
    )
    private = "Only this machine can reach it. Start it with --share to let stations and phones in.\n"
    others = "".join(f"Also at     {url} with the code {code}\n" for url, code in site.other_ways)
    return (
        f"Spectators  {site.url}\nHall screen {site.url}hall\nReferee     {site.url}referee\n"
        f"Password    {told}\nJoin code   {site.join_code}\n{others if site.shared else private}Ctrl+C stops the desk."
    )


def join(
    code: Annotated[list[str], typer.Argument(help="The ten digits on the referee's page.")],
    desk: Annotated[str, typer.Option(metavar="ADDRESS", help="For a desk on another port or network.")] = "",
    name: Annotated[str, typer.Option(help="What the referee sees this station as.")] = "",
) -> None:
    """Join this station to a desk, as its menu does. `play` must not be running."""
    from station.journal import lock
    from station.link import client
    from station.storage.settings import load_settings

    lock(home()).release()  # a running station would go on with its old token
    settings = load_settings().desk
    joined = client.join(home(), "".join(code), name or settings.name or socket.gethostname(), desk, settings.port)
    print(f"Joined the desk at {joined.desk}. Seats arrive while `dice-station play` runs.")


def verify(
    file: Annotated[Path, typer.Argument(help="An event's zip or event.json, or a match exported as JSON.")],
    fingerprint: Annotated[str, typer.Option(help="As the desk published it with the standings.")] = "",
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object.")] = False,
) -> None:
    """Work an exported event out again from its rolls. Exits with 1, naming each entry, if anything was altered."""
    from station.exports import print_result
    from station.tournament.verify import verify as check

    found = check(file, fingerprint)
    state, lines = found.state, found.standings
    if as_json:
        counts = {"entries": found.entries, "pictures": found.pictures, "fingerprint": state and state.fingerprint}
        counts["amended"] = bool(state and state.event.amendments)
        standings = [line.as_json() for line in lines]
        print(json.dumps({"ok": not found.faults, "faults": found.faults, **counts, "standings": standings}))
    else:
        for line in lines:
            print(f"{line.rank or '-':>4}  {line.total if line.rank else line.player.status:>5}  {line.player.name}")
        if not state and not found.faults:
            print_result([sheet.match for sheet in found.matches])
        sound = f"Sound: {found.entries:,} entries and {found.pictures:,} pictures are as they were sealed."
        print("\n".join(f"ALTERED  {fault}" for fault in found.faults) or sound)
        if state:
            print(f"Fingerprint {state.fingerprint}\n{state.event.amended}".strip())
    if found.faults:
        raise typer.Exit(1)
