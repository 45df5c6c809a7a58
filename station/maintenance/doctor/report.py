"""A fault report: what someone far away needs in order to help. It holds no games, names or secrets."""

import platform
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from hardware.camera.address import without_secrets
from hardware.disk import replacing
from hardware.pins import pi_model
from hardware.stick import new_file_on_stick
from station.maintenance.doctor import service
from station.maintenance.doctor.censor import Censor
from station.maintenance.doctor.checks import examine
from station.maintenance.doctor.finding import Finding
from station.storage.home import home
from station.storage.logs import log_files
from station.storage.rigs import stored_rigs
from station.storage.settings import settings_path
from station.storage.text import decode


def write_report(target: Path, findings: Iterable[Finding]) -> None:
    findings, censor = list(findings), Censor()
    target.parent.mkdir(parents=True, exist_ok=True)
    with replacing(target) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as report:
        report.writestr("checks.txt", "".join(f"{_told(finding, censor)}\n" for finding in findings))
        report.writestr("versions.txt", _versions())
        report.writestr("log.txt", censor(service.log()))
        for finding in findings:
            if finding.jpeg:
                report.writestr(f"{finding.check}.jpg", finding.jpeg)
        texts: list[tuple[Path, Callable[[str], str]]] = [
            (settings_path(), without_secrets),
            *((rig, str) for rig in stored_rigs(home())),
            *((log, censor) for log in log_files()),
        ]
        for path, clean in texts:
            with suppress(OSError):
                report.writestr(path.relative_to(home()).as_posix(), clean(decode(path.read_bytes())))


def _told(finding: Finding, censor: Censor) -> str:
    """The service's finding quotes its log."""
    return censor(str(finding)) if finding.check == "service" else without_secrets(str(finding))


def report_to_usb() -> Path:
    """For the running station, which itself holds the camera, pins, screen and speaker."""
    with new_file_on_stick("dice-station-report", ".zip") as target:
        write_report(target, examine(from_station=True))
    return target


def _versions() -> str:
    lines = [pi_model() or platform.machine(), platform.platform(), f"Python {platform.python_version()}"]
    with suppress(OSError):
        lines.insert(1, platform.freedesktop_os_release()["PRETTY_NAME"])
    installed = {f"{package.name} {package.version}" for package in metadata.distributions()}
    return "".join(f"{line}\n" for line in [*lines, "", *sorted(installed, key=str.lower)])
