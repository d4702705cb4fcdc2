"""Apple's string catalog: every language of every string in one JSON file, sorted by key."""

from collections.abc import Iterator, Mapping

from tabloc.formats.base import Document, Found, Output, ReadOptions, Shape, Written
from tabloc.formats.json.editor import JsonEditor
from tabloc.formats.json.parser import parse
from tabloc.formats.keyed.tree import Editor, Key, Node, Tree, Value
from tabloc.formats.language_codes import code_for, locale_named
from tabloc.formats.xcstrings.localization import (
    counterparts,
    is_new,
    key_as_source,
    read_localization,
    spell_localization,
)
from tabloc.model.blocks import Block


class StringCatalog(Document):
    shape = Shape.MULTILINGUAL
    falls_back = True
    usual_syntax = "apple"

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self._tree = parse(data)
        self._strings = _strings_of(self._tree)
        self.notices += self._tree.notices
        self._language = locale_named(
            self._tree.root.text_at("sourceLanguage") or options.source_locale
        )
        self.source_locale = self._language
        for entry in _translatable(self._strings):
            self._add(entry)

    def _add(self, entry: Node) -> None:
        key = str(entry.key)
        nodes = _localizations(entry)
        own = nodes.pop(self._language, None)
        held = {locale: read_localization(node, own) for locale, node in nodes.items()}
        source = read_localization(own).runs if own else key_as_source(key)
        if not source:
            return
        name = "" if source == key_as_source(key) else key
        self.blocks.append(Block(key, source, name, entry.text_at("comment")))
        for locale, found in held.items():
            if found.runs:
                self.found.setdefault(locale, {})[key] = found

    def _own(self, entry: Node | None) -> Node | None:
        """Its source language's part."""
        held = entry and entry.get("localizations")
        return (held and held.get(self._language)) or _localizations(entry).get(self._language)

    def _tree_of(self, data: bytes | None) -> Tree:
        tree = self._tree if data is None or data == self.data else parse(data)
        return self._tree if tree.root.is_blank else tree

    def read_translation(self, data: bytes, locale: str) -> dict[str, Found]:
        tree = self._tree if data == self.data else parse(data)
        if tree.root.is_blank:
            return {}
        strings = _strings_of(tree)
        nodes = ((b.id, _localizations(strings.get(b.id)).get(locale)) for b in self.blocks)
        held = (
            (key, read_localization(node, self._own(self._strings.get(key))))
            for key, node in nodes
            if node
        )
        return {key: found for key, found in held if found.runs}

    def write(
        self,
        locale: str,
        outputs: Mapping[str, Output],
        existing: bytes | None = None,
        *,
        prune: bool = False,
    ) -> Written:
        tree = self._tree_of(existing)
        strings = _strings_of(tree)
        editor = JsonEditor(tree, self._tree)
        code = _spelling(strings, locale)
        last = None
        for key, source in (self._strings.children or {}).items():
            entry, output = strings.get(key), outputs.get(str(key))
            if output and entry:
                self._update(editor, entry, source, code, output)
            elif output:
                editor.changes[strings].add(last, key, self._new_entry(source, code, output))
            last = entry or last
        if prune:
            unknown = (m.key for m in strings.members if not self._strings.get(m.key))
            editor.changes[strings].removed.update(unknown)
        return tree.file.written(editor.result())

    def _spelled(self, source: Node, held: Node | None, output: Output) -> dict[Key, Value]:
        # Xcode builds a text that needs review into the app, as it does a translated one.
        state = "needs_review" if output.draft or output.machine else "translated"
        own = self._own(source)
        models = (None if held and counterparts(held, own) else held, own)
        return spell_localization(output.runs, state, [model for model in models if model])

    def _new_entry(self, source: Node, code: str, output: Output) -> Value:
        held = source.get("localizations")
        localizations: dict[Key, Value] = dict(held.children or {}) if held else {}
        localizations[code] = self._spelled(source, None, output)
        entry: dict[Key, Value] = dict(source.children or {})
        entry["localizations"] = dict(sorted(localizations.items()))
        return dict(sorted(entry.items()))

    def _update(self, editor: Editor, entry: Node, source: Node, code: str, output: Output) -> None:
        held = _localizations(entry).get(locale_named(code))
        if held:
            found = read_localization(held, self._own(source))
            wanted = output.runs, output.draft or output.machine
            if (found.runs, found.draft) != wanted or (not output.draft and is_new(held)):
                _make_equal(editor, held, self._spelled(source, held, output))
            return
        new = self._spelled(source, None, output)
        if localizations := entry.get("localizations"):
            _add_in_order(editor, localizations, code, new)
        else:
            _add_in_order(editor, entry, "localizations", {code: new})


def _strings_of(tree: Tree) -> Node:
    strings = tree.root.get("strings")
    if not (strings and strings.is_map):
        raise tree.file.error('a string catalog needs an object named "strings"', tree.root.start)
    for entry in strings.members:
        for node in (entry, entry.get("localizations")):
            if node and not node.is_map:
                raise tree.file.error(f"the value of {node.key!r} must be an object", node.start)
    return strings


def _translatable(strings: Node) -> Iterator[Node]:
    for entry in (strings.children or {}).values():
        wanted = entry.get("shouldTranslate")
        if not (wanted and wanted.raw == "false") and entry.text_at("extractionState") != "stale":
            yield entry


def _localizations(entry: Node | None) -> dict[str, Node]:
    held = entry and entry.get("localizations")
    return {locale_named(str(node.key)): node for node in held.members} if held else {}


def _spelling(strings: Node, locale: str) -> str:
    """As the catalog has it already, so that a language is not listed twice."""
    held = (_localizations(entry).get(locale) for entry in strings.members)
    return next((str(node.key) for node in held if node), code_for(locale))


def _add_in_order(editor: Editor, container: Node, key: Key, value: Value) -> None:
    earlier = [member for member in container.members if str(member.key) < str(key)]
    editor.changes[container].add(earlier[-1] if earlier else None, key, value)


def _make_equal(editor: Editor, node: Node, value: Value) -> None:
    if isinstance(value, Node):
        return
    if not (isinstance(value, dict) and node.is_map):
        if value != node.text:
            editor.replace(node, value)
        return
    for key, inner in value.items():
        if child := node.get(key):
            _make_equal(editor, child, inner)
        else:
            _add_in_order(editor, node, key, inner)
    if unused := [member.key for member in node.members if member.key not in value]:
        editor.changes[node].removed.update(unused)


read = StringCatalog
