"""A module as one tree: its main object's keys, and one more key for each further export."""

import re
from collections.abc import Iterator, Mapping, Sequence
from copy import copy

from tabloc.formats.base import Output, Written
from tabloc.formats.javascript.exports import (
    ModuleExport,
    counterpart,
    exports_of,
    main_export,
    words_of,
)
from tabloc.formats.javascript.language import JavaScript
from tabloc.formats.javascript.statements import Statements
from tabloc.formats.keyed.tree import Editor, MemberChanges, Node, Tree
from tabloc.formats.language_codes import names_language
from tabloc.formats.literals.document import LiteralDocument, LiteralEditor
from tabloc.formats.literals.language import Lexed
from tabloc.formats.literals.parser import LiteralNode, LiteralParser
from tabloc.formats.text import TextFile, spliced

_FURTHER = "export "
"""Starts the key of a further export."""
_WORDED = re.compile(r"\w\s+\w|\A[A-Z][a-z]+\W*\Z|[^\0-\x7f]")


def _own_part(tree: Tree) -> Tree:
    """Of the main object alone."""
    root = copy(tree.root)
    root.members = [m for m in root.members if root.start <= m.head < root.end]
    return Tree(tree.file, root)


class ModuleEditor(LiteralEditor):
    def __init__(self, tree: Tree, model: Tree) -> None:
        self._root, self._own = tree.root, _own_part(tree)
        super().__init__(self._own, _own_part(model), JavaScript())

    def _rearrange(self, container: Node, changes: MemberChanges) -> None:
        super()._rearrange(self._own.root if container is self._root else container, changes)


def _has_words(lexed: Lexed, first: int) -> bool:
    """Unlike `export const dates = { month: 'short' }`."""
    return any(
        item.kind == "string" and lexed.text(at + 1) != ":" and _WORDED.search(item.text[1:-1])
        for at, item in enumerate(lexed.items[first : lexed.closers.get(first, first) + 1], first)
    )


def _is_other_language(name: str, main: str) -> bool:
    """As `de` is beside `en`, and `zhCNErrors` beside `enUSErrors`."""
    one, other = words_of(name), words_of(main)
    for _ in ("starts", "ends"):
        while one and other and one[0] == other[0]:
            one, other = one[1:], other[1:]
        one, other = one[::-1], other[::-1]
    return all(words and names_language("-".join(words)) for words in (one, other))


class JavaScriptDocument(LiteralDocument):
    language = JavaScript()
    names: Sequence[str] = ()
    """Of the exports that are read, the main one first."""

    def _parse(self, data: bytes, locale: str = "") -> Tree:
        file = TextFile(data, locales=[locale])
        if not file.text.strip():
            return Tree(file, Node("", 0, 0, 0))
        lexed = Lexed(file, self.language)
        exports = exports_of(lexed)
        if not (main := main_export(lexed, exports)):
            raise file.error("the module exports no object of strings", 0)
        if locale:
            return self._as_tree(lexed, self._counterparts(lexed, exports, locale))
        others = {e.value: e for e in reversed(exports) if e.value not in (None, main.value)}
        read, unread = [main], []
        for value, export in reversed(others.items()):
            assert value is not None
            if _has_words(lexed, value) and not _is_other_language(export.name, main.name):
                read.append(export)
            elif value in lexed.closers:
                unread.append(repr(export.name))
        self.names = [export.name for export in read]
        tree = self._as_tree(lexed, read)
        if unread:
            names = ", ".join(unread[:5])
            tree.notices.append(f"Exports of settings or other languages are not read: {names}.")
        return tree

    def _parse_translation(self, data: bytes, locale: str) -> Tree:
        return self._parse(data, locale)

    def _counterparts(
        self, lexed: Lexed, exports: Sequence[ModuleExport], locale: str
    ) -> list[ModuleExport | None]:
        found = [counterpart(n, self.options.source_locale, exports, locale) for n in self.names]
        first, *others = found or [None]
        taken = {export.value for export in others if export}
        free = [export for export in (first, *exports) if export and export.value not in taken]
        # The main object may go by any name, unless the source has that name for another.
        main = main_export(lexed, free)
        if first and not main:
            raise lexed.file.error(f"the export {first.name!r} is no object of strings", 0)
        return [main, *others]

    def _as_tree(self, lexed: Lexed, exports: Sequence[ModuleExport | None]) -> Tree:
        parser = LiteralParser(lexed)

        def node_of(export: ModuleExport) -> LiteralNode:
            if export.value is not None:
                return parser.node(export.value, lexed.closers.get(export.value, export.value) + 1)
            code = LiteralNode("", 0, 0, 0)
            code.raw, code.is_code = export.name, True
            return code

        root = node_of(exports[0]) if exports[0] else LiteralNode("", 0, 0, 0)
        root.children = root.children or {}
        for name, export in zip(self.names[1:], exports[1:], strict=True):
            if export:
                node = root.children[_FURTHER + name] = node_of(export)
                node.key, node.pinned = _FURTHER + name, True
                root.members = [*root.members, node]
        return Tree(lexed.file, root, parser.notices())

    def _editor(self, tree: Tree) -> Editor:
        return ModuleEditor(tree, self._tree)

    def tree_of(self, data: bytes, locale: str) -> Tree:
        """Of a translation."""
        return self._parse(data, locale)

    def write(
        self,
        locale: str,
        outputs: Mapping[str, Output],
        existing: bytes | None = None,
        *,
        prune: bool = False,
    ) -> Written:
        if existing and existing.strip() and len(self.names) > 1:
            existing = self._with_every_export(existing, locale)
        return super().write(locale, outputs, existing, prune=prune)

    def _with_every_export(self, data: bytes, locale: str) -> bytes:
        """One that it lacks comes without its texts, as whatever imports it would not load."""
        module = Statements(TextFile(data, locales=[locale]))
        held = self._counterparts(module.lexed, exports_of(module.lexed), locale)
        if None not in held:
            return data
        model = Statements(TextFile(super().write(locale, {}).data))
        by_name = {export.name: export for export in exports_of(model.lexed)}
        pairs = [(by_name[name], own) for name, own in zip(self.names, held, strict=True)]
        pairs.sort(key=lambda pair: pair[0].value or 0)
        splices = []
        for place, (export, own) in enumerate(pairs):
            if own is None:
                later = [e.value for _, e in pairs[place:] if e and e.value is not None]
                before = module.around(min(later)) if later else None
                text = "\n".join(_statements_of(export, model, module))
                splices.append(module.addition(before, text))
        return module.file.written(spliced(module.file.text, splices)).data


def _statements_of(export: ModuleExport, model: Statements, module: Statements) -> Iterator[str]:
    declaration, exporting = model.around(export.value or 0), model.around(export.at)
    bound = [name for name, one in model.bindings.items() if one.statement == declaration]
    is_declared = any(name in module.bindings for name in bound)
    if declaration != exporting and not is_declared:
        yield model.whole(declaration)
    if export.local or is_declared:
        local = export.local or bound[0]
        yield f"export {{ {local}{f' as {export.name}' * (export.name != local)} }};"
    else:
        yield model.whole(exporting)
