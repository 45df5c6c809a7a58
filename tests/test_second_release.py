"""A data folder that the release at ca2561f wrote, so it is never made anew."""

import json
import zipfile
from pathlib import Path

from support.app import CONFIRM, running_app

from calibration import Rig
from station.journal import Filled, Journal, Sheet
from station.storage.learned import load_memory
from station.storage.settings import load_settings
from station.tournament import archive


def test_its_data_folder_opens_whole_and_is_played_on(home):
    with zipfile.ZipFile(Path(__file__).parent / "fixtures" / "home-2.zip") as stored:
        stored.extractall(home.parent)
        expected = json.loads(stored.read("expected.json"))
    with Journal() as journal:
        sheets = [journal.sheet(match) for match in journal.lengths()]
        found = {
            "games": [{key: value for key, value in sheet.as_json().items() if key != "journal"} for sheet in sheets],
            "players": journal.players(),
            "listings": [listing.players for listing in journal.listings()],
            "tallies": [vars(tally) for tally in journal.tallies()],
            "looks": journal.people.looks,
        }
        assert json.loads(json.dumps(found)) == expected and not journal.take_notices()
        assert all(journal.evidence.get(sheets[1].id, name) for name in archive.pictures_of(sheets[1]))
    assert (load_settings().play.evidence_mb, Rig.load(home / "rig.json").shape) == (2000, "tray")
    assert len(load_memory(home / "learned" / "d12.npz", "d12").examples) == 4
    with running_app() as user:
        user.app.take_up(user.app.journal.unfinished(), resumed=True)
        user.step()
        user.press(CONFIRM)
        user.app.write(Filled(box="large_straight"))
        assert Sheet.fold(user.session.sheet.links).match.totals == {"Zoë": 18, "Larry": 40}
