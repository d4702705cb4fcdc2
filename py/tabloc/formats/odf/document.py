"""The parts of an OpenDocument file: its content, styles, charts and title."""

from collections.abc import Iterator, Mapping
from functools import partial

from tabloc.errors import FormatError
from tabloc.formats.base import Output, ReadOptions, Written, name_by_content
from tabloc.formats.odf.reading import OdfContext, OdfPartReader
from tabloc.formats.odf.sheets import OdfSheets
from tabloc.formats.odf.spills import spill_splices
from tabloc.formats.odf.styles import OdfStyles, script_class_of
from tabloc.formats.odf.writing import NAMESPACES, OdfWriter
from tabloc.formats.ooxml.document import PackageDocument, RunWriter, Value, XmlPart
from tabloc.formats.ooxml.edits import MarkupSpan, Rewrite
from tabloc.formats.ooxml.items import RunStyle, RunText
from tabloc.formats.ooxml.paragraph import Paragraph
from tabloc.formats.spreadsheet.dependence import held_notice
from tabloc.formats.text import Splice
from tabloc.formats.xml import Element
from tabloc.model.locales import canonical, is_locale, is_rtl
from tabloc.model.runs import Runs

_MANIFEST = "meta-inf/manifest.xml"
_TRACKED_NOTICE = (
    "This document has tracked changes. Inserted text is translated, and deleted text stays as it "
    "is. Accept or reject the changes first for a clean result."
)
_SIGNED_NOTICE = "This document is signed. The signature will not be valid for a translation."


class OpenDocument(PackageDocument):
    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        package = self.package
        if _MANIFEST in package and any(package.xml(_MANIFEST).root.descendants("encryption-data")):
            raise FormatError("this document has a password; save it without one")
        content = self._open("content.xml")
        body = content.xml.root.find("body") if content else None
        if not content or not body:
            raise FormatError("this is not an OpenDocument file: it has no content")
        masters = self._open("styles.xml")
        self._common = masters.xml.root.find("styles") if masters else None
        self._charts: dict[str, None] = {}
        book, styles = body.find("spreadsheet"), self._styles(content)
        self._sheets = OdfSheets(content.xml, book, styles, options.settings) if book else None
        self._context = OdfContext(
            self, self._quoted(), self._hidden_layers(), {}, self._sheets, self._is_read
        )
        self._readers: dict[str, OdfPartReader] = {}
        self._read(content, "body")
        if masters:
            self._read(masters, "master-styles")
        for name in list(self._charts):
            self._read(self.parts[name], "body")
        self._add_title()
        for reader in self._readers.values():
            reader.add_list_labels()
            reader.add_repetitions()
        self.proofing_locale = self._proofing_locale(content)
        self._report(body)
        name_by_content(self.blocks)

    def _open(self, name: str) -> XmlPart | None:
        if name not in self.package:
            return None
        part = self.open_part(name, partial(OdfWriter, self.options.source_locale))
        prefixes = {namespace: f"xmlns:{prefix}" for prefix, namespace in NAMESPACES.items()}
        declared = part.xml.root.attributes
        if any(declared.get(prefixes[uri]) != uri for uri in declared.values() if uri in prefixes):
            raise FormatError(f"{name} has unusual XML prefixes; save it again in LibreOffice")
        return part

    def _styles(self, part: XmlPart) -> OdfStyles:
        return OdfStyles([self._common, part.xml.root.find("automatic-styles")])

    def _read(self, part: XmlPart, holder: str) -> None:
        reader = self._readers[part.name] = OdfPartReader(self._context, part, self._styles(part))
        if element := part.xml.root.find(holder):
            reader.read(element)

    def _is_read(self, folder: str) -> bool:
        name = self.package.name_of(f"{folder}/content.xml")
        if name not in self.package or name in self.parts:
            return name in self._charts
        root = self.package.xml(name).root
        if (body := root.find("body")) and body.find("chart") and self._open(name):
            self._charts[name] = None
        return name in self._charts or root.name == "math"

    def _quoted(self) -> frozenset[str]:
        return frozenset(
            field.attributes.get("text:ref-name", "")
            for part in self.parts.values()
            if "-ref " in part.xml.text
            for field in part.xml.root.descendants("bookmark-ref", "reference-ref")
            if field.attributes.get("text:reference-format", "text") == "text"
        )

    def _hidden_layers(self) -> frozenset[str]:
        masters = self.parts.get("styles.xml")
        return frozenset(
            layer.attributes.get("draw:name", "")
            for layer in (masters.xml.root.descendants("layer") if masters else ())
            if layer.attributes.get("draw:display") == "none"
        )

    def _add_title(self) -> None:
        meta = self._open("meta.xml")
        for title in meta.xml.root.descendants("title") if meta else ():
            assert meta
            if block := self.add_value(meta, Value(title), "title"):
                text = meta.xml.text_of(title).strip()
                paragraph = Paragraph([RunText((), text, RunStyle())], MarkupSpan(0, 0))
                self._context.originals.setdefault(text, (block, paragraph))

    def _proofing_locale(self, content: XmlPart) -> str | None:
        styles = self._styles(content)
        named = {
            **styles.properties("graphic", None),
            **styles.properties("table-cell", None),
            **styles.properties("paragraph", None),
            **styles.properties("paragraph", "Standard"),
        }
        words = (run for block in self.blocks[:50] for run in block.source if isinstance(run, str))
        script = script_class_of("".join(words))
        parts = (named.get(script.attribute(name), "none") for name in ("language", "country"))
        code = "-".join(part for part in parts if part != "none")
        return canonical(code) if is_locale(code) else None

    def _report(self, body: Element) -> None:
        for kind in body.children:
            if (changes := kind.find("tracked-changes")) and changes.children:
                self.notices.append(_TRACKED_NOTICE)
        if self._sheets:
            self.notices += held_notice(self._sheets.held)
            self.left_out.cannot_read("sheet names")
            if self._sheets.has_own_words:
                self.left_out.cannot_read("formulas")
        if "meta-inf/documentsignatures.xml" in self.package:
            self.notices.append(_SIGNED_NOTICE)
        self.report_left_out(())

    def own_edits(
        self, locale: str, targets: Mapping[str, Runs], notices: list[str]
    ) -> Mapping[str, list[Splice]]:
        if not self._sheets or is_rtl(locale) == is_rtl(self.options.source_locale):
            return {}
        content, side = self.parts["content.xml"], "right" if is_rtl(locale) else "left"
        return {content.name: list(spill_splices(content.xml, self._styles(content), side))}

    def _derived(
        self, part: XmlPart, targets: Mapping[str, Runs], writer: RunWriter
    ) -> Iterator[Rewrite]:
        reader = self._readers.get(part.name)
        for block, echo in reader.echoes if reader else ():
            if block.id in targets:
                yield echo.repeating(targets[block.id], writer.runs)

    def write(
        self,
        locale: str,
        outputs: Mapping[str, Output],
        existing: bytes | None = None,
        *,
        prune: bool = False,
    ) -> Written:
        """A translation may happen to be the very word that a formula looks for."""
        refused: dict[str, str] = {}
        for cell, blocks in self._readers["content.xml"].cells.items():
            assert self._sheets
            runs = (outputs[b.id].runs if b.id in outputs else b.source for b in blocks)
            text = "\n".join(map(_words, runs))
            if reason := self._sheets.objection(cell, text):
                notice = f"“{text[:60]}” was not written, because it would affect {reason}."
                refused |= {block.id: notice for block in blocks}
        kept = {key: output for key, output in outputs.items() if key not in refused}
        data, notices, _ = super().write(locale, kept)
        return Written(data, (*notices, *dict.fromkeys(refused.values())))


def _words(runs: Runs) -> str:
    return "".join(run for run in runs if isinstance(run, str))
