"""Choosing the encoding of a file that does not name it, or refusing where that is a toss-up.

chardet takes no language. It ranks the encodings, and its registry says which serve a language.
"""

import codecs
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import pairwise

from tabloc.errors import FormatError, TablocError, UnsureEncodingError
from tabloc.model.locales import canonical, checked, language, same_language

SETTING = "encoding"
"""Among a file's settings, as in "cp1252" or "cp1252, ru=koi8-r"."""
BEST_GUESS = "guess"
"""As a choice: go on even where the guess is unsure."""

# Languages that chardet does not know, by one that is saved in the same code pages.
_SAVED_LIKE = {"bs": "hr", "sq": "hr", "az": "tr"} | dict.fromkeys(
    ("af", "ca", "eu", "gl", "nb", "nn"), "en"
)
_UNICODE = ("ascii", "utf")
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_NAMES_ANOTHER = re.compile(rb"""(?i)(?:charset|coding)\s*[=:]\s*["']?\s*(?!utf-?8)\w""").search
_NOISE = 0.01
"""What any code page may score on a lone sign, such as ©."""
_LANGUAGE_WEIGHT = 4
_SURE_LEAD = 1.5
_FEW_LETTERS = 20


@dataclass(slots=True)
class Decoding:
    """What is known about the file that is being read."""

    locales: Collection[str] = ()
    chosen: str | None = None
    """Empty if the user could choose and has not, and None where there is no such choice."""
    guesses: set[str] = field(default_factory=set)

    @property
    def notices(self) -> list[str]:
        return [
            f"This file does not name its encoding, and was read as {code_page}. "
            "If letters look wrong, choose its encoding or save it as UTF-8."
            for code_page in sorted(self.guesses)
        ]


_current: ContextVar[Decoding] = ContextVar("decoding")


@contextmanager
def decoding(locales: Collection[str] = (), chosen: str | None = None) -> Iterator[Decoding]:
    """Holds for each file that is decoded inside. An outer one learns of its guesses too."""
    token = _current.set(known := Decoding(locales, chosen))
    try:
        yield known
    finally:
        _current.reset(token)
        _current.get(known).guesses |= known.guesses


def read_choices(setting: str) -> dict[str, str]:
    """By locale, and under "" the encoding that is given for no language."""
    choices = {}
    for choice in filter(str.strip, setting.split(",")):
        locale, _, name = (part.strip() for part in choice.rpartition("="))
        try:
            if name != BEST_GUESS:
                "a".encode(name)
        except (LookupError, ValueError):
            raise TablocError(f"There is no encoding {name!r}; try one like cp1252.") from None
        choices[locale and checked(locale)] = name
    return choices


def with_choice(setting: str, locale: str, name: str) -> str:
    choices = read_choices(setting) | {locale: name}
    return ", ".join(f"{code}={name}".removeprefix("=") for code, name in choices.items())


def chosen_for(setting: str, locale: str, *, is_translation: bool) -> str:
    """The source's cp1252 is not meant for its Russian translation."""
    choices = read_choices(setting)
    own = (name for code, name in choices.items() if code and same_language(code, locale))
    if name := choices.get(canonical(locale)) or next(own, ""):
        return name
    name = choices.get("", "")
    if name and is_translation:
        from chardet.registry import lookup_encoding

        listed, serving = lookup_encoding(name), _serving([locale])
        return "" if listed and serving and listed not in serving else name
    return name


def _serving(locales: Collection[str]) -> set[str]:
    from chardet.registry import REGISTRY

    codes = {_SAVED_LIKE.get(code, code) for code in map(language, filter(None, locales))}
    return {name for name, entry in REGISTRY.items() if codes.intersection(entry.languages)}


def _is_plain_utf8(data: bytes) -> bool:
    """Control characters mark UTF-16, ISO-2022 or no text at all, which are valid UTF-8 too."""
    if len(data.translate(None, _CONTROLS)) < len(data) or _NAMES_ANOTHER(data, 0, 4096):
        return False
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def encoding_of(data: bytes, locales: Collection[str] = (), legacy: str = "") -> str:
    """`locales` are those that the file itself names. `legacy` is its format's only code page."""
    if _is_plain_utf8(data):
        return "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    # Imported here, as it is slow to load and most files do without.
    from chardet import EncodingEra, detect, detect_all
    from chardet.registry import REGISTRY

    known = _current.get(Decoding())
    # What editors and spreadsheets really save in. Rarer code pages only attract wrong guesses.
    usual = {name for name, entry in REGISTRY.items() if entry.era & EncodingEra.MODERN_WEB}
    guess = detect(data, max_bytes=len(data) + 1, include_encodings=usual, compat_names=False)
    if guess["encoding"] is None:
        raise FormatError("this is not a text file", 1)
    if guess["encoding"].startswith(_UNICODE):
        return guess["encoding"].replace("ascii", "utf-8")
    if known.chosen and known.chosen != BEST_GUESS:
        return known.chosen
    if legacy:
        return legacy
    if data.isascii():  # Only an encoding with escapes, such as ISO-2022, reads it another way.
        is_plain = data.decode(guess["encoding"], "replace") == data.decode()
        return "utf-8" if is_plain else guess["encoding"]

    # Keys and markup read the same in every code page, and would level the ranking.
    sample = b" ".join(_telling_words(data))
    pages = {name for name in usual if not name.startswith(_UNICODE)}
    pages |= set() if re.search(rb"[\x80-\x9f]", data) else {"iso8859-2"}
    ranked = detect_all(sample, ignore_threshold=True, include_encodings=pages, compat_names=False)
    serving = _serving([*known.locales, *locales])
    # The ranking leaves out a code page that scores nothing, though the file may well be in it.
    confidences = {name: 0.0 for name in sorted(serving & pages) if _fits(data, name)}
    confidences |= {one["encoding"]: one["confidence"] for one in ranked if one["encoding"]}
    scores = {
        name: (confidence + _NOISE) * (_LANGUAGE_WEIGHT if name in serving else 1)
        for name, confidence in confidences.items()
    } or {guess["encoding"]: 1}
    best, *others = sorted(scores, key=scores.__getitem__, reverse=True)
    if known.chosen != BEST_GUESS:
        rivals = [name for name in others if scores[name] * _SURE_LEAD >= scores[best]]
        # A few letters never prove that a file is in another language than it is said to be.
        if best not in serving and sum(byte > 127 for byte in sample[:10_000]) < _FEW_LETTERS:
            rivals[:0] = [name for name in others if name in serving]
        for rival in rivals:
            _refuse_if_different(data, best, rival, can_choose=known.chosen is not None)
    known.guesses.add(codecs.lookup(best).name)
    return best


def _fits(data: bytes, encoding: str) -> bool:
    return "\ufffd" not in data.decode(encoding, "replace")


def _telling_words(data: bytes) -> Iterator[bytes]:
    """The words that are not ASCII. One of a single letter tells nothing without the next."""
    for before, word in pairwise([b"  ", *re.split(rb"[\s;,=]+", data)]):
        if not word.isascii() or (len(before) == 1 and not before.isascii()):
            yield word


def _refuse_if_different(data: bytes, one: str, other: str, *, can_choose: bool) -> None:
    with suppress(UnicodeDecodeError):
        ours, theirs = data.decode(one), data.decode(other)
        pairs = enumerate(zip(ours, theirs, strict=False))
        if (at := next((n for n, (a, b) in pairs if a != b), None)) is None:
            return
        start = max(at - 12, ours.rfind("\n", 0, at) + 1)
        first, second = (text[start : at + 12].splitlines()[0] for text in (ours, theirs))
        advice = ", or name its encoding (--encoding, tabloc.toml or the file's settings)"
        raise UnsureEncodingError(
            f"it does not name its encoding, and may read “{first}” ({one}) or “{second}”"
            f" ({other}); save it as UTF-8{advice * can_choose}",
            ours.count("\n", 0, at) + 1,
            {one: first, other: second},
        )
