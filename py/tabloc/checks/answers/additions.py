"""Signs that an answer brings what its source lacks: markup, an address, a direction override."""

import re
from html.parser import HTMLParser

from tabloc.checks.answers.words import bare
from tabloc.checks.base import Form
from tabloc.lazy_patterns import lazy_pattern

_OVERRIDES = re.compile("[\u202d\u202e]").search
_OPENS = re.compile("[\u202a\u202b\u2066-\u2068]").findall
_CLOSES = re.compile("[\u202c\u2069]").findall
_HIDDEN = re.compile("[\U000e0020-\U000e007f]").search
_MAY_HOLD_ADDRESS = re.compile(r"[.:@][^\s.]|\]\(").search
_ADDRESSES = lazy_pattern(
    r"(?a)\b(?:[a-z]{3,8}://|www\.)[\w.@:-]*\w|\b(?:javascript|vbscript|mailto|tel):(?=[!-~])"
    r"|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
    r"|(?<![\w.-])(?:[\w-]{2,}\.)+(?:com|org|net|io|info|biz|xyz|app|dev|ru|cn|ly|example)\b"
).findall
_LINKS = re.compile(r"\]\([^\s)]*[/.#:][^\s)]*\)").findall
# Alone and without attributes, these still act on the page.
_ACTIVE = {"script", "style", "iframe", "plaintext", "textarea", "xmp", "svg", "math", "!"}

_Tag = tuple[str, tuple[str, ...]]
"""A name, and the attributes that have a value."""


class _Tags(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.found: list[_Tag] = []
        # The page around a text would close a tag or a comment that it leaves open.
        self.feed(text.replace("<![", "<!_") + " \"'-->")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.found.append((tag, tuple(f"{name}={value}" for name, value in attrs if value)))

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        self.found.append((f"/{tag}", ()))

    def handle_comment(self, data: str) -> None:
        self.found.append(("!", ()))

    def handle_decl(self, decl: str) -> None:
        self.handle_comment(decl)

    handle_pi = handle_comment


def _tags(text: str) -> list[_Tag]:
    parser = _Tags(bare(text))
    is_unfinished = parser.rawdata.startswith("<")
    return [*parser.found, ("!", ())] if is_unfinished else parser.found


def markup(form: Form) -> str | None:
    """A word in angle brackets, as in "copy <file>", may be translated."""
    if "<" not in form.target or not (has := _tags(form.target)):
        return None
    had = _tags(form.source)
    for name, attributes in (tag for tag in has if tag not in had):
        if attributes or name in _ACTIVE or len(has) > len(had):
            return f"The answer adds markup that a browser would act on: <{name[:30]}>."
    return None


def address(form: Form, whole_source: str) -> str | None:
    """`whole_source` has its codes spelled out, because an address is usually one."""
    if not _MAY_HOLD_ADDRESS(form.target):
        return None
    source, answer = bare(whole_source), bare(form.target)
    if len(_LINKS(answer)) > source.count("]("):
        return "The answer adds a link."
    added = [found for found in _ADDRESSES(answer) if found.removeprefix("www.") not in source]
    samples = [found for found in _ADDRESSES(bare(form.source)) if "example" in found]
    if len(added) > len(samples):
        return f"The answer adds the address {added[0][:80]}."
    return None


def direction(form: Form) -> str | None:
    source, answer = form.source, form.target
    if answer.isprintable():
        return None
    is_open = len(_OPENS(answer)) > len(_CLOSES(answer)) and not _OPENS(source)
    if (_OVERRIDES(answer) and not _OVERRIDES(source)) or is_open:
        return "The answer overrides the direction of writing."
    if _HIDDEN(answer) and not _HIDDEN(source):
        return "The answer holds invisible text."
    return None
