import json
import time
from concurrent.futures import ThreadPoolExecutor
from ipaddress import IPv4Interface

import pytest
from support.event import eventually, play_on, sync

from station.desk.alerts import alerts
from station.desk.demo import SimulatedTable
from station.journal import Changed, Rolled
from station.link import address, client
from station.link.membership import Membership
from station.link.uplink import OUT_OF_REACH, Uplink
from station.tournament import archive, disputes, rulings, seating
from station.tournament.messages import Joining

HOME_NETWORK = [IPv4Interface("10.8.0.2/24"), IPv4Interface("192.168.5.9/22")]


def with_picture(journal, sheet, roll):
    return roll.model_copy(update={"picture": journal.evidence.add(sheet, f"throw {sheet.seq}".encode())})


def move(hall, table, name):
    station = next(key for key, station in hall.desk.access.stations.items() if station.name == name)
    hall.desk.decide(lambda state: seating.hand_over(state, table, station))


def test_a_join_code_leads_to_the_desk():
    assert (
        address.desk_for(address.join_code("192.168.7.200", "12345"), 8012, HOME_NETWORK) == "http://192.168.7.200:8012"
    )
    assert address.desk_for(address.join_code("127.0.0.1", "12345"), 8012, []) == "http://127.0.0.1:8012"
    typed = ("desk.local", "http://desk.local:8012/referee", " desk.local:8012 ")
    assert {address.desk_at(each, 8012) for each in typed} == {"http://desk.local:8012"}


@pytest.mark.parametrize(
    ("code", "own", "cause"),
    [
        ("123", HOME_NETWORK, "10 digits"),
        ("65000 12345", HOME_NETWORK, "no desk on this"),
        ("01300-12345", [], "not on a network"),
    ],
)
def test_a_code_that_leads_nowhere_says_why(code, own, cause):
    with pytest.raises(ValueError, match=cause):
        address.desk_for(code, 8012, own)


def test_a_station_plays_on_without_the_desk_and_through_its_own_restart_then_catches_up(hall):
    hall.open(2)
    north = sync(play_on(hall.station("North", with_picture), 3))
    hall.stop()
    assert sync(play_on(north, 4)).uplink.trouble == OUT_OF_REACH
    again = SimulatedTable(Uplink(north.journal, Membership.load(north.journal.folder)), 1, with_picture)
    play_on(again, 4)
    hall.start()
    assert not sync(again).uplink.trouble
    assert hall.state.sheet(again.sheet.id).links == again.sheet.links and len(again.sheet.moves) == 11
    assert hall.desk.store.picture_names(again.sheet.id) == set(archive.pictures_of(again.sheet))
    again.uplink.close()


def test_what_is_sent_twice_or_carried_by_usb_counts_once(hall):
    hall.open(2)
    north, chief = play_on(hall.station("North"), 6), hall.referee()
    stick = {"file": ("results.json", json.dumps(archive.journals_as_json([north.sheet])))}
    sender = client.Client(hall.url, north.uplink.membership.token)
    with pytest.raises(client.Declined, match="entry 3 must come first"):
        sender.deliver(north.sheet.id, north.sheet.links[4:])
    for _ in range(2):
        sender.deliver(north.sheet.id, north.sheet.links[:5])
        chief.submit("/journals", files=stick)
    sender.close()
    assert sync(north).sheet.links == hall.state.sheet(north.sheet.id).links and not hall.desk.conflicts


def test_one_station_seats_its_tables_one_after_another_and_learns_of_later_rulings(hall):
    hall.open(3, table_size=2)
    north, first = hall.station("North"), hall.state.tables[0].id
    assert sync(play_on(north)).sheet.id == hall.state.tables[1].id
    hall.desk.decide(lambda state: rulings.rule(state, first, rulings.Ruling("change", 9, (1,))))
    assert sync(north).journal.sheet(first).links == hall.state.sheet(first).links


def test_a_dead_stations_match_moves_to_a_spare_and_its_unsent_rolls_go_to_the_referee(hall):
    hall.open(2)
    north, spare = sync(play_on(hall.station("North"), 5)), hall.station("Spare")
    table, unsent = north.sheet.id, play_on(north, 2).sheet
    assert spare.sheet is None
    move(hall, table, "Spare")
    assert len(sync(spare).sheet.moves) == 5
    assert sync(north).sheet is None and len(hall.state.sheet(table).moves) == 5
    assert [alert.headline for alert in alerts(hall.desk)] == ["Entries from North were refused"]
    chief, (conflict,) = hall.referee(), hall.desk.conflicts
    assert chief.get(f"/referee/conflicts/{conflict}").text.count("rolled Player") == 2
    chief.submit(f"/conflicts/{conflict}", count=True)
    assert sync(spare).sheet.match == unsent.match
    sync(play_on(spare))
    assert sync(north).journal.sheet(table).links == hall.state.sheet(table).links and not hall.desk.conflicts


def test_unsent_rolls_cannot_be_counted_once_the_spare_has_played_on(hall):
    hall.open(2)
    north, spare = play_on(hall.station("North"), 2), hall.station("Spare")
    move(hall, north.sheet.id, "Spare")
    sync(play_on(sync(spare), 1))
    sync(north)
    with pytest.raises(ValueError, match="has played on since"):
        hall.desk.settle(*hall.desk.conflicts, "Chief")


def test_a_station_that_edits_a_score_is_put_back_and_stopped_for_the_referee(hall):
    hall.open(2)
    north = sync(play_on(hall.station("North"), 5))
    honest = north.sheet.match
    north.write(Changed(target=6, dice=(12,)))
    north.write(Rolled(dice=(12,)))
    sync(north)
    assert north.sheet.match == hall.state.sheet(north.sheet.id).match == honest
    assert [alert.headline for alert in alerts(hall.desk)] == [
        "Heats is calling you",
        "Entries from North were refused",
    ]


def test_a_ruling_is_carried_out_once_though_the_station_restarts_before_it_can_say_so(hall):
    hall.open(2)
    north = play_on(hall.station("North"), 5)
    table = north.write(disputes.call(north.sheet)).id
    sync(north)
    hall.desk.decide(lambda state: rulings.rule(state, table, rulings.Ruling("insert", 7, (12,))))
    north.uplink.sync()
    assert len(north.uplink.apply()) == 1
    again = sync(SimulatedTable(Uplink(north.journal, Membership.load(north.journal.folder)), 1))
    assert len(again.sheet.moves) == len(hall.state.sheet(table).moves) == 6
    again.uplink.close()


def test_a_new_draw_takes_the_old_match_off_the_station(hall):
    hall.open(2)
    north = hall.station("North")
    old = north.sheet.id
    hall.desk.decide(lambda state: seating.draw_stage(state, 0, "another"))
    assert sync(north).sheet.id == hall.state.tables[0].id and north.journal.sheet(old).closed


def test_joining_again_keeps_the_table_and_a_removed_station_is_told(hall, command, home):
    hall.open(2)
    north = hall.station("North")
    assert "not the desk's code" in command("join", "00000", "1234", "--desk", hall.url).err
    assert command("join", hall.server.site.join_code, "--desk", hall.url, "--name", "North").status == 0
    north.uplink.close()
    north.uplink = Uplink(north.journal, client.join(north.journal.folder, hall.desk.access.code, "North", hall.url))
    assert [station.name for station in hall.desk.access.stations.values()] == ["North", "North 2"]
    assert sync(north).sheet.id == hall.state.tables[0].id
    hall.desk.remove_station(next(iter(hall.desk.access.stations)))
    assert "Join it again" in sync(north).uplink.trouble and not hall.state.event.holders
    north.uplink.close()


def test_a_roll_made_just_after_the_table_was_moved_is_put_to_the_referee_once(hall):
    hall.open(2)
    north = hall.station("North")
    hall.desk.decide(lambda state: seating.hand_over(state, north.sheet.id, None))
    play_on(north, 1).uplink.sync(report=False)
    north.uplink.apply()
    sync(north)
    assert [[link.data["type"] for link in each.links] for each in hall.desk.conflicts.values()] == [["rolled"]]


def test_a_desk_whose_disk_fails_loses_nothing(hall, monkeypatch):
    def fail(*_):
        raise OSError("the disk is full")

    hall.open(2)
    north = hall.station("North")
    with monkeypatch.context() as broken:
        broken.setattr(hall.desk.store, "append", fail)
        assert sync(play_on(north, 3)).uplink.trouble and not hall.state.sheet(north.sheet.id).moves
    assert sync(north).sheet.links == hall.state.sheet(north.sheet.id).links and len(north.sheet.moves) == 3


@pytest.mark.parametrize("players", [1, 2], ids=["alone", "shared"])
@pytest.mark.parametrize("reopened", [False, True])
def test_a_player_deleted_after_the_event_does_not_come_back_from_the_desk(hall, players, reopened):
    hall.open(players)
    north = sync(play_on(hall.station("North")))
    hall.desk.set_closed(True)
    sync(north).journal.forget_player("Player 1")
    hall.desk.set_closed(not reopened)
    again = sync(SimulatedTable(Uplink(north.journal, Membership.load(north.journal.folder)), 1))
    again.uplink.close()
    assert "Player 1" not in [name for match in north.journal.listings() for name in match.players]
    assert (len(north.journal), hall.desk.conflicts, again.uplink.trouble) == (players - 1, {}, "")


@pytest.mark.parametrize(
    ("error", "said"),
    [(KeyError("slip"), "internal fault"), (client.Declined("version: too long"), "version: too long")],
)
def test_a_bug_or_a_refusal_is_shown_as_that_and_the_link_lives_on(hall, monkeypatch, error, said):
    def fail(*_):
        raise error

    hall.open(2)
    north = play_on(hall.station("North"), 3)
    monkeypatch.setattr("station.link.uplink.REPORT_S", 0.05)
    with monkeypatch.context() as broken:
        broken.setattr(client.Client, "report", fail)
        north.uplink.start()
        eventually(lambda: said in north.uplink.trouble)
    eventually(lambda: len(hall.state.sheet(north.sheet.id).moves) == 3 and not north.uplink.trouble)


def test_stations_that_join_at_once_get_names_of_their_own(hall, monkeypatch):
    access, keep = hall.desk.access, hall.desk.store.keep
    monkeypatch.setattr(hall.desk.store, "keep", lambda *fact: time.sleep(0.02) or keep(*fact))  # a slow card
    with ThreadPoolExecutor(4) as pool:
        tokens = list(pool.map(access.join, [Joining(code=access.code, name="raspberrypi")] * 4, "abcd"))
    assert len({access.station(token).name for token in tokens}) == 4
