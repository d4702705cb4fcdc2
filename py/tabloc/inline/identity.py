"""A code's identity, whatever its spelling, and which code is a plural's count."""

import re
from collections.abc import Iterator
from functools import lru_cache

from tabloc.inline.kinds import BROKEN, DOUBLE_BRACES, GENERAL, TAGS, WIKI
from tabloc.inline.plurals import variant
from tabloc.inline.tags import is_bracketed_word, tag_name
from tabloc.inline.tokens import ENTITY, scan
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.runs import MARKUP, Choice, Code, Runs

ARGUMENT, TAG, OTHER, MALFORMED = "$", "<", "&", "!"
"""The first character of an identity."""

UNNUMBERED = "?"
"""Stands for the position of a code that has none of its own, such as `%s` or `{}`."""

_FREE_TYPES = {"url", "entity", "percent", "escape", "strftime", "comment", "literal"}
_FREE_TYPES |= {"inflection"}
_NAMED_TYPES = {"brace", "mustache", "ruby", "icu", "java", "symfony"}
_printf = lazy_pattern(
    r"%(?:([0-9]+)\$)?[-+#0,']*[0-9*]*(?:\.[0-9*]+)?((?:hh|ll|[hlLqzjt]|I64)?[A-Za-z@])"
).fullmatch
_name = lazy_pattern(r"[$%']?[{<%(]*+[-~&]?\s*+([#/@]?)\$?([^\s{}<>%(),:!|]*+)").match
_interpolated_name = lazy_pattern(r"<%=\s*(\w+)\s*%>").fullmatch
_fluent_name = lazy_pattern(r"\$([\w-]+)|^\{\s*(-?[A-Za-z][\w.-]*)").search
_ATTRIBUTE = lazy_pattern(r"""\s([\w:@.-]++)\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]++)""")
# XLIFF's annotations belong to one side of a pair, unless they protect or delimit text.
_is_free_markup = lazy_pattern(
    rf"{ENTITY}|</mrk>|<mrk(?![^>]*(?:protected|seg|translate))[^>]*>"
).fullmatch
_FREE_ATTRIBUTES = {"title", "alt", "aria-label", "placeholder", "lang", "hreflang", "dir"}
_FREE_ATTRIBUTES |= {"target", "rel"}
_FIXED_ATTRIBUTES = {"class", "id", "data-l10n-name"}
_is_count_name = lazy_pattern(r"(?i)\$(?:n|nb|qty|num\w*|\w*count(?:er)?|\w*number)").fullmatch
_is_integer = lazy_pattern(r"\$[0-9]+:\w*[du]").fullmatch
_is_not_a_number = lazy_pattern(r"(?i)name|user|title|author|url|link|date").search


def selector_identity(choice: Choice) -> str:
    match = _fluent_name(choice.selector)
    return ARGUMENT + (match[1] if match and match[1] else choice.selector)


def subject(choice: Choice) -> tuple[str, str]:
    """What a choice decides on. A target's choice answers to the source's with the same subject."""
    return selector_identity(choice), choice.kind


@lru_cache(maxsize=8192)
def _identities(role: str, kind: str, data: str) -> tuple[str, ...]:
    if kind in _FREE_TYPES:
        return ()
    if kind == BROKEN:
        return (MALFORMED + data,)
    if kind in ("reference", "wikitext"):
        # A link may stand for words, and words for a link. Only what it is given must stay.
        inner = scan(data[2:], DOUBLE_BRACES if kind == "reference" else WIKI)
        return tuple(i for run in inner if isinstance(run, Code) for i in identities(run))
    if kind == "tag":
        return () if role == "placeholder" and is_bracketed_word(data) else _tag_identities(data)
    if kind == "printf" and data != "%n" and (match := _printf(data)):
        conversion = re.sub("i$", "d", match[2].replace("S", "s").replace("X", "x"))
        return (f"{ARGUMENT}{match[1] or UNNUMBERED}:{conversion}",)
    if kind == "printf" and "#@" in data:
        return (OTHER + data.partition("#")[2],)
    if kind in ("qt", "dollar", "wiki", "colon"):
        return (ARGUMENT + data.removeprefix("%L").strip("%$:").lower(),)
    if kind == "underscores":
        return (ARGUMENT + data[2:-2],)
    if kind == "bbcode":
        return (TAG + re.split(r"[= \]]", data)[0],)
    if data == "#" and kind == "icu":
        return ("#",)
    if match := _interpolated_name(data):
        return (ARGUMENT + match[1],)
    if data.startswith(("{%", "<%")):
        return (OTHER + "".join(data.split()),)
    if (kind in _NAMED_TYPES or kind == "printf") and (match := _name(data)):
        return (ARGUMENT + (match[1] + match[2] or UNNUMBERED),)
    if kind == "fluent":
        match = _fluent_name(data)
        return (ARGUMENT + match[1] if match[1] else OTHER + match[2],) if match else ()
    if kind == MARKUP:
        return () if _is_free_markup(data) else (f"{TAG}{role} {data}",)
    return (OTHER + data,)


def _tag_identities(data: str) -> tuple[str, ...]:
    """A tag is its name and attributes. Its links and titles may be localised."""
    name = tag_name(data)
    attributes = sorted(
        f"{key}={value.strip(chr(34) + chr(39))}" if key in _FIXED_ATTRIBUTES else key
        for key, value in _ATTRIBUTE.findall(data)
        if key not in _FREE_ATTRIBUTES
    )
    inner = [run for run in scan(data, GENERAL.value & ~TAGS) if isinstance(run, Code)]
    slash = "/" * (data.startswith("</") and name != "br")
    own = " ".join([TAG + slash + name, *attributes])
    return own, *(identity for code in inner for identity in identities(code))


def identities(code: Code) -> tuple[str, ...]:
    """Its own, then those of any placeholders inside it. None if a translation may change it."""
    return _identities(code.role, code.type, code.data)


def is_unnumbered(code: Code) -> bool:
    return any(identity.startswith(ARGUMENT + UNNUMBERED) for identity in identities(code))


def identified(runs: Runs, counter: str = "#") -> Iterator[tuple[str, Code]]:
    """The codes of one level, with positions filled in, and `#` standing for `counter`."""
    position = field = 0
    for run in runs:
        if isinstance(run, Code):
            for identity in _identities(run.role, run.type, run.data):
                if identity == "#":
                    yield counter, run
                elif identity == "$?":
                    yield f"${field}", run
                    field += 1
                elif identity.startswith("$?"):
                    position += 1
                    yield f"${position}{identity[2:]}", run
                else:
                    yield identity, run


def counter_within(choice: Choice, counter: str) -> str:
    """What `#` stands for in the variants of a choice."""
    return counter if choice.kind == "select" else selector_identity(choice)


def all_identified(runs: Runs, counter: str = "#") -> dict[str, Code]:
    """The codes of every level, in order."""
    found = dict(identified(runs, counter))
    for run in runs:
        if isinstance(run, Choice):
            for _, branch in run.variants:
                found.update(all_identified(branch, counter_within(run, counter)))
    return found


def count_of(choice: Choice) -> str:
    """The identity of the code that shows a plural's number; its selector's if none does."""
    selector = selector_identity(choice)
    shown = [i for i in all_identified(variant(choice, "other"), selector) if i[0] != OTHER]
    arguments = [identity for identity in shown if identity[0] == ARGUMENT]
    if selector in arguments:
        return selector
    singular = all_identified(variant(choice, "one"), selector)
    omitted = [i for i in shown if i not in singular]
    guesses = [*filter(_is_count_name, arguments), *omitted]
    if choice.syntax not in ("icu", "fluent"):
        guesses += filter(_is_integer, arguments)
        # Android wraps its count in markup.
        guesses += (i for i in shown if re.search(r"^<placeholder .*%(?:[0-9]\$)?d", i))
        if len(arguments) == 1 and not _is_not_a_number(arguments[0]):
            guesses += arguments
    return next((i for i in guesses if i[0] == ARGUMENT or i.startswith("<placeholder")), selector)
