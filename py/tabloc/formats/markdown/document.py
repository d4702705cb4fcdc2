"""A Markdown or MDX file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tabloc.formats.base import Output, ReadOptions, Written
from tabloc.formats.markdown.anchors import link_edits
from tabloc.formats.markdown.parser import Parser
from tabloc.formats.markdown.reader import MarkdownReader
from tabloc.formats.prose.document import Edited, ProseDocument, ProseEdit
from tabloc.formats.prose.front_matter import FrontMatter
from tabloc.formats.text import TextFile

_AS_VERSION_1 = "as version 1"
"""A setting, so that a translation is read as its source was."""


class MarkdownDocument(ProseDocument):
    def __init__(self, data: bytes, options: ReadOptions, *, mdx: bool) -> None:
        file = TextFile(data)
        front = self._front = FrontMatter(file)
        self.front_matter_end = front.end
        self.parser = Parser(mdx, _AS_VERSION_1 in options.settings)
        self.body = MarkdownReader(file, self.parser, front.end)
        super().__init__(data, options, file, [*front.passages, *self.body.passages])
        self.notices += front.notices
        self.source_locale = front.locale

    def as_version_1(self) -> "MarkdownDocument":
        """As the first release read it, which took some of the generators' syntax for text."""
        options = replace(self.options, settings={**self.options.settings, _AS_VERSION_1: ""})
        return MarkdownDocument(self.data, options, mdx=self.parser.mdx)

    def with_needs_of(self, added: str, source: ProseDocument) -> bytes:
        if not (isinstance(source, MarkdownDocument) and source.body.modules):
            return self.data
        from tabloc.formats.markdown.imports import with_imports  # Slow to import.

        return self.encoded(with_imports(self, source, added))

    def _code_spans(self) -> Sequence[tuple[int, int]]:
        return self.body.code

    def write(
        self,
        locale: str,
        outputs: Mapping[str, Output],
        existing: bytes | None = None,
        *,
        prune: bool = False,
    ) -> Written:
        text, body = self._file.text, self.body
        edits, notices = self._edits(outputs)
        translated = Edited(text, edits)
        edits += link_edits(self.parser, text, translated, body.headings, body.fragments)
        for start, text_end, end, spelled_out in body.implied_labels:
            if translated.span(start, text_end) != text[start:text_end]:
                edits.append(ProseEdit(text_end, end, [spelled_out]))
        edits += self._front.language_edits(locale)
        written = self._file.written(Edited(text, edits).whole())
        return Written(written.data, notices + written.notices)
