"""The owner's settings: one commented TOML file, whose mistakes are named by key."""

import difflib
import json
import re
import tomllib
import unicodedata
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, field_validator
from pydantic.fields import FieldInfo

from hardware.camera.address import is_stream, without_secrets
from hardware.camera.choice import is_live
from hardware.disk import write_durably
from station.errors import NewerFormatError, StationError
from station.games import GAMES
from station.games.catalogue import house_rules
from station.storage.home import home
from station.storage.text import decode

VERSION = 1
MAX_BYTES = 100_000
MOST_MISTAKES = 50  # a file with more is not one of settings
MOST_EVIDENCE_MB = 1_000_000


class SettingsError(StationError):
    """A mistake in the settings. It may be that of one `key`."""

    def __init__(self, message: str, key: str = "") -> None:
        super().__init__(message)
        self.key = key


@dataclass(frozen=True)
class Takes:
    """What a setting must be, in the words of its error message. The default file repeats those that are `shown`."""

    words: str
    shown: bool = True


def whole(low: int, high: int) -> tuple[Any, Takes]:
    return Field(ge=low, le=high), Takes(f"a whole number from {low} to {high}")


def _playable(rules: tuple[str, ...]) -> tuple[str, ...]:
    if not set(rules) <= house_rules().keys():
        raise ValueError
    for card in GAMES.values():
        card.check_rules(card.own_rules(rules))
    return rules


def _a_camera(name: str) -> str:
    if not (name in ("phone", "sim", "none") or is_live(name)):
        raise ValueError
    return name


def _rules_in_words() -> str:
    groups: dict[str, list[str]] = {}
    for key, rule in house_rules().items():
        groups.setdefault(rule.group or key, []).append(json.dumps(key))
    return "a list that may hold " + ", and ".join(" or ".join(keys) for keys in groups.values())


TEXT = Takes("text in quotes, on one line of up to 500 characters", shown=False)
PIN = Takes("a GPIO (BCM) number from 2 to 27, or false", shown=False)
Switch = Annotated[bool, Takes("true or false", shown=False)]
Text = Annotated[str, Field(max_length=500, pattern=r"^[^\x00-\x1f\x7f-\x9f]*$"), TEXT]
Pin = Annotated[Annotated[int, Field(ge=2, le=27)] | Literal[False], PIN]
Advance = Annotated[Literal["auto", "confirm"], Takes('"auto" or "confirm"')]
HouseRules = Annotated[tuple[str, ...], AfterValidator(_playable), Takes(_rules_in_words())]
Rotation = Annotated[Literal["auto", 0, 90, 180, 270], Takes('"auto", 0, 90, 180 or 270')]
Mains = Annotated[Literal[50, 60], Takes("50 or 60")]
CameraName = Annotated[
    str,
    AfterValidator(_a_camera),
    Takes(
        '"auto", "pi", "usb:0" and up, "usb:NAME", "phone", "sim", "none", or a stream\'s "http://..." or "rtsp://..."'
    ),
]


def setting(default: Any, about: str) -> Any:
    return Field(default, description=about)


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, extra="forbid")

    @field_validator("*", mode="wrap")
    @classmethod
    def _of_its_own_type(cls, value: Any, validate: Callable[[Any], Any]) -> Any:
        """Even a strict Literal takes 0 for false, and 50.0 for 50."""
        checked = validate(value)
        if type(checked) is not type(value):
            raise ValueError
        return checked


class PlaySettings(Section):
    """How games are played."""

    advance: Advance = setting("auto", "Whether a turn passes by itself or on a press")
    hints: Switch = setting(True, "Offer the coach's advice, in a game that has one; never in a tournament")
    odds: Switch = setting(False, "Show each player's chance of winning, in a game that has odds")
    celebrate: Switch = setting(True, "Confetti and a fanfare for the best throws, and a win")
    house_rules: HouseRules = setting((), "For new games, each of which takes those that are its own")
    evidence_mb: Annotated[int, *whole(0, MOST_EVIDENCE_MB)] = setting(
        500, "Megabytes of throw pictures; the oldest go first"
    )
    learn: Switch = setting(True, "Learn the dice in use from what is counted; never during an event")
    taught_d6: Text = setting("", "The name given to `dice-station teach` for your d6s, if any")
    taught_d12: Text = setting("", "The same for your d12")


class DisplaySettings(Section):
    """The screen."""

    rotation: Rotation = setting("auto", "Degrees to turn the picture")
    fullscreen: Switch = setting(False, "On a desktop; the installed station always fills its screen")


class SoundSettings(Section):
    """What the station says and beeps."""

    beeps: Switch = setting(True, "The cues' tunes, on the buzzer or else the speaker")
    voice: Switch = setting(True, "The spoken caller")
    by_ear: Switch = setting(False, "Read every screen aloud, for playing without sight")
    accent: Text = setting("en", "An espeak-ng voice, such as en or en-us")
    piper_model: Text = setting("", "The path of a Piper voice (.onnx), to use in place of espeak-ng")


class CameraSettings(Section):
    """The camera over the box."""

    source: CameraName = setting("auto", "Which one, as chosen on the screen; `play --camera` overrides it")
    port: Annotated[int, *whole(1024, 65535)] = setting(8013, "Where a phone that is the camera sends its pictures")
    fps: Annotated[int, *whole(8, 40)] = setting(20, "Frames a second")
    mains_hz: Mains = setting(50, "For lamps that flicker: 60 in North America, 50 in Europe")
    focus_mm: Annotated[int, *whole(0, 5000)] = setting(
        0, "From lens to felt, on Camera Module 3; 0 finds the focus by itself"
    )


class ButtonSettings(Section):
    """Each button joins its pin to ground. Pins go by GPIO (BCM) number; false means not fitted."""

    up: Pin = 5
    down: Pin = 6
    confirm: Pin = 13
    undo: Pin = 16
    menu: Pin = 26


class LightSettings(Section):
    """Each LED goes from its pin through a 330 ohm resistor to ground."""

    ready: Pin = 17
    counted: Pin = 27
    roll_again: Pin = 22
    check: Pin = 23


class BuzzerSettings(Section):
    """A 3.3 V piezo buzzer goes from its pin through a 330 ohm resistor to ground."""

    pin: Pin = 12
    passive: Switch = setting(True, "A passive buzzer plays notes; an active one has a tone of its own")


class DeskSettings(Section):
    """Phones, and a tournament's desk."""

    share: Switch = setting(False, "Serve this station's sheet to the local network")
    port: Annotated[int, *whole(1024, 65535)] = setting(8012, "Where it is served")
    name: Text = setting("", "What the referee sees this station as; empty for the host name")


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True)

    play: PlaySettings = PlaySettings()
    display: DisplaySettings = DisplaySettings()
    sound: SoundSettings = SoundSettings()
    camera: CameraSettings = CameraSettings()
    buttons: ButtonSettings = ButtonSettings()
    lights: LightSettings = LightSettings()
    buzzer: BuzzerSettings = BuzzerSettings()
    desk: DeskSettings = DeskSettings()

    def items(self) -> Iterator[tuple[str, Takes, Any]]:
        """Every setting: its dotted key, what it takes and its value."""
        for section, values in self:
            for name, field in type(values).model_fields.items():
                yield f"{section}.{name}", _takes(field), getattr(values, name)

    def changed(self, changes: dict[str, Any]) -> "Settings":
        """A checked copy with other values, such as `{"sound.voice": False}`."""
        known = {key: takes for key, takes, _ in self.items()}
        sections = {section: dict(values) for section, values in self}
        for key, value in changes.items():
            if key not in known:
                raise SettingsError(f"{key}: there is no such setting{_suggestion(key, list(known))}", key)
            section, name = key.split(".")
            sections[section][name] = value if known[key] is TEXT else _tidy(value)
        try:
            settings = Settings.model_validate(sections)
        except ValidationError as error:
            section, name = map(str, error.errors()[0]["loc"][:2])
            key, typed = f"{section}.{name}", without_secrets(_as_toml(sections[section][name]))
            raise SettingsError(f"{key}: must be {known[key].words}, not {typed[:60]}", key) from None
        settings._check_pins()
        return settings

    def _check_pins(self) -> None:
        taken: dict[int, str] = {}
        for key, takes, pin in self.items():
            if takes is PIN and pin:
                if pin in taken:
                    raise SettingsError(f"{key}: GPIO {pin} is already used by {taken[pin]}", key)
                taken[pin] = key


def _takes(field: FieldInfo) -> Takes:
    return next(each for each in field.metadata if isinstance(each, Takes))


def settings_path() -> Path:
    return home() / "settings.toml"


def load_settings(path: Path | None = None) -> Settings:
    """The settings in the file, or SettingsError for its first mistake. What it leaves out has its default."""
    settings, mistakes = read_settings(path)
    if mistakes:
        raise SettingsError(f"{path or settings_path()}: {mistakes[0]}")
    return settings


def read_settings(path: Path | None = None) -> tuple[Settings, list[str]]:
    """All that can be read of the file, and its mistakes. A bad key costs only itself.

    Unless the room for pictures was read, a mistake may have hidden it. There is then no limit, so none is deleted.
    """
    mistakes: list[str] = []
    try:
        changes = _parse(_read(path or settings_path()).splitlines(), mistakes)
    except StationError as error:
        changes, mistakes = {}, [str(error)]
    except OSError as error:
        changes, mistakes = {}, [error.strerror or str(error)]
    while True:
        room = {"play.evidence_mb": MOST_EVIDENCE_MB} if mistakes else {}
        try:
            return Settings().changed(room | changes), mistakes
        except SettingsError as error:
            mistakes.append(str(error))
            if changes.pop(error.key, None) is None:  # its default is a pin that the owner has given to another
                changes[error.key] = False


def save_settings(settings: Settings, path: Path | None = None, only: Collection[str] | None = None) -> None:
    """Writes what differs from the file, keeping the owner's comments. A file with a mistake is left alone.

    Name the changed keys in `only`, and whatever else the owner has edited since loading is kept too.
    """
    import tomlkit

    path = path or settings_path()
    stored = {key: value for key, _, value in load_settings(path).items()}
    document: Any = tomlkit.parse(_read(path) or default_text())
    for key, _, value in settings.items():
        if value != stored[key] and (only is None or key in only):
            section, name = key.split(".")
            table = document.setdefault(_spelling(section, document), {})
            table[_spelling(name, table)] = list(value) if isinstance(value, tuple) else value
    write_durably(path, tomlkit.dumps(document).encode())


def write_defaults(path: Path) -> None:
    """Makes the file for the owner to edit, unless there is one."""
    if not path.exists():
        write_durably(path, default_text().encode())


def default_text() -> str:
    """The file as a new station has it."""
    lines = ["# Dice Station's settings. Restart the station after editing them.", f"version = {VERSION}"]
    for section, values in Settings():
        lines += ["", f"# {values.__doc__}", f"[{section}]"]
        for name, field in type(values).model_fields.items():
            if field.description:
                lines.append(f"# {field.description}.")
            takes = _takes(field)
            choices = f"  # {takes.words}" if takes.shown else ""
            lines.append(f"{name} = {_as_toml(field.default)}{choices}")
    return "\n".join(lines) + "\n"


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        return ""
    if len(content) > MAX_BYTES:
        raise SettingsError(f"larger than the limit of {MAX_BYTES:,} bytes")
    text = unicodedata.normalize("NFC", decode(content)).replace("\N{NO-BREAK SPACE}", " ")  # as from a web page
    return "".join(f"{line}\n" for line in text.splitlines())


def _parse(lines: list[str], mistakes: list[str]) -> dict[str, Any]:
    """By dotted key, in lower case. A line that is not TOML is passed over, and added to the mistakes."""
    changes: dict[str, Any] = {}
    for section, table in _document(lines, mistakes).items():
        pairs = (
            {f"{section}.{name}": value for name, value in table.items()}
            if isinstance(table, dict)
            else {section: table}
        )
        for typed, value in pairs.items():
            if typed.lower() in changes:
                mistakes.append(f"{typed.lower()}: it is set twice")
            changes.setdefault(typed.lower(), value)
    version = _tidy(changes.pop("version", VERSION))
    if type(version) is not int or not 1 <= version <= VERSION:
        mistakes.append(str(NewerFormatError("version", _as_toml(version), VERSION)))
    return changes


def _document(lines: list[str], mistakes: list[str]) -> dict[str, Any]:
    while len(mistakes) < MOST_MISTAKES:
        try:
            return tomllib.loads("\n".join(lines) + "\n")
        except tomllib.TOMLDecodeError as error:
            mistakes.append(_explain(error, lines))
            lines[_first_bad(error, lines)] = ""
        except ValueError:
            raise SettingsError("a number in it is far too long") from None
        except RecursionError:
            raise SettingsError("its brackets are nested too deeply") from None
    raise SettingsError(mistakes[0])


def _first_bad(error: tomllib.TOMLDecodeError, lines: list[str]) -> int:
    """TOML names the line at which it gave up. After an open bracket, the mistake is in the last key before that."""
    at = re.search(r"at line (\d+)", str(error))
    last = min(int(at[1]) if at else len(lines), len(lines)) - 1
    begins = (at for at in range(last - 1, -1, -1) if re.match(r"[^#]*=", lines[at]))
    return next(begins, last) if not _is_toml(lines[:last]) or not lines[last].strip() else last


def _is_toml(lines: list[str]) -> bool:
    with suppress(tomllib.TOMLDecodeError):
        return tomllib.loads("\n".join(lines) + "\n") is not None
    return False


def _explain(error: tomllib.TOMLDecodeError, lines: list[str]) -> str:
    """TOML's own message names a line. This adds the key on that line, and what it takes."""
    at = re.search(r"at line (\d+)", str(error))
    above = "\n".join(lines[: int(at[1])] if at else lines).lower()
    section = ["", *re.findall(r"^\s*\[\s*(\w+)", above, re.MULTILINE)][-1]
    name = re.split(r"\W", above.rpartition("\n")[2].strip())[0]
    for key, takes, _ in Settings().items():
        if key == f"{section}.{name}":
            return f"{key}: write it once, as {name} = {takes.words}. {error}"
    return f"each line must be a [section], a key = value or a # comment. {error}"


def _tidy(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return tuple(map(_tidy, value))
    if not isinstance(value, str):
        return value
    word = value.strip() if is_stream(value.strip()) else value.strip().lower()
    return json.loads(word) if re.fullmatch(r"true|false|0|[1-9][0-9]{0,8}", word) else word  # quoted needlessly


def _spelling(name: str, table: Any) -> str:
    return next((typed for typed in table if typed.lower() == name), name)


def _suggestion(key: str, known: list[str]) -> str:
    name = key.rpartition(".")[2]
    close = [other for other in known if other.endswith(f".{name}")] or difflib.get_close_matches(key, known, 1)
    return f"; did you mean {close[0]}?" if close else ""


def _as_toml(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
