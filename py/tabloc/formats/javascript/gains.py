"""Gives a translation the references that its source has gained, with what they import."""

import posixpath
import re
from collections.abc import Collection, Iterator

from tabloc.formats.base import Document
from tabloc.formats.javascript.document import JavaScriptDocument, ModuleEditor
from tabloc.formats.javascript.exports import DEFAULT, exports_of, main_export, without_language
from tabloc.formats.javascript.statements import Binding, Statements, names_in
from tabloc.formats.keyed.tree import Editor, Key, Node, Value
from tabloc.formats.literals.parser import LiteralNode
from tabloc.formats.text import Splice, TextFile, spliced


def is_same_file(one: str, other: str) -> bool:
    """An alias such as `@/` hides the first folders."""
    ends = (
        re.sub(r"(?:/index)?(?:\.[cm]?[jt]s)?$", "", posixpath.normpath(p)) for p in (one, other)
    )
    short, long = sorted((re.sub(r"^(?:(?:\.\.|[@~#])/)*", "/", end) for end in ends), key=len)
    return short == long or (one[0] != other[0] and long.endswith(short))


def _is_spread(node: Node) -> bool:
    return node.raw.startswith("...")


class _Gains:
    def __init__(self, model: Statements, module: Statements, locales: tuple[str, str]) -> None:
        self._model, self._module, self._locales = model, module, locales
        self.own_names = {
            name: own for name, one in model.bindings.items() if (own := self._own_name(name, one))
        }
        """What the translation calls those of the source's names that it has."""

    def _own_name(self, name: str, wanted: Binding) -> str | None:
        bindings, (source_locale, locale) = self._module.bindings, self._locales
        if name in bindings:
            return name
        for own, one in bindings.items():
            if own not in self._model.bindings and (
                without_language(own, locale) == without_language(name, source_locale)
                or (
                    one.path
                    and wanted.path
                    and one.imported == wanted.imported
                    and is_same_file(one.path, wanted.path)
                )
            ):
                return own
        return None

    def in_own_names(self, code: str) -> str:
        names = {name: self.own_names.get(name, name) for name in names_in(code)}
        return re.sub(
            r"""(["'])(?:\\.|(?!\1).)*+\1|(?:(?<![\w$.])|(?<=\.\.\.))[\w$]++""",
            lambda word: names.get(word[0], word[0]),
            code,
        )

    def _reference(self, node: Node) -> tuple[Key, Value] | None:
        """The member, less all in it that names nothing of the module's. A number is no key."""
        if isinstance(node, LiteralNode) and node.is_code:
            names = [name for name in names_in(node.raw) if name in self._model.bindings]
            code = Node("", 0, 0, 0)
            code.raw = self.in_own_names(node.raw)
            has_key = node.head < node.start or (node.raw == node.key and code.raw != node.raw)
            key = node.key if has_key and not _is_spread(node) else node.head
            return (key, code) if names else None
        inner = dict(filter(None, map(self._reference, node.members))) if node.is_map else {}
        return (node.key, inner) if inner else None

    def add(self, editor: Editor, source: Node, held: Node) -> None:
        spreads = [set(names_in(member.raw)) for member in held.members if _is_spread(member)]
        flat = {str(key).partition(".")[0] for key in held.children or ()}
        # A spread goes above the file's own texts, so that it hides none.
        top = None
        for member in held.members:
            if not _is_spread(member):
                break
            top = member
        last = None
        for member in source.members:
            own = held.get(member.key)
            if own and own.children is not None and own.is_list == member.is_list:
                self.add(editor, member, own)
            elif source.is_list:
                if own and own.raw == "null" and (new := self._reference(member)):
                    editor.replace(own, new[1])
            elif not own and member.key not in flat and (new := self._reference(member)):
                if not _is_spread(member):
                    editor.changes[held].add(last, *new)
                elif set(names_in(self.in_own_names(member.raw))) not in spreads:
                    editor.changes[held].add(top if last else None, *new)
            last = own if own and held.start <= own.head < held.end else last

    def declarations(self, module: Statements, used: set[str]) -> Iterator[Splice]:
        """Of the names that the module has come to use, and of those that these need."""
        wanted = self._model.bindings
        lacking: dict[str, range] = {}
        queue = [(name, one) for one in module.all for name in names_in(module.whole(one))]
        queue = [(name, statement) for name, statement in queue if name not in used]
        for name, statement in queue:
            if name not in wanted or name in module.bindings:
                continue
            if (first := lacking.get(name)) is None or statement.start < first.start:
                lacking[name] = statement
                if not wanted[name].path:
                    queue += ((other, statement) for other in names_in(wanted[name].alone))
        body = next((one for one in module.all if not _is_head(module, one)), None)
        for name in sorted(lacking, key=lambda name: (wanted[name].statement.start, name)):
            one = wanted[name]
            yield module.addition(body if one.path else lacking[name], one.alone)


def _is_head(module: Statements, statement: range) -> bool:
    """An import, or a directive such as `'use strict'`."""
    first = module.lexed.items[statement.start]
    return bool(module.path_in(statement)) or first.kind == "string" or first.text == "import"


def _lacking_exports(
    model: Statements, module: Statements, locales: tuple[str, str], read: Collection[str]
) -> Iterator[str]:
    """Those without texts: settings, code, and what the source passes on from other files."""
    has = {export.name for export in exports_of(module.lexed)}
    has |= {without_language(name, locales[1]) for name in has}
    paths = [module.path_in(one) for one in module.all if module.lexed.text(one.start) == "export"]
    for statement in model.all:
        is_all = [model.lexed.text(at) for at in statement[:2]] == ["export", "*"]
        if is_all and not any(p and is_same_file(p, model.path_in(statement)) for p in paths):
            yield model.whole(statement)
    exports = exports_of(model.lexed)
    main = main_export(model.lexed, exports)
    for name, at, local, value in exports:
        is_read = name in read or (main and value == main.value)
        if is_read or {name, without_language(name, locales[0])} & has:
            continue
        statement = model.around(at)
        if local:
            tail = model.spelled(model.lexed.closers[at] + 1, statement.stop)
            entry = local if local == name else f"{local} as {name}"
            yield f"export {{ {entry} }}{' ' * (len(tail) > 1)}{tail}"
        elif name != DEFAULT and name not in module.bindings:
            yield model.whole(statement)


def with_gains(source: Document, model: bytes, before: bytes, data: bytes, locale: str) -> bytes:
    """`model` is the source with this language's imports. `data` was `before` until just now."""
    assert isinstance(source, JavaScriptDocument)
    file, locales = TextFile(data, locales=[locale]), (source.options.source_locale, locale)
    wanted, module = Statements(TextFile(model)), Statements(file)
    gains = _Gains(wanted, module, locales)
    tree = source.tree_of(data, locale)
    editor = ModuleEditor(tree, tree)
    gains.add(editor, source.tree_of(model, locale).root, tree.root)
    text = editor.result()
    if text != file.text:
        module = Statements(TextFile(text.encode()))
    lacking = _lacking_exports(wanted, module, locales, source.names)
    text = spliced(text, [module.addition(None, one) for one in lacking])
    old = TextFile(before, locales=[locale]).text
    if text != old:
        module = Statements(TextFile(text.encode()))
        used = set(names_in(old))
        text = spliced(text, gains.declarations(module, used))
    return data if text == file.text else file.written(text).data
