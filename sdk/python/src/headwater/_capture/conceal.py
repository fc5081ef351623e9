import re
from collections.abc import Mapping

from .._content import to_json
from .hasher import Hasher
from .json_text import spell, unwrap_json
from .shapes import CLEAR_DETAILS, Shape, is_call, is_payload, is_structure

_MAX_DEPTH = 64
# Any other key may be data, as in a map by id or by address.
_FIELD_NAME = re.compile(r"(?![A-Z]+\Z)[A-Za-z_]+|tool\.args")
# Not None, which is a value that may stay.
_GONE = object()


def conceal(key: str, value: object, shape: Shape, hasher: Hasher | None) -> object:
    """What may leave of an attribute's value: its structure, with the rest hashed, or left out with no hasher."""
    if shape == "messages" and is_structure(key, value, False):
        return value
    if hasher or shape == "messages":
        concealed = _walk(value, key, shape, hasher, 0)
        return None if concealed is _GONE else concealed
    # Half a rule would match what the whole does not, so of a contract only the scopes stay.
    match shape, unwrap_json(value):
        case "detail", {"authority": authority} if authority not in (None, False, ""):
            return to_json({"authority": authority})
    return None


def _walk(value: object, under: str, shape: Shape, hasher: Hasher | None, depth: int) -> object:
    if depth > _MAX_DEPTH or (shape == "data" and not hasher):
        return _GONE
    if isinstance(value, list | tuple):
        items = [hidden for item in value if (hidden := _walk(item, under, shape, hasher, depth + 1)) is not _GONE]
        return items if hasher or items else _GONE
    if isinstance(value, Mapping):
        return _fields(value, under, shape, hasher, depth + 1)
    if (opened := unwrap_json(value)) is not value:
        hidden = _walk(opened, under, shape, hasher, depth + 1)
        return _GONE if hidden is _GONE else to_json(hidden)
    if not hasher:
        return _GONE
    if value is None or isinstance(value, bool):
        return value
    text = spell(value)
    # Version 1.10 is not version 1.1.
    if shape == "detail" and under == "version":
        return hasher.id(text)
    token = hasher.text(text)
    return value if token == text else token


def _fields(value: Mapping[str, object], under: str, shape: Shape, hasher: Hasher | None, depth: int) -> object:
    in_call = shape == "messages" and is_call(value, under)
    concealed = {}
    for key, field in value.items():
        if key in CLEAR_DETAILS if shape == "detail" else shape == "messages" and is_structure(key, field, in_call):
            concealed[key] = field
            continue
        name = key if _FIELD_NAME.fullmatch(key) else hasher.text(key) if hasher else None
        hidden = _walk(field, key, "data" if in_call and is_payload(key, field) else shape, hasher, depth)
        if name is not None and hidden is not _GONE:
            concealed[name] = hidden
    return concealed if hasher or concealed else _GONE
