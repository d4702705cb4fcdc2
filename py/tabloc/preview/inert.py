"""HTML written afresh from a list of harmless elements and attributes, none of which has a URL.

The frame's sandbox and policy forbid scripts and requests too. They alone would not stop a
`<link rel=preconnect>`, or the connection that a browser opens for a link under the pointer.
"""

import re
from collections.abc import Collection
from html import escape
from html.parser import HTMLParser

from tabloc.preview.marks import MARK


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_KEPT = _names(
    """a abbr address article aside b bdi bdo blockquote br button caption center cite code col
    colgroup dd del dfn div dl dt em fieldset figcaption figure footer h1 h2 h3 h4 h5 h6 header
    hgroup hr i ins kbd label legend li main mark menu nav ol p pre q rp rt ruby s samp section
    small span strike strong sub sup table tbody td tfoot th thead time tr tt u ul var wbr"""
)
_STAND_INS = {
    **dict.fromkeys(("form", "details", "summary", "dialog"), "div"),
    **dict.fromkeys(("select", "option", "textarea", "img", "input"), "span"),
    **dict.fromkeys(("title", "meta"), "aside"),
}
# The attributes whose text an element without content is shown as.
_SHOWN_AS = {"img": ("alt",), "input": ("placeholder", "value"), "meta": ("content",)}
_ATTRIBUTES = _names("align class colspan dir id lang reversed rowspan scope span start")
_TEXTLESS = ("script", "style")
_CSS_ADDRESS = re.compile(r"""url\(\s*(?:"[^"]*"|'[^']*'|[^)]*)\s*\)?|@import\b[^;]*;?""", re.I)


def _without_addresses(css: str) -> str:
    return _CSS_ADDRESS.sub(lambda found: "" if found[0].startswith("@") else "none", css)


class InertHtml(HTMLParser):
    """Each piece of a marked text gets its `data-row`. Styles are set apart."""

    def __init__(self, untranslated: Collection[int]) -> None:
        super().__init__()
        self.html: list[str] = []
        self.css: list[str] = []
        self.body_class = ""
        self._untranslated = untranslated
        self._rows: list[int] = []
        self._inside = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        if tag in _TEXTLESS:
            self._inside = tag
        elif tag == "body":
            self.body_class = values.get("class", "")
        elif tag in _SHOWN_AS:
            texts = [values[name] for name in _SHOWN_AS[tag] if values.get(name)]
            text = next(filter(MARK.search, texts), "" if tag == "meta" else "".join(texts[:1]))
            if (text or tag != "meta") and values.get("type") != "hidden":
                self._open(tag, values)
                self.handle_data(text)
                self.html.append(f"</{_STAND_INS[tag]}>")
        elif tag in _KEPT or tag in _STAND_INS:
            self._open(tag, values)

    def _open(self, tag: str, values: dict[str, str]) -> None:
        kept = {name: MARK.sub("", values[name]) for name in values if name in _ATTRIBUTES}
        if style := values.get("style"):
            kept["data-style"] = _without_addresses(style)
        if tag in _STAND_INS:
            kept["data-was"] = tag
        # A text in an attribute, such as a tooltip, is found by its element.
        if rows := [row for value in values.values() for row in MARK.findall(value) if row]:
            kept["data-holds"] = " ".join(rows)
        if title := values.get("title"):
            kept["title"] = MARK.sub("", title)
        attributes = "".join(f' {name}="{escape(value)}"' for name, value in kept.items())
        self.html.append(f"<{_STAND_INS.get(tag, tag)}{attributes}>")

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        if tag != "br":  # A browser takes `</br>` for another one.
            self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        self._inside = ""
        if tag not in _SHOWN_AS and (tag in _KEPT or tag in _STAND_INS):
            self.html.append(f"</{_STAND_INS.get(tag, tag)}>")

    def handle_data(self, data: str) -> None:
        if self._inside == "style":
            self.css.append(_without_addresses(data))
        if self._inside:
            return
        position = 0
        for mark in MARK.finditer(data):
            self._text(data[position : mark.start()])
            position = mark.end()
            self._rows = [*self._rows, int(mark[1])] if mark[1] else self._rows[:-1]
        self._text(data[position:])

    def _text(self, text: str) -> None:
        if self._rows and text:
            row = self._rows[-1]
            lacking = " data-untranslated" if row in self._untranslated else ""
            self.html.append(f'<tl-text data-row="{row}"{lacking}>{escape(text)}</tl-text>')
        else:
            self.html.append(escape(text))
