"""A conversation as Markdown in which each paragraph is followed by its saved translation."""

import re
from html import escape
from typing import NamedTuple

from tabloc.pace import breathe
from tabloc.reader.conversation import Messages, Section, SectionKind
from tabloc.reader.translations import Translations

_ACTIVE = re.compile(r"[\\`*_\[\]<&#$~]")


class BilingualExport(NamedTuple):
    markdown: str
    untranslated: int
    """The paragraphs that have no translation, or only part of one."""


async def bilingual(title: str, messages: Messages, translations: Translations) -> BilingualExport:
    """Export with the saved translations alone; nothing is sent."""
    blocks, untranslated = [f"# {_literal(title)}"], 0
    for message in messages:
        blocks.append(f"## {_literal(message.speaker)}")
        for section in message.sections:
            if section.kind is SectionKind.OMITTED:
                blocks.append(f"*{_literal(section.title)}*")
                continue
            if section.kind is SectionKind.DATA:
                blocks += _folded(section, [_fenced(section.text)])
                continue
            paragraphs, body = translations.paragraphs(section.text), []
            await translations.look_up(paragraphs)
            for paragraph in paragraphs:
                body.append(paragraph.markdown)
                if translated := paragraph.translated(translations.saved):
                    body.append(_quoted(translated.markdown))
                untranslated += any(text not in translations.saved for text in paragraph.texts)
                await breathe()
            blocks += _folded(section, body) if section.kind is SectionKind.REASONING else body
    return BilingualExport("\n\n".join(blocks) + "\n", untranslated)


def _literal(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", " ".join(text.split()))


def _quoted(markdown: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in markdown.split("\n"))


def _fenced(text: str) -> str:
    fence = "`" * max([2, *map(len, re.findall("`+", text))]) + "`"
    return f"{fence}\n{text}\n{fence}"


def _folded(section: Section, body: list[str]) -> list[str]:
    title = escape(" ".join(section.title.split()) or "Reasoning")
    return [f"<details>\n<summary>{title}</summary>", *body, "</details>"]
