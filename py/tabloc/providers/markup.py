"""Numbered codes as the HTML or XML that a machine-translation service protects, and back."""

import re
from html import escape
from html.parser import HTMLParser
from typing import NamedTuple

_CODE = re.compile(r"<([0-9]{1,9})/>|<([0-9]{1,9})>|</([0-9]{1,9})>")
# Markup treats all of these as one space.
_LAYOUT = re.compile(r"[ \t]*[\r\n\t][ \t\r\n]*| {2,}")
_NOT_IN_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
_TOKEN = re.compile(f"{_CODE.pattern}|{_LAYOUT.pattern}|{_NOT_IN_XML}")
_OWN_TAG = re.compile(r"(<(?:span|br) [^<>]*>|</span>)")
_TOKEN_OR_OWN_TAG = re.compile(f"{_TOKEN.pattern}|<(?=span |br |/span>)")
_MARK = "\ud800"
"""Stands beside restored white space for a moment. No whole text can hold it."""


class MarkupDialect(NamedTuple):
    """Templates that take an id. Ids are bare numbers, because words in them get translated."""

    alone: str
    start: str
    end: str
    line_break: str
    unescapes: bool = False
    """Whether its answers come with their text unescaped, so that only our own tags are markup."""


XML = MarkupDialect('<x id="{0}"/>', '<g id="{0}">', "</g>", '<br id="{0}"/>')
# The protected span has content so that the service gives it a word's place in the sentence.
HTML = MarkupDialect(
    '<span translate="no" id="{0}">{{{0}}}</span>',
    '<span id="{0}">',
    "</span>",
    '<br id="{0}">',
)


class MarkupText(NamedTuple):
    text: str
    alone: dict[str, str]
    """What each empty element stands for, by its id."""
    pairs: frozenset[str]
    before: str
    after: str
    unescapes: bool

    def restore(self, answer: str) -> str | None:
        return restore(answer, self)


def has_codes(text: str) -> bool:
    return bool(_CODE.search(text))


def without_codes(text: str) -> str:
    return _CODE.sub("", text)


def protect(text: str, dialect: MarkupDialect) -> MarkupText:
    core = text.strip()
    before = text[: len(text) - len(text.lstrip())]
    tokens = list((_TOKEN_OR_OWN_TAG if dialect.unescapes else _TOKEN).finditer(core))
    nested = _nested(tokens)
    spare = 1 + max((int(token[token.lastindex]) for token in tokens if token.lastindex), default=0)
    alone: dict[str, str] = {}
    out: list[str] = []
    position = 0
    for token in tokens:
        out.append(escape(core[position : token.start()], quote=False))
        position = token.end()
        if token.start() in nested:
            out.append(dialect.start.format(token[2]) if token[2] else dialect.end)
            continue
        number = token[1]
        if not number:
            # What markup cannot hold: layout, a control character, or half of an overlapping pair.
            number, spare = str(spare), spare + 1
        alone[number] = token[0]
        out.append(
            (dialect.line_break if _LAYOUT.match(token[0]) else dialect.alone).format(number)
        )
    out.append(escape(core[position:], quote=False))
    pairs = frozenset(token[2] for token in tokens if token[2] and token.start() in nested)
    after = text[len(before) + len(core) :]
    return MarkupText("".join(out), alone, pairs, before, after, dialect.unescapes)


def _nested(tokens: list[re.Match[str]]) -> set[int]:
    """Where the codes start that pair up properly."""
    starts: set[int] = set()
    stack: list[re.Match[str]] = []
    for token in tokens:
        if token[2]:
            stack.append(token)
        elif token[3] and stack and stack[-1][2] == token[3]:
            starts |= {stack.pop().start(), token.start()}
    return starts


def restore(markup: str, sent: MarkupText) -> str | None:
    """None if the answer holds markup that was not sent. Codes are left to the validator."""
    if sent.unescapes:
        parts = _OWN_TAG.split(markup)
        parts[::2] = map(escape, parts[::2])
        markup = "".join(parts)
    reader = _MarkupReader(sent)
    try:
        reader.feed(markup)
        reader.close()
    except (AssertionError, ValueError):
        # Python's parser raises these for some malformed declarations and character references.
        return None
    if not reader.sound or reader.open:
        return None
    pieces = "".join(reader.out).split(_MARK)
    # Services pad tags with spaces; beside white space of our own, that would double it.
    text = "".join(piece if odd % 2 else piece.strip(" ") for odd, piece in enumerate(pieces))
    return sent.before + text.strip() + sent.after


class _MarkupReader(HTMLParser):
    def __init__(self, sent: MarkupText) -> None:
        super().__init__()
        self.sent = sent
        self.out: list[str] = []
        self.open: list[str] = []
        """The closing code of each open element; "" for one whose content is only filler."""
        self.sound = True

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        number = dict(attrs).get("id") or ""
        if number in self.sent.alone:
            code = self.sent.alone[number]
            self.out.append(f"{_MARK}{code}{_MARK}" if _LAYOUT.match(code) else code)
            if tag != "br":
                self.open.append("")
        elif number in self.sent.pairs:
            self.out.append(f"<{number}>")
            self.open.append(f"</{number}>")
        else:
            self.sound = False

    def handle_endtag(self, tag: str) -> None:
        if tag == "br":
            return
        if self.open:
            self.out.append(self.open.pop())
        else:
            self.sound = False

    def handle_data(self, data: str) -> None:
        if not self.open or self.open[-1]:
            self.out.append(data)
        elif any(character.isalpha() for character in data):
            # Words that strayed into a placeholder would be lost with its filler.
            self.sound = False
