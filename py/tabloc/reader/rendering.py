"""Renders Markdown as safe HTML.

Every tag and attribute is written here, and all else is escaped. Nothing loads from anywhere, and
a link leads only to the web or to an e-mail address.
"""

import re
from collections.abc import Iterator, Sequence
from html import escape

from markdown_it.token import Token

from tabloc.inline.tokens import scan
from tabloc.model.runs import spelled
from tabloc.reader.chat_markdown import ChatParser, chat_markdown

_is_followable = re.compile(r"https?://|mailto:", re.IGNORECASE).match
_PLAIN_TAGS = {"p", "ul", "ol", "li", "blockquote", "em", "strong", "s", "thead", "tbody", "tr"}
_FIXED = {
    "hr": "<hr>",
    "softbreak": " ",
    "hardbreak": "<br>",
    "table_open": '<div class="table" tabindex="0"><table>',
    "table_close": "</table></div>",
    "footnote_reference_close": "</div>",
}
_OPAQUE_HTML = {"formula": '<span class="formula" dir="ltr">{}</span>', "footnote": "<sup>{}</sup>"}


def safe_html(markdown: str, parser: ChatParser) -> str:
    return "".join(_html(chat_markdown().parse(markdown, parser.env)))


def preformatted(text: str, kind: str = "") -> str:
    return f'<pre class="{kind}" dir="ltr">{escape(text.rstrip())}</pre>'


def _html(tokens: Sequence[Token]) -> Iterator[str]:
    links = 0
    for token in tokens:
        if token.type == "inline":
            yield from _html(token.children or ())
        elif token.type == "link_open":
            links += 1
            yield _anchor("" if links > 1 else str(token.attrs["href"]))
        elif token.type == "link_close":
            links -= 1
            yield "</a>"
        elif token.type == "image":
            label = escape(f"Image: {token.content}" if token.content else "Image")
            shown = f'<span class="badge outline">{label}</span>'
            yield shown if links else f"{_anchor(str(token.attrs['src']))}{shown}</a>"
        elif token.type == "text":
            yield escape(token.content) if links else _with_links(token.content)
        elif not token.hidden:
            yield _element(token)


def _anchor(address: str) -> str:
    if not _is_followable(address):
        return "<a>"
    address = escape(address)
    return f'<a href="{address}" title="{address}" target="_blank" rel="noopener noreferrer">'


def _with_links(text: str) -> str:
    parts = []
    for run in scan(text, 0):
        words = spelled((run,))
        is_link = not isinstance(run, str) and _is_followable(words)
        parts.append(f"{_anchor(words)}{escape(words)}</a>" if is_link else escape(words))
    return "".join(parts)


def _element(token: Token) -> str:
    slash = "/" if token.nesting < 0 else ""
    if token.type in _FIXED:
        return _FIXED[token.type]
    if token.type == "opaque":
        return _OPAQUE_HTML.get(token.info, "<br>").format(escape(token.content))
    if token.type == "code_inline":
        return f'<code dir="ltr">{escape(token.content)}</code>'
    if token.type in ("fence", "code_block", "formula"):
        return preformatted(token.content, "formula" if token.type == "formula" else "")
    if token.type == "definition":
        label, address = escape(token.meta["label"]), token.meta["url"]
        return f'<p class="hint">[{label}]: {_with_links(address)}</p>'
    if token.type == "footnote_reference_open":
        return f'<div class="footnote"><sup>[^{escape(token.meta["label"])}]</sup>'
    if token.type == "ordered_list_open":
        return f'<ol start="{int(token.attrs.get("start", 1))}">'
    if token.type.startswith("heading"):
        # The page's title and the speaker come above.
        return f"<{slash}h{min(int(token.tag[1]) + 2, 6)}>"
    if token.tag in ("th", "td"):
        side = str(token.attrs.get("style", "")).rpartition(":")[2]
        return f'<{token.tag} class="{escape(side)}">' if side else f"<{slash}{token.tag}>"
    return f"<{slash}{token.tag}>" if token.tag in _PLAIN_TAGS else escape(token.content)
