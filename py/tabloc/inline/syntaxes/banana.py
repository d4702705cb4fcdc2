"""banana-i18n: MediaWiki's messages, but one with a template or a tag has backslash escapes."""

from dataclasses import dataclass, replace
from types import MappingProxyType

from tabloc.inline.kinds import Tokens
from tabloc.inline.strings import Grammar, parse, render
from tabloc.inline.syntaxes.mediawiki import MediaWiki
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.runs import Choice, Runs

_RESERVED = "\\$<|{}"
# Noncharacters stand for them while wikitext is parsed or rendered.
_HIDE = {ord(sign): 0xFDD0 + place for place, sign in enumerate(_RESERVED)}
_SHOW = {hidden: sign for sign, hidden in _HIDE.items()}
_ESCAPE = {hidden: f"\\{chr(sign)}" for sign, hidden in _HIDE.items()}
_ESCAPED = lazy_pattern(r"\\(.)")


def _has_escapes(text: str) -> bool:
    return "{{" in text or "<" in text


def _mapped(runs: Runs, table: dict[int, int], in_codes: dict[int, str]) -> Runs:
    return tuple(
        run.translate(table)
        if isinstance(run, str)
        else replace(run, variants=tuple((k, _mapped(f, table, in_codes)) for k, f in run.variants))
        if isinstance(run, Choice)
        else replace(run, data=run.data.translate(in_codes))
        for run in runs
    )


@dataclass(frozen=True, slots=True)
class _BananaGrammar:
    wikitext: Grammar

    def parse(self, text: str) -> Runs:
        if _has_escapes(text):
            text = _ESCAPED.sub(lambda match: match[1].translate(_HIDE), text)
        return _mapped(parse(text, self.wikitext), _SHOW, _ESCAPE)

    def render(self, runs: Runs) -> str:
        hidden = render(_mapped(runs, _HIDE, {}), self.wikitext)
        plain = hidden.translate(_SHOW)
        return hidden.translate(_ESCAPE) if _has_escapes(plain) else plain


class Banana(MediaWiki):
    name = "banana-i18n"
    label = "banana-i18n"
    form_separator = ""
    found_in = ()
    dialect_of = MediaWiki.name
    manifests = MappingProxyType({"package.json": r'"(?:vue-)?banana-i18n"\s*:'})

    def grammar(self, source: str, usual: Tokens) -> Grammar:
        grammar = super().grammar(source, usual)
        return grammar if isinstance(grammar, Tokens) else _BananaGrammar(grammar)


SYNTAX = Banana()
