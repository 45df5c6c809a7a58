"""The result of one check."""

from dataclasses import dataclass, field

REINSTALL = "Install again: `sudo python3 start.py install` on a Pi; elsewhere, delete .venv."


@dataclass(frozen=True)
class Finding:
    check: str
    ok: bool
    detail: str
    fix: str = ""
    jpeg: bytes | None = field(default=None, repr=False)  # for the fault report

    def as_json(self) -> dict[str, str | bool]:
        return {"check": self.check, "ok": self.ok, "detail": self.detail, "fix": self.fix}

    def __str__(self) -> str:
        line = f"{'ok' if self.ok else 'FAIL':<5}{self.check:<13}{self.detail}"
        return f"{line}\n{'':<18}Fix: {self.fix}" if self.fix else line


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]
