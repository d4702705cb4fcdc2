""".NET resources (.resx and .resw). Only strings are blocks."""

import re
from collections.abc import Mapping

from tabloc.formats.accelerators import with_accelerator
from tabloc.formats.base import Document, Found, Output, ReadOptions, Shape, Written
from tabloc.formats.text import Splice
from tabloc.formats.xml import Element, XmlFile
from tabloc.formats.xml.forms import form
from tabloc.formats.xml.merge import Vocabulary, XmlMerge
from tabloc.inline.strings import GENERAL, Grammar, parse, render
from tabloc.model.blocks import Block

_VOCABULARY = Vocabulary(containers=(), entries=("data",), texts=("value", "comment"))

# Properties of a control that are stored as strings, and are not text.
_SETTING = re.compile(
    r"\.(?:\w*ImageKey|ImageLocation|Mask|(?:Custom)?Format(?:String)?|DefaultExt|Help(?:Keyword"
    r"|Namespace)|NavigateUri|FlowDirection|Font(?:Family|Size|Weight)|Visibility|Margin"
    r"|(?:Min|Max)?(?:Width|Height))\Z"
)
_LOCKED = re.compile(r"(?i)\{Locked\}")
_MAX_LENGTH = re.compile(r"(?i)\{MaxLength=(\d{1,9})\}")


def _strings(xml: XmlFile) -> dict[str, Element]:
    """Of two entries with one name, the compiler takes the first."""
    xml.expect_root("root", "a .NET resource file")
    strings: dict[str, Element] = {}
    for entry in xml.root.find_all("data"):
        attributes = entry.attributes
        if "name" not in attributes:
            raise xml.error("this <data> has no name", entry)
        is_string = attributes.get("type", "System.String").partition(",")[0] == "System.String"
        if is_string and "mimetype" not in attributes and not attributes["name"].startswith(">>"):
            strings.setdefault(attributes["name"], entry)
    return strings


def _value(entry: Element) -> Element | None:
    return entry.find("value") if entry.children else entry


class ResxDocument(Document):
    shape = Shape.MONOLINGUAL
    falls_back = True
    usual_syntax = "dotnet"

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self._xml = xml = XmlFile(data)
        self._entries = _strings(xml)
        self.settle_syntax(())
        self._syntaxes: dict[str, Grammar] = {}
        names = (entry.attributes.get("name", "") for entry in xml.root.children)
        has_controls = options.path.lower().endswith(".resw") or any(
            name.startswith((">>", "$this.")) for name in names
        )
        for name, entry in self._entries.items():
            text, note = xml.text_of(_value(entry)), xml.text_of(entry.find("comment")).strip()
            if not text.strip() or _LOCKED.search(note) or (has_controls and _SETTING.search(name)):
                continue
            self._syntaxes[name] = syntax = self.syntax.grammar(text, GENERAL)
            limit = int(match[1]) if (match := _MAX_LENGTH.search(note)) else None
            self.blocks.append(Block(name, parse(text, syntax), name, note, limit))

    def read_translation(self, data: bytes, locale: str) -> dict[str, Found]:
        if not data.strip():
            return {}
        xml = XmlFile(data)
        return {
            name: Found(parse(text, self._syntaxes[name]))
            for name, entry in _strings(xml).items()
            if name in self._syntaxes and (text := xml.text_of(_value(entry)))
        }

    def write(
        self,
        locale: str,
        outputs: Mapping[str, Output],
        existing: bytes | None = None,
        *,
        prune: bool = False,
    ) -> Written:
        origin = self._xml
        xml = XmlFile(existing) if existing and existing.strip() else origin
        merge = XmlMerge(origin, xml, _VOCABULARY)
        held = self._entries if xml is origin else _strings(xml)
        for name, entry in held.items():
            if name in self._entries:
                merge.pair(self._entries[name], entry)
            elif prune:
                merge.splices.append(xml.remove(entry))
        for block in self.blocks:
            source, twin = self._entries[block.id], held.get(block.id)
            if output := outputs.get(block.id):
                if twin:
                    merge.splices += self._edits(xml, twin, block, output)
                else:
                    merge.add(source, self._edits(origin, source, block, output))
            elif xml is origin:
                merge.splices.append(xml.remove(source))
        return merge.written()

    def _edits(self, xml: XmlFile, entry: Element, block: Block, output: Output) -> list[Splice]:
        runs, syntax, value = form(output.runs), self._syntaxes[block.id], _value(entry)
        if output.machine:
            runs = with_accelerator(block.source, runs)
        if parse(xml.text_of(value), syntax) == runs:
            return []
        text = render(runs, syntax)
        splices = xml.set_attributes(
            entry, {"xml:space": "preserve"} if text != text.strip() else {}
        )
        if value is None:
            return [
                *splices,
                xml.insert_before(entry.children[0], f"<value>{xml.escape(text)}</value>"),
            ]
        return [*splices, xml.fill_text(value, xml.escape(text))]


read = ResxDocument
