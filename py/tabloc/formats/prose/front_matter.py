"""The prose in YAML or TOML front matter, and the field that names the language."""

import json
import re
import tomllib
from collections.abc import Iterator
from functools import partial

import yaml

from tabloc.formats.base import MAX_NESTING
from tabloc.formats.prose.document import ProseEdit
from tabloc.formats.prose.passage import Item, Passage, Speller
from tabloc.formats.prose.pieces import SPACE, Excerpt, ProsePiece, names
from tabloc.formats.prose.templates import TAG
from tabloc.formats.text import TOO_DEEP, TextFile
from tabloc.model.locales import canonical, is_locale

_FENCED = re.compile(
    r"\s*(?:---[ \t]*(?=[\r\n])(?P<yaml>.*?[\r\n])(?:---|\.\.\.)"
    r"|\+\+\+[ \t]*(?=[\r\n])(?P<toml>.*?[\r\n])\+\+\+)[ \t]*(?![^\r\n])",
    re.DOTALL,
)
_FIELD = re.compile(r"""(?:\s*+#[^\r\n]*+)*+\s*+(?:["']?[\w$][\w .$-]*+["']?:|\Z)""")
_TOML_FIELD = re.compile(
    r'''(?m)^[ \t]*([\w-]+)[ \t]*=[ \t]*(""".*?"""|"(?:[^"\\\r\n]|\\.)*"|'[^'\r\n]+')''', re.DOTALL
)
_PARAGRAPH = re.compile(r"\S[^\r\n]*+(?:(?:\r\n?|\n)[ \t]*+\S[^\r\n]*+)*+")
_PROSE = names(
    """title subtitle description summary excerpt abstract tagline lead intro heading headline
    caption alt label details text linktitle shorttitle menutitle navtitle sidebarlabel sidebartitle
    paginationlabel seotitle seodescription metatitle metadescription
    ogtitle ogdescription imagealt"""
)
_LANGUAGE = names("lang language locale")
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def _normal(key: str) -> str:
    return re.sub("[_:-]", "", key.lower())


def _double_quoted(text: str) -> str:
    quoted = json.dumps(text, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", quoted)


def _is_plain(text: str) -> bool:
    try:
        return bool(yaml.safe_load(f"key: {text}") == {"key": text})
    except (yaml.YAMLError, ValueError):
        return False


def _spell_scalar(passage: Passage, items: list[Item], *, style: str) -> list[Item]:
    text = "".join(item for item in items if isinstance(item, str))
    if style == "block":
        return [_UNPRINTABLE.sub(" ", text)]
    if style == "plain" and _is_plain(text):
        return [text]
    if style == "'" and text.isprintable():
        return ["'" + text.replace("'", "''") + "'"]
    return [_double_quoted(text)]


class FrontMatter:
    def __init__(self, file: TextFile) -> None:
        self._file = file
        self.end = 0
        self.passages: list[Passage] = []
        self.notices: list[str] = []
        self.locale: str | None = None
        self._locale_span = (0, 0)
        fenced = _FENCED.match(file.text)
        if fenced is None or (fenced["yaml"] and not _FIELD.match(fenced["yaml"])):
            return
        self.end = fenced.end()
        try:
            if fenced["yaml"]:
                self.passages = list(self._yaml(*fenced.span("yaml")))
            else:
                self.passages = list(self._toml(*fenced.span("toml")))
        except (yaml.YAMLError, tomllib.TOMLDecodeError):
            self.notices.append("The front matter is not valid, so it is left as it is.")

    def language_edits(self, locale: str) -> Iterator[ProseEdit]:
        if self.locale and self.locale != locale:
            start, end = self._locale_span
            # Unquoted, Norwegian's code is false in YAML.
            needs_quotes = locale == "no" and self._file.text[start - 1] not in "\"'"
            yield ProseEdit(start, end, ['"no"' if needs_quotes else locale])

    def _field(self, key: str, value: str, start: int, end: int, style: str) -> Iterator[Passage]:
        if key in _PROSE and value.strip() and not TAG.search(value):
            speller: Speller = partial(_spell_scalar, style=style)
            piece = ProsePiece("text", start, end, value.strip(SPACE))
            yield Passage(Excerpt(self._file.text), [piece], "metadata", speller)

    def _note_language(self, key: str, value: str, start: int, end: int) -> None:
        at = self._file.text.find(value, start, end)
        if key in _LANGUAGE and at >= 0 and is_locale(value):
            self.locale, self._locale_span = canonical(value), (at, at + len(value))

    def _toml(self, start: int, end: int) -> Iterator[Passage]:
        for match in _TOML_FIELD.finditer(self._file.text, start, end):
            key, value = _normal(match[1]), tomllib.loads(f"key = {match[2]}")["key"]
            self._note_language(key, value, *match.span(2))
            yield from self._field(key, value, *match.span(2), '"')

    def _yaml(self, offset: int, limit: int) -> Iterator[Passage]:
        text = self._file.text
        opened: list[yaml.CollectionStartEvent] = []
        keys: list[str | None] = [None]
        for event in yaml.parse(text[offset:limit], yaml.SafeLoader):
            if isinstance(event, yaml.CollectionEndEvent):
                opened.pop()
                keys.pop()
            if not isinstance(event, yaml.NodeEvent):
                continue
            key = keys[-1]
            if opened and isinstance(opened[-1], yaml.MappingStartEvent):
                keys[-1] = _normal(getattr(event, "value", "")) if key is None else None
            if isinstance(event, yaml.CollectionStartEvent):
                opened.append(event)
                keys.append(None)
                if len(opened) > MAX_NESTING:
                    raise self._file.error(TOO_DEEP, offset)
            elif key and isinstance(event, yaml.ScalarEvent) and not (event.anchor or event.tag):
                assert event.start_mark and event.end_mark
                start, end = offset + event.start_mark.index, offset + event.end_mark.index
                if len(opened) == 1:
                    self._note_language(key, event.value, start, end)
                if event.style in ("|", ">"):
                    header = re.compile(r"[^\r\n]*").match(text, start)
                    for part in _PARAGRAPH.finditer(text, header.end() if header else end, end):
                        yield from self._field(key, part[0], *part.span(), "block")
                elif event.style or _is_plain(" ".join(event.value.split())):
                    style = event.style or ('"' if opened[-1].flow_style else "plain")
                    yield from self._field(key, event.value, start, end, style)
