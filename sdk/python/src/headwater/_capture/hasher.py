import hmac
import re
import secrets
import unicodedata
from functools import cache

from .._content import well_formed
from .._guard import warn_once

_NUMBER = "|".join(
    [
        r"\d{1,3}(?:\.\d{3}){1,6},\d\d?",  # 1.200,50
        r"\d{1,3}(?:'\d{3}){1,6}(?:\.\d+)?",  # 1'200.50
        r"\d{1,3}(?:,\d{2,3}){0,6},\d{3}(?:\.\d+)?",  # 1,200.50 and 1,20,000
        r"\d{1,18},\d\d(?![,.]\d)",  # 1200,50
        r"\d+(?:\.\d+){0,8}",
    ]
)
# Thai and Lao, Myanmar, Khmer, kana, Han and Hangul, where a word may touch an id with no space between.
_UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# These tell how a call ended, and nothing about whom.
_KEPT_WORDS = {"error", "failed", "true", "false", "null"}
_MAX_CACHED_SIZE = 4 * 2**20
_ENTRY_SIZE = 100


@cache
def _pieces() -> re.Pattern[str]:
    """What none of the pieces matches is ASCII punctuation or space."""
    # `re` has no class for combining marks.
    points = map(chr, [*range(0x300, 0x20000), *range(0xE0100, 0xE01F0)])
    marks = "".join(point for point in points if unicodedata.category(point)[0] == "M")
    pieces = [
        r"(?P<kept>\\[nt]|(?<![^\n])(?:[Ss]ystem|[Uu]ser|Human|[Aa]ssistant|AI|[Tt]ool): )",
        r"(?P<day>\d{4}-\d\d-\d\d)(?:T(?P<time>\d[\d:.+\-]*\dZ?))?(?![A-Za-z\d])",
        rf"(?P<measure>\d\d?:\d\d(?::\d\d)?(?![A-Za-z\d])|(?:{_NUMBER})[A-Za-z]{{1,2}}(?![A-Za-z\d]))",
        rf"(?P<number>{_NUMBER})(?![A-Za-z\d])",
        rf"(?P<unspaced>[{_UNSPACED}]+)",
        rf"(?P<word>(?:(?![{_UNSPACED}])(?:[^\W_]|(?=[^\0-\xff])[{marks}])){{1,1000}})",
        r"[^\t\n\r -~]",
    ]
    # Only ASCII digits are digits here, while a word may be in any script.
    return re.compile(
        "|".join(pieces).replace(r"[A-Za-z\d]", "[A-Za-z0-9]").replace(r"[\d:", "[0-9:").replace(r"\d", "[0-9]")
    )


class Hasher:
    """Replaces each word and number of a text by a keyed hash, so a value gives the same token wherever it stands.

    A token has the shape of what it hides, as the analyzer weighs a word, a number and an id differently.
    """

    def __init__(self, key: str) -> None:
        self._has_key = bool(key)
        self._key = well_formed(key).encode() or secrets.token_bytes()
        self._hashed: dict[str, str] = {}
        self._cached_size = 0

    def text(self, text: str) -> str:
        # Each model call sends the whole history again.
        hashed = self._hashed.get(text)
        if hashed is None:
            hashed = _pieces().sub(self._piece, unicodedata.normalize("NFKC", well_formed(text)))
            self._cached_size += len(text) + _ENTRY_SIZE
            self._hashed[text] = hashed
            if self._cached_size > _MAX_CACHED_SIZE:
                self._hashed, self._cached_size = {}, 0
        return hashed

    def id(self, text: str) -> str:
        """One token for exactly this spelling."""
        return "id0" + self._letters(f"id:{well_formed(text)}")

    def _piece(self, piece: re.Match[str]) -> str:
        text = piece[0]
        match piece.lastgroup:
            case "kept":
                return text
            case "day" | "time":
                return (
                    "#0.4"
                    + self._digits(f"day:{piece['day']}")
                    + (f"~{self.id(piece['time'])}" if piece["time"] else "")
                )
            case "measure":
                return self._word(text)
            case "number":
                start, end = piece.span()
                return self._number(text, piece.string[max(start - 2, 0) : start], piece.string[end : end + 2])
            case "unspaced":
                return f" {self._word(text)} "
            case "word":
                return self.id(_fold(text)) if re.search("[0-9]", text) else self._word(text)
        return " "

    def _word(self, word: str) -> str:
        folded = _fold(word)
        if folded in _KEPT_WORDS:
            return word
        token = self._letters(f"word:{folded}")
        return token.capitalize() if unicodedata.category(word[0]) == "Lu" else token

    def _number(self, spelling: str, before: str, after: str) -> str:
        in_code = re.fullmatch(r"[A-Za-z0-9][-_]|[0-9]\.", before) or re.match("_|-[0-9]", after)
        if re.fullmatch(r"\d+(?:\.\d+){2,}", spelling) or (in_code and len(spelling) < 5):
            return self.id(spelling)
        number = _canonical(spelling)
        if len(number) == 1 or number == "10":
            # Digits in a row may spell a secret. JavaScript counts a character beyond U+FFFF as two.
            in_row = re.match(r"[0-9](?![^\0-\uffff])", before) or re.match(r"[\0-\uffff][0-9]", after)
            return self._word(number) if in_row else number
        digits = self._digits(f"number:{number}")
        if len(number) >= 7 and "." not in number:
            return f"#9{digits}"
        return f"#0.{min(len(number.replace('.', '', 1).strip('0')), 5)}{digits}"

    def _letters(self, message: str) -> str:
        return "".join([chr(97 + byte % 26) for byte in self._digest(message)[:8]])

    def _digits(self, message: str) -> str:
        """No zeros, which a reader of numbers would trim."""
        return "".join([str(1 + byte % 9) for byte in self._digest(message)[:12]])

    def _digest(self, message: str) -> bytes:
        if not self._has_key:
            warn_once("hash key", "there is no hash_key or HEADWATER_HASH_KEY, so hashes match only in this process")
        return hmac.digest(self._key, message.encode(), "sha256")


def _fold(word: str) -> str:
    return (word if word.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", word))).lower()


def _canonical(spelling: str) -> str:
    decimal_comma = re.search(r",\d\d?$", spelling)
    plain = spelling.replace(".", "").replace(",", ".", 1) if decimal_comma else re.sub("[,']", "", spelling)
    trimmed = re.sub(r"^0+(?=\d)", "", plain)
    return trimmed.rstrip("0").removesuffix(".") if "." in trimmed else trimmed
