"""The address of a stream. It may hold a password or a token, which must never be shown, logged or backed up."""

import re
from urllib.parse import urlsplit

SCHEMES = ("http", "https", "rtsp", "rtsps")
STARS = "***"
EXAMPLE_USER = "USER:PASSWORD@"  # in the messages that say how to write an address
# An address in a text, even a mistyped one. A password may have spaces in it.
ADDRESS = re.compile(
    r"""
    (?: (?P<scheme> \b[a-z]{3,6}:/+ )
      | (?<![^\s"'=(]) (?= [^\s"'=]* (?: :\S*@ | :\d+[/?] | \?\S*= ) )
    )
    (?P<user> (?: \S*@ | (?: (?! :[ /] ) [^"'\n] )*@ )* )
    (?P<host> [^\s"'/?#;]* )
    (?P<rest> (?: \\" | [^\s"] )* )
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A token can be any part of a path or query, so only the words that cameras commonly use there are shown.
ORDINARY = re.compile(
    r"(?:video|feed|live|stream(?:ing)?|cam(?:era)?|main|sub|preview|channels?|ch|action|media|axis|cgi|bin|shot|snapshot"
    r"|mjpe?g|jpe?g|h26[45]|pcm|ulaw|sdp|mp4)*\d{0,3}",
    re.IGNORECASE,
)


def is_stream(source: str) -> bool:
    """Whether this is a whole address of a kind that can be watched."""
    try:
        address = urlsplit(source)
        return bool(address.scheme in SCHEMES and address.hostname and address.port != 0)
    except ValueError:
        return False


def without_secrets(text: str) -> str:
    """With stars for whatever in an address could be a secret.

    >>> without_secrets("No video from http://me:pw@cam:8080/live/T0KEN/a.mjpg, or from http://cam/video?access-token=1")
    'No video from http://***@cam:8080/live/***, or from http://cam/video?***'
    """
    return ADDRESS.sub(_starred, text)


def _starred(address: re.Match[str]) -> str:
    scheme, rest = address["scheme"] or "", address["rest"].rstrip("':,.;")
    ending = address["rest"].removeprefix(rest)
    if re.search("[/?]", address["user"]):  # the @ may be part of a token, and what follows it too
        return f"{scheme}{STARS}@{STARS}{ending}"
    shown = ""
    for part in re.findall(r"[/?#;][^/?#;]*|[^/?#;]+", rest):
        if not all(ORDINARY.fullmatch(word) for word in re.split(r"[/?._=&,:-]", part)):
            shown += (part[0] if part[0] in "/?" else "") + STARS
            break
        shown += part
    user = address["user"] if address["user"] in ("", EXAMPLE_USER) else f"{STARS}@"
    return f"{scheme}{user}{address['host']}{shown}{ending}"
