"""The components that a page uses, and the imports that they need."""

import re
from collections.abc import Iterator

from tabloc.errors import FormatError
from tabloc.formats.javascript.statements import Binding, Statements
from tabloc.formats.markdown.document import MarkdownDocument
from tabloc.formats.text import LINE_END, TextFile

_USE = re.compile(r"(?:<|\{[\s{.]*+)([A-Za-z_$][\w$]*+)")
_NAME = re.compile(r"[A-Za-z_$][\w$]*+")
_CODE_SPAN = re.compile(r"`[^`\n]*`")


def with_imports(page: MarkdownDocument, source: MarkdownDocument, added: str) -> str:
    """The page's text, with what `added` takes from the source's modules and the page lacks."""
    offered, bound = dict(_bindings(source)), dict(_bindings(page))
    used = {*_USE.findall(_CODE_SPAN.sub("", added))}
    wanted: set[str] = set()
    while used := (used & offered.keys()) - bound.keys() - wanted:
        wanted |= used
        own = (offered[name].alone for name in used if not offered[name].path)
        used = {name for code in own for name in _NAME.findall(code)}
    statements = {binding.alone: None for name, binding in offered.items() if name in wanted}
    text, lines = page.text, "\n".join(statements)
    if not lines:
        return text
    if page.body.modules:
        at = page.body.modules[-1][1]
        lines = f"\n{lines}"
    else:
        start = source.body.modules[0][0]
        if opener := re.search(r"<script\b[^<>]*>\s*\Z", source.text[:start]):
            lines = f"{opener[0].rstrip()}\n{lines}\n</script>"
        at = page.front_matter_end
        lines = "\n\n" * bool(at) + lines + "\n" * (2 - len(LINE_END.findall(_gap(text, at))[:2]))
    newline = found[0] if (found := LINE_END.search(text)) else "\n"
    return text[:at] + LINE_END.sub(newline, lines) + text[at:]


def _gap(text: str, at: int) -> str:
    return text[at : len(text) - len(text[at:].lstrip())]


def _bindings(page: MarkdownDocument) -> Iterator[tuple[str, Binding]]:
    for start, end in page.body.modules:
        code = page.text[start:end]
        try:
            yield from Statements(TextFile(code.encode())).bindings.items()
        except FormatError:  # An export may hold JSX, which is no JavaScript.
            for name in re.findall(r"\b(?:const|let|var|function|class)\s+([\w$]+)", code):
                yield name, Binding(range(0), code)
