"""Between an entry's strings and runs."""

import re
from collections.abc import Iterator, Sequence

from tabloc.formats.po.catalog import PoEntry
from tabloc.formats.po.plurals import PluralForms
from tabloc.inline.plurals import variant
from tabloc.inline.strings import detect, parse, render
from tabloc.inline.syntax import Syntax
from tabloc.inline.syntaxes.gettext import flagged_tokens
from tabloc.model.runs import Choice, Code, Run, Runs, joined

_NOTE = re.compile(r"(?<![^\r\n])[ \t]*#\.(?![ \t]*js-lingui)[ \t]*([^\r\n]*)")
_MAX_LENGTH = re.compile(r"max-length:(\d{1,9})")
_LINGUI_COUNT = Code("placeholder", "icu", "#")


def note_of(entry: PoEntry) -> str:
    if "#." not in entry.comments:
        return entry.context
    lines = [entry.context, *(line.strip() for line in _NOTE.findall(entry.comments))]
    return "\n".join(filter(None, lines))


def max_length_of(entry: PoEntry) -> int | None:
    limit = _MAX_LENGTH.search(entry.comments)
    return int(limit[1]) if limit else None


class PoMessage:
    """An entry of the source file, and the syntax that it and its translations are in."""

    __slots__ = ("entry", "syntax")

    def __init__(self, entry: PoEntry, source_text: str, syntax: Syntax, in_icu_file: bool) -> None:
        self.entry = entry
        is_icu = in_icu_file and "{" in source_text and "{{" not in source_text
        tokens, is_flagged = flagged_tokens(entry.flags, is_icu)
        self.syntax = (detect if is_flagged else syntax.grammar)(source_text, tokens)

    def original(self, entry: PoEntry) -> Runs:
        if entry.plural is None:
            return parse(entry.msgid, self.syntax)
        return self._choice([("one", entry.msgid), ("other", entry.plural)])

    def translation(self, entry: PoEntry, forms: PluralForms) -> Runs:
        return self.read(entry.forms, entry.plural is not None, forms)

    def read(self, texts: Sequence[str], is_plural: bool, forms: PluralForms) -> Runs:
        if not is_plural:
            return parse(texts[0], self.syntax)
        return self._choice(
            [(name, texts[i]) for name, i in forms.indexes.items() if i < len(texts)]
        )

    def _choice(self, texts: Sequence[tuple[str, str]]) -> Runs:
        variants = tuple((name, self._form(text)) for name, text in texts if text)
        return (Choice("plural", "", variants, "", "integer"),) if variants else ()

    def _form(self, text: str) -> Runs:
        runs = parse(text, self.syntax)
        return joined(_with_count(runs)) if "js-lingui" in self.entry.comments else runs

    def strings(self, runs: Runs, forms: PluralForms) -> list[str]:
        """What goes into msgstr, or into each msgstr[n]."""
        choice = runs[0] if len(runs) == 1 else None
        names = ("other",) if self.entry.plural is None else forms.categories
        if type(choice) is Choice and not choice.syntax:
            return [self._string(variant(choice, name)) for name in names]
        return [self._string(runs)] * len(names)

    def _string(self, runs: Runs) -> str:
        """msgfmt refuses a translation that starts or ends with a newline when msgid does not."""
        text, msgid = render(runs, self.syntax), self.entry.msgid
        if not text or not ("\n" in text or "\n" in msgid):
            return text
        if text.startswith("\n") != msgid.startswith("\n"):
            text = "\n" + text if msgid.startswith("\n") else text.lstrip("\n")
        if text.endswith("\n") != msgid.endswith("\n"):
            text = text + "\n" if msgid.endswith("\n") else text.rstrip("\n")
        return text


def _with_count(runs: Runs) -> Iterator[Run]:
    """Lingui keeps ICU's `#` in gettext's plural forms."""
    for run in runs:
        if isinstance(run, str):
            yield from (_LINGUI_COUNT if part == "#" else part for part in re.split("(#)", run))
        else:
            yield run
