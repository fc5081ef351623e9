"""What of a span is structure. model/src/records/structure-keys.ts explains the lists."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache

from .._content import text_of, to_json
from .._record import Attributes
from .json_text import unwrap_json
from .lists import TEXT

LISTS = json.loads(TEXT)
PATTERNS: dict[str, str] = LISTS["patterns"]
RUN_KEYS: Sequence[str] = LISTS["runKeys"]
_FORMS: dict[str, str] = LISTS["forms"] | dict.fromkeys(RUN_KEYS, PATTERNS["id"])
_FORMS_BY_KIND: dict[str, dict[str, str]] = LISTS["formsByKind"]
# No structure is longer, so no pattern need meet a longer text.
_LONGEST = 16_384


@cache
def _compiled(form: str) -> re.Pattern[str]:
    return re.compile(form, re.ASCII)


def has_form(form: str, value: object) -> bool:
    text = value if isinstance(value, str) else text_of(value)
    return value is not None and len(text) <= _LONGEST and _compiled(form).fullmatch(text) is not None


def structure_of_attributes(attributes: Mapping[str, object], naming: Sequence[str] = RUN_KEYS) -> Attributes:
    """The attributes that are structure, and stand-ins for a few that are not. A value that stays is the same one.

    `naming` are the keys that can name a run from where these attributes stand, best first.
    """
    run_key = next((key for key in naming if _names_run(attributes.get(key))), None)
    of_kind = _FORMS_BY_KIND.get(str(attributes.get("headwater.kind")), {})
    structure: Attributes = {}
    for key, value in attributes.items():
        form = of_kind.get(key) or _FORMS.get(key)
        if key == run_key or (form and has_form(form, value)):
            structure[key] = value
        elif value and (stand_in := _stand_in(key, value)):
            structure[key] = stand_in
    return structure


def _names_run(value: object) -> bool:
    return isinstance(value, str | int | float) and not isinstance(value, bool) and value != ""


def _stand_in(key: str, value: object) -> object:
    if key != "headwater.intent.contract":
        return LISTS["standIns"].get(key)
    # Half a rule would match what the whole does not, so of a contract only the scopes stay.
    match unwrap_json(value):
        case {"authority": authority} if has_form(_FORMS["headwater.lease.scopes"], authority):
            return to_json({"authority": authority})
    return None


def structure_of_name(name: str, structure: Attributes) -> str:
    """A span's name may be a query, an address or a person's message. `structure` is that of its attributes."""
    if not name or has_form(_name_form(structure), name) or has_form(PATTERNS["conventionalName"], name):
        return name
    first, _, rest = name.partition(" ")
    if not has_form(PATTERNS["operation"], first):
        return str(structure.get("headwater.kind", "span"))
    return name if rest in structure.values() else first


def _name_form(structure: Attributes) -> str:
    if kind := structure.get("headwater.kind"):
        return _FORMS_BY_KIND.get(str(kind), {}).get("headwater.name", PATTERNS["name"])
    is_named = any(has_form(PATTERNS["namedKind"], structure.get(key)) for key in LISTS["kindKeys"])
    return PATTERNS["name" if is_named else "codeName"]


def structure_of_event_name(name: str) -> str:
    return name if not name or has_form(PATTERNS["codeName"], name) else "event"


def structure_of_error(message: str) -> str:
    """A span that was only paused must not come to look failed."""
    found = _compiled(PATTERNS["pause"]).search(message)
    return found[1] if found else ""


def structure_of_scope(name: str, version: str) -> tuple[str, str]:
    is_name, is_version = has_form(PATTERNS["scopeName"], name), has_form(PATTERNS["version"], version)
    return name if is_name else "", version if is_version else ""
