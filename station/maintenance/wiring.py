"""The wiring that the settings describe, as a table and as a picture."""

from dataclasses import dataclass
from functools import cache

from station.storage.settings import Settings

LED_COLOURS = {"ready": "blue", "counted": "green", "roll_again": "red", "check": "yellow"}
OHMS = 330
GROUND_PINS = (39, 34)  # for the odd side of the header, and the even
PI_4_REVISION = 0xC03111  # every 40-pin header is the same

WIDTH, ROW, TOP = 900, 30, 70
INK = "#222"
PAINT = {"blue": "#3b82f6", "green": "#22a455", "red": "#e23b3b", "yellow": "#f2c230"}
RAIL = 430
RESISTOR = '<path d="M28 0H118m48 0H194"/><rect x="118" y="-9" width="48" height="18"/>'
SYMBOLS = {
    "button": '<path d="M28 0H194v-3m24 0v3M190 -7h32m-16 0v-6m-6 0h12"/>',
    "LED": RESISTOR + '<path d="M194 -9v18l16 -9zM210 -9v18m0 -9h8" fill="{paint}"/>',
    "buzzer": RESISTOR + '<circle cx="206" r="12"/><path d="M180 -9h8m-4 -4v8"/>',
}
TO_RAIL = f'<path d="M218 0H{RAIL}"/><circle cx="{RAIL}" r="2.5" fill="{INK}"/>'


@dataclass(frozen=True)
class Part:
    kind: str  # button, LED or buzzer
    name: str
    gpio: int
    colour: str = ""

    @property
    def pin(self) -> int:
        """Its place on the header."""
        return next(pin for pin, name in _header().items() if name == f"GPIO{self.gpio}")

    @property
    def label(self) -> str:
        return " ".join(filter(None, [self.name.replace("_", " "), self.kind, self.colour and f"({self.colour})"]))


def parts(settings: Settings) -> list[Part]:
    wired = [Part("button", name.capitalize(), gpio) for name, gpio in vars(settings.buttons).items()]
    wired += [Part("LED", name.capitalize(), gpio, LED_COLOURS[name]) for name, gpio in vars(settings.lights).items()]
    wired.append(Part("buzzer", "Passive" if settings.buzzer.passive else "Active", settings.buzzer.pin))
    return [part for part in wired if part.gpio]


def table(settings: Settings) -> str:
    """In Markdown, which reads well in a terminal too."""
    routes = {
        "button": "either leg; the other to ground",
        "LED": f"{OHMS} ohms, then the long leg; the short leg to ground",
        "buzzer": f"{OHMS} ohms, then +; the other leg to ground",
    }
    rows = [("Part", "GPIO", "Header pin", "From the pin to")]
    rows += [(part.label, str(part.gpio), str(part.pin), routes[part.kind]) for part in parts(settings)]
    rows.append(("Ground", "", ", ".join(map(str, sorted(GROUND_PINS))), "every part's other leg"))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [" | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) for row in rows]
    lines.insert(1, " | ".join("-" * width for width in widths))
    return "".join(f"| {line} |\n" for line in lines)


def picture(settings: Settings) -> str:
    """In SVG: the header from above, each part level with its pin, and a ground rail down each side."""
    height, wired = TOP + 20 * ROW, parts(settings)
    shapes = [
        f'<rect width="{WIDTH}" height="{height}" fill="white" stroke="none"/>',
        _text(WIDTH // 2, 28, "The header from above. Pin 1 is at the end away from the USB sockets.", "middle"),
        f'<rect x="{WIDTH // 2 - 34}" y="{TOP - 19}" width="68" height="{19 * ROW + 38}" rx="6" fill="#eee"/>',
    ]
    for ground in GROUND_PINS:
        rows = [_y(part.pin) for part in wired if part.pin % 2 == ground % 2] + [_y(ground)]
        rail = _x(ground, RAIL)
        shapes.append(f'<path d="M{_x(ground, 28)} {_y(ground)}H{rail}M{rail} {min(rows)}V{max(rows)}"/>')
    shapes += map(_part, wired)
    used = {part.pin for part in wired} | set(GROUND_PINS)
    for pin, name in _header().items():
        x, y, ink = _x(pin, 16), _y(pin), INK if pin in used else "#999"
        fill = "#ffe08a" if pin in used else "white"
        shapes.append(f'<circle cx="{x}" cy="{y}" r="12" fill="{fill}" stroke="{ink}"/>')
        shapes.append(_text(x, y + 4, str(pin), "middle", ink))
        shapes.append(_text(_x(pin, 42), y - 5 if pin in used else y + 4, name, _outward(pin), ink))
    style = f'font-family="sans-serif" font-size="13" fill="none" stroke="{INK}" stroke-width="1.5"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" {style}>'
    return "\n".join([head, *shapes, "</svg>\n"])


def _part(part: Part) -> str:
    """Drawn rightwards from the header's middle, and mirrored for the odd side."""
    symbol = SYMBOLS[part.kind].format(paint=PAINT.get(part.colour))
    y, flip = _y(part.pin), -1 if part.pin % 2 else 1
    drawn = f'<g transform="translate({WIDTH // 2} {y}) scale({flip} 1)">{symbol}{TO_RAIL}</g>'
    ohms = "" if part.kind == "button" else _text(_x(part.pin, 142), y + 5, f"{OHMS} Ω", "middle")
    return drawn + ohms + _text(_x(part.pin, 240), y - 5, part.label, _outward(part.pin))


def _x(pin: int, out: int) -> int:
    return WIDTH // 2 + (-out if pin % 2 else out)


def _y(pin: int) -> int:
    return TOP + (pin - 1) // 2 * ROW


def _outward(pin: int) -> str:
    return "end" if pin % 2 else "start"


def _text(x: int, y: int, words: str, anchor: str, ink: str = INK) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{ink}" stroke="none">{words}</text>'


@cache
def _header() -> dict[int, str]:
    from gpiozero.pins.pi import PiBoardInfo

    return {number: pin.name for number, pin in PiBoardInfo.from_revision(PI_4_REVISION).headers["J8"].pins.items()}
