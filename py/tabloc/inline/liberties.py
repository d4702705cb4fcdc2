"""Which of the validator's problems would make a program fail, or show something wrong.

A person may localise a link, put words in its place, or add and drop emphasis. So the text is
validated again without all that, and what is still wrong then is an error.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from tabloc.inline import forms, kinds, positions
from tabloc.inline.evidence import (
    NOTHING_SUPPLIED,
    Supplied,
    only_named,
    with_flagged_arguments,
    without_supplied,
)
from tabloc.inline.identity import ARGUMENT, all_identified, count_of, identities, selector_identity
from tabloc.inline.omissions import done_without
from tabloc.inline.plurals import categories, integers
from tabloc.inline.syntax import Syntax
from tabloc.inline.syntaxes import syntax_named
from tabloc.inline.tags import partners, tag_name
from tabloc.inline.tokens import scan
from tabloc.inline.validate import UNINFLECTED, Problem, malformation, problems
from tabloc.model.blocks import Block
from tabloc.model.locales import language
from tabloc.model.runs import MARKUP, Choice, Code, Run, Runs, joined, plain_text, walk

OMITTED = "…"
"""Stands in a prose code for a part that is a text of its own, such as an image's description."""

_STYLES = {"b", "strong", "i", "em", "u", "s", "del", "ins", "mark", "small", "big", "sub", "sup"}
_STYLES |= {"code", "tt", "kbd", "var", "samp", "cite", "q", "abbr", "dfn", "bdi", "br", "wbr"}
_STYLES |= {"font"}
_WRAPPERS = {"span", "div", "p", "ul", "ol", "li"}
_CONTROLS = {"button", "label", "select", "option", "textarea", "form"}
_HELP_STYLES = {"key", "keyseq", "gui", "guiseq", "emphasis", "keycap", "guilabel", "guibutton"}
"""Mallard's and DocBook's, whose pages are translated with gettext."""
_MUTATING = ("br", "cy", "ga", "gd", "gv", "kw")
_SPELLED_AS_OTHER = {"ar": {"zero"}, "he": {"two"}, "lv": {"zero"}, "ro": {"few"}}
_SPELLED_AS_OTHER |= {code: {"zero", "two", "few", "many"} for code in _MUTATING}
"""Forms that most nouns spell as `other`. Celtic ones stay singular, and only some mutate."""
_ZERO_IS_EXACT = ("rails", "i18next", "arb")
_is_markdown = re.compile(r"[*_]{1,3}|~~|`.+`|<(?:https?://|[^\s@<>]+@)[^\s<>]+>", re.S).fullmatch
_is_bound = re.compile(r"\s(?:id|data-l10n-name|on\w+|[@:][\w.-]+)\s*=").search
_sets_direction = re.compile(r"""\sdir\s*=|["';\s]direction\s*:""").search
_is_anchor = re.compile(
    r'<a(?:\s+(?:id|name|href|class|title|aria-hidden)=(?:"[^"]*")?)+>'
).fullmatch
_is_count = re.compile(r"(?i)\$(?:[0-9]|n$|.*(?:count|num|total|amount))").match
_ADDRESS = re.compile(r"""(?i)\shref\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+)""")
_has_address = re.compile(r"(?i)<a\s(?:.*\s)?href\s*=", re.S).match


def breakages(
    block: Block, target: Runs, locale: str, supplied: Supplied = NOTHING_SUPPLIED
) -> list[Problem]:
    source, syntax = block.source, block.syntax
    found = problems(source, target, locale, syntax)
    if not found:
        return found
    if found[0].kind == "empty":
        is_separator = not _codes(source) and not any(map(str.isalnum, plain_text(source)))
        return [] if is_separator and Choice not in map(type, source) else found
    if _is_unreadable(source):
        own = malformation(target) if _broken(target) - _broken(source) else ""
        return [Problem("syntax", own)] if own else []
    rules = syntax_named(syntax.name)
    plain_source, plain_target = _plain(block, with_flagged_arguments(block, target, rules))
    if named := only_named(source):
        shown = all_identified(target)
        lost = [code for code in named if identities(code)[0] not in shown]
        plain_source = joined(" " if run in lost else run for run in plain_source)
    plain_target = _with_spare_forms(plain_source, plain_target, locale, rules)
    plain_target = _with_counted_one(plain_target, locale, rules)
    plain_target = _with_full_zero(plain_source, plain_target, locale)
    plain_target = _with_given_count(
        plain_source, plain_target, rules, partial(supplied.is_count, block, locale)
    )
    plain_target = without_supplied(block, plain_target, locale, rules, supplied)
    if unused := done_without(plain_source, plain_target, rules):
        plain_source = _without(plain_source, lambda code, *_: code in unused, lambda _: ())
    left = problems(plain_source, plain_target, locale, syntax)
    if _mirrors_zero_first(plain_source, plain_target, rules):
        left = [problem for problem in left if problem.kind != "placeholder"]
    if _does_with_one_form(plain_source, plain_target, locale):
        left = [problem for problem in left if problem.kind != "plural"]
    # The first wording is the true one: a lone <b> lacks its partner, and is not invented.
    reworded = {problem.kind for problem in left if problem not in found}
    return [p for p in found if p in left or p.kind in reworded] or left


def liberties(
    block: Block, target: Runs, locale: str, supplied: Supplied = NOTHING_SUPPLIED
) -> list[Problem]:
    """The problems that are no errors."""
    found = problems(block.source, target, locale, block.syntax)
    if not found or _is_unreadable(block.source):
        return []
    wrong = breakages(block, target, locale, supplied)
    return [problem for problem in found if problem not in wrong]


def _codes(runs: Runs) -> list[Code]:
    return [run for run in walk(runs) if isinstance(run, Code)]


def _broken(runs: Runs) -> set[str]:
    return {code.data for code in _codes(runs) if code.type == kinds.BROKEN}


def _is_unreadable(source: Runs) -> bool:
    """A plural or select is malformed, so nothing says what its translation must hold."""
    return any(len(data) > 1 for data in _broken(source))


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


def _plain(block: Block, target: Runs) -> tuple[Runs, Runs]:
    """Both without decoration, but with the placeholders that it holds."""
    source, rules = block.source, syntax_named(block.syntax.name)
    own = set(_codes(source))
    # A page's link with an id or a handler must stay, but may lead elsewhere.
    bound = {_ADDRESS.sub("", c.data): c for c in own if c.type == MARKUP and _is_bound(c.data)}
    target = tuple(
        bound.get(_ADDRESS.sub("", run.data), run)
        if bound and isinstance(run, Code) and run not in own and _has_address(run.data)
        else run
        for run in target
    )
    has_fewer_links = sum(map(_is_link, _codes(target))) < sum(map(_is_link, _codes(source)))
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
        tag_name(c.data) for c in _codes(target) if (c.type, c.role) == ("tag", "placeholder")
    }
    help_styles = _HELP_STYLES - halves if rules.name == "gettext" else set()
    written = {tag_name(code.data) for code in _codes(target) if code.type == "tag"}
    is_html = any(c.type == "tag" and tag_name(c.data) in _STYLES | _WRAPPERS | {"a"} for c in own)
    is_date = any(code.type == "strftime" for code in own)

    def is_free(*pair: Code) -> bool:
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
            if (
                name in _WRAPPERS
                and not rules.maps_tags
                and (is_html or _sets_direction(pair[0].data))
            ):
                return True
            # The words of a component that is left out are shown plain, like those of a link.
            if (
                is_known
                and name not in _CONTROLS
                and name not in written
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


def _with_spare_forms(source: Runs, runs: Runs, locale: str, rules: Syntax) -> Runs:
    """With the plural forms that no reader would miss."""
    return tuple(_completed(r, source, locale, rules) if isinstance(r, Choice) else r for r in runs)


def _is_uninflected(run: Run) -> bool:
    """As in `1 min` and `# min`."""
    forms = [form for _, form in run.variants] if isinstance(run, Choice) else []
    return (
        len({re.sub(r"[\d\s]", "", "".join(r for r in f if isinstance(r, str))) for f in forms})
        == 1
    )


def _sets_apart(form: Runs) -> bool:
    """`Files: 5`, `Files (5)` and `5 file(s)` are how translators avoid agreement."""
    shape = _shape(form)
    return shape.count("\0") == 1 and bool(re.search(r"\(\0\)|\S\s+\0\.?$|:\0$|\0 \w+\(\w", shape))


def _shape(form: Runs) -> str:
    return "".join(run if isinstance(run, str) else "\0" for run in form)


def _is_abbreviated(form: Runs) -> bool:
    return bool(re.search(r"\0\s?[^\W\d]{1,3}\b|\0\s?\w{4}\.", _shape(form)))


def _spelled_as_other(other: Runs, locale: str) -> set[str]:
    if language(locale) == "ro" and "\0 de " in _shape(other):  # "20 de zile", but "2 zile".
        return set()
    return _SPELLED_AS_OTHER.get(language(locale), set()).intersection(categories(locale))


def _completed(choice: Choice, source: Runs, locale: str, rules: Syntax) -> Choice:
    variants, whole = dict(choice.variants), categories(locale, "integer", forms.is_ordinal(choice))
    if choice.kind != "plural" or choice.syntax not in ("", "icu"):
        return choice
    if rules.picks_by_number and "other" in variants and not choice.syntax:
        return _picked_by_number(choice, whole)
    if categories(locale, "cldr") == ("other",):  # No rule picks these there.
        variants = {k: form for k, form in variants.items() if k not in ("two", "few", "many")}
    lacking = {
        name
        for name in set(whole) - variants.keys()
        if choice.offset or any(f"={n}" not in variants for n in integers(locale, name))
    }
    if "other" not in variants:
        # Where only fractions take it, as in Russian, a count never asks for it.
        if not (choice.syntax or rules.needs_other) and whole[-1] in variants:
            variants["other"] = variants[whole[-1]]
    elif not (choice.syntax or rules.falls_back_to_other):
        return choice
    elif _is_copied(variants["other"], source) or language(locale) in UNINFLECTED:
        # A copy has the forms that its own words need.
        variants = dict.fromkeys(whole, variants["other"]) | variants
    elif lacking <= (alike := _spelled_as_other(variants["other"], locale)):
        variants = dict.fromkeys(sorted(alike), variants["other"]) | variants
    elif set(whole) - variants.keys() == {whole[-1]}:  # As Polish `other` does for `many`.
        variants[whole[-1]] = variants["other"]
    elif variants.keys() == {"one", "other"}:
        is_invariant = _is_uninflected(choice) and (
            any(map(_is_uninflected, source)) or _is_abbreviated(variants["other"])
        )
        # A noun agrees only with a number that is shown.
        count = selector_identity(choice)
        shown = all_identified(variants["other"], count)
        is_phrase = " " in plain_text(variants["other"]).strip()
        shows_count = any(identity == count or _is_count(identity) for identity in shown)
        is_label = not shows_count and (is_phrase or not shown)
        if is_invariant or is_label or (is_phrase and _sets_apart(variants["other"])):
            variants = dict.fromkeys(whole, variants["other"]) | variants
    return replace(choice, variants=tuple(variants.items()))


def _is_copied(other: Runs, source: Runs) -> bool:
    return any(isinstance(run, Choice) and ("other", other) in run.variants for run in source)


def _picked_by_number(choice: Choice, needed: Iterable[str]) -> Choice:
    """`other` does for any missing form, and one for a single number may leave that out."""
    variants = dict(choice.variants)
    general = _codes(variants["other"])
    for key in variants.keys() & {"zero", "one", "two"}:
        left_out = list((Counter(general) - Counter(_codes(variants[key]))).elements())
        if len(left_out) == 1 and (
            left_out[0].data == "{}" or count_of(choice) in identities(left_out[0])
        ):
            variants[key] += (left_out[0],)
    whole = dict.fromkeys(needed, variants["other"]) | variants
    return replace(choice, variants=tuple(whole.items()))


def _whole_plural(runs: Runs) -> Choice | None:
    first = runs[0] if len(runs) == 1 else None
    return first if isinstance(first, Choice) and first.kind == "plural" else None


def _with_given_count(
    source: Runs, target: Runs, rules: Syntax, is_count: Callable[[str], bool]
) -> Runs:
    """The program's own name for the count does for the one that the source uses."""
    ours, theirs = _whole_plural(source), _whole_plural(target)
    known = all_identified(source)
    given = {ARGUMENT + name for name in rules.count_names}
    name = count_of(ours) if ours else min(given & known.keys(), default="")
    if not (count := known.get(name)):
        return target
    others = given - known.keys() if ours else set()
    if name in given:  # The library fills that in by itself, so it says nothing of the app.
        others.update(filter(is_count, all_identified(target).keys() - known.keys()))

    def renamed(run: Run) -> Run:
        return count if isinstance(run, Code) and others.intersection(identities(run)) else run

    if not theirs:
        return tuple(map(renamed, target))
    variants = tuple((key, tuple(map(renamed, form))) for key, form in theirs.variants)
    return (replace(theirs, variants=variants),)


def _does_with_one_form(source: Runs, target: Runs, locale: str) -> bool:
    """A bare text in place of plural keys is shown for every number."""
    ours = source[0] if len(source) == 1 else None
    if not isinstance(ours, Choice) or ours.syntax or ours.counting != "cldr":
        return False
    is_label = not _codes(source) and not _codes(target)
    return Choice not in map(type, target) and (is_label or language(locale) in UNINFLECTED)


def _mirrors_zero_first(source: Runs, target: Runs, rules: Syntax) -> bool:
    """`none | yesterday | {n} days ago`, form for form, whatever the file's other plurals do."""
    ours, theirs = positions.sole_plural(source), positions.sole_plural(target)
    if not (ours and theirs and rules.has_zero_first(len(ours.variants))):
        return False
    wanted, have = ([set(_codes(form)) for _, form in c.variants] for c in (ours, theirs))
    return wanted == have and not wanted[0]


def _with_counted_one(target: Runs, locale: str, rules: Syntax) -> Runs:
    """French `one` is for 0 and 1. Beside a form for 0, it may say "une" for its number."""

    def counted(choice: Choice) -> Choice:
        variants = dict(choice.variants)
        has_zero = "=0" in variants or ("zero" in variants and rules.name in _ZERO_IS_EXACT)
        if choice.kind != "plural" or choice.offset or not has_zero or "one" not in variants:
            return choice
        if set(integers(locale, "one")) - {0, 1}:
            return choice
        count = selector_identity(choice)
        shown = all_identified(variants.get("other", ()), count)
        # An app may pass the count again, formatted.
        names = (count, "$count", f"{count}Formatted")
        counts = (c for i, c in shown.items() if i in names and c.type != "printf")
        variants["one"] += tuple(counts)
        return replace(choice, variants=tuple(variants.items()))

    return tuple(counted(run) if isinstance(run, Choice) else run for run in target)


def _with_full_zero(source: Runs, target: Runs, locale: str) -> Runs:
    """The form for exactly 0 may say "nobody" where the source names who."""
    if len(target) != 1 or not isinstance(choice := target[0], Choice) or choice.syntax:
        return target
    variants = dict(choice.variants)
    if "zero" not in variants or "zero" in categories(locale):
        return target
    named = (
        code for code in _codes(source) if code.type in ("ruby", "brace", "mustache", "template")
    )
    variants["zero"] += tuple(dict.fromkeys(named))
    return (replace(choice, variants=tuple(variants.items())),)
