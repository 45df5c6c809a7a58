import io

import pytest
from openpyxl import Workbook
from support.event import drawn, entered

from station.tournament import registration
from station.tournament.event import Refused
from station.tournament.roster import Entrant, RosterError, read_roster

CLEAN = "ID,Name,Club\n7,Zoë Müller,North\n12,Red O'Fox,South\n"
PLAYERS = [Entrant("Zoë Müller", "7", "North"), Entrant("Red O'Fox", "12", "South")]


def workbook(*sheets):
    book = Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.replace("12", "12.0").encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", ";").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        f"sep=;\n{CLEAN.replace(',', ';')}".encode(),
        f"Players of the spring cup,,\n,,\n{CLEAN},,\n\n".encode(),
        CLEAN.replace("ID,Name,Club", " id , NAME ,club").replace("ë", "e\N{COMBINING DIAERESIS}").encode(),
        "Surname,First name,Member no.,Team\nMüller,Zoë,7,North\nO'Fox,Red,12,South".encode(),
        workbook(
            [["Spring cup"], [], ["ID", "Name", "Club"], [7.0, "Zoë Müller", "North"], [12, "Red O'Fox", "South"]]
        ),
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(content):
    assert read_roster(content) == PLAYERS


@pytest.mark.parametrize(
    "content",
    [
        *(
            f"{first},Surname,Club\nAnn,Lee,North\nBob,Ray,South"
            for first in ("First name(s)", "Given names", "Forenames")
        ),
        *(f"First name,{last}\nAnn,Lee\nBob,Ray" for last in ("Second name", "Family name(s)", "Last Name *", "Name")),
        *(f"{heading}\nAnn Lee\nBob Ray" for heading in ("Participants", "Entrants", "Player's name", "Sign-ups:")),
        *(f"{heading}\nAnn Lee\nBob Ray" for heading in ("Registrations", "Child's name", "Name & surname")),
        "Spring Cup\nPlayer\nAnn Lee\nBob Ray",
        "1. Ann Lee\n2. Bob Ray",
        "Name,Last seen\nAnn Lee,May\nBob Ray,June",
        "Player,Your name\n1,Ann Lee\n2,Bob Ray",
        "# of entry,Name\n1,Ann Lee\n# 2,Bob Ray\n# paid, both",
        "Prénom;Nom\nAnn;Lee\nBob;Ray",
        "Name,Surname\nAnn Lee,Lee\nBob,Ray",
        "First name,Name,Surname\nAnn,Ann Lee,Lee\nBob,Bob Ray,Ray",
        "Timestamp,Email address,Name (as it is to be shown),Team name\n1,a@b.c,Ann Lee,X\n2,c@d.e,Bob Ray,Y",
        "Player,Country,Rating\nAnn Lee,Wales,1500\nBob Ray,Peru,1400",
    ],
)
def test_headings_as_people_write_them_give_whole_names(content):
    assert [entrant.name for entrant in read_roster(content.encode())] == ["Ann Lee", "Bob Ray"]


@pytest.mark.parametrize("content", [b"Red\nGuest\nBlue", b"Guest\nRed\nBlue", b"Name\nRed\nPlayer\nBlue"])
def test_a_name_that_looks_like_a_heading_costs_no_player(content):
    assert [entrant.name for entrant in read_roster(content)] == content.decode().removeprefix("Name").split()


def test_a_bare_list_of_names_is_a_roster():
    assert read_roster(b"Red\n\nBlue\n") == [Entrant("Red"), Entrant("Blue")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no players"),
        (b"Red,North\nBlue,South\n", "line 1 has several columns"),
        (b"ID,Name\n1,Red\n1,Blue\n", "line 3: the ID '1' is already used on line 2"),
        (b"ID,Name\n1,Red\n2,\n", "line 3 has no name"),
        (b"Spring cup\n\nRed\nBlue\n", "line 1 could be a title"),
        (b"Name\nFox, Red\n", "line 2 has more columns"),
        (b'Name\n"Red\nBlue\n', "line 2: a quote is left open"),
        (b"Ann,Lee\nGary,Player\nCy,Fox\n", "line 2: the column 'Gary' could hold part"),
        (b"Gary,Player\nCy,Fox\n", "line 1: the column 'Gary' could hold part"),
        (b"Known as,Surname,Club\nAnn,Lee,North\n", "the column 'Known as' could hold part"),
        (b"First name,Efternamn\nAnn,Lee\n", "the column 'Efternamn' could hold part"),
        (b"Player,Name on badge,Club\nP1,Ann Lee,North\n", "the column 'Name on badge' could hold part"),
        (b"Player,Called\n1,Ann Lee\n", "no column that is headed as a name holds names"),
        (b"Red\nBlue\nPlayer\nGreen\n", "line 3 could be a heading or a player"),
        (b"Ann,Lee\nNick,Player\nCy,Fox\n", "line 2 could be a heading or a player"),
        (b"1st name,Name\nAnn,Lee\n", "the column '1st name' could hold part"),
        (b"Name,Family\nAnn,Lee\n", "the column 'Family' could hold part"),
        (b"Player,Called,Club\nP1,Ann Lee,North\n", "the column 'Called' could hold part"),
        (b"Name,Paid\nRed,5\nTotal,5\n", "line 3: 'Total' seems not to be a player"),
        (b"Entrants for Friday\nRed\n", "line 1 could be a title"),
        (b"Who's playing\nRed\n", "line 1 could be a title"),
        (b"Club\nNorth\nSouth\n", "line 1 could be a title"),
        (b"Name\nRed\n---\n", "line 3 has no name"),
        (b"Spring Cup 2026\nRed\nBlue\n", "line 1 could be a title"),
        (b"Name\n" + "Иван".encode("cp1251"), "line 2: .* another code page"),
        ("Name\nAnn\nPaweł\n".encode("cp1250"), "line 3: .* another code page"),
        (b"Name\n" + "Νίκος".encode("cp1253"), "line 2: .* another code page"),
        (b"\xd0\xcf\x11\xe0", "old .xls"),
        (b"PK\x03\x04 cut off", "damaged"),
        (workbook([["Name"], ["Red"]], [["Name"], ["Blue"]]), "could each be the roster"),
        (b"Name\n" + b"Red\n" * 1001, "1000 players at most"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_roster_that_would_need_guessing_is_refused_with_the_cause(content, cause):
    with pytest.raises(RosterError, match=f"^cup.csv: .*{cause}"):
        read_roster(content, "cup.csv")


def enter(state, *entrants):
    return state.after(*registration.enter(state, entrants))


def test_namesakes_are_told_apart_by_club_or_else_by_id():
    state = enter(
        entered(1), Entrant("Red", club="North"), Entrant("red", club="South"), Entrant("Blue", "7"), Entrant("Blue")
    )
    names = [player.name for player in state.event.players.values()]
    assert names == ["Player 1", "Red (North)", "red (South)", "Blue (7)", "Blue (P4)"]


def test_a_roster_sent_again_adds_only_the_new_players_and_keeps_every_id():
    state = enter(entered(1), *PLAYERS)
    assert list(enter(state, Entrant("Blue"), *PLAYERS).event.players) == ["P1", "7", "12", "P2"]
    with pytest.raises(Refused, match="already"):
        enter(state, *PLAYERS)
    with pytest.raises(Refused, match="Blue's ID is Zoë Müller's"):
        enter(state, Entrant("Blue", "7"))


def test_whoever_is_entered_after_the_draw_waits():
    assert enter(drawn(2), Entrant("Late", "L")).event.players["L"].status == "waiting"
