"""JSON as JavaScript reads and writes it, so that both SDKs hash one value to one token."""

import json
import re
from decimal import Decimal

from .._content import MAX_EXACT_INTEGER

_OPENS_LIKE_JSON = re.compile(r"\s*[\[{]")


def _integer(digits: str) -> int | str:
    return int(digits) if len(digits) < 18 and abs(int(digits)) <= MAX_EXACT_INTEGER else digits


def _refuse(constant: str) -> None:
    raise ValueError(constant)


_decode = json.JSONDecoder(parse_int=_integer, parse_constant=_refuse).decode


def unwrap_json(value: object) -> object:
    """Opens a string that holds a JSON object or array. Anything else comes back as it is."""
    if not isinstance(value, str) or not _OPENS_LIKE_JSON.match(value):
        return value
    try:
        return _decode(value)
    except (ValueError, RecursionError):
        return value


def spell(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    if value == 0 or 1e-6 <= abs(value) < 1e21:
        return format(Decimal(repr(value + 0.0)), "f").removesuffix(".0")
    return repr(value).replace("e-0", "e-")
