"""The address of a stream. It may hold a password, which must never be shown or logged."""

import re
from urllib.parse import urlsplit

SCHEMES = ("http", "https", "rtsp", "rtsps")


def is_stream(source: str) -> bool:
    """Whether this is a whole address of a kind that can be watched."""
    try:
        address = urlsplit(source)
        return bool(address.scheme in SCHEMES and address.hostname and address.port != 0)
    except ValueError:
        return False


def without_secrets(text: str) -> str:
    """With stars for each address's user, password and parameters, even where the address is mistyped."""
    text = re.sub(r"([?&/;]\w+=)[^&\s\"]+", lambda found: found[1] + "***" + "@" * ("@" in found[0]), text)
    return re.sub(r"(?m)^([^:\n]*:/*).*@", r"\1***@", text)
