"""A conversation's messages, with their translations."""

from collections.abc import Sequence
from dataclasses import dataclass

import htpy as h
from markupsafe import Markup

from tabloc.pace import breathe
from tabloc.reader.conversation import USER, Message, Section, SectionKind
from tabloc.reader.paragraphs import MessagePart
from tabloc.reader.rendering import preformatted
from tabloc.reader.translations import ReaderJob, Translations
from tabloc.ui.components import button, does, icon, notice
from tabloc.ui.components.runs import direction_of
from tabloc.ui.core.words import counted
from tabloc.ui.features.reader.state import PARAGRAPHS_AT_FIRST, ReaderMode, ReaderState

_MOST_CAUSES = 3
_GARBLED = "Part of this stays in the original: its translation would break the formatting."


@dataclass(slots=True)
class _Prose:
    """The paragraphs under one key, and how far their translation has come."""

    key: str
    job: ReaderJob | None
    translations: Translations
    has_translation: bool = False
    lacks_translation: bool = False

    @property
    def failures(self) -> list[str]:
        """The cause for each text that failed, and that has not been translated since."""
        failed = self.job.failures if self.job else {}
        return [cause for text, cause in failed.items() if text not in self.translations.saved]

    @property
    def causes(self) -> list[str]:
        if self.job is None or self.job.is_working:
            return []
        is_refused = self.job.refusal and self.lacks_translation
        return [self.job.refusal] if is_refused else list(dict.fromkeys(self.failures))


class MessageViews:
    def __init__(self, reading: ReaderState, source_locale: str, locale: str) -> None:
        self._reading = reading
        self._view = reading.view
        self._translations = reading.translations
        self._source_locale = source_locale
        self._locale = locale

    async def message(self, number: int, message: Message) -> h.Element:
        prose = self._prose(str(number))
        body: list[h.Node] = []
        for index, section in enumerate(message.sections):
            if section.kind is SectionKind.TEXT:
                body.append(await self._text(prose, f"{number}-{index}", section))
            elif section.kind is SectionKind.OMITTED:
                body.append(h.p(".omitted")[icon("exclude"), section.title])
            else:
                body.append(await self._fold(f"{number}-{index}", section))
        return h.article(id=f"message-{number}", class_=["message", {"own": message.role == USER}])[
            h.header[h.h2[h.bdi[message.speaker]], self._controls(prose)], _failure(prose), body
        ]

    def _prose(self, key: str) -> _Prose:
        return _Prose(key, self._translations.jobs.get(key), self._translations)

    async def _fold(self, key: str, section: Section) -> h.Element:
        is_open, prose = key in self._view.unfolded, self._prose(key)
        body: h.Node = None
        if is_open and section.kind is SectionKind.DATA:
            body = Markup(preformatted(section.text))
        elif is_open:
            body = await self._text(prose, key, section)
        toggle = h.button(
            ".fold-toggle",
            does("reader.fold" if is_open else "reader.unfold", {"key": key}),
            id=f"toggle-{key}",
            type="button",
            aria_expanded=str(is_open).lower(),
        )[icon("down"), h.bdi[section.title or "Reasoning"]]
        return h.section(".fold", id=f"fold-{key}")[
            h.header[toggle, is_open and self._controls(prose)], _failure(prose), body
        ]

    async def _text(self, prose: _Prose, key: str, section: Section) -> h.Node:
        everything = self._translations.paragraphs(section.text)
        paragraphs = everything[: self._reading.shown.get(key, PARAGRAPHS_AT_FIRST)]
        await self._translations.look_up(paragraphs)
        rows = []
        for paragraph in paragraphs:
            rows.append(self._row(prose, paragraph))
            await breathe()
        rest = len(everything) - len(paragraphs)
        label = f"Show more ({counted(rest, 'paragraph')} left)"
        return [
            h.div(".prose")[Markup("".join(rows))],
            bool(rest) and button(label, "reader.show_more", {"key": key}, kind="small more"),
        ]

    def _row(self, prose: _Prose, paragraph: MessagePart) -> str:
        """As a string, because htpy is too slow for thousands. Its parts are escaped already."""
        saved, mode = self._translations.saved, self._view.mode
        translated = paragraph.translated(saved)
        lacking = [text for text in paragraph.texts if text not in saved]
        prose.has_translation |= translated is not None
        prose.lacks_translation |= bool(lacking)
        job = prose.job
        state = ""
        if job and not job.waiting.isdisjoint(lacking):
            state = " waiting"
        elif job and any(text in job.failures for text in lacking):
            state = " failed"
        cells = []
        wants_original = mode != ReaderMode.TRANSLATION or prose.key in self._view.originals
        if wants_original or translated is None:
            cells.append(_cell("original", self._source_locale, "auto", paragraph.html))
        if translated and (mode == ReaderMode.BOTH or not wants_original):
            note = f'<p class="hint" lang="en">{_GARBLED}</p>' * paragraph.is_garbled
            direction = direction_of(self._locale)
            cells.append(_cell("translation", self._locale, direction, translated.html + note))
        paired = " paired" * (mode == ReaderMode.BOTH and bool(paragraph.texts))
        return f'<div class="paragraph{paired}{state}">{"".join(cells)}</div>'

    def _controls(self, prose: _Prose) -> h.Element:
        key, job, args = prose.key, prose.job, {"key": prose.key}
        is_working = bool(job and job.is_working)
        can_flip = prose.has_translation and self._view.mode == ReaderMode.TRANSLATION
        label = "Show translation" if key in self._view.originals else "Show original"
        # One button in three roles, so that it keeps the focus.
        main = {"kind": "quiet small", "id": f"act-{key}"}
        control = None
        if is_working:
            control = button("Stop", "reader.stop", args, **main)
        elif prose.lacks_translation and not prose.causes:
            control = button("Translate", "reader.translate", args, symbol="globe", **main)
        flip = main if control is None else {"kind": "quiet small"}
        return h.div(".reader-controls")[
            is_working and h.span(".hint", role="status")[h.span(".spinner"), "Translating…"],
            can_flip and not is_working and button(label, "reader.flip", args, **flip),
            control,
        ]


def _cell(kind: str, locale: str, direction: str, html: str) -> str:
    return str(h.div(class_=kind, lang=locale, dir=direction)[Markup(html)])


def _failure(prose: _Prose) -> h.Node:
    if not (causes := prose.causes[:_MOST_CAUSES]):
        return None
    what = counted(len(prose.failures), "paragraph") if prose.failures else ""
    title = f"Could not translate {what}." if what else "Nothing was sent."
    return notice(
        [h.strong[title], [h.p[cause[:1].upper() + cause[1:]] for cause in causes]],
        button("Retry", "reader.translate", {"key": prose.key}, kind="small", symbol="again"),
        tone="warning",
    )


def pager(pages: Sequence[range], current: int, place: str) -> h.Node:
    if len(pages) < 2:
        return None
    shown, last = pages[current], len(pages) - 1

    def turn(label: str, page: int) -> h.Element:
        is_off = page == current or not 0 <= page <= last
        return button(label, "reader.turn", {"page": page}, kind="small", disabled=is_off)

    return h.nav(".reader-pager", aria_label=f"Pages, {place}")[
        turn("First", 0),
        turn("Earlier", current - 1),
        h.span(".hint")[f"Messages {shown.start + 1:,}–{shown.stop:,} of {pages[-1].stop:,}"],
        turn("Later", current + 1),
        turn("Last", last),
    ]
