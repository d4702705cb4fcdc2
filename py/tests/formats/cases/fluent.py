import re

from fluent.syntax import ast, parse

from tests.formats.case import FormatCase
from tests.formats.independent import decoded


def errors(data):
    body = parse(decoded(data)).body
    return [junk.annotations[0].message for junk in body if isinstance(junk, ast.Junk)]


def patterns(data):
    for entry in parse(decoded(data)).body:
        if isinstance(entry, ast.Message | ast.Term):
            yield from filter(None, [entry.value, *(a.value for a in entry.attributes)])


def text_of(element):
    if isinstance(element, ast.TextElement):
        return element.value
    is_literal = isinstance(element.expression, ast.StringLiteral)
    return element.expression.parse()["value"] if is_literal else "⟦⟧"


def blank(data):
    text = decoded(data)
    for pattern in reversed(list(patterns(data))):
        end = len(text[: pattern.span.end].rstrip())
        text = re.sub(r"=\s*\Z", "=", text[: pattern.span.start]) + text[end:]
    return text


def nested(depth):
    return ("deep = " + "{ $a ->\n *[b] " * depth + "text" + "\n }" * depth).encode()


CASE = FormatCase(
    format="fluent",
    fixtures=("shop.ftl",),
    errors=errors,
    blank=blank,
    texts=lambda data: ["".join(map(text_of, pattern.elements)) for pattern in patterns(data)],
    plurals="shop.ftl",
    corpus=("fluent/*",),
    count=lambda document: len({block.id.partition(".")[0] for block in document.blocks}),
    nested=nested,
)
