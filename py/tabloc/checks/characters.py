"""Checks for stray characters: invisible ones, wrong encodings, escapes and look-alikes."""

import re
from contextlib import suppress

from tabloc.checks.base import Flaw, Form
from tabloc.lazy_patterns import lazy_pattern

# Joiners and direction marks are spelling in many scripts, and soft hyphens are put in on purpose.
_INVISIBLE = lazy_pattern("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\ufeff]")
_UNSEEN = lazy_pattern(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\U000e0020-\U000e007f]"
)
_BREAKS_WORDS_INVISIBLY = {"Thai", "Laoo", "Khmr", "Mymr", "Tibt", "Jpan"}
# UTF-8 that was read as Windows-1252.
_TRAIL = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_MISREAD = lazy_pattern(f"(?:Ã(?![…”»’]){_TRAIL}|Â[\xa0-\xbf]|â€{_TRAIL}|(?:[ÐÑ]{_TRAIL}){{2}})+")
_ESCAPES = ("\\n", "\\t", '\\"', "\\'")
_UNESCAPED = {"\\n": "\n", "\\t": "\t"}
_OPENS_DIRECTION = lazy_pattern("[\u202a\u202b\u202d\u202e\u2066-\u2068]")
_CLOSES_DIRECTION = re.compile("[\u202c\u2069]")
_LATIN, _CYRILLIC = "aceopxyABCEHKMOPTXiI", "асеорхуАВСЕНКМОРТХіІ"
_TO_CYRILLIC = str.maketrans(_LATIN, _CYRILLIC)
_CYRILLIC_LETTER = "[\u0400-\u04ff]"
_LOOK_ALIKE = lazy_pattern(
    rf"(?<={_CYRILLIC_LETTER})[{_LATIN}](?![A-Za-z0-9])"
    rf"|(?<![A-Za-z0-9\\%])[{_LATIN}](?={_CYRILLIC_LETTER}{{2}})"
)


def visible(text: str) -> str:
    """With what would hide or turn text around spelled out, for a person who has to judge it."""
    return _UNSEEN.sub(lambda sign: f"[U+{ord(sign[0]):04X}]", text)


def invisible(form: Form) -> Flaw | None:
    if form.target.isprintable():
        return None
    allowed = form.source + "\u200b" * (form.language.script in _BREAKS_WORDS_INVISIBLY)
    stray = [sign for sign in _INVISIBLE.findall(form.target) if sign not in allowed]
    if not stray:
        return None
    fixed = form.target.translate(dict.fromkeys(map(ord, stray)))
    return Flaw(f"There is an invisible character, U+{ord(stray[0]):04X}.", fixed)


def _reread(match: re.Match[str]) -> str:
    with suppress(UnicodeError):
        return b"".join(c.encode("latin-1" if c < "Ā" else "cp1252") for c in match[0]).decode()
    return match[0]


def garbled(form: Form) -> Flaw | None:
    target = form.target
    if target.isascii():
        return None
    if "\ufffd" in target and "\ufffd" not in form.source:
        return Flaw("A character was lost to a wrong encoding: there is a “\ufffd”.")
    if (match := _MISREAD.search(target)) and match[0] not in form.source:
        message = f"“{match[0][:12]}” looks like text read in the wrong encoding."
        return Flaw(message, _MISREAD.sub(_reread, target))
    return None


def stray_escape(form: Form) -> Flaw | None:
    if "\\" not in form.target or "\\" in form.source:
        return None
    for escape in _ESCAPES:
        if escape in form.target:
            fixed = form.target.replace(escape, _UNESCAPED.get(escape, escape[1]))
            return Flaw(f"{escape} will show as it is typed, backslash and all.", fixed)
    return None


def open_direction(form: Form) -> Flaw | None:
    target = form.target
    if target.isprintable() or _OPENS_DIRECTION.search(form.source):
        return None
    if len(_OPENS_DIRECTION.findall(target)) > len(_CLOSES_DIRECTION.findall(target)):
        return Flaw("A change of writing direction never ends, so it affects the text after it.")
    return None


def look_alikes(form: Form) -> Flaw | None:
    """A Latin letter in a Cyrillic word defeats search, spell checks and screen readers."""
    if form.language.script != "Cyrl" or not (match := _LOOK_ALIKE.search(form.target)):
        return None
    fixed = _LOOK_ALIKE.sub(lambda found: found[0].translate(_TO_CYRILLIC), form.target)
    return Flaw(f"A Cyrillic word holds the Latin letter “{match[0]}”.", fixed)
