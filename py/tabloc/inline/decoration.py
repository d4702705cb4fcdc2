"""The markup that a person may add, drop or change: emphasis, links and the like."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from tabloc.inline import kinds
from tabloc.inline.identity import ARGUMENT, all_identified, identities
from tabloc.inline.syntaxes import syntax_named
from tabloc.inline.tags import partners, tag_name
from tabloc.inline.tokens import scan
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.blocks import Block
from tabloc.model.runs import MARKUP, Choice, Code, Run, Runs, codes_in, joined

OMITTED = "…"
"""Stands in a prose code for a part that is a text of its own, such as an image's description."""

_STYLES = {"b", "strong", "i", "em", "u", "s", "del", "ins", "mark", "small", "big", "sub", "sup"}
_STYLES |= {"code", "tt", "kbd", "var", "samp", "cite", "q", "abbr", "dfn", "bdi", "br", "wbr"}
_STYLES |= {"font"}
_WRAPPERS = {"span", "div", "p", "ul", "ol", "li", "dl", "dt", "dd", "blockquote", "center", "pre"}
_WRAPPERS |= {"h1", "h2", "h3", "h4", "h5", "h6", "html", "body", "table", "tr", "td", "th"}
_CONTROLS = {"button", "label", "select", "option", "textarea", "form"}
_HELP_STYLES = {"key", "keyseq", "gui", "guiseq", "emphasis", "keycap", "guilabel", "guibutton"}
"""Mallard's and DocBook's, whose pages are translated with gettext."""
_is_markdown = lazy_pattern(
    r"[*_]{1,3}|~~|`.+`|<(?:https?://|[^\s@<>]+@)[^\s<>]+>|<(code|kbd|samp)>.+</\1>", re.S
).fullmatch
_is_braced_tag = lazy_pattern(r"\{[#/](\w+)\}").fullmatch
"""Paraglide's, as in `{#b}bold{/b}`."""
_is_bound = lazy_pattern(r"\s(?:id|data-l10n-name|on\w+|[@:][\w.-]+)\s*=").search
_is_styled = lazy_pattern(r"\s(?:dir|class|style)\s*=").search
_is_anchor = lazy_pattern(
    r'<a(?:\s+(?:id|name|href|class|title|aria-hidden)=(?:"[^"]*")?)+>'
).fullmatch
_is_switched_component = lazy_pattern(r"(<[A-Z]\w*)(?:\s+\w+)*\s*/>").fullmatch
_ADDRESS = lazy_pattern(r"""(?i)\shref\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+)""")
_has_address = lazy_pattern(r"(?i)<a\s(?:.*\s)?href\s*=", re.S).match


def _is_link(code: Code) -> bool:
    return bool(_has_address(code.data)) or (code.role == "open" and code.label.startswith("link"))


def _is_decoration(code: Code, maps_tags: bool) -> bool:
    if code.type not in ("tag", MARKUP) or _is_bound(code.data):
        return False
    if code.type == MARKUP and (
        _is_markdown(code.data) or code.label.partition(" ")[0] in ("image", "img", "br")
    ):
        return True
    is_mapped = maps_tags and code.type == "tag" and "=" not in code.data
    return _is_link(code) or (tag_name(code.data) in _STYLES and not is_mapped)


def _stands_alone(code: Code) -> bool:
    """Unlike half of a pair."""
    names = {tag_name(code.data), code.label.partition(" ")[0]}
    is_span = code.data[0] in "`<" and _is_markdown(code.data)
    return bool(is_span or names & {"br", "wbr", "img", "image"})


def _is_writable(code: Code, block: Block) -> bool:
    """Without the source's help. Of Word's runs, only bold and italics have a spelling."""
    has_spelling = code.type == "tag" or code.label or _is_markdown(code.data)
    is_emphasis = code.role == "open" and code.data in ("<b>", "<i>")
    return bool(has_spelling or is_emphasis or block.kind == "cue") and OMITTED not in code.data


def _arguments(code: Code) -> list[Code]:
    """The placeholders in a tag's attributes."""
    if code.type != "tag":
        return []
    inner = scan(code.data, kinds.GENERAL.value & ~kinds.TAGS)
    return [
        c for c in inner if isinstance(c, Code) and any(i[0] == ARGUMENT for i in identities(c))
    ]


def _essence(code: Code) -> str:
    """A link with an id or a handler may lead elsewhere, and a component have other switches."""
    if _is_bound(code.data) and _has_address(code.data):
        return _ADDRESS.sub("", code.data)
    component = _is_switched_component(code.data)
    return component[1] if component else code.data


def without_decoration(block: Block, target: Runs) -> tuple[Runs, Runs]:
    """Both without decoration, but with the placeholders that it holds."""
    source, rules = block.source, syntax_named(block.syntax.name)
    own = set(codes_in(source))
    by_essence = {_essence(code): code for code in own if code.type == MARKUP}
    target = tuple(
        by_essence.get(_essence(run), run) if isinstance(run, Code) and run not in own else run
        for run in target
    )
    has_fewer_links = sum(map(_is_link, codes_in(target))) < sum(map(_is_link, codes_in(source)))
    shown = all_identified(target)

    def is_owed(argument: Code) -> bool:
        """A link's address goes with the link, unless printf needs it to find the others."""
        is_counted = argument.type == "printf" and not re.match(r"%\(", argument.data)
        if rules.skips_arguments and "$" in argument.data:
            is_counted = False
        return is_counted or not has_fewer_links or any(i in shown for i in identities(argument))

    # HTML closes these by itself, and a source that leaves one open shows that it may.
    alone = (code for code in own if code.type == "tag" and code.role == "placeholder")
    unclosed = {tag_name(code.data) for code in alone} & {"p", "li"}
    # Half of such a pair passes for a word in brackets, so only its lost partner gives it away.
    halves = {
        tag_name(c.data) for c in codes_in(target) if (c.type, c.role) == ("tag", "placeholder")
    }
    help_styles = _HELP_STYLES - halves if rules.name == "gettext" else set()
    is_html = any(c.type == "tag" and tag_name(c.data) in _STYLES | _WRAPPERS | {"a"} for c in own)
    if is_html and not rules.maps_tags:
        unclosed |= {"p", "li", "hr"} - {tag_name(c.data) for c in own if c.role == "open"}
    is_date = any(code.type == "strftime" for code in own)

    braced = {tag[1] for code in codes_in(target) if (tag := _is_braced_tag(code.data))}

    def is_free(*pair: Code) -> bool:
        if tag := _is_braced_tag(pair[0].data):
            return tag[1] in _STYLES - braced
        if pair[1:] and pair[0].data.startswith('<x id="START_') and own.issuperset(pair):
            return tag_name(pair[0].label) in _STYLES  # Angular's spelling of a tag.
        if is_date and pair[0].type == "printf" and re.fullmatch("%-?[A-Za-z]", pair[0].data):
            return True  # "%m/%d" is a date's format too, though it looks like printf.
        if pair[0].type == "tag" and tag_name(pair[0].data) in unclosed:
            return True
        if not (pair[1:] or _stands_alone(pair[0]) or pair[0] in own):
            return False
        is_known = own.issuperset(pair)
        is_writable = _is_writable(pair[0], block) and OMITTED not in pair[-1].data
        if pair[1:] and pair[0].type == "tag" and not _is_bound(pair[0].data):
            name = tag_name(pair[0].data)
            if name in _WRAPPERS and not rules.maps_tags and (is_html or _is_styled(pair[0].data)):
                return True
            if name.isdecimal() and rules.passes_over_numbered_tags:
                return True
            # The words of a component that is left out are shown plain, like those of a link.
            if (
                is_known
                and name not in _CONTROLS
                and name not in halves
                and rules.ignores_unused_names
            ):
                return True
        if pair[0] not in own and pair[0].type == MARKUP and _is_anchor(pair[0].data):
            return is_writable
        if pair[1:] and tag_name(pair[0].data) in help_styles:
            return is_known or is_writable
        # A program that supplies each tag fails on a new one, but does not miss its own.
        is_mapped = rules.maps_tags and not is_known
        return _is_decoration(pair[0], is_mapped) and (is_known or is_writable)

    return (
        _without(source, is_free, lambda code: filter(is_owed, _arguments(code))),
        _without(target, is_free, _arguments),
    )


def _without(
    runs: Runs, is_free: Callable[..., bool], kept: Callable[[Code], Iterable[Code]]
) -> Runs:
    pairs = partners(runs)
    closes: set[int] = set()
    result: list[Run] = []
    for index, run in enumerate(runs):
        if isinstance(run, Choice):
            variants = tuple((key, _without(form, is_free, kept)) for key, form in run.variants)
            result.append(replace(run, variants=variants))
        elif index in closes:
            continue
        elif index in pairs and isinstance(run, Code) and is_free(run, runs[pairs[index]]):
            closes.add(pairs[index])
            result += kept(run)
        elif isinstance(run, Code) and run.role == "placeholder" and is_free(run):
            result += " ", *kept(run)
        else:
            result.append(run)
    return joined(result)
