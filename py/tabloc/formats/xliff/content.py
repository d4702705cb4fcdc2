"""The text and inline codes of a source or a target."""

import re
from collections.abc import Iterator, Sequence

from tabloc.formats.xliff.trados import is_deletion
from tabloc.formats.xliff.units import is_segment_mark
from tabloc.formats.xml import Element, XmlFile
from tabloc.formats.xml.marked import XmlText, marked
from tabloc.model.runs import MARKUP, Code, Role, Run

_STARTS = ("bpt", "bx", "sc", "sm")
_ENDS = ("ept", "ex", "ec", "em")
_OPAQUE = ("x", "ph", "it", *_STARTS, *_ENDS)
_IDENTITY = re.compile(r"""\s(id|mid|startRef|equiv|equivStart)\s*=\s*["']([^"']*)""")
_NAME = re.compile(r"<(/?)(?:[\w.-]+:)?([\w.-]+)")


def content(xml: XmlFile, element: Element, like: Sequence[Run] | None = None) -> XmlText:
    """With `like`, the codes of its source, a target's codes take the spelling of those."""
    if not element.children:
        inner = element.inner
        if "&" not in inner:
            return XmlText(xml.decode(inner))
    known = None if like is None else _index(like)
    return marked(_protected(list(_runs(xml, element, known)), xml))


def _index(codes: Sequence[Run]) -> dict[str, Code]:
    known: dict[str, Code] = {}
    for code in codes:
        if isinstance(code, Code):
            for key in _keys(code):
                known.setdefault(key, code)
    return known


def _keys(code: Code) -> list[str]:
    """The most telling first. Angular numbers a target's codes afresh, and goes by `equiv`."""
    name = _NAME.match(code.data)
    if not name:
        return [code.data]
    kind = name[1] + name[2]
    names = dict(_IDENTITY.findall(code.data.partition(">")[0]))
    equivalent = names.get("equiv") or names.get("equivStart") or ""
    identity = names.get("id") or names.get("startRef") or names.get("mid") or ""
    if equivalent.isupper():
        return [code.data, f"{kind} {identity} {equivalent}", f"{kind}={equivalent}"]
    return [code.data, f"{kind} {identity}"] if identity or name[1] else [code.data]


def _like(code: Code, known: dict[str, Code] | None) -> Code | None:
    return code if known is None else next((known[k] for k in _keys(code) if k in known), None)


def _runs(xml: XmlFile, element: Element, known: dict[str, Code] | None) -> Iterator[Run]:
    for piece in xml.content(element):
        if isinstance(piece, str):
            for index, part in enumerate(xml.split_at_entities(piece)):
                yield Code("placeholder", MARKUP, part) if index % 2 else part
        elif piece.name == "cp":
            yield _character(xml, piece)
        elif is_segment_mark(piece):
            yield from _runs(xml, piece, known)
        else:
            whole = _is_opaque(piece)
            role = _role(piece) if whole else "open"
            spelled = (piece.outer if whole else piece.start_tag).replace("\r\n", "\n")
            code = Code(role, MARKUP, spelled, _label(xml, piece))
            same = _like(code, known)
            if not same and piece.name in ("mrk", "sm", "em"):
                # A translator's own annotation is no part of the translation.
                if not is_deletion(piece):
                    yield from _runs(xml, piece, known)
            elif whole:
                yield same if same and same.role == role else code
            else:
                close = Code("close", MARKUP, piece.end_tag)
                yield same if same and same.role == role else code
                yield from _runs(xml, piece, known)
                yield (same and same.role == role and _like(close, known)) or close


def _is_opaque(element: Element) -> bool:
    attributes = element.attributes
    return (
        element.name in _OPAQUE
        or attributes.get("translate") == "no"
        or attributes.get("mtype") in ("protected", "x-sdl-deleted")
        or element.content_start == element.content_end
    )


def _role(element: Element) -> Role:
    angular = element.attributes.get("id", "") if element.name == "x" else ""
    if element.name in _STARTS or angular.startswith("START_"):
        return "open"
    return "close" if element.name in _ENDS or angular.startswith("CLOSE_") else "placeholder"


def _label(xml: XmlFile, element: Element) -> str:
    for name in ("equiv-text", "disp", "dispStart"):
        if label := element.attributes.get(name):
            return " ".join(label.split())
    native = xml.text_of(element) if _is_opaque(element) else ""
    return native.strip() or element.attributes.get("id") or element.name


def _character(xml: XmlFile, element: Element) -> str:
    try:
        character = chr(int(element.attributes.get("hex", ""), 16))
        character.encode()
    except (ValueError, OverflowError):
        raise xml.error("this <cp> does not name a character", element) from None
    return character


def _protected(runs: list[Run], xml: XmlFile) -> Iterator[Run]:
    """Text that follows an `<sm translate="no"/>` is a code, as far as its `<em/>`."""
    spans: dict[str, bool] = {}
    for run in runs:
        if isinstance(run, Code) and (name := _NAME.match(run.data)) and name[2] in ("sm", "em"):
            names = dict(_IDENTITY.findall(run.data))
            spans.pop(names.get("startRef", ""), None)
            if translate := re.search(r"""\stranslate\s*=\s*["'](\w+)""", run.data):
                spans[names.get("id", "")] = translate[1] == "no"
        elif run and isinstance(run, str) and spans and next(reversed(spans.values())):
            run = Code("placeholder", MARKUP, xml.escape(run))
        yield run
