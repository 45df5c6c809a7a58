"""What a roster's column headings mean."""

import re
import unicodedata

_PERSON = "(?:player|entrant|participant|competitor|member|attendee|contestant|registrant|student|pupil|child)"
_WHOSE = f"(?:{_PERSON}s?|guests?|your|whatisyour)?"
# Each is matched whole against a heading's letters, without accents and with any plural "s" allowed.
MEANINGS = {
    "name": rf"{_WHOSE}(?:full|display|(?:first|name)(?:and)?(?:last|sur))?name|nameof(?:the)?{_PERSON}"
    r"|naam|nombre|nome?",
    "player": rf"(?:listof|registered)?{_PERSON}s?(?:list)?|entry|entrie|entrylist|roster|people|person|who|signup"
    r"|children|kids|guests|guestlist|registration|spieler|teilnehmer|joueur|jugador|jugadore|deelnemer",
    "first": rf"{_WHOSE}(?:first|(?:first|given|christian|fore)name)|vorname|voornaam|prenom",
    "last": rf"{_WHOSE}(?:last|(?:last|second|family|sur)name)|nachname|familienname|achternaam|apellido|cognome",
    "id": rf"{_PERSON}?id|{_PERSON}(?:ship)?(?:number|no)",
    "club": r"(?:club|team|school)(?:name)?|town|city",
    # Known to hold no player's name.
    "other": r"(?:user|nick|middle|parents?)name|nick|email(?:address)?|phone|country|nation|state|region|gender|sex"
    r"|paid|note|comment|remark|status|category|class|group|division|level|title|role|address|table|seat",
}
NAME_COLUMNS: tuple[str, ...] = ("first", "name", "player", "last")  # in the order in which they make up a name
NAME_LIKE = re.compile("name|first|given|last|family|initial")
TITLE = re.compile(
    rf"[:?]$|\(\d+\)|\b(?:(?:19|20)\d\d|{_PERSON}s|names?|list|roster|entries|who|confirmed|registered|attending"
    r"|cup|tournament|championship|league)\b",
    re.IGNORECASE,
)


def squeezed(heading: str) -> str:
    """
    >>> squeezed("Prénom(s) *"), squeezed("Name (as it is to be shown)")
    ('prenom', 'name')
    """
    return re.sub(
        r"[\W_]", "", unicodedata.normalize("NFKD", re.sub(r"\((?:s|[^)]*\s[^)]*)\)", "", heading).casefold())
    )


def meaning(heading: str) -> str | None:
    word = squeezed(heading)
    return next((key for key, pattern in MEANINGS.items() if re.fullmatch(f"(?:{pattern})s?", word)), None)


def columns_of(headings: list[str]) -> dict[str, list[int]]:
    """Each meaning that the headings have, and the columns that have it."""
    found: dict[str, list[int]] = {}
    for place, heading in enumerate(headings):
        if heading and (key := meaning(heading)):
            found.setdefault(key, []).append(place)
    return found
