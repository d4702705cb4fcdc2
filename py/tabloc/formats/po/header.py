"""The header entry: what it says, and the smallest edits that make it right for a language."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import PurePosixPath

from tabloc.formats.language_codes import code_for, locale_named, names_language
from tabloc.formats.po.catalog import Catalog, without_fuzzy
from tabloc.formats.po.literals import LITERAL, quoted_lines, unquoted
from tabloc.formats.po.plurals import PluralForms, declared_forms, usual_forms
from tabloc.formats.text import Splice
from tabloc.model.locales import canonical, locale_name, same_language

NEVER = datetime.min.replace(tzinfo=UTC)

_EXTRACTED = "POT-Creation-Date"
_FIELD = re.compile(r"^([\w-]+):[ \t]*(.*)$", re.MULTILINE)
_CHARSET = re.compile(r'("Content-Type:[^"\r\n]*charset=\s*)[\w.:-]+', re.IGNORECASE)


class Header:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        text = catalog.header.forms[0] if catalog.header else ""
        self._fields: dict[str, str] = {
            name.lower(): value.strip() for name, value in _FIELD.findall(text)
        }
        language = self["Language"]
        self.locale = locale_named(language) if names_language(language) else None

    def __getitem__(self, name: str) -> str:
        return self._fields.get(name.lower(), "")

    @property
    def is_lingui(self) -> bool:
        return "lingui" in self["X-Generator"]

    @property
    def extracted(self) -> datetime:
        """When its messages were taken from the code. Lingui dates only the file's creation."""
        try:
            date = datetime.fromisoformat(self[_EXTRACTED])
        except ValueError:
            return NEVER
        return NEVER if self.is_lingui else date.replace(tzinfo=date.tzinfo or UTC)

    def dated_like(self, other: "Header") -> list[Splice]:
        entry = self._catalog.header
        return list(self._replaced(entry.match, {_EXTRACTED: other[_EXTRACTED]})) if entry else []

    def allows(self, locale: str) -> bool:
        return self.locale is None or same_language(self.locale, locale)

    def plural_forms(self, locale: str) -> PluralForms:
        """How the forms in this file are numbered, if it is in `locale`."""
        held = (e.forms for e in self._catalog.entries if e.plural is not None and any(e.forms))
        count = len(next(held, ()))
        declared = declared_forms(self["Plural-Forms"], locale)
        # A copy of a template may still carry the rule of the source language.
        return declared if declared and (self.locale or count) else usual_forms(locale, count)

    def splices(self, locale: str, forms: PluralForms, path: str) -> list[Splice]:
        """A missing header comes as an insertion at 0, with no line end after it."""
        changes = self._changes(locale, forms, path)
        entry, newline = self._catalog.header, self._catalog.file.newline
        if entry is None:
            return [Splice(0, 0, f'msgid ""{newline}msgstr ""{self._appended(changes)}')]
        splices = list(self._replaced(entry.match, changes))
        if "fuzzy" in entry.flags:
            splices.append(Splice(*entry.match.span("comments"), without_fuzzy(entry.comments)))
        missing = {name: changes[name] for name in changes if name.lower() not in self._fields}
        if added := self._appended(missing):
            if entry.forms[0][-1:] not in ("", "\n"):
                added = f'{newline}"\\n"{added}'
            splices.append(Splice(entry.match.end(), entry.match.end(), added))
        return splices

    def _changes(self, locale: str, forms: PluralForms, path: str) -> dict[str, str]:
        changes: dict[str, str] = {}
        if self.locale is None or not self.allows(locale):
            changes["Language"] = _gettext_name(locale)
            if self["Language-Team"]:
                changes["Language-Team"] = locale_name(locale)
        # What xgettext leaves to be filled in. The date is not today's, so that output repeats.
        for name, placeholder, value in (
            ("Project-Id-Version", "PACKAGE VERSION", PurePosixPath(path).stem),
            ("PO-Revision-Date", "YEAR-MO-DA", self[_EXTRACTED]),
            ("Last-Translator", "FULL NAME", "Automatically generated"),
            ("Language-Team", "LANGUAGE", locale_name(locale)),
            ("Content-Transfer-Encoding", "ENCODING", "8bit"),
        ):
            if value and self[name].startswith(placeholder):
                changes[name] = value
        if self._catalog.header is None:
            changes |= {"MIME-Version": "1.0", "Content-Transfer-Encoding": "8bit"}
        if not re.search(r"(?i)charset=\s*(?!CHARSET\b)\w", self["Content-Type"]):
            charset = self._catalog.file.encoding.upper().replace("_", "-")
            changes["Content-Type"] = f"text/plain; charset={charset}"
        if self["Plural-Forms"] != forms.rule:
            changes["Plural-Forms"] = forms.rule
        return changes

    def _appended(self, fields: dict[str, str]) -> str:
        lines = quoted_lines("".join(f"{name}: {value}\n" for name, value in fields.items()))
        return "".join(self._catalog.file.newline + line for line in lines)

    def _replaced(self, entry: re.Match[str], changes: dict[str, str]) -> Iterator[Splice]:
        file = self._catalog.file
        values = {name.lower(): value for name, value in changes.items()}

        def changed(field: re.Match[str]) -> str:
            name = field[1].lower()
            return f"{field[1]}: {values[name]}" if name in values else field[0]

        # A field may be wrapped over several strings.
        start = None
        for literal in LITERAL.finditer(file.text, *entry.span("msgstr")):
            if start is None and literal[0] != '""':
                start = literal.start()
            if start is not None and (literal[0].endswith('\\n"') or literal.end() == entry.end()):
                old = unquoted(file.text[start : literal.end()], file.encoding)
                if (new := _FIELD.sub(changed, old)) != old:
                    yield Splice(start, literal.end(), file.newline.join(quoted_lines(new)))
                start = None


def declare_utf8(text: str) -> str:
    return _CHARSET.sub(r"\g<1>UTF-8", text, count=1)


def _gettext_name(locale: str) -> str:
    if (code := code_for(locale)) != locale:
        return code
    name = canonical(locale).replace("-", "_")
    return name.replace("_Latn", "") + "@latin" if name.startswith("sr_Latn") else name
