"""TMX translation memories, from version 1.1 on."""

from collections import Counter
from collections.abc import Hashable, Iterator

from tabloc.formats.base import Found, Output
from tabloc.formats.parallel import (
    ParallelDocument,
    ParallelEntry,
    ParallelUnit,
    Variant,
    language_attribute,
    locale_of,
)
from tabloc.formats.text import Splice
from tabloc.formats.xml import Element
from tabloc.inline.strings import Tokens, balanced, detect, parse, render
from tabloc.model.runs import MARKUP, Code, Role, Run, Runs

# The author that translation tools give to a machine's work, and rank below a person's.
_MACHINE = "MT!"
_SYNTAXES = Tokens.PRINTF | Tokens.BRACES | Tokens.DOUBLE_BRACES | Tokens.RUBY | Tokens.TAGS
_ROLES: dict[str, Role] = {"bpt": "open", "ept": "close"}


class TmxDocument(ParallelDocument):
    def _open(self) -> tuple[Element, str]:
        root = self.xml.root
        self.xml.expect_root("tmx", "a TMX memory")
        body, header = root.find("body"), root.find("header")
        if not body:
            raise self.xml.error("this TMX memory has no <body>", root)
        stating = (header, body.find("tu"))
        declared = (element.attributes.get("srclang", "") for element in stating if element)
        return body, next((code for code in declared if code and code != "*all*"), "")

    def _entries(self) -> Iterator[ParallelEntry]:
        for unit in self.body.find_all("tu"):
            variants: dict[str, Variant] = {}
            for variant in unit.find_all("tuv"):
                variants.setdefault(locale_of(variant), Variant(variant, variant.find("seg")))
            yield ParallelEntry(unit, unit.attributes.get("tuid", ""), variants)

    def _note(self, entry: ParallelEntry, source: Variant) -> str:
        notes = entry.element.find_all("note") + source.holder.find_all("note")
        return "\n".join(filter(None, (self.xml.text_of(note).strip() for note in notes)))

    def _syntax(self, source: Element | None) -> Tokens:
        assert source
        if not source.children:
            return detect(self.xml.text_of(source), _SYNTAXES)
        texts = (run for run, _ in self._content(source, {}) if isinstance(run, str))
        return detect(" ".join(texts), _SYNTAXES)

    def _source_runs(self, text: Element) -> Runs:
        return self._runs(text, self._syntax(text), {})

    def _runs(self, segment: Element, syntax: Tokens, same: dict[Code, Code]) -> Runs:
        if not segment.children:
            return parse(self.xml.text_of(segment), syntax)
        runs: list[Run] = []
        for run, _ in self._content(segment, {}):
            runs += parse(run, syntax) if isinstance(run, str) else [same.get(run, run)]
        return balanced(runs)

    def _content(
        self, parent: Element, begun: dict[str, Element]
    ) -> Iterator[tuple[str | Code, Element]]:
        """Texts and codes. Each code comes with the element that identifies it or its pair."""
        for piece in self.xml.content(parent):
            if isinstance(piece, str):
                yield self.xml.decode(piece), parent
            elif piece.name == "hi" and piece.inner:
                yield Code("open", MARKUP, piece.start_tag, "hi"), piece
                yield from self._content(piece, begun)
                yield Code("close", MARKUP, piece.end_tag, "hi"), piece
            elif piece.name in _ROLES:
                number = piece.attributes.get("i", "")
                if piece.name == "bpt":
                    begun[number] = piece
                first = begun.get(number, piece)
                label = first.attributes.get("type") or f"g{number}"
                yield Code(_ROLES[piece.name], MARKUP, piece.outer, label), first
            else:
                label = piece.attributes.get("type") or piece.name
                yield Code("placeholder", MARKUP, piece.outer, label), piece

    def _counterparts(self, source: Element, target: Element) -> dict[Code, Code]:
        """The source's code for each of the target's: by `x`, then by content, then by order."""
        if not target.children:
            return {}
        ours, theirs = (self._codes(segment) for segment in (source, target))
        same: dict[Code, Code] = {}
        for clue in range(3):
            free = {key: code for code, key in _keyed(ours, clue)}
            for code, key in _keyed(theirs, clue):
                if key in free:
                    same[code] = free[key]
                    del theirs[code], ours[free[key]]
        return same

    def _codes(self, segment: Element) -> dict[Code, tuple[Hashable, ...]]:
        return {
            run: tuple(
                None if clue is None else (run.role, element.name, clue)
                for clue in (element.attributes.get("x"), self.xml.text_of(element), "")
            )
            for run, element in self._content(segment, {})
            if isinstance(run, Code)
        }

    def _found(self, unit: ParallelUnit, variant: Variant) -> Found | None:
        source, text = unit.source.text, variant.text
        if not source or not text:
            return None
        runs = self._runs(text, self._syntax(source), self._counterparts(source, text))
        return Found(runs, machine=_is_machines(variant.holder, unit)) if runs else None

    def _edits(self, unit: ParallelUnit, locale: str, output: Output) -> Iterator[Splice]:
        xml, like = self.xml, unit.source.holder
        variant = unit.entry.variants.get(locale)
        segment = f"<{like.prefix}seg>{{}}</{like.prefix}seg>"
        if not variant:
            attributes = language_attribute(like, locale)
            if output.machine or _is_machines(None, unit):
                attributes += f' creationid="{_MACHINE if output.machine else "Tabloc"}"'
            markup = self.wrapped(like, attributes, [segment.format(self._markup(unit, output))])
            yield xml.insert_after(unit.entry.element.find_all("tuv")[-1], markup)
            return
        if _is_machines(variant.holder, unit) != output.machine:
            author = _MACHINE if output.machine else "Tabloc"
            yield from xml.set_attributes(variant.holder, {"changeid": author})
        found = self.found.get(locale, {}).get(unit.block.id)
        if not variant.text:
            yield xml.append(variant.holder, [segment.format(self._markup(unit, output))])
        elif not found or found.runs != output.runs:
            yield xml.fill_text(variant.text, self._markup(unit, output, variant.text))

    def _markup(self, unit: ParallelUnit, output: Output, old: Element | None = None) -> str:
        assert unit.source.text
        syntax = self._syntax(unit.source.text)
        # A placeholder may hold text that a person has translated, such as a picture's caption.
        same = self._counterparts(unit.source.text, old) if old else {}
        own = {ours: code.data for code, ours in same.items() if code.role == "placeholder"}
        pieces: list[str] = []
        text: list[Run] = []
        for run in output.runs:
            if isinstance(run, Code) and run.type == MARKUP:
                pieces += (self.xml.escape(render(tuple(text), syntax)), own.get(run, run.data))
                text = []
            else:
                text.append(run)
        return "".join(pieces) + self.xml.escape(render(tuple(text), syntax))


def _keyed(codes: dict[Code, tuple[Hashable, ...]], clue: int) -> list[tuple[Code, Hashable]]:
    """Codes that share a clue are told apart by their order."""
    seen: Counter[Hashable] = Counter()
    keyed: list[tuple[Code, Hashable]] = []
    for code, clues in codes.items():
        if clues[clue] is not None:
            seen[clues[clue]] += 1
            keyed.append((code, (clues[clue], seen[clues[clue]])))
    return keyed


def _is_machines(variant: Element | None, unit: ParallelUnit) -> bool:
    """A variant that names no author has its unit's."""
    holders = (holder.attributes for holder in (variant, unit.entry.element) if holder)
    authors = (named.get(role) for named in holders for role in ("changeid", "creationid"))
    return next(filter(None, authors), "") == _MACHINE


read = TmxDocument
