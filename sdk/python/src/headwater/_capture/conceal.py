import re
from collections.abc import Mapping
from typing import NamedTuple

from .._content import to_json
from .hasher import Hasher
from .json_text import spell, unwrap_json
from .shapes import CONTENT, Shape, is_call, is_payload, is_structure
from .structure import PATTERNS, has_form

_MAX_DEPTH = 64
# Any other key may be data, as in a map by id or by address.
_FIELD_NAME = re.compile(r"(?![A-Z]+\Z)[A-Za-z_]+|tool\.(?:args|name)|event\.name")
_HOLDERS = frozenset(CONTENT["holders"])
# The fields of a contract or a checklist that are compared with names and numbers which stay in the clear.
_REFERRING_FIELDS = {"authority", "name", "tool", "argument"}
_LIMIT_FIELDS = {"above", "below", "totalAbove", "weight"}
# Not None, which is a value that may stay.
_GONE = object()


def conceal(key: str, value: object, shape: Shape, mode: str, hasher: Hasher) -> object:
    """What may leave of an attribute's value: its structure, with the rest hashed or left out."""
    if shape == "messages" and is_structure(key, value, False):
        return value
    walker = _Walker(mode == "hashed", hasher)
    if walker.hashes or shape != "detail":
        concealed = walker.walk(value, key, shape, 0)
        return None if concealed is _GONE else concealed
    # Half a rule would match what the whole does not, so of a contract only the scopes stay.
    match unwrap_json(value):
        case {"authority": list() as authority}:
            return to_json({"authority": walker.walk(authority, key, "reference", 0)})
    return None


class _Walker(NamedTuple):
    hashes: bool
    hasher: Hasher

    def walk(self, value: object, under: str, shape: Shape, depth: int) -> object:
        if depth > _MAX_DEPTH or (shape == "data" and not self.hashes):
            return _GONE
        if isinstance(value, list | tuple):
            items = [hidden for item in value if (hidden := self.walk(item, under, shape, depth + 1)) is not _GONE]
            return items if self.hashes or shape == "reference" or items else _GONE
        if isinstance(value, Mapping):
            return self._mapping(value, under, "data" if shape == "reference" else shape, depth + 1)
        if (opened := unwrap_json(value)) is not value:
            hidden = self.walk(opened, under, shape, depth + 1)
            return _GONE if hidden is _GONE else to_json(hidden)
        if shape == "reference" and isinstance(value, str):
            return self._reference(value)
        if not self.hashes:
            return _GONE
        if value is None or isinstance(value, bool):
            return value
        text = spell(value)
        # Version 1.10 is not version 1.1.
        if shape == "detail" and under == "version":
            return self.hasher.id(text)
        token = self.hasher.text(text)
        return value if token == text else token

    def _reference(self, name: str) -> str:
        """Part by part, so that `mail:*` still covers `mail:ana@example.com`. To leave one out would feign a breach."""
        parts = re.split(":(?!//)", name)
        return ":".join(part if has_form(PATTERNS["name"], part) else self.hasher.text(part) for part in parts)

    def _mapping(self, value: Mapping[str, object], under: str, shape: Shape, depth: int) -> object:
        in_call = shape == "messages" and is_call(value, under)
        concealed = {}
        for key, field in value.items():
            is_field = _FIELD_NAME.fullmatch(key)
            is_limit = shape == "detail" and key in _LIMIT_FIELDS and type(field) in (int, float)
            if is_limit or (shape == "messages" and is_field and is_structure(key, field, in_call)):
                concealed[key] = field
            elif self.hashes or key in _HOLDERS:
                refers = shape == "detail" and key in _REFERRING_FIELDS
                inner: Shape = "reference" if refers else "data" if in_call and is_payload(key, field) else shape
                if (hidden := self.walk(field, key, inner, depth)) is not _GONE:
                    concealed[key if is_field else self.hasher.text(key)] = hidden
        return concealed if self.hashes or concealed else _GONE
