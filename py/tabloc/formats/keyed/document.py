"""A tree of keys as a document, with or without a key for its language at the top."""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping

from tabloc.errors import FormatError
from tabloc.formats.base import Document, Found, ItemOrder, Output, ReadOptions, Shape, Written
from tabloc.formats.keyed.dialect import Dialect
from tabloc.formats.keyed.holdings import texts_in
from tabloc.formats.keyed.listed_plurals import lists_are_plurals
from tabloc.formats.keyed.lists import item_texts, lists_in
from tabloc.formats.keyed.merge import KeyedMerge
from tabloc.formats.keyed.outline import Outline
from tabloc.formats.keyed.plurals import PluralSpelling
from tabloc.formats.keyed.spellings import Fit, fitted
from tabloc.formats.keyed.tree import Editor, Key, Node, Tree
from tabloc.formats.language_codes import code_for, locale_named, names_language
from tabloc.inline.syntax import KEYED
from tabloc.inline.syntaxes import FRAMEWORKS, GENERAL, SYNTAX_SETTING, go_lists, plural_lists
from tabloc.model.locales import canonical, same_language

_EMPTY_FILE = re.compile(r"\s*+(?:---)?\s*+(?:\{\s*\}|\[\s*\])?\s*")
_BLOCKED = "Some texts were not written, because the file has another kind of value at"
_REPEATED = "Some keys are there both flat and nested. Both stay, but only one is read:"


class KeyedDocument(Document):
    shape = Shape.MONOLINGUAL
    falls_back = True
    container = KEYED
    usual_spelling: PluralSpelling
    spells_any_text = False
    """Whether every string that its editor writes is read back the same."""
    _last_read: tuple[bytes, str, Tree] | None = None

    @abstractmethod
    def _parse(self, data: bytes, locale: str = "") -> Tree: ...

    def _parse_translation(self, data: bytes, locale: str) -> Tree:
        return self._parse(data, locale if self.shape is Shape.MONOLINGUAL else "")

    def _parsed(self, data: bytes, locale: str) -> Tree:
        """One translation is asked several questions in a row, and then edited."""
        if self._last_read is None or self._last_read[:2] != (data, locale):
            self._last_read = data, locale, self._parse_translation(data, locale)
        return self._last_read[2]

    @abstractmethod
    def _editor(self, tree: Tree) -> Editor: ...

    @abstractmethod
    def _dialect_of(self, messages: Node) -> Dialect: ...

    def _could_be_language(self, key: str) -> bool:
        """Of the one key at the top of a file, when that is not the expected language."""
        name = self.options.path.lower().replace("_", "-")
        return (
            re.search(rf"(?<![a-z]){re.escape(key.lower().replace('_', '-'))}(?![a-z])", name)
            is not None
        )

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self._tree = self._parse(data)
        self.notices += self._tree.notices
        roots = _language_roots(self._tree.root)
        self._root = _root_for(roots, options.source_locale)
        is_alone = len(roots) == 1 == len(self._tree.root.members)
        if not self._root and is_alone and self._could_be_language(str(roots[0].key)):
            self._root = roots[0]
        messages = self._root or self._tree.root
        self._dialect = self._dialect_of(messages)
        hints = ["icu"] * ("+intl-icu" in options.path)
        self.settle_syntax(self._strings(messages, is_root=True), *hints, *self._dialect.hints)
        self.source_locale = _locale_of(self._root) if self._root else self._declared(messages)
        locale = self.source_locale or options.source_locale
        is_open = self.syntax.name == GENERAL and not options.settings.get(SYNTAX_SETTING)
        if is_open and lists_are_plurals(messages, locale):
            is_go = go_lists.SYNTAX.name in options.settings.get(FRAMEWORKS, "").split()
            self.syntax = go_lists.SYNTAX if is_go else plural_lists.SYNTAX
        self._dialect.syntax = self.syntax
        outline = Outline(messages, self._dialect, locale)
        self._messages = outline.root
        self.blocks = [entry.block for entry in outline.entries]
        self.lists = {
            prefix: len(node.members) for prefix, node, _ in lists_in(self._messages, messages)
        }
        if any(entry.spelling is PluralSpelling.MAP for entry in outline.entries):
            self.usual_spelling = PluralSpelling.MAP
        if self._root and len(roots) > 1:
            self.shape = Shape.MULTILINGUAL
            others = (root for root in roots if root is not self._root)
            self.found = {_locale_of(root): self._found(root, _locale_of(root)) for root in others}

    def _strings(self, node: Node, *, is_root: bool = False) -> list[str]:
        """Near enough the messages, to tell their syntax by. Notes may quote any."""
        if not is_root and (key := self._dialect.message_field(node)):
            return [node.text_at(key)]
        texts = []
        for member in node.members:
            if str(member.key)[:1] == "@" or member.alias:
                continue
            if member.text:
                texts.append(member.text)
            elif member.members:
                texts += self._strings(member)
        return texts

    def _declared(self, root: Node) -> str | None:
        member = self._dialect.locale_member(root)
        code = member and member.text
        return locale_named(code) if code and names_language(code) else None

    def _fit(self, root: Node, locale: str) -> Fit:
        return fitted(self._dialect, self._messages, root, locale)

    def _found(self, root: Node, locale: str) -> dict[str, Found]:
        texts = texts_in(self._dialect, self._fit(root, locale).group, root, locale)
        return {key: Found(runs) for key, runs in texts}

    def _roots_in(self, tree: Tree) -> list[Node]:
        roots = _language_roots(tree.root)
        # A key that the source's messages have too, such as "id", names no language.
        return [root for root in roots if not self._messages.node.get(root.key) or self._root]

    def _own_root(self, roots: list[Node], locale: str) -> Node | None:
        return _root_for(roots, locale, exact=self.shape is Shape.MULTILINGUAL)

    def _opened(self, data: bytes, locale: str) -> tuple[Tree, Node | None]:
        """A translation, and what holds its messages, unless they are in another language."""
        tree = self._tree if data == self.data else self._parsed(data, locale)
        roots = self._roots_in(tree)
        if root := self._own_root(roots, locale):
            return tree, root
        declared = self._declared(tree.root)
        if (roots and self._root) or (declared and not same_language(declared, locale)):
            return tree, None
        return tree, tree.root

    def read_translation(self, data: bytes, locale: str) -> dict[str, Found]:
        _, root = self._opened(data, locale)
        return self._found(root, locale) if root else {}

    def _lists_in(self, root: Node | None, locale: str) -> Iterator[tuple[str, Node, Node]]:
        if root:
            yield from lists_in(self._fit(root, locale).group, root)

    def read_lists(self, data: bytes, locale: str) -> dict[str, list[dict[str, Found]]]:
        lists = self._lists_in(self._opened(data, locale)[1], locale)
        return {prefix: item_texts(self._dialect, held, locale) for prefix, _, held in lists}

    def reorder_lists(self, data: bytes, locale: str, orders: Mapping[str, ItemOrder]) -> bytes:
        tree, root = self._opened(data, locale)
        editor = self._editor(tree)
        for prefix, source, held in self._lists_in(root, locale):
            if (order := orders.get(prefix)) is not None:
                items = [source.members[at] if old is None else old for at, old in enumerate(order)]
                editor.reorder(held, items)
        data = tree.file.written(editor.result()).data
        try:
            self._opened(data, locale)
        except FormatError as error:
            cause = "a list's items have to move, but an alias would lose its anchor"
            raise FormatError(f"{cause}; write the alias out", error.line) from None
        return data

    def count_values(self, data: bytes, locale: str) -> int | None:
        nodes = [self._opened(data, locale)[0].root]
        for node in nodes:
            if node.alias or node.inherited:
                return None
            nodes += node.members
        return sum(not node.members for node in nodes)

    def drop_repeats(
        self, data: bytes, locale: str, is_spare: Callable[[str, Found], bool]
    ) -> bytes:
        tree, root = self._opened(data, locale)
        if not (root and (repeated := self._fit(root, locale).repeated)):
            return data
        gone: dict[Node, set[Key]] = {}
        for block_id, spellings in repeated.items():
            spare = [s for s in spellings if is_spare(block_id, Found(s.held.runs))]
            for spelling in spare[len(spare) == len(spellings) :]:
                spelling.remove(gone)
        editor = self._editor(tree)
        for container, keys in gone.items():
            editor.changes[container].removed = keys
        return tree.file.written(editor.result()).data

    def write(
        self,
        locale: str,
        outputs: Mapping[str, Output],
        existing: bytes | None = None,
        *,
        prune: bool = False,
    ) -> Written:
        tree = self._tree if existing is None else self._parsed(existing, locale)
        if not tree.root.members and _EMPTY_FILE.fullmatch(tree.file.text):
            tree = self._tree
        is_template = tree is self._tree and self.shape is Shape.MONOLINGUAL
        editor = self._editor(tree)
        merge = KeyedMerge(
            self._dialect, editor, locale, outputs, self.usual_spelling, is_template, prune
        )
        if is_template and self._root:
            self._name_root(self._root, locale, editor)
            merge.into_root(self._messages, self._root)
        else:
            self._merge(tree, merge)
        written = tree.file.written(editor.result())
        notices = [
            f"{words} {', '.join(map(repr, keys[:5]))}."
            for words, keys in ((_BLOCKED, merge.blocked), (_REPEATED, merge.repeated))
            if keys
        ]
        held = self._held_after(merge) if is_template and self.spells_any_text else None
        return Written(written.data, (*written.notices, *notices), held)

    def _held_after(self, merge: KeyedMerge) -> dict[str, Found] | None:
        """A copy of the source is read as the source was, if no key came, went or is repeated."""
        if len(merge.lone_texts) < len(self.blocks) or not self._tree.file.is_utf8:
            return None
        if self._fit(self._messages.node, merge.locale).group is not self._messages:
            return None
        return {key: Found(runs) for key, runs in merge.lone_texts.items()}

    def _name_root(self, root: Node, locale: str, editor: Editor) -> None:
        if _locale_of(root) != locale:
            editor.rename(root, code_for(locale))

    def _merge(self, tree: Tree, merge: KeyedMerge) -> None:
        locale, editor, top = merge.locale, merge.editor, tree.root
        roots = [] if merge.is_template else self._roots_in(tree)
        if root := self._own_root(roots, locale):
            merge.into_root(self._messages, root)
        elif self._root and len(roots) == 1 and self.shape is Shape.MONOLINGUAL:
            self._name_root(roots[0], locale, editor)
            merge.into_root(self._messages, roots[0])
        elif self._root and roots:
            if merge.outputs:
                editor.changes[top].add(
                    roots[-1], code_for(locale), merge.value(self._messages, False)
                )
        elif self._root and top.is_blank:
            editor.replace(top, {code_for(locale): merge.value(self._messages, False)})
        else:
            member, declared = self._dialect.locale_member(top), self._declared(top)
            is_right = declared == locale or (
                declared and not merge.is_template and same_language(declared, locale)
            )
            if member and not is_right:
                editor.replace(member, self._dialect.spell_locale(code_for(locale)))
            if merge.is_template and locale != self.options.source_locale:
                _disown(top.get("@metadata"), locale, editor)
            merge.into_root(self._messages, top)


def _disown(metadata: Node | None, locale: str, editor: Editor) -> None:
    """The authors whom MediaWiki's `@metadata` credits wrote the source, and not this file."""
    if metadata and (authors := metadata.get("authors")) and authors.members:
        editor.replace(authors, [])
    if metadata and (named := metadata.get("locale")) and named.text:
        editor.replace(named, code_for(locale))


def _locale_of(root: Node) -> str:
    return locale_named(str(root.key).lstrip(":"))


def _language_roots(top: Node) -> list[Node]:
    """The top keys, if each is a language or only holds what YAML aliases refer to."""
    roots = []
    for node in (top.children or {}).values() if top.is_map else ():
        if (node.is_map or (node.is_blank and node.text is None)) and names_language(
            str(node.key).lstrip(":")
        ):
            roots.append(node)
        elif not node.pinned:
            return []
    return roots


def _root_for(roots: list[Node], locale: str, exact: bool = False) -> Node | None:
    same = (root for root in roots if _locale_of(root) == canonical(locale))
    near = (root for root in roots if not exact and same_language(_locale_of(root), locale))
    return next(same, None) or next(near, None)
