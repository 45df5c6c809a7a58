from contextlib import closing

from support.event import eventually

from station.desk import demo
from station.desk.alerts import alerts
from station.tournament import disputes


def test_the_demo_plays_every_table_and_calls_the_referee_about_a_throw_with_a_picture(hall, monkeypatch):
    monkeypatch.setattr(demo, "ROLL_S", 0.1)
    monkeypatch.setattr(demo, "DISPUTED_ENTRY", 4)
    monkeypatch.setattr("station.link.uplink.REPORT_S", 0.2)
    with closing(demo.Demo(hall.desk, hall.url, hall.folder)):
        eventually(lambda: all(map(hall.state.started, hall.state.tables)) and alerts(hall.desk))
        (sheet,) = (sheet for sheet in hall.state.sheets.values() if sheet.dispute)
        throw = sheet.entry(disputes.disputed_throw(sheet))
        assert eventually(lambda: hall.desk.store.picture(sheet.id, throw.picture)).startswith(b"\xff\xd8")
