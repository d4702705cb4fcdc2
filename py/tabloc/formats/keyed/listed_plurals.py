"""Plurals that are lists, as in `["%d day", "%d days"]`."""

import re
from collections.abc import Iterator

from tabloc.formats.keyed.tree import Node
from tabloc.inline import pipes
from tabloc.inline.plurals import categories
from tabloc.inline.strings import Grammar, parse
from tabloc.model.runs import Runs

_words = re.compile(r"[^\W\d_]{3,}").findall


def has_forms(node: Node, locale: str) -> bool:
    """Whether it is a list with a text for each of the language's forms."""
    is_as_long = node.is_list and len(node.members) == len(categories(locale, "integer"))
    return is_as_long and isinstance(node.key, str) and all(item.text for item in node.members)


def listed_plural(node: Node, grammar: Grammar) -> Runs:
    forms = [item.text or "" for item in node.members]
    return pipes.plural_of([parse(form, grammar) for form in forms]) if any(forms) else ()


def lists_are_plurals(root: Node, locale: str) -> bool:
    """Every list could be one, and most show a count beside a word that changes its ending."""
    lists = list(_lists(root))
    if not all(has_forms(node, locale) for node in lists):
        return False
    texts = [[item.text or "" for item in node.members] for node in lists]
    if not all(_is_inflected(forms) or pipes.is_plural("|".join(forms)) for forms in texts):
        return False
    return 2 * sum(_is_inflected(f) and bool(pipes.counted(f[-1])) for f in texts) > len(texts)


def _lists(node: Node) -> Iterator[Node]:
    if node.is_list:
        yield node
    elif not node.alias:
        for member in node.members:
            if member.members and not str(member.key).startswith("@"):
                yield from _lists(member)


def _is_inflected(forms: list[str]) -> bool:
    first, last = (set(_words(form.lower()[:500])) for form in (forms[0], forms[-1]))
    stems = tuple(word[: max(len(word) - 2, 3)] for word in first - last)
    return any(word.startswith(stems) for word in last - first)
