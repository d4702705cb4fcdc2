"""Messages as blocks, and the .ts file of another language."""

from collections.abc import Mapping

from tabloc.formats.accelerators import with_accelerator
from tabloc.formats.base import UNDECLARED, Document, Found, Output, ReadOptions, Shape, Written
from tabloc.formats.language_codes import code_for
from tabloc.formats.qt.editing import cleared, translated
from tabloc.formats.qt.messages import Catalogue, QtMessage
from tabloc.formats.qt.numerus import numerus
from tabloc.formats.text import Splice
from tabloc.formats.xml.forms import form
from tabloc.formats.xml.languages import declared, is_foreign, stands_for
from tabloc.formats.xml.merge import Vocabulary, XmlMerge
from tabloc.inline.plurals import CATEGORIES
from tabloc.inline.strings import GENERAL, Grammar, parse, render
from tabloc.model.blocks import Block
from tabloc.model.locales import canonical, same_language
from tabloc.model.runs import Choice, Runs

_VOCABULARY = Vocabulary(
    containers=("context",),
    entries=("message",),
    texts=(
        "source",
        "oldsource",
        "numerusform",
        "translation(?=[^>]*>(?!\\s*<num))",
        "\\w*comment",
    ),
)


class QtDocument(Document):
    shape = Shape.BILINGUAL
    falls_back = True
    usual_syntax = "qt"

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self._catalogue = catalogue = Catalogue(data)
        self.settle_syntax(())
        self._syntaxes: dict[str, Grammar] = {}
        own = catalogue.locale
        self.source_locale = declared(catalogue.xml.root.attributes.get("sourcelanguage"))
        # A file in the source language holds that language's plural forms, or the text of ids.
        in_source_language = own is not None and (
            stands_for(own, self.source_locale) or stands_for(self.source_locale, own)
            if self.source_locale
            else same_language(own, canonical(options.source_locale))
        )
        self.target_locale = None if in_source_language else own
        for key, message in catalogue.messages.items():
            if not message.is_obsolete:
                self._read(key, message, own if in_source_language else None)
        if not in_source_language and (found := self._targets(catalogue, own)):
            self.found[own or UNDECLARED] = found

    def _read(self, key: str, message: QtMessage, source_locale: str | None) -> None:
        catalogue, element = self._catalogue, message.element
        texts = [catalogue.text(f) for f in message.forms] if source_locale else []
        is_written = bool(texts) and all(text.strip() for text in texts)
        if not is_written and not message.source.strip():
            return
        self._syntaxes[key] = syntax = self.syntax.grammar(
            "\n".join([message.source, *texts]), GENERAL
        )
        if is_written:
            source = self._runs(catalogue, key, message, source_locale)
        else:
            source = parse(message.source, syntax)
            if message.is_plural:
                source = (Choice("plural", "", (("other", source),), "", "integer"),)
        notes = (catalogue.text(element.find(name)).strip() for name in ("comment", "extracomment"))
        name = element.attributes.get("id") or message.context
        self.blocks.append(Block(key, source, name, "\n".join(filter(None, notes))))

    def _runs(self, catalogue: Catalogue, key: str, message: QtMessage, locale: str | None) -> Runs:
        texts = [catalogue.text(element) for element in message.forms]
        if not any(text.strip() for text in texts):
            return ()
        forms = [parse(text, self._syntaxes[key]) for text in texts]
        if not self._catalogue.messages[key].is_plural:
            return forms[0]
        indexes = numerus(locale).read if locale else _guessed_indexes(len(forms))
        variants = tuple((name, forms[i]) for name, i in indexes.items() if any(forms[i : i + 1]))
        return (Choice("plural", "", variants, "", "integer"),) if variants else ()

    def _found(self, catalogue: Catalogue, key: str, locale: str | None) -> Found | None:
        message = catalogue.messages.get(key)
        if message is None or not (runs := self._runs(catalogue, key, message, locale)):
            return None
        changed = message.source and message.source != self._catalogue.messages[key].source
        source = parse(message.source, self._syntaxes[key]) if changed else None
        return Found(runs, draft=bool(message.type), source=source)

    def _targets(self, catalogue: Catalogue, locale: str | None) -> dict[str, Found]:
        return {k: found for k in self._syntaxes if (found := self._found(catalogue, k, locale))}

    def read_translation(self, data: bytes, locale: str) -> dict[str, Found]:
        if not data.strip():
            return {}
        catalogue = Catalogue(data)
        if is_foreign(catalogue.locale, locale):
            return {}
        return self._targets(catalogue, canonical(locale))

    def write(
        self,
        locale: str,
        outputs: Mapping[str, Output],
        existing: bytes | None = None,
        *,
        prune: bool = False,
    ) -> Written:
        ours, locale = self._catalogue, canonical(locale)
        theirs = Catalogue(existing) if existing and existing.strip() else ours
        xml, merge = theirs.xml, XmlMerge(ours.xml, theirs.xml, _VOCABULARY)
        foreign = is_foreign(theirs.locale, locale) or (theirs is ours and ours.locale is None)
        blocks = {block.id: block for block in self.blocks if block.id in outputs}
        for name, context in ours.contexts.items():
            merge.pair(context, theirs.contexts.get(name))
        for key, message in theirs.messages.items():
            if key in ours.messages and ours.messages[key].context == message.context:
                merge.pair(ours.messages[key].element, message.element)
            if key in blocks:
                merge.splices += self._edits(theirs, blocks[key], outputs[key], locale, foreign)
            elif prune and key not in ours.messages:
                merge.splices.append(xml.remove(message.element))
            elif foreign:
                merge.splices += cleared(xml, message, len(numerus(locale).written))
        for key, block in blocks.items():
            if key not in theirs.messages:
                element = ours.messages[key].element
                edits = self._edits(ours, block, outputs[key], locale, foreign=True)
                # A relative location would shift those of the messages after it.
                for location in element.find_all("location"):
                    if location.attributes.get("line", "").startswith(("+", "-")):
                        edits.append(ours.xml.remove(location))
                merge.add(element, edits)
        if not stands_for(theirs.locale, locale):
            merge.splices += xml.set_attributes(
                xml.root, {"language": code_for(locale).replace("-", "_")}
            )
        return merge.written()

    def _edits(
        self, catalogue: Catalogue, block: Block, output: Output, locale: str, foreign: bool
    ) -> list[Splice]:
        ours, message = self._catalogue.messages[block.id], catalogue.messages[block.id]
        found = None if foreign else self._found(catalogue, block.id, locale)
        if found and (found.runs, found.draft) == (output.runs, output.draft):
            return []
        forms = [
            form(output.runs, c) for c in (numerus(locale).written if ours.is_plural else ["other"])
        ]
        if output.machine:
            forms = [with_accelerator(form(block.source), runs) for runs in forms]
        texts = [render(runs, self._syntaxes[block.id]) for runs in forms]
        afresh = foreign or output.machine
        return translated(catalogue, message, ours, texts, draft=output.draft, afresh=afresh)


def _guessed_indexes(count: int) -> dict[str, int]:
    """For a file that does not name its language."""
    usual = {2: ("one", "other"), 3: ("one", "few", "many")}.get(count, CATEGORIES[-count:])
    return {name: index for index, name in enumerate(usual)}
