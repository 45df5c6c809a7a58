"""The owner's settings: one commented TOML file, whose mistakes are named by key."""

import difflib
import json
import re
import tomllib
import unicodedata
from collections.abc import Callable, Collection, Iterator
from dataclasses import Field, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, TypeVar

from hardware.disk import write_durably
from station.errors import StationError
from station.storage.home import home
from station.storage.text import decode

VERSION = 1
MAX_BYTES = 100_000
HOUSE_RULES = ("hundred-once", "free-jokers", "forced-jokers")
Value = TypeVar("Value")


class SettingsError(StationError):
    """A settings file that cannot be used."""


@dataclass(frozen=True)
class Allowed:
    words: str
    accepts: Callable[[Any], bool]


def one_of(*choices: object) -> Allowed:
    words = ", ".join(map(json.dumps, choices[:-1])) + f" or {json.dumps(choices[-1])}"
    return Allowed(words, lambda value: any(value == c and type(value) is type(c) for c in choices))


def whole(low: int, high: int) -> Allowed:
    return Allowed(f"a whole number from {low} to {high}", lambda value: type(value) is int and low <= value <= high)


SWITCH = one_of(True, False)
TEXT = Allowed(
    "text in quotes, on one line of up to 500 characters",
    lambda value: isinstance(value, str) and bool(re.fullmatch(r"[^\x00-\x1f\x7f-\x9f]{0,500}", value)),
)
PIN = Allowed("a GPIO (BCM) number from 2 to 27, or false", lambda value: value is False or whole(2, 27).accepts(value))
SOURCE = Allowed(
    '"auto", "pi", "usb:0" and up, "sim" or "none"',
    lambda value: isinstance(value, str) and bool(re.fullmatch(r"auto|pi|usb(:[0-9]{1,3})?|sim|none", value)),
)
RULES = Allowed(
    'a list that may hold "hundred-once", and "free-jokers" or "forced-jokers"',
    lambda value: (
        isinstance(value, tuple)
        and all(rule in HOUSE_RULES for rule in value)
        and not {"free-jokers", "forced-jokers"} <= set(value)
    ),
)


def setting(default: Value, allowed: Allowed, about: str = "") -> Value:
    return field(default=default, metadata={"allowed": allowed, "about": about})


@dataclass(frozen=True)
class PlaySettings:
    """How games are played."""

    advance: str = setting("auto", one_of("auto", "confirm"), "Whether a turn passes by itself or on a press")
    hints: bool = setting(True, SWITCH, "Offer the YARDzee coach's advice; never in a tournament")
    odds: bool = setting(True, SWITCH, "Show each player's chance of winning Twelvz Up")
    house_rules: tuple[str, ...] = setting((), RULES, "For new YARDzee games")
    evidence_mb: int = setting(500, whole(0, 1_000_000), "Megabytes of throw pictures; the oldest go first")
    taught_d6: str = setting("", TEXT, "The name given to `dice-station teach` for your d6s, if any")
    taught_d12: str = setting("", TEXT, "The same for your d12")


@dataclass(frozen=True)
class DisplaySettings:
    """The screen."""

    rotation: str | int = setting("auto", one_of("auto", 0, 90, 180, 270), "Degrees to turn the picture")
    fullscreen: bool = setting(False, SWITCH, "On a desktop; the installed station always fills its screen")


@dataclass(frozen=True)
class SoundSettings:
    """What the station says and beeps."""

    beeps: bool = setting(True, SWITCH, "The buzzer's cues")
    voice: bool = setting(True, SWITCH, "The spoken caller")
    accent: str = setting("en", TEXT, "An espeak-ng voice, such as en or en-us")
    piper_model: str = setting("", TEXT, "The path of a Piper voice (.onnx), to use in place of espeak-ng")


@dataclass(frozen=True)
class CameraSettings:
    """The camera over the box."""

    source: str = setting("auto", SOURCE, "Which one; `play --camera` overrides it")
    fps: int = setting(20, whole(8, 40), "Frames a second")
    mains_hz: int = setting(50, one_of(50, 60), "For lamps that flicker: 60 in North America, 50 in Europe")
    focus_mm: int = setting(0, whole(0, 5000), "From lens to felt, on Camera Module 3; 0 finds the focus by itself")


@dataclass(frozen=True)
class ButtonSettings:
    """Each button joins its pin to ground. Pins go by GPIO (BCM) number; false means not fitted."""

    up: int = setting(5, PIN)
    down: int = setting(6, PIN)
    confirm: int = setting(13, PIN)
    undo: int = setting(16, PIN)
    menu: int = setting(26, PIN)


@dataclass(frozen=True)
class LightSettings:
    """Each LED goes from its pin through a 330 ohm resistor to ground."""

    ready: int = setting(17, PIN)
    counted: int = setting(27, PIN)
    roll_again: int = setting(22, PIN)
    check: int = setting(23, PIN)


@dataclass(frozen=True)
class BuzzerSettings:
    """A 3.3 V piezo buzzer goes from its pin through a 330 ohm resistor to ground."""

    pin: int = setting(12, PIN)
    passive: bool = setting(True, SWITCH, "A passive buzzer plays notes; an active one has a tone of its own")


@dataclass(frozen=True)
class DeskSettings:
    """Phones, and a tournament's desk."""

    share: bool = setting(False, SWITCH, "Serve this station's sheet to the local network")
    port: int = setting(8012, whole(1024, 65535), "Where it is served")
    name: str = setting("", TEXT, "What the referee sees this station as; empty for the host name")


@dataclass(frozen=True)
class Settings:
    play: PlaySettings = PlaySettings()
    display: DisplaySettings = DisplaySettings()
    sound: SoundSettings = SoundSettings()
    camera: CameraSettings = CameraSettings()
    buttons: ButtonSettings = ButtonSettings()
    lights: LightSettings = LightSettings()
    buzzer: BuzzerSettings = BuzzerSettings()
    desk: DeskSettings = DeskSettings()

    def __post_init__(self) -> None:
        taken: dict[int, str] = {}
        for key, spec, value in self.items():
            if not (allowed := spec.metadata["allowed"]).accepts(value):
                raise SettingsError(f"{key}: must be {allowed.words}, not {_as_toml(value)[:60]}")
            if allowed is PIN and value and taken.setdefault(value, key) != key:
                raise SettingsError(f"{key}: GPIO {value} is already used by {taken[value]}")

    def items(self) -> Iterator[tuple[str, Field[Any], Any]]:
        """Every setting: its dotted key, its description and its value."""
        for section, values in vars(self).items():
            for spec in fields(values):
                yield f"{section}.{spec.name}", spec, getattr(values, spec.name)

    def changed(self, changes: dict[str, Any]) -> "Settings":
        """A checked copy with other values, such as `{"sound.voice": False}`."""
        known = {key: spec for key, spec, _ in self.items()}
        sections = dict(vars(self))
        for key, value in changes.items():
            if key not in known:
                raise SettingsError(f"{key}: there is no such setting{_suggestion(key, list(known))}")
            section, name = key.split(".")
            exact = known[key].metadata["allowed"] is TEXT
            sections[section] = replace(sections[section], **{name: value if exact else _tidy(value)})
        return Settings(**sections)


def settings_path() -> Path:
    return home() / "settings.toml"


def load_settings(path: Path | None = None) -> Settings:
    """The settings in the file. What it leaves out, or all if there is no file, has its default."""
    path = path or settings_path()
    try:
        return _parse(_read(path))
    except StationError as error:
        raise SettingsError(f"{path}: {error}") from error
    except RecursionError:
        raise SettingsError(f"{path}: its brackets are nested too deeply") from None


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
    for section, values in vars(Settings()).items():
        lines += ["", f"# {values.__doc__}", f"[{section}]"]
        for spec in fields(values):
            about, allowed = spec.metadata["about"], spec.metadata["allowed"]
            if about:
                lines.append(f"# {about}.")
            choices = "" if allowed in (SWITCH, TEXT, PIN) else f"  # {allowed.words}"
            lines.append(f"{spec.name} = {_as_toml(spec.default)}{choices}")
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


def _parse(text: str) -> Settings:
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(_explain(error, text.splitlines())) from None
    except ValueError:
        raise SettingsError("a number in it is far too long") from None
    changes = _flatten(document)
    version = _tidy(changes.pop("version", VERSION))
    if type(version) is not int or not 1 <= version <= VERSION:
        raise SettingsError(f"version: this release reads version {VERSION}, not {_as_toml(version)}; upgrade it")
    return Settings().changed(changes)


def _flatten(document: dict[str, Any]) -> dict[str, Any]:
    """By dotted key, in lower case."""
    flat = {}
    for section, table in document.items():
        pairs = [(f"{section}.{name}", value) for name, value in table.items()] if isinstance(table, dict) else None
        for typed, value in [(section, table)] if pairs is None else pairs:
            if typed.lower() in flat:
                raise SettingsError(f"{typed.lower()}: it is set twice")
            flat[typed.lower()] = value
    return flat


def _explain(error: tomllib.TOMLDecodeError, lines: list[str]) -> str:
    """TOML's own message names a line. This adds the key on that line, and what it takes."""
    at = re.search(r"at line (\d+)", str(error))
    above = "\n".join(lines[: int(at[1])] if at else lines).lower()
    section = ["", *re.findall(r"^\s*\[\s*(\w+)", above, re.MULTILINE)][-1]
    name = re.split(r"\W", above.rpartition("\n")[2].strip())[0]
    for key, spec, _ in Settings().items():
        if key == f"{section}.{name}":
            return f"{key}: write it once, as {name} = {spec.metadata['allowed'].words}. {error}"
    return f"each line must be a [section], a key = value or a # comment. {error}"


def _tidy(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return tuple(map(_tidy, value))
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    return json.loads(word) if re.fullmatch(r"true|false|0|[1-9][0-9]{0,8}", word) else word  # quoted needlessly


def _spelling(name: str, table: Any) -> str:
    return next((typed for typed in table if typed.lower() == name), name)


def _suggestion(key: str, known: list[str]) -> str:
    name = key.rpartition(".")[2]
    close = [other for other in known if other.endswith(f".{name}")] or difflib.get_close_matches(key, known, 1)
    return f"; did you mean {close[0]}?" if close else ""


def _as_toml(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
