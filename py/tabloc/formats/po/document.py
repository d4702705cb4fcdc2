"""A PO file as a source of blocks, and as the template of its translations."""

import re
from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType

from tabloc.formats.base import UNDECLARED, Document, Found, Output, ReadOptions, Shape, Written
from tabloc.formats.language_codes import locale_named, names_language
from tabloc.formats.po.catalog import Catalog, PoEntry
from tabloc.formats.po.header import NEVER, Header, declare_utf8
from tabloc.formats.po.messages import PoMessage, max_length_of, note_of
from tabloc.formats.po.plurals import PluralForms, declared_forms, usual_forms
from tabloc.formats.po.writer import Edits
from tabloc.formats.text import Splice, spliced
from tabloc.inline.evidence import C_FORMAT
from tabloc.inline.numbering import MAY_NUMBER
from tabloc.inline.strings import is_icu
from tabloc.inline.syntaxes.gettext import flags_allow_numbering
from tabloc.model.blocks import Block
from tabloc.model.locales import locale_name, same_language

_LOCALE_IN_PATH = re.compile(r"([^/.]+)(?:/LC_MESSAGES/[^/]+)?\.po$", re.IGNORECASE)
_NOT_PRUNED = (
    "Nothing was pruned: its POT-Creation-Date is later than the source's, so the messages that"
    " the source lacks are live. Extract the source again."
)

_MAY_NUMBER = MappingProxyType({MAY_NUMBER: "yes"})


class PoDocument(Document):
    shape = Shape.BILINGUAL
    falls_back = True
    usual_syntax = "gettext"

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self._catalog = Catalog(data)
        self._header = Header(self._catalog)
        self._parsed = lru_cache(maxsize=1)(lambda data, _locale: Catalog(data))
        """A translation is read, and then edited. Its language bears on its encoding."""
        self._messages: dict[str, PoMessage] = {}
        declared = self._header.locale
        locale = declared or _locale_in(options.path)
        self._holds_source = bool(locale and same_language(locale, options.source_locale))
        self.settle_syntax(())
        self._read_blocks()
        if self._holds_source:
            self.source_locale = declared
        else:
            self.target_locale = declared
            forms = self._header.plural_forms(locale or options.source_locale)
            if found := self._found_in(self._catalog, forms):
                self.found[declared or UNDECLARED] = found

    def _read_blocks(self) -> None:
        forms = self._header.plural_forms(self.options.source_locale)
        icu = self._header.is_lingui or any(
            is_icu(entry.msgid) or is_icu(entry.forms[0])
            for entry in self._catalog.entries
            if not entry.flags and ("{" in entry.msgid or self._holds_source)
        )
        for key, entry in self._catalog.by_key.items():
            if entry.is_obsolete or not entry.msgid:
                continue
            name = ""
            if self._holds_source and all(entry.forms) and "fuzzy" not in entry.flags:
                message = PoMessage(entry, "\n".join(entry.forms), self.syntax, icu)
                source = message.translation(entry, forms)
                name = "" if entry.forms[0] == entry.msgid else entry.msgid
            else:
                text = entry.msgid if entry.plural is None else f"{entry.msgid}\n{entry.plural}"
                message = PoMessage(entry, text, self.syntax, icu)
                source = message.original(entry)
            self._messages[key] = message
            limit = max_length_of(entry) if entry.flags else None
            self.blocks.append(block := Block(key, source, name, note_of(entry), limit))
            if (entry.plural or entry.msgid).count("%") > 1 and flags_allow_numbering(entry.flags):
                block.properties = _MAY_NUMBER
            if "c-format" in entry.flags:
                block.properties = {**block.properties, C_FORMAT: "true"}

    def _found_in(self, catalog: Catalog, forms: PluralForms) -> dict[str, Found]:
        """An obsolete entry counts once the source has it again, as it does for msgmerge."""
        found = {}
        for key, entry in catalog.by_key.items():
            message = self._messages.get(key) if any(entry.forms) else None
            if message and (runs := message.translation(entry, forms)):
                source = None if entry.plural == message.entry.plural else message.original(entry)
                found[key] = Found(runs, "fuzzy" in entry.flags, False, source)
        return found

    def read_translation(self, data: bytes, locale: str) -> dict[str, Found]:
        catalog = self._catalog if data == self.data else self._parsed(data, locale)
        header = Header(catalog)
        return self._found_in(catalog, header.plural_forms(locale)) if header.allows(locale) else {}

    def write(
        self,
        locale: str,
        outputs: Mapping[str, Output],
        existing: bytes | None = None,
        *,
        prune: bool = False,
    ) -> Written:
        if existing is not None and not existing.strip():
            existing = None
        catalog = self._catalog if existing in (None, self.data) else self._parsed(existing, locale)
        header = Header(catalog)
        if existing is None:
            keeps_texts = same_language(self.target_locale, locale) if self.target_locale else False
            if self.source_locale:
                header.locale = None
        else:
            keeps_texts = header.allows(locale)
        forms = header.plural_forms(locale) if keeps_texts else usual_forms(locale)
        edits = Edits(catalog, forms)
        surplus = self._surplus(catalog) if prune else []
        notices: tuple[str, ...] = ()
        if surplus and NEVER < self._header.extracted < header.extracted:
            surplus, notices = [], (_NOT_PRUNED,)
        self._edit_entries(catalog, edits, forms, outputs, keeps_texts, set(surplus))
        self._add_entries(catalog, edits, forms, outputs, revives=keeps_texts)
        edits.retire(surplus if keeps_texts else [])
        if existing is not None and keeps_texts and not edits.splices:
            return Written(existing, notices)
        file = catalog.file
        splices = header.splices(locale, forms, self.options.path) + edits.splices
        if catalog.header is None:
            splices.append(Splice(0, 0, file.newline * 2))
        written = file.written(spliced(file.text, splices), declare_utf8)
        notices += written.notices + self._too_few_forms(forms, locale)
        # Of entries with one key, another may count once the file is edited.
        is_plain = file.is_utf8 and len(catalog.by_key) == len(catalog.entries)
        if not (is_plain and (declared := declared_forms(forms.rule, locale))):
            return Written(written.data, notices)
        kept = self._found_in(catalog, declared) if keeps_texts else {}
        return Written(written.data, notices, self._held_after(kept, edits, outputs, declared))

    def _held_after(
        self,
        held: dict[str, Found],
        edits: Edits,
        outputs: Mapping[str, Output],
        forms: PluralForms,
    ) -> dict[str, Found]:
        for key in held.keys() & outputs.keys():
            found = held.pop(key)
            if key not in edits.filled:
                held[key] = found._replace(draft=outputs[key].draft)
        for key, strings in edits.filled.items():
            message = self._messages[key]
            if runs := message.read(strings, message.entry.plural is not None, forms):
                held[key] = Found(runs, outputs[key].draft)
        return held

    def _surplus(self, catalog: Catalog) -> list[PoEntry]:
        live = (entry for entry in catalog.entries if entry.msgid and not entry.is_obsolete)
        return [entry for entry in live if entry.key not in self._messages]

    def _edit_entries(
        self,
        catalog: Catalog,
        edits: Edits,
        forms: PluralForms,
        outputs: Mapping[str, Output],
        keeps_texts: bool,
        surplus: set[PoEntry],
    ) -> None:
        for entry in catalog.entries:
            key = entry.key
            message = self._messages.get(key)
            output = outputs.get(key) if catalog.by_key[key] is entry else None
            if message and output:
                if entry.is_obsolete:
                    # It comes back as a live entry, and msgfmt refuses to have both.
                    edits.remove(entry)
                elif keeps_texts and message.translation(entry, forms) == output.runs:
                    edits.mark(entry, output.draft)
                else:
                    edits.fill(entry, message, output)
            elif not keeps_texts and entry in surplus:
                edits.remove(entry)
            elif not keeps_texts:
                edits.clear(entry)

    def _add_entries(
        self,
        catalog: Catalog,
        edits: Edits,
        forms: PluralForms,
        outputs: Mapping[str, Output],
        revives: bool,
    ) -> None:
        if catalog is self._catalog:
            return
        offset = catalog.header.match.end() if catalog.header else 0
        for key, message in self._messages.items():
            entry = catalog.by_key.get(key)
            if entry and not entry.is_obsolete:
                offset = entry.match.end()
            elif output := outputs.get(key):
                strings = edits.filled[key] = message.strings(output.runs, forms)
                edits.insert(offset, message.entry, strings, output.draft, entry)
            elif entry and revives and any(entry.forms) and entry.plural == message.entry.plural:
                # It counts as translated, but no program shows it while it is obsolete.
                edits.remove(entry)
                edits.insert(offset, message.entry, entry.forms, "fuzzy" in entry.flags, entry)

    def _too_few_forms(self, forms: PluralForms, locale: str) -> tuple[str, ...]:
        lacking = [name for name in forms.indexes if name not in forms.categories]
        if not lacking or all(m.entry.plural is None for m in self._messages.values()):
            return ()
        return (
            f"The file's Plural-Forms has no form for {', '.join(lacking)}. "
            f"The rule for {locale_name(locale)} is: {usual_forms(locale).rule}",
        )


def _locale_in(path: str) -> str | None:
    match = _LOCALE_IN_PATH.search(path)
    return locale_named(match[1]) if match and names_language(match[1]) else None
