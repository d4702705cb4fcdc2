"""The formatting that a person may add to a translation, and the addresses of its links."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from html import escape, unescape
from typing import NamedTuple

from tabloc.errors import TablocError
from tabloc.inline.decoration import OMITTED
from tabloc.inline.liberties import breakages
from tabloc.inline.tags import partners
from tabloc.model.blocks import Block, Change
from tabloc.model.runs import MARKUP, Choice, Code, Run, Runs, codes_in, plain_text, walk
from tabloc.model.targets import Status
from tabloc.project.editing.edits import keeping_flags, persons_edit
from tabloc.project.editing.rows import Row
from tabloc.project.editing.undo import change_rows
from tabloc.project.project import Project

Pair = tuple[Code, Code]


def _tag(name: str, label: str = "", code_type: str = MARKUP) -> Pair:
    return Code("open", code_type, f"<{name}>", label), Code(
        "close", code_type, f"</{name}>", label
    )


def _marker(text: str) -> Pair:
    return Code("open", MARKUP, text), Code("close", MARKUP, text)


_BOLD_AND_ITALIC = {
    **dict.fromkeys(("markdown", "mdx"), (_marker("**"), _marker("*"))),
    **dict.fromkeys(("docx", "pptx", "srt", "vtt"), (_tag("b"), _tag("i"))),
    **dict.fromkeys(("odt", "odp", "ods"), (_tag("b"), _tag("i"))),
    "html": (_tag("strong", "strong"), _tag("em", "em")),
    "android": (_tag("b", "b"), _tag("i", "i")),
}
"""As each format reads them back."""
_IN_A_STRING = _tag("b", code_type="tag"), _tag("i", code_type="tag")
_WITHOUT_MARKUP = ("attribute", "metadata", "title", "alt", "chart", "section", "comment")
_SHOWS_HTML = re.compile(r"(?i)<(?:b|i|u|strong|em|br ?/?|a\s[^>]*)>").fullmatch
_HREF = re.compile(r"""(?is)\A<a\s(?:[^>]*?\s)?href\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_DESTINATION = re.compile(r"""(?s)\A\]\(\s*(?:<([^>]*)>|(\S*?))(?:\s+["'(].*)?\s*\)\Z""")
_RUNS_CODE = re.compile(r"(?i)(?:javascript|vbscript|data):").match


def emphases(block: Block, format_id: str, locale: str) -> dict[str, Pair]:
    """Bold and italics, where the file can hold them and its program would show them."""
    pairs = _BOLD_AND_ITALIC.get(format_id, ())
    codes = codes_in(block.source)
    if not pairs and any(code.type == "tag" and _SHOWS_HTML(code.data) for code in codes):
        pairs = _IN_A_STRING
    if block.kind in _WITHOUT_MARKUP:
        return {}
    bare = replace(block, source=("a",))
    return {
        kind: (start, end)
        for kind, (start, end) in zip(("bold", "italic"), pairs, strict=False)
        if not breakages(bare, (start, "a", end), locale)
    }


class Link(NamedTuple):
    words: str
    address: str


def _levels(runs: Runs) -> Iterator[Runs]:
    yield runs
    for choice in (run for run in walk(runs) if isinstance(run, Choice)):
        yield from (form for _, form in choice.variants)


def _address_in(code: Run) -> re.Match[str] | None:
    if not isinstance(code, Code):
        return None
    return _HREF.match(code.data) or (_DESTINATION.match(code.data) if code.label else None)


def _address(found: re.Match[str]) -> str:
    text = found[found.lastindex or 0]
    return unescape(text) if found.re is _HREF else text


def links_of(runs: Runs) -> list[Link]:
    """Those whose address is in the text itself, each address once."""
    links: dict[str, Link] = {}
    for level in _levels(runs):
        for start, end in sorted(partners(level).items()):
            if found := _address_in(level[start]) or _address_in(level[end]):
                address = _address(found)
                links.setdefault(address, Link(plain_text(level[start:end]), address))
    return list(links.values())


def _readdressed(run: Run, addresses: Mapping[str, str]) -> Run:
    if isinstance(run, Choice):
        forms = ((key, with_addresses(form, addresses)) for key, form in run.variants)
        return replace(run, variants=tuple(forms))
    if not (isinstance(run, Code) and (found := _address_in(run))):
        return run
    if (new := addresses.get(old := _address(found), old)) == old:
        return run
    if not new or not new.isprintable():
        raise TablocError("Enter an address. To remove a link, delete its marks in the text.")
    if _RUNS_CODE(new):
        raise TablocError("An address that runs code cannot be used.")
    if OMITTED in run.data:
        raise TablocError("This link has a title that is translated apart, so its address stays.")
    if found.re is _HREF:
        new = f'"{escape(new)}"' if found.lastindex == 3 else escape(new)
    else:
        new = re.sub(r"[ ()<>\\|]", lambda m: f"%{ord(m[0]):02X}", new)
    start, end = found.span(found.lastindex or 0)
    return replace(run, data=run.data[:start] + new + run.data[end:])


def with_addresses(runs: Runs, addresses: Mapping[str, str]) -> Runs:
    return tuple(_readdressed(run, addresses) for run in runs)


async def change_addresses(
    project: Project, locale: str, row_id: int, addresses: Mapping[str, str]
) -> None:
    """`addresses` has the new one for each old one."""

    def change(row: Row) -> Change | None:
        if not (old := row.target) or (new := with_addresses(old.runs, addresses)) == old.runs:
            return None
        before = breakages(row.block, old.runs, locale)
        if found := [p for p in breakages(row.block, new, locale) if p not in before]:
            raise TablocError(found[0].message)
        is_confirmed = old.status is Status.CONFIRMED
        return keeping_flags(row, persons_edit(project, row, new, confirm=is_confirmed))

    await change_rows(project, locale, [row_id], change)
