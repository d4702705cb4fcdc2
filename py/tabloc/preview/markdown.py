"""Markdown and MDX as HTML, which is not yet safe to show."""

import re
from functools import cache
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

from tabloc.formats.base import MAX_NESTING
from tabloc.formats.markdown.block_rules import add_block_rules
from tabloc.preview.marks import MARKED_TEXT

_TOML_FRONT_MATTER = re.compile(r"\A\+\+\+[ \t]*\r?\n(.*?)^\+\+\+", re.DOTALL | re.MULTILINE)
_ANCHOR = re.compile(r"(?<=\uf8e2)\s*(?:\\?\{:? ?#[^{}]+\}|\[\[[^\[\]]+\]\]|\{/\*[^{}]*\*/\})\Z")


@cache
def _parser(mdx: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 1})
    add_block_rules(parser.enable(["table", "strikethrough"]).use(front_matter_plugin), mdx)
    return parser


def markdown_html(text: str, *, mdx: bool) -> str:
    parser, env = _parser(mdx), {"mdx": mdx}
    tokens = parser.parse(_TOML_FRONT_MATTER.sub(r"---\n\1---", text), env)
    for token in tokens:
        if token.type in ("front_matter", "directive", "jsx"):
            _as_html(token, _asides(token.content))
        elif token.type == "verbatim":
            is_module = mdx and token.content.startswith(("import", "export"))
            _as_html(token, "" if is_module else f"<pre>{escape(token.content)}</pre>")
        elif token.type == "footnote_reference_open":
            _as_html(token, f"<aside><sup>{escape(token.meta['label'])}</sup>")
        elif token.type == "footnote_reference_close":
            _as_html(token, "</aside>")
        elif token.children:
            token.children[-1].content = _ANCHOR.sub("", token.children[-1].content)
    return str(parser.renderer.render(tokens, parser.options, env))


def _asides(content: str) -> str:
    """Of what only a site's own generator can draw, the texts alone."""
    return "".join(f"<aside>{escape(text)}</aside>" for text in MARKED_TEXT.findall(content))


def _as_html(token: Token, html: str) -> None:
    token.type, token.content = "html_block", html
