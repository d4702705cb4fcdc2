"""The edits that put translations into a catalog."""

import re
from collections.abc import Sequence

from tabloc.formats.base import Output
from tabloc.formats.po.catalog import Catalog, PoEntry, with_fuzzy, without_fuzzy
from tabloc.formats.po.literals import quoted
from tabloc.formats.po.messages import PoMessage
from tabloc.formats.po.plurals import PluralForms
from tabloc.formats.text import LINE_END, Splice

_TRANSLATOR_COMMENT = re.compile(r"(?<![^\r\n])#(?:[ \t][^\r\n]*)?(?:\r\n?|\n)")
_EXTRACTED_COMMENT = re.compile(r"(?<![^\r\n])[ \t]*#[.:][^\r\n]*")


class Edits:
    def __init__(self, catalog: Catalog, forms: PluralForms) -> None:
        self.splices: list[Splice] = []
        self.filled: dict[str, list[str]] = {}
        """By key, the strings that are written for an output."""
        self._catalog = catalog
        self._newline = catalog.file.newline
        self._forms = forms

    def fill(self, entry: PoEntry, message: PoMessage, output: Output) -> None:
        strings = self.filled[entry.key] = message.strings(output.runs, self._forms)
        match, plural = entry.match, message.entry.plural
        if entry.plural == plural:
            self._set_strings(entry, strings)
        else:
            start = match.end("msgid")
            self.splices.append(Splice(start, match.end(), self._after_msgid(plural, strings)))
        self.mark(entry, output.draft)

    def clear(self, entry: PoEntry) -> None:
        count = 1 if entry.plural is None else len(self._forms.categories)
        if entry.forms != [""] * count:
            self._set_strings(entry, [""] * count)
        self.mark(entry, draft=False)

    def mark(self, entry: PoEntry, draft: bool) -> None:
        if draft != ("fuzzy" in entry.flags):
            old = entry.comments
            comments = with_fuzzy(old, self._newline) if draft else without_fuzzy(old)
            self.splices.append(Splice(*entry.match.span("comments"), comments))

    def remove(self, entry: PoEntry) -> None:
        self.splices.append(Splice(*entry.match.span(), ""))

    def retire(self, entries: Sequence[PoEntry]) -> None:
        """As msgmerge does: what is translated goes to the end as `#~`, and the rest is dropped."""
        catalog = self._catalog
        kept = {e.key: e for e in entries if catalog.by_key[e.key] is e and any(e.forms)}
        superseded = [e for e in catalog.entries if e.is_obsolete and e.key in kept]
        for entry in dict.fromkeys([*entries, *superseded]):
            self.remove(entry)
        for entry in kept.values():
            comments = LINE_END.split(_EXTRACTED_COMMENT.sub("", entry.comments))
            body = LINE_END.split(
                entry.match.string[entry.match.end("comments") : entry.match.end()]
            )
            lines = [re.sub(r"^#\|", "#~|", line.strip()) for line in comments if line.strip()]
            lines += [f"#~ {line.strip()}" for line in body if line.strip()]
            end = catalog.entries[-1].match.end()
            self.splices.append(Splice(end, end, self._newline.join(["", "", *lines])))

    def insert(
        self, offset: int, entry: PoEntry, strings: list[str], draft: bool, old: PoEntry | None
    ) -> None:
        """`entry` is another file's. The translator's comments on an `old` one come along."""
        comments = _TRANSLATOR_COMMENT.sub("", without_fuzzy(entry.comments))
        if old:
            comments = "".join(_TRANSLATOR_COMMENT.findall(old.comments)) + comments
        if draft:
            comments = with_fuzzy(comments, self._newline)
        original = entry.match.string[entry.match.end("comments") : entry.match.end("msgid")]
        text = LINE_END.sub(self._newline, f"\n\n{comments}{original}")
        self.splices.append(Splice(offset, offset, text + self._after_msgid(entry.plural, strings)))

    def _set_strings(self, entry: PoEntry, strings: list[str]) -> None:
        if entry.plural is None:
            start, end = entry.match.span("msgstr")
            self.splices.append(Splice(start, end, quoted(strings[0], self._newline)))
        else:
            between = self._newline + "#~ " * entry.is_obsolete
            forms = between.join(self._numbered(strings))
            self.splices.append(Splice(*entry.match.span("forms"), forms))

    def _after_msgid(self, plural: str | None, strings: list[str]) -> str:
        newline = self._newline
        if plural is None:
            return f"{newline}msgstr {quoted(strings[0], newline)}"
        lines = [f"msgid_plural {quoted(plural, newline)}", *self._numbered(strings)]
        return newline + newline.join(lines)

    def _numbered(self, strings: list[str]) -> list[str]:
        return [f"msgstr[{n}] {quoted(text, self._newline)}" for n, text in enumerate(strings)]
