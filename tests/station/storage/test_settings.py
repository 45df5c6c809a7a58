from pathlib import Path

import pytest

from station.storage.settings import Settings, SettingsError, default_text, load_settings, read_settings, save_settings

VERSION_1 = Path(__file__).parents[2] / "fixtures/settings-1.toml"
TYPED = '[buttons]\nup = 4  # the red one\n\n[play]\nadvance = "confirm"\ntaught_d12 = "Zoë\'s"\n'
MEANT = Settings().changed({"buttons.up": 4, "play.advance": "confirm", "play.taught_d12": "Zoë's"})


@pytest.fixture
def file(home):
    home.mkdir()
    return home / "settings.toml"


def test_no_file_and_the_default_file_both_give_the_defaults(file):
    assert load_settings() == Settings()
    file.write_text(default_text())
    assert load_settings() == Settings()


def test_a_version_1_file_opens_whole():
    settings = load_settings(VERSION_1)
    assert (settings.play.advance, settings.play.house_rules) == ("confirm", ("hundred-once",))
    assert (settings.display.rotation, settings.camera.mains_hz, settings.sound.voice) == (270, 60, False)
    assert (settings.buttons.up, settings.lights.check, settings.desk.name) == (4, False, "Café")


@pytest.mark.parametrize(
    "content",
    [
        TYPED.encode("utf-8-sig"),
        TYPED.encode("utf-16"),
        TYPED.encode("cp1252"),
        TYPED.replace("\n", "\r\n").encode(),
        TYPED.replace("\n", "\r").encode(),
        TYPED.replace("buttons", "Buttons").replace("up", "UP").replace("confirm", " Confirm").encode(),
        TYPED.replace(" = 4", '\xa0= "4"').encode(),
    ],
    ids=["bom", "utf-16", "windows-1252", "crlf", "cr", "capitals", "pasted"],
)
def test_a_file_as_people_save_it_is_read_and_can_be_changed(file, content):
    file.write_bytes(content)
    assert load_settings() == MEANT
    save_settings(changed := MEANT.changed({"buttons.up": 24, "sound.voice": False}))
    assert load_settings() == changed
    assert "# the red one" in file.read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[buttons]\nup = 40", r"buttons\.up: must be a GPIO \(BCM\) number from 2 to 27, or false, not 40"),
        ("[buttons]\nup = true", r"buttons\.up: must be .* not true"),
        ("[buttons]\nup = 0", r"buttons\.up: must be .* not 0"),
        ("[display]\nrotation = false", r"display\.rotation: must be .* not false"),
        ("[lights]\nready = 5", r"lights\.ready: GPIO 5 is already used by buttons\.up"),
        ("[buttons]\nconfrim = 4", r"buttons\.confrim: there is no such setting; did you mean buttons\.confirm"),
        ("voice = false", r"voice: there is no such setting; did you mean sound\.voice"),
        ("[camera]\nmains_hz = 55", r"camera\.mains_hz: must be 50 or 60, not 55"),
        ('[camera]\nsource = "webcam"', r'camera\.source: must be "auto", "pi", .* not "webcam"'),
        ("[sound]\naccent = en-us", r"sound\.accent: .*text in quotes.*line 2"),
        ("[sound]\n\nvoice = False", r"sound\.voice: .*true or false.*line 3"),
        ("[sound]\nvoice = true\nvoice = false", r"sound\.voice: write it once"),
        ("[sound]\nvoice = true\nVoice = false", r"sound\.voice: it is set twice"),
        ('[play]\nhouse_rules = ["free-jokers", "forced-jokers"]', r"play\.house_rules: must be a list"),
        ("My settings\n[play]", r"each line must be .*line 1"),
        ("version = 2", "version: this release reads version 1, not 2"),
        pytest.param("#" * 100_001, "larger than the limit", id="huge"),
        pytest.param("a = " + "[" * 5000, "nested too deeply", id="deep"),
    ],
)
def test_a_mistake_is_named_by_key_and_the_file_is_left_alone(file, text, message):
    file.write_text(text)
    with pytest.raises(SettingsError, match=rf"settings\.toml: .*{message}"):
        load_settings()
    with pytest.raises(SettingsError):
        save_settings(MEANT)
    assert file.read_text() == text


def test_saving_named_keys_keeps_what_the_owner_edited_meanwhile(file):
    file.write_text(TYPED, "utf-8")
    save_settings(Settings().changed({"sound.beeps": False}), only=["sound.beeps"])
    assert load_settings() == MEANT.changed({"sound.beeps": False})


def test_the_command_makes_the_file_and_checks_it(command, home):
    assert command("settings") == (0, f"{home / 'settings.toml'}\n", "")
    (home / "settings.toml").write_text("[camera]\nfps = 500")
    status, _, err = command("settings")
    assert status == 2 and "camera.fps" in err


GOOD = "[play]\nevidence_mb = 5000\nhouse_rules = ['free-jokers']\n[camera]\n{}\nfps = 30\n"


@pytest.mark.parametrize(
    "typo",
    [
        "mains_hz = 55",
        "mains_hz = sixty",
        "mains_hx = 60",
        "mains_hz 60",
        "mains_hz = [60",
        'source = "usb',
        "fps = 30",
    ],
)
def test_a_bad_key_costs_only_itself(tmp_path, typo):
    (path := tmp_path / "settings.toml").write_text(GOOD.format(typo))
    settings, mistakes = read_settings(path)
    assert (settings.play.evidence_mb, settings.play.house_rules, settings.camera.fps) == (5000, ("free-jokers",), 30)
    assert len(mistakes) == 1


@pytest.mark.parametrize(
    "text", ["[play]\nevidence_mb = 5 GB", "[play]\nevidence_md = 5000", "[play\nevidence_mb = 5000", "[" * 5000]
)
def test_a_mistake_that_may_hide_the_room_for_pictures_deletes_none(tmp_path, text):
    (path := tmp_path / "settings.toml").write_text(text)
    assert read_settings(path)[0].play.evidence_mb >= 1_000_000


def test_a_pin_that_is_given_twice_is_left_to_the_key_that_names_it(tmp_path):
    (path := tmp_path / "settings.toml").write_text("[buttons]\nup = 17\nmenu = 4\n")
    settings, _ = read_settings(path)
    assert (settings.buttons.up, settings.buttons.menu, settings.lights.ready) == (17, 4, False)
