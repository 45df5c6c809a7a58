"""An error as a status and a cause in plain words."""

from collections.abc import Mapping
from typing import Any

from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from station.desk.access import Forbidden
from station.desk.rate_limit import TooOften
from station.errors import explain, is_expected
from station.games import RuleError
from station.journal import ChainError
from station.tournament.event import Refused, Unknown

STATUSES = {Forbidden: 403, Unknown: 404, TooOften: 429, Refused: 409, RuleError: 409, ChainError: 409, OSError: 507}
FIELDS = {
    "table_size": "the number of seats at a table",
    "places": "the number of places",
    "games": "the number of games",
    "points": "the list of points",
    "others": "the figure for any lower place",
    "best": "the number of results that count",
    "by": "the checker's name",
    "old": "the present password",
    "new": "the new password",
}
FAULTS = {  # by pydantic's type of error
    "missing": "is missing",
    "too_short": "is empty",
    "string_too_short": "is empty",
    "too_long": "may be {max_length} long at most",
    "string_too_long": "may have {max_length} characters at most",
    "int_parsing": "must be a whole number",
    "int_parsing_size": "is too large",
    "bool_parsing": "must be true or false",
    "greater_than_equal": "must be {ge} or more",
    "less_than_equal": "must be {le} or less",
    "less_than": "is too large",
    "literal_error": "must be {expected}",
}


def status_and_cause(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, "there is no such page" if error.status_code == 404 else str(error.detail)
    if isinstance(error, RequestValidationError | ValidationError):
        return 422, _in_words(error.errors()[0])[:300]
    if not is_expected(error):
        return 500, explain(error)
    return next((status for kind, status in STATUSES.items() if isinstance(error, kind)), 400), str(error)


def _in_words(fault: Mapping[str, Any]) -> str:
    where = [part for part in fault["loc"] if part not in ("body", "query", "path", "header")]
    if fault["type"] == "value_error" and not where:
        return str(fault["msg"]).removeprefix("Value error, ")
    if where in (["stages"], ["stage_name"]) and fault["type"] in ("too_short", "missing"):
        return "give at least one stage a name"
    field = next((part for part in reversed(where) if isinstance(part, str)), "request")
    what = FIELDS.get(field, f"the {field.replace('_', ' ')}")
    if where[:1] == ["stages"] and where[1:]:
        what = f"in stage {where[1] + 1}, {what}"
    return f"{what} {FAULTS.get(fault['type'], 'cannot be read').format_map(fault.get('ctx', {}))}"
