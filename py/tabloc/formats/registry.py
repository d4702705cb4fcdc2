"""The formats, found by a file's name and content, and imported only when they are used."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Literal

from tabloc.errors import FormatError, UnreadableKindError
from tabloc.formats.advice import advice_by_content, advice_by_name, zipped_kind
from tabloc.formats.base import Document, ReadOptions
from tabloc.formats.language_codes import language_codes
from tabloc.formats.sizes import check_size
from tabloc.formats.text import TOO_DEEP
from tabloc.inline.validate import malformation
from tabloc.model.blocks import FileSyntax

_SNIFFED_BYTES = 8192


@dataclass(frozen=True, slots=True)
class Format:
    id: str
    label: str
    module: str | Callable[[bytes, ReadOptions], Document]
    """The module of this package that holds `read(data, options)`, or a plug-in's reader."""
    extensions: str
    """Separated by spaces."""
    signature: str = ""
    """A pattern that the start of such a file matches, and no other format's."""
    locale_style: Literal["pt-BR", "pt_BR", "sr@latin", "pt-rBR"] = "pt-BR"
    joint: str = "."
    """Between a file's name and its locale, as in `messages_de.properties`."""
    default_source: str = ""
    """A pattern for a source's usual path, on a platform that puts no locale in it."""
    preview: Literal["", "markdown", "mdx", "html", "word"] = ""
    """The markup of a page that a browser can show."""
    discovered: bool = True
    """Whether it is looked for in a repository."""
    bilingual: bool = False
    multilingual: bool = False
    shares_folder: bool = False
    """With files that are not for translation, such as colours and settings."""
    shares_extension: bool = False
    """With other kinds of file, as `.ts` does with TypeScript."""
    is_code: bool = False
    """Most such files are programs or settings, and hold no messages."""
    gettext: bool = False
    """Catalogues are made from a `.pot` template, and a draft in one is never shown."""
    has_columns: bool = False
    has_sheets: bool = False
    has_lines: bool = True
    has_hidden: bool = False
    """Its files can hide content, which is read only with `ReadOptions.includes_hidden`."""

    def has_signature(self, data: bytes) -> bool:
        # Signatures are ASCII, so dropping the rest makes them match in any encoding.
        start = data[:_SNIFFED_BYTES].replace(b"\0", b"").decode("ascii", "ignore")
        return bool(self.signature and re.search(self.signature, start))

    def reader(self) -> Callable[[bytes, ReadOptions], Document]:
        if not isinstance(self.module, str):
            return self.module
        module = import_module(self.module, __package__)
        read: Callable[[bytes, ReadOptions], Document] = module.read
        return read


_ROOT = r"\A(?:\s|<\?[^>]*>|<!--(?s:.*?)-->|<!DOCTYPE[^>\[]*(?:\[[^\]]*\])?\s*>)*+<(?:\w+:)?"
_CATALOG = r'\A\s*\{\s*"sourceLanguage"\s*:\s*"[^"]*"\s*,\s*"strings"'
_OPEN_DOCUMENT = r"(?s)\APK\x03\x04.{,40}mimetypeapplication/vnd\.oasis\.opendocument\."
_PLURAL_RULE = "<key>NSStringLocalizedFormatKey<"

FORMATS: dict[str, Format] = {
    entry.id: entry
    for entry in (
        Format("json", "JSON", ".json", "json jsonc"),
        Format("arb", "Flutter ARB", ".arb", "arb", r'\A\s*\{\s*"@@locale"', "pt_BR", "_"),
        Format("xcstrings", "Apple String Catalog", ".xcstrings", "xcstrings", _CATALOG,
               multilingual=True),
        Format("yaml", "YAML", ".yaml", "yml yaml"),
        Format("po", "gettext PO", ".po", "po pot", r'(?m)^msgid ""\s+msgstr "', "sr@latin",
               default_source=r"[^/]+\.pot", bilingual=True, gettext=True),
        Format("xliff", "XLIFF", ".xliff", "xlf xliff sdlxliff xlf2 mqxliff mqxlz sdlppx sdlrpx",
               _ROOT + "xliff", default_source=r"messages\.xlf", bilingual=True),
        Format("android", "Android strings", ".android", "xml", _ROOT + "resources", "pt-rBR",
               default_source=r"values/(strings|plurals)\w*\.xml", shares_folder=True,
               shares_extension=True),
        Format("strings", "Apple .strings", ".apple_strings", "strings"),
        Format("stringsdict", "Apple .stringsdict", ".stringsdict", "stringsdict", _PLURAL_RULE),
        Format("properties", "Java properties", ".properties", "properties", "", "pt_BR", "_",
               default_source=r"messages\.properties", shares_folder=True),
        Format("resx", ".NET resx", ".resx", "resx resw", "text/microsoft-resx",
               default_source=r"(Resources|Strings)\.resx", shares_folder=True),
        Format("qt", "Qt Linguist", ".qt", "ts", _ROOT + r"TS\b", "pt_BR", "_",
               bilingual=True, shares_folder=True, shares_extension=True),
        Format("php", "PHP array", ".php", "php", r"\A\s*<\?php", "pt_BR", is_code=True),
        Format("javascript", "JavaScript or TypeScript", ".javascript", "js mjs cjs mts cts",
               shares_folder=True, is_code=True),
        Format("toml", "TOML", ".toml", "toml", is_code=True),
        Format("ini", "INI", ".ini", "ini", joint="_", is_code=True),
        Format("fluent", "Fluent", ".fluent", "ftl"),
        Format("markdown", "Markdown", ".markdown", "md markdown", preview="markdown"),
        Format("mdx", "MDX", ".mdx", "mdx", preview="mdx"),
        Format("html", "HTML", ".html", "html htm xhtml", r"(?i)\A\s*<(?:!doctype html|html)",
               preview="html"),
        Format("srt", "SubRip subtitles", ".srt", "srt", r"\A\s*\d+\s+\d+:\d\d:\d\d,\d+ *-->"),
        Format("vtt", "WebVTT subtitles", ".vtt", "vtt", r"\AWEBVTT"),
        Format("csv", "CSV or TSV", ".csv", "csv tsv", discovered=False, has_columns=True),
        Format("text", "Plain text", ".plain", "txt text"),
        Format("docx", "Word document", ".docx", "docx", r"(?s)\APK\x03\x04.*word/",
               preview="word", discovered=False, has_lines=False, has_hidden=True),
        Format("pptx", "PowerPoint presentation", ".pptx", "pptx pptm potx potm ppsx ppsm",
               discovered=False, has_lines=False, has_hidden=True),
        Format("xlsx", "Excel workbook", ".xlsx", "xlsx xlsm xltx xltm", discovered=False,
               has_columns=True, has_sheets=True, has_lines=False, has_hidden=True),
        Format("odt", "OpenDocument text", ".odf", "odt ott", _OPEN_DOCUMENT + "text",
               discovered=False, has_lines=False, has_hidden=True),
        Format("odp", "OpenDocument presentation", ".odf", "odp otp",
               _OPEN_DOCUMENT + "presentation", discovered=False, has_lines=False, has_hidden=True),
        Format("ods", "OpenDocument spreadsheet", ".odf", "ods ots", _OPEN_DOCUMENT + "spreadsheet",
               discovered=False, has_lines=False, has_hidden=True, has_sheets=True),
        Format("tmx", "TMX memory", ".tmx", "tmx", _ROOT + "tmx", discovered=False),
        Format("tbx", "TBX glossary", ".tbx", "tbx", _ROOT + "(?:martif|tbx|TBX)",
               discovered=False),
    )
}  # fmt: skip

_NOT_RECOGNISED = (
    "the format is not recognised by the file's name or content. Give the file its usual"
    " extension, or name its format (on the command line, --format text reads any plain text)"
)
# These say little about what is inside, so the content decides first.
_GENERIC_EXTENSIONS = {"xml", "json", "txt"}
# Qt's `.ts` is XML, so it starts with `<`, after any byte order mark.
_TYPESCRIPT = re.compile(rb"[\s\0\x80-\xff]*+(?!<)")


def format_by_id(format_id: str) -> Format:
    """A stored file's plug-in may be gone. Its format then has every default."""
    return FORMATS.get(format_id) or Format(format_id, format_id, "", "")


def format_by_name(path: str) -> Format | None:
    extension = path.rpartition(".")[2].lower()
    return next((f for f in FORMATS.values() if extension in f.extensions.split()), None)


def find_format(path: str, data: bytes, chosen: str | None = None) -> Format:
    if chosen:
        if chosen.lower() in FORMATS:
            return FORMATS[chosen.lower()]
        if by_extension := format_by_name(chosen):
            return by_extension
        raise FormatError(f"there is no format {chosen!r}; choose from {_ids()}", path=path)
    by_name, extension = format_by_name(path), path.rpartition(".")[2].lower()
    zipped = zipped_kind(data)
    if advice := advice_by_content(data, extension, zipped):
        raise UnreadableKindError(advice, path=path)
    if packaged := format_by_name(zipped):
        if by_name in (packaged, None) or extension in _GENERIC_EXTENSIONS:
            return packaged
        cause = f"this is a .{zipped} file under another name; rename it to end in .{zipped}"
        raise FormatError(cause, path=path)
    if by_name is FORMATS["qt"] and _TYPESCRIPT.match(data[:_SNIFFED_BYTES]):
        return FORMATS["javascript"]
    if by_name and extension not in _GENERIC_EXTENSIONS:
        return by_name
    found = next((f for f in FORMATS.values() if f.has_signature(data)), by_name)
    if found is None:
        if advice := advice_by_name(extension):
            raise FormatError(advice, path=path)
        raise FormatError(_NOT_RECOGNISED, path=path)
    return found


def _ids() -> str:
    return ", ".join(FORMATS)


def read_document(data: bytes, options: ReadOptions, chosen: str | None = None) -> Document:
    check_size(options.path, len(data))
    try:
        codes = {options.source_locale: "", **options.codes}
        with options.decoding() as decoded, language_codes(codes):
            document = find_format(options.path, data, chosen).reader()(data, options)
    except FormatError as error:
        error.path = options.path
        raise
    except RecursionError:
        raise FormatError(TOO_DEEP, path=options.path) from None
    document.notices += decoded.notices
    syntax = FileSyntax(document.syntax.name)
    for block in document.blocks:
        block.syntax = syntax
        if cause := malformation(block.source):
            document.notices.append(f"The source of {block.id!r} is malformed. {cause}")
    document.encoding_is_guessed = bool(decoded.guesses)
    return document
