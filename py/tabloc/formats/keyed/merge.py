"""Decides what to replace, add and remove so that a tree holds a translation."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tabloc.formats.base import Output
from tabloc.formats.keyed.dialect import Dialect
from tabloc.formats.keyed.holdings import Holding, holding, lone_text, sole_message, texts_in
from tabloc.formats.keyed.outline import Group, Item, KeyedEntry, Reference
from tabloc.formats.keyed.plurals import PluralSpelling, form_keys
from tabloc.formats.keyed.spellings import fitted
from tabloc.formats.keyed.tree import Editor, Key, Members, Node, Value, opened
from tabloc.inline.plurals import categories, variant
from tabloc.inline.positions import forms_of
from tabloc.inline.prose import is_prose
from tabloc.inline.strings import parse, render
from tabloc.model.runs import Choice, Runs


@dataclass(slots=True)
class KeyedMerge:
    dialect: Dialect
    editor: Editor
    locale: str
    outputs: Mapping[str, Output]
    usual_spelling: PluralSpelling
    """For a plural whose source is not one."""
    is_template: bool
    """The tree is the source itself, so what has no translation is taken out."""
    prune: bool = False
    blocked: list[str] = field(default_factory=list)
    """Keys under which the file holds something of another kind, which is left alone."""
    repeated: list[str] = field(default_factory=list)
    """Keys that the file has both flat and nested."""
    lone_texts: dict[str, Runs] = field(default_factory=dict)
    """By block id, what the strings that stay strings say once they have their outputs."""
    _has_output: dict[Group, bool] = field(default_factory=dict)
    _is_wanted: dict[Group, bool] = field(default_factory=dict)

    def into_root(self, group: Group, root: Node) -> None:
        if self.is_template:
            self._into(group, root, whole=group.is_positional)
        elif root.alias:
            if copy := self._unshared(group, root):
                self.editor.replace(root, copy)
        elif root.members and root.is_list == group.node.is_list:
            fit = fitted(self.dialect, group, root, self.locale)
            self.blocked += (key for key in fit.blocked if key in self.outputs)
            self.repeated += fit.repeated
            self._into(fit.group, root, whole=False)
        elif not root.is_blank:
            self.blocked.append(str(root.key) or "the top level")
        elif self._translates(group):
            new = self.value(group, group.is_positional)
            if root.children is not None and root.is_list == group.node.is_list:
                pairs = new.items() if isinstance(new, dict) else enumerate(new)
                self.editor.changes[root].first += pairs
            else:
                self.editor.replace(root, new)

    def _translates(self, item: Item) -> bool:
        if isinstance(item, KeyedEntry):
            return item.block.id in self.outputs
        if isinstance(item, Group):
            if item not in self._has_output:
                self._has_output[item] = any(map(self._translates, item.items))
            return self._has_output[item]
        return isinstance(item, Reference) and self._translates(item.target)

    def _wanted(self, item: Item) -> bool:
        """Whether a generated file needs it: all but prose that has no translation."""
        if isinstance(item, KeyedEntry):
            return self._translates(item) or not is_prose(item.block.source)
        if not isinstance(item, Group):
            return not isinstance(item, Reference) or self._wanted(item.target)
        if item not in self._is_wanted:
            if item.is_message or item.is_positional:
                wanted = self._translates(item) or not self._has_prose(item)
            else:
                wanted = any(self._wanted(i) for i in item.items if not self._describes(item, i))
            self._is_wanted[item] = wanted
        return self._is_wanted[item]

    def _has_prose(self, item: Item) -> bool:
        if isinstance(item, KeyedEntry):
            return is_prose(item.block.source)
        return isinstance(item, Group) and any(map(self._has_prose, item.items))

    def _describes(self, group: Group, item: Item) -> bool:
        prefix, key = self.dialect.metadata_prefix, item.key
        if not (prefix and isinstance(item, Node) and isinstance(key, str)):
            return False
        return key.startswith(prefix) and group.node.get(key[len(prefix) :]) is not None

    def value(self, group: Group, whole: bool) -> dict[Key, Value] | list[Value]:
        """A group that the file lacks. Nothing is left out of a `whole` one, such as a list."""
        whole = whole or group.is_positional
        members = [
            member
            for item in group.items
            if (whole or self._wanted(item)) and not self._describes(group, item)
            for member in self._members(item, whole)
        ]
        return [value for _, value in members] if group.node.is_list else dict(members)

    def _members(self, item: Item, whole: bool) -> Members:
        if isinstance(item, KeyedEntry):
            if output := self.outputs.get(item.block.id):
                return self._spelled(item, output.runs, None)
            return [(node.key, node) for node in item.nodes]
        if isinstance(item, Group):
            return [(item.key, self.value(item, whole))]
        if isinstance(item, Reference):
            return [(item.key, self._members(item.target, whole)[0][1])]
        return [(item.key, item)]

    def _spelled(self, entry: KeyedEntry, runs: Runs, held_as: PluralSpelling | None) -> Members:
        syntax = entry.syntax
        if entry.spelling is PluralSpelling.LIST:
            return [(entry.key, [render(form, syntax) for form in forms_of(runs)])]
        if not (choice := _own_plural(runs)):
            if entry.spelling in (None, PluralSpelling.MAP):
                return [(entry.key, render(runs, syntax))]
            needed = categories(self.locale, "cldr", entry.spelling is PluralSpelling.ORDINAL)
            choice = Choice("plural", "", tuple((form, runs) for form in needed))
        spelling = entry.spelling or held_as or self.usual_spelling
        if not isinstance(entry.key, str):
            spelling = PluralSpelling.MAP
        given = dict(choice.variants)
        forms: Members = [
            (key, render(variant(choice, form), syntax))
            for key, form in form_keys(spelling, entry.key, self.locale)
            if form in given or spelling is PluralSpelling.NUMBERED
        ]
        return [(entry.key, dict(forms))] if spelling is PluralSpelling.MAP else forms

    def _into(self, group: Group, container: Node, whole: bool) -> None:
        whole = whole or group.is_positional
        known: set[Key] = set()
        last = self._last_header(container)
        # Items of a list are added together, so that none takes another's position.
        fills = group.is_positional and any(
            self._translates(item) for item in group.items if not container.get(item.key)
        )
        for item in group.items:
            if type(item) is KeyedEntry and (text := self._update_lone_text(item, container)):
                last = text
                continue
            held = self._holding(group, item, container)
            if self.is_template and not (whole or self._wanted(item) or _must_stay(item, held)):
                self._remove(container, [node.key for node in held.nodes])
                continue
            if not held.nodes:
                if fills or self._translates(item):
                    for key, value in self._members(item, whole):
                        self._put(container, last, key, value)
                continue
            if isinstance(item, KeyedEntry):
                if output := self.outputs.get(item.block.id):
                    self._update(item, held, output.runs, container, last)
            elif isinstance(item, Group):
                self._descend(item, held.nodes[0], container, last, whole)
            elif self.prune and isinstance(item, Node) and item.is_list and not item.children:
                self._prune(Group(item.key, item), held.nodes[0], set())
            for node in held.nodes:
                known.add(node.key)
                if not node.inherited:
                    last = node
        if group.is_message and not self.is_template and self._translates(group):
            self._add_placeholders(group.node, container)
        if self.prune:
            self._prune(group, container, known)

    def _update_lone_text(self, entry: KeyedEntry, container: Node) -> Node | None:
        """A short cut for a string that stays a string, which nearly all do."""
        output = self.outputs.get(entry.block.id)
        if not output:
            return None if self.is_template else lone_text(entry, container)
        if _own_plural(output.runs):
            return None
        if node := lone_text(entry, container):
            text, old = render(output.runs, entry.syntax), node.text or ""
            runs = entry.block.source if self.is_template else parse(old, entry.syntax)
            if text != old and output.runs != runs:
                self.editor.replace(node, text)
                runs = parse(text, entry.syntax)
            if runs:
                self.lone_texts[entry.block.id] = runs
        return node

    def _holding(self, group: Group, item: Item, container: Node) -> Holding:
        if not isinstance(item, KeyedEntry):
            node = container.get(item.key)
            return Holding((node,) if node else ())
        if self.is_template:
            return Holding(item.nodes, item.block.source, item.spelling)
        return holding(self.dialect, group, item, container, self.locale)

    def _last_header(self, container: Node) -> Node | None:
        """New entries go below those that open a file, such as `@@locale` and `<<`."""
        last = None
        for member in container.members:
            if not str(member.key).startswith(("@@", "@metadata", "$schema", "<<")):
                break
            last = member
        return last

    def _put(self, container: Node, after: Node | None, key: Key, value: Value) -> None:
        """Under a key that the entry does not have yet."""
        taken = container.get(key)
        if taken and not taken.inherited:
            self.blocked.append(str(key))
            return
        if after and (prefix := self.dialect.metadata_prefix):
            metadata = container.get(f"{prefix}{after.key}")
            after = metadata if metadata and metadata.head > after.head else after
        self.editor.changes[container].add(after, key, value)

    def _remove(self, container: Node, keys: list[Key]) -> None:
        removed = self.editor.changes[container].removed
        removed.update(keys)
        if prefix := self.dialect.metadata_prefix:
            removed.update(f"{prefix}{key}" for key in keys)

    def _update(
        self, entry: KeyedEntry, held: Holding, runs: Runs, container: Node, last: Node | None
    ) -> None:
        is_source_plural = self.is_template and entry.spelling is PluralSpelling.NUMBERED
        if runs == held.runs and not is_source_plural:
            return
        node = held.nodes[0]
        if node.children and not held.runs and not (held.spelling or self.prune):
            self.blocked.append(entry.block.id)
            return
        members = self._spelled(entry, runs, held.spelling)
        forms = members[0][1] if members else None
        if (
            isinstance(forms, dict)
            and held.spelling is PluralSpelling.MAP
            and node.members
            and not node.alias
        ):
            old = [
                form for key, _ in form_keys(PluralSpelling.MAP, "", "") if (form := node.get(key))
            ]
            self._set_members(node, tuple(old), list(forms.items()), self._last_header(node))
        elif isinstance(forms, list) and held.spelling and node.members and not node.alias:
            self._set_members(node, tuple(node.members), list(enumerate(forms)), None)
        else:
            self._set_members(container, held.nodes, members, last)

    def _set_members(
        self, container: Node, old: tuple[Node, ...], new: Members, last: Node | None
    ) -> None:
        """Make the members `old` into `new`, touching only those that differ."""
        written = {node.key: node for node in old if not node.inherited}
        first = next(iter(written.values()), None)
        previous = None
        for key, value in new:
            if node := written.pop(key, None):
                if value != node.text:
                    self.editor.replace(node, value)
                previous = node
            elif (taken := container.get(key)) and not taken.inherited:
                if taken.children or len(new) > 1:
                    self.blocked.append(str(key))
                else:
                    # A bare `key` beside the plural forms that give way to it.
                    self.editor.replace(taken, value)
            elif first and not previous:
                self.editor.changes[container].before[first].append((key, value))
            else:
                self._put(container, previous or last, key, value)
        if written:
            unused = [key for key, node in written.items() if not node.pinned]
            self.editor.changes[container].removed.update(unused)

    def _descend(
        self, group: Group, node: Node, container: Node, last: Node | None, whole: bool
    ) -> None:
        fits = node.children is not None and node.is_list == group.node.is_list
        if node.alias and fits:
            if copy := self._unshared(group, node):
                self._set_members(container, (node,), [(group.key, copy)], last)
        elif fits and node.members:
            self._into(group, node, whole)
        elif not self._translates(group):
            return
        elif node.text and (entry := sole_message(group)):
            held = Holding((node,), parse(node.text, entry.syntax))
            if (runs := self.outputs[entry.block.id].runs) != held.runs:
                self.editor.replace(node, render(runs, entry.syntax))
        elif node.is_blank or self.prune:
            self._set_members(container, (node,), [(group.key, self.value(group, whole))], last)
        else:
            self.blocked.append(str(group.key))

    def _unshared(self, group: Group, node: Node) -> "Value | None":
        """An alias stays for as long as it says the right thing, and then becomes a copy."""
        held = dict(texts_in(self.dialect, group, node, self.locale))
        wanted = dict(self._outputs_in(group))
        if all(held.get(key) == output.runs for key, output in wanted.items()):
            return None
        outputs = {key: Output(runs) for key, runs in held.items()} | wanted
        copy = KeyedMerge(
            self.dialect, self.editor, self.locale, outputs, self.usual_spelling, False
        )
        return _overlaid(node, copy.value(group, whole=False))

    def _outputs_in(self, item: Item) -> list[tuple[str, Output]]:
        if isinstance(item, Group):
            return [pair for inner in item.items for pair in self._outputs_in(inner)]
        if isinstance(item, KeyedEntry) and (output := self.outputs.get(item.block.id)):
            return [(item.block.id, output)]
        return []

    def _add_placeholders(self, source: Node, message: Node) -> None:
        """Chrome refuses a message whose own entry does not define its placeholders."""
        wanted, held = source.get("placeholders"), message.get("placeholders")
        if not (wanted and wanted.children and wanted.is_map):
            return
        if held is None:
            self._put(message, message.members[-1], "placeholders", wanted)
        elif held.is_map:
            names = {str(name).lower() for name in held.children or ()}
            for name, node in wanted.children.items():
                if str(name).lower() not in names:
                    self._put(held, held.members[-1] if held.members else None, name, node)

    def _prune(self, group: Group, container: Node, known: set[Key]) -> None:
        if group.is_message:
            return
        prefix = self.dialect.metadata_prefix
        unknown = [
            member.key
            for member in container.members
            if not (member.key in known or member.pinned or group.node.get(member.key))
            and not (prefix and str(member.key).startswith(prefix))
            and not self._is_extra_form(group, member)
        ]
        if unknown:
            self._remove(container, unknown)

    def _is_extra_form(self, group: Group, member: Node) -> bool:
        """A flat source's `a.one` and `a.other` are two texts, but `a.few` belongs with them."""
        base, dot, form = str(member.key).rpartition(".")
        is_plural = all(group.node.get(f"{base}{dot}{each}") for each in ("one", "other"))
        return is_plural and form in categories(self.locale)


def _own_plural(runs: Runs) -> Choice | None:
    """One that the file spells with keys, and not inside a string."""
    choice = runs[0] if len(runs) == 1 else None
    return choice if isinstance(choice, Choice) and not choice.syntax else None


def _must_stay(item: Item, held: Holding) -> bool:
    return isinstance(item, Reference) or any(node.pinned for node in held.nodes)


def _overlaid(old: Node, new: Value) -> Value:
    """`new`, with whatever else `old` holds."""
    kept = opened(old)
    if isinstance(new, Node):
        return old
    if not (isinstance(kept, dict) and isinstance(new, dict)):
        return new
    for key, value in new.items():
        below = old.get(key)
        kept[key] = _overlaid(below, value) if below else value
    return kept
