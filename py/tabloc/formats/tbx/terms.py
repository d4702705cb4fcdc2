"""A glossary's concepts, with all their terms and what is said about using them."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from tabloc.formats.parallel import locale_of
from tabloc.formats.xml import Element, XmlFile

_ENTRIES = ("termEntry", "conceptEntry", "entry")
_LANGUAGE_SECTIONS = ("langSet", "langSec", "langGroup")
_TERM_SECTIONS = ("tig", "ntig", "termSec", "termGroup")
_STATUS_FIELDS = ("administrativeStatus", "normativeAuthorization", "termStatus", "usageStatus")


class TermUsage(StrEnum):
    """From the most to the least wanted."""

    PREFERRED = "preferred"
    UNSTATED = "unstated"
    ADMITTED = "admitted"
    SUPERSEDED = "superseded"
    DEPRECATED = "deprecated"
    FORBIDDEN = "forbidden"

    @property
    def allowed(self) -> bool:
        return self in (TermUsage.PREFERRED, TermUsage.UNSTATED, TermUsage.ADMITTED)


# By how a status begins: "preferred", "preferredTerm" and "preferredTerm-admn-sts" all occur.
_USAGES = {
    TermUsage.PREFERRED: ("preferred", "standardized", "legal", "regulated"),
    TermUsage.ADMITTED: ("admitted",),
    TermUsage.SUPERSEDED: ("superseded", "obsolete"),
    TermUsage.DEPRECATED: ("deprecated", "notrecommended"),
    TermUsage.FORBIDDEN: ("forbidden", "prohibited", "donotuse"),
}
_RANKS = {usage: rank for rank, usage in enumerate(TermUsage)}


class TbxTerm(NamedTuple):
    text: str
    usage: TermUsage = TermUsage.UNSTATED
    part_of_speech: str = ""


class Concept(NamedTuple):
    id: str
    """Empty if the file gives it none."""
    terms: dict[str, tuple[TbxTerm, ...]]
    """By canonical locale, the most wanted first."""
    definition: str = ""
    subject: str = ""


def read_concepts(data: bytes) -> list[Concept]:
    xml = XmlFile(data)
    return [
        Concept(
            entry.attributes.get("id", ""),
            {
                locale: tuple(term for term, _ in terms)
                for locale, terms in terms_by_locale(xml, entry).items()
                if terms
            },
            field_text(xml, entry, "definition"),
            field_text(xml, entry, "subjectField"),
        )
        for entry in entries_in(body_of(xml))
    ]


def body_of(xml: XmlFile) -> Element:
    root = xml.root
    if root.name.lower() not in ("martif", "tbx"):
        raise xml.error(f"this is not a TBX glossary: its root is <{root.tag}>", root)
    body = (root.find("text") or root).find("body")
    if not body:
        raise xml.error("this TBX glossary has no <body>", root)
    return body


def entries_in(body: Element) -> list[Element]:
    return [child for child in body.children if child.name in _ENTRIES]


def sections_in(entry: Element) -> list[Element]:
    return [child for child in entry.children if child.name in _LANGUAGE_SECTIONS]


def terms_by_locale(xml: XmlFile, entry: Element) -> dict[str, list[tuple[TbxTerm, Element]]]:
    """With each one's `<term>`, the most wanted first. A language may have several sections."""
    found: dict[str, list[tuple[TbxTerm, Element]]] = {}
    for section in sections_in(entry):
        terms = found.setdefault(locale_of(section), [])
        for element in section.descendants("term"):
            if text := one_line(xml, element):
                about = term_section(element)
                term = TbxTerm(text, _usage(xml, about), field_text(xml, about, "partOfSpeech"))
                terms.append((term, element))
    for terms in found.values():
        terms.sort(key=lambda pair: _RANKS[pair[0].usage])
    return found


def term_section(term: Element) -> Element:
    """The element that holds a term and what is said about it."""
    parent = term.parent
    assert parent
    if parent.name == "termGrp" and parent.parent:
        return parent.parent
    return parent if parent.name in _TERM_SECTIONS else term


def fields(parent: Element, *names: str) -> Iterator[Element]:
    """A field is named by its `type`, or in the style called DCT by its element."""
    return (e for e in parent.descendants() if e.attributes.get("type", e.name) in names)


def field_text(xml: XmlFile, parent: Element, *names: str) -> str:
    return one_line(xml, next(fields(parent, *names), None))


def one_line(xml: XmlFile, element: Element | None) -> str:
    """Exports wrap long lines anywhere, even inside a term."""
    text = xml.text_of(element).replace("\n", " ").replace("\r", " ").replace("\t", " ")
    return " ".join(filter(None, text.split(" ")))


def _usage(xml: XmlFile, section: Element) -> TermUsage:
    status = field_text(xml, section, *_STATUS_FIELDS).lower().replace(" ", "")
    return next(
        (u for u, starts in _USAGES.items() if status.startswith(starts)), TermUsage.UNSTATED
    )
