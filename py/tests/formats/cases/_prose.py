"""Second opinions that the prose and subtitle formats share."""

import re

import html5lib
from markdown_it import MarkdownIt
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from tests.formats.independent import decoded


def _markdown():
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.use(front_matter_plugin).use(admon_plugin)
    return parser.use(footnote_plugin, inline=False, move_to_end=False)


MARKDOWN = _markdown()
MDX = _markdown().disable("code")

_READ = r"alt|title|placeholder|aria-label|lang|(?<=description. )content|(?<=submit. )value"


def one_line(text):
    return " ".join(text.split())


def structure(text, parser=MARKDOWN):
    """Every token but text, with what a translation must not change in it."""

    def outline(tokens):
        for token in tokens:
            if token.type not in ("text", "softbreak"):
                address = str(token.attrs.get("href") or token.attrs.get("src") or "")
                code = token.content if token.type in ("code_inline", "code_block", "fence") else ""
                yield token.type, token.tag, one_line(code), "#" if address[:1] == "#" else address
                yield from outline(token.children or [])

    return list(outline(parser.parse(text)))


def html_without_text(text):
    def blank(match):
        if match["text"]:
            return re.sub(r"(?s)\S.*\S|\S", "", match[0])
        if match["tag"]:
            breaks = "".join(re.findall(r"\r?\n *", match[0]))
            return re.sub(rf""" (?:{_READ})=(?:"[^"]*"|'[^']*')""", "", one_line(match[0])) + breaks
        return match[0]

    kept = r"<(script|style|pre|code)\b.*?</\1>|<!--.*?-->|\{[{%].*?[%}]\}"
    tag = r"""(?P<tag><(?:[^>"']|"[^"]*"|'[^']*')*>)"""
    return re.sub(rf"(?s){kept}|{tag}|(?P<text>(?:(?!\{{[{{%])[^<])+)", blank, text)


def html_texts(text):
    root = html5lib.parse(text, namespaceHTMLElements=False)
    attributes = [value for element in root.iter() for value in element.attrib.values()]
    return [*root.itertext(), *attributes]


def without_cue_text(data):
    """Lines may be broken anew, so a cue's text goes whole, but for its tags."""
    return re.sub(
        r"(-->[^\r\n]*(?:\r\n|\r|\n))([^\r\n]+(?:(?:\r\n|\r|\n)[^\r\n]+)*)",
        lambda cue: cue[1] + "".join(re.findall(r"<[^<>]*>|\{\\.*?\}", cue[2])),
        re.sub(r"(?i)(?<=\n)(lang(?:uage)?:) [\w-]+", r"\1", decoded(data)),
    )


def cue_count(document):
    return len({times for b in document.blocks for times in b.properties["times"].split()})


def once(text):
    """A text with fewer words than cues is repeated in them."""
    return re.sub(r"\A(.+?)(?: \1)+\Z", r"\1", one_line(text))
