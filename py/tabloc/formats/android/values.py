"""The value of a <string> or an <item>, as runs and back."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tabloc.formats.android import escapes
from tabloc.formats.xml import Element, XmlFile, cdata, escape, escape_attribute
from tabloc.formats.xml.marked import XmlText, marked, rendered
from tabloc.inline.strings import Tokens, parse
from tabloc.inline.syntax import Syntax
from tabloc.inline.syntaxes.android import SYNTAX as ANDROID
from tabloc.model.runs import MARKUP, Choice, Code, Run, Runs

_REFERENCE = re.compile(r"@null|@empty|@[*+]?(?:[\w.]+:)?\w+/[\w.]+|\?(?:[\w.]+:)?(?:\w+/)?[\w.]+")


def is_reference(xml: XmlFile, element: Element) -> bool:
    return not element.children and bool(_REFERENCE.fullmatch(xml.text_of(element).strip()))


class AndroidSpelling:
    """How the source writes one entry. Its translations are read and written in the same way.

    An <xliff:g> round a lone argument is read as that argument, and put back on writing, so that
    the argument is checked like any other and a translation may leave the wrapper out.
    """

    def __init__(self, xml: XmlFile, elements: Sequence[Element], syntax: Syntax) -> None:
        self._wrappers: dict[str, list[tuple[str, str]]] = {}
        self._protected: dict[str, Code] = {}
        self._bare_tags: set[str] = set()
        texts = [self._marked(xml, element, is_source=True) for element in elements]
        self.syntax = syntax.grammar("\n".join(text.text for text in texts), ANDROID.tokens)
        self.sources = [text.runs(self.syntax, _spell_fragment) for text in texts]
        spelled = elements[-1].inner.strip() if elements else ""
        self._in_cdata = "<![CDATA[" in spelled
        self._quoted = len(spelled) > 1 and spelled[0] == spelled[-1] == '"'

    def read(self, xml: XmlFile, element: Element) -> Runs:
        return self._marked(xml, element, is_source=False).runs(self.syntax, _spell_fragment)

    def _marked(self, xml: XmlFile, element: Element, is_source: bool) -> XmlText:
        if is_reference(xml, element):
            return marked([Code("placeholder", MARKUP, element.inner.strip())])
        runs = list(self._runs(xml, element, is_source))
        text = marked(runs if is_source else self._protecting(runs))
        bare_tags = self._bare_tags if is_source else set()
        return XmlText(escapes.unescape(text.text, bare_tags), text.codes)

    def _runs(self, xml: XmlFile, element: Element, is_source: bool) -> Iterator[Run]:
        for piece in xml.content(element):
            if isinstance(piece, str):
                for index, part in enumerate(xml.split_at_entities(piece)):
                    yield self._entity(xml, part, is_source) if index % 2 else part
            elif piece.name == "g" and piece.prefix:
                yield self._untranslated(xml, piece, is_source)
            elif piece.content_start == piece.content_end:
                yield Code("placeholder", MARKUP, _normal(piece, "/>"), piece.name)
            else:
                yield Code("open", MARKUP, _normal(piece, ">"), piece.name)
                yield from self._runs(xml, piece, is_source)
                yield Code("close", MARKUP, f"</{piece.tag}>", piece.name)

    def _entity(self, xml: XmlFile, reference: str, is_source: bool) -> Code:
        code = Code("placeholder", MARKUP, reference)
        if is_source and (value := xml.decode(reference).strip()):
            self._protected.setdefault(value, code)
        return code

    def _untranslated(self, xml: XmlFile, element: Element, is_source: bool) -> Run:
        text = xml.text_of(element)
        if not is_source:
            return self._protected.get(text.strip(), text)
        runs = parse(text.strip(), ANDROID.tokens & ~Tokens.ICU)
        if len(runs) == 1 and isinstance(runs[0], Code) and not element.children:
            wrapper = (element.start_tag.replace("\r\n", "\n"), element.end_tag)
            self._wrappers.setdefault(runs[0].data, []).append(wrapper)
            return text
        code = Code("placeholder", MARKUP, element.outer.replace("\r\n", "\n"), text.strip())
        return self._protected.setdefault(text.strip(), code) if text.strip() else code

    def _protecting(self, runs: list[Run]) -> Iterator[Run]:
        """A protected text that a translation has without its wrapper."""
        bare = [text for text, code in self._protected.items() if code not in runs]
        pattern = "|".join(map(re.escape, sorted(bare, key=len, reverse=True)))
        for run in runs:
            if bare and isinstance(run, str):
                for index, piece in enumerate(re.split(f"({pattern})", run)):
                    yield self._protected[piece] if index % 2 else piece
            else:
                yield run

    def markup(self, runs: Runs, newline: str) -> str:
        if len(runs) == 1 and isinstance(runs[0], Code) and _REFERENCE.fullmatch(runs[0].data):
            return runs[0].data
        text = rendered(self._wrapped(runs) if self._wrappers else runs, self.syntax)
        # A styling tag ends a quotation for aapt2, but not for aapt.
        styled = any(isinstance(code, Code) and ":g" not in code.data[:20] for code in text.codes)
        escaped = escapes.escape(text.text, self._quoted and not styled, self._bare_tags)
        if self._in_cdata and not text.codes:
            return cdata(escaped, newline)
        return XmlText(escaped, text.codes).expanded(escape).replace("\n", newline)

    def _wrapped(self, runs: Runs) -> Runs:
        unused = {argument: deque(wrappers) for argument, wrappers in self._wrappers.items()}
        result: list[Run] = []
        for run in runs:
            if isinstance(run, Code) and (wrappers := unused.get(run.data)):
                start, end = wrappers[0]
                wrappers.rotate(-1)
                result += (Code("open", MARKUP, start), run, Code("close", MARKUP, end))
            elif isinstance(run, Choice):
                variants = tuple((key, self._wrapped(variant)) for key, variant in run.variants)
                result.append(replace(run, variants=variants))
            else:
                result.append(run)
        return tuple(result)


def _normal(element: Element, end: str) -> str:
    """One spelling for a tag, so that `<br />` in a translation is the source's `<br/>`."""
    attributes = "".join(f' {k}="{escape_attribute(v)}"' for k, v in element.attributes.items())
    return f"<{element.tag}{attributes}{end}"


def _spell_fragment(text: str) -> str:
    return escape(escapes.escape(text, False, set()))
