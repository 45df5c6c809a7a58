"""Telling what a person can put right from a bug of ours."""

import logging

PACKAGES = ("calibration", "hardware", "station", "vision")
log = logging.getLogger(__name__)


class StationError(ValueError):
    """Bad input, or something that cannot be done now. The message is written for people."""


class NewerFormatError(StationError):
    """What a later release wrote is not damage, and must be left alone."""

    def __init__(self, what: object, version: object, known: int = 1) -> None:
        super().__init__(f"{what}: this release reads version {known}, not {version}; upgrade to a newer release")


def refuse_newer(what: object, version: int, known: int) -> None:
    if version > known:
        raise NewerFormatError(what, version, known)


def is_expected(error: BaseException) -> bool:
    """Whether the system refused, or the error's type is one of ours. A plain ValueError, or a library's, is a bug.

    The rules, `hardware`, `calibration` and `vision` cannot import StationError, so their types are known by module.
    """
    return isinstance(error, OSError) or type(error).__module__.partition(".")[0] in PACKAGES


def explain(error: BaseException) -> str:
    """An error in a line that names the file, if it has one, and the cause. A bug's traceback goes to the log.

    Any address that was given in place of a file has stars for its secrets.
    """
    from hardware.camera.address import without_secrets

    return without_secrets(_in_a_line(error))


def _in_a_line(error: BaseException) -> str:
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror}"
    if is_expected(error):
        return str(error)
    log.error("internal fault", exc_info=error)
    return f"internal fault ({repr(error)[:200]}); `dice-station doctor --report FILE.zip` saves the details"
