"""What a translation holds for the entries of its source."""

from collections.abc import Iterator
from typing import NamedTuple

from tabloc.formats.keyed.dialect import Dialect
from tabloc.formats.keyed.listed_plurals import listed_plural
from tabloc.formats.keyed.outline import Group, KeyedEntry, own_plural
from tabloc.formats.keyed.plurals import PluralSpelling, forms_in, has_only_forms, is_plural
from tabloc.formats.keyed.tree import Node
from tabloc.inline.strings import parse
from tabloc.model.runs import Runs


class Holding(NamedTuple):
    nodes: tuple[Node, ...]
    """The members of the container that make up the entry."""
    runs: Runs = ()
    spelling: PluralSpelling | None = None


NOTHING = Holding(())


def lone_text(entry: KeyedEntry, container: Node) -> Node | None:
    """The commonest holding, found quickly: one string, written in place."""
    children, key = container.children, entry.key
    if entry.spelling or not children or f"{key}_other" in children or f"{key}_plural" in children:
        return None
    node = children.get(key)
    return node if node and node.text and not node.inherited else None


def holding(
    dialect: Dialect, group: Group, entry: KeyedEntry, container: Node, locale: str
) -> Holding:
    """`container` is what stands for `group` in the translation."""
    children = container.children or {}
    spelling = entry.spelling
    if spelling is None and dialect.has_plural_keys:
        # A target may be plural where its source is not.
        if f"{entry.key}_other" in children:
            spelling = PluralSpelling.SUFFIX
        elif f"{entry.key}_plural" in children:
            spelling = PluralSpelling.NUMBERED
    if spelling and spelling not in (PluralSpelling.MAP, PluralSpelling.LIST):
        forms = forms_in(container, spelling, entry.key, locale)
        in_source = (group.node.get(form.key) for form in forms.values())
        is_own = all(node is None or node in entry.nodes for node in in_source)
        # Beside `gender`, a `gender_other` that the source has dropped is only an old label.
        is_likely = entry.spelling or entry.key not in children or is_plural(forms, locale)
        if forms and is_own and is_likely:
            runs = own_plural(entry.syntax, spelling, forms)
            return Holding(tuple(forms.values()), runs, spelling)
        if entry.spelling:
            return NOTHING
    node = children.get(entry.key)
    if node is None:
        return NOTHING
    if node.text:
        return Holding((node,), parse(node.text, entry.syntax))
    if spelling is PluralSpelling.LIST:
        if node.is_list and all(form.text is not None for form in node.members):
            return Holding((node,), listed_plural(node, entry.syntax), spelling)
    elif (
        node.is_map
        and dialect.has_plural_keys
        and (spelling is PluralSpelling.MAP or has_only_forms(node))
    ):
        runs = own_plural(
            entry.syntax, PluralSpelling.MAP, forms_in(node, PluralSpelling.MAP, "", locale)
        )
        return Holding((node,), runs, PluralSpelling.MAP)
    return Holding((node,))


def texts_in(
    dialect: Dialect, group: Group, container: Node, locale: str
) -> Iterator[tuple[str, Runs]]:
    """By block id."""
    for item in group.items:
        if isinstance(item, KeyedEntry):
            if node := lone_text(item, container):
                yield item.block.id, parse(node.text or "", item.syntax)
            elif runs := holding(dialect, group, item, container, locale).runs:
                yield item.block.id, runs
        elif isinstance(item, Group) and (inner := container.get(item.key)):
            if inner.children:
                yield from texts_in(dialect, item, inner, locale)
            elif inner.text and (entry := sole_message(item)):
                yield entry.block.id, parse(inner.text, entry.syntax)


def sole_message(group: Group) -> KeyedEntry | None:
    """A translation may have the bare text where its source has a message with a description."""
    entries = (item for item in group.items if isinstance(item, KeyedEntry))
    return next(entries, None) if group.is_message else None
