""".NET's `String.Format`, which throws at a brace that is not doubled."""

from dataclasses import dataclass

from tabloc.inline.kinds import BROKEN, GENERAL, Tokens
from tabloc.inline.strings import Grammar, detect, is_icu, parse, render
from tabloc.inline.syntax import Syntax
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.runs import Code, Runs, as_codes

_has_argument = lazy_pattern(r"(?<!\{)(?:\{\{)*+\{[0-9]++[,:}]").search
_LONE_BRACE = lazy_pattern(r"\{\{|\}\}|([{}])")


@dataclass(frozen=True, slots=True)
class _FormatString:
    tokens: Tokens

    def parse(self, text: str) -> Runs:
        def strays(words: str) -> list[tuple[int, Code]]:
            lone = (match for match in _LONE_BRACE.finditer(words) if match[1])
            return [(match.start(), Code("placeholder", BROKEN, match[1])) for match in lone]

        return as_codes(parse(text, self.tokens), strays)

    def render(self, runs: Runs) -> str:
        def doubled(words: str) -> str:
            return _LONE_BRACE.sub(lambda match: match[0][0] * 2, words)

        return render(tuple(doubled(r) if isinstance(r, str) else r for r in runs), self.tokens)


class DotNet(Syntax):
    name = "dotnet"
    label = ".NET"
    tokens = GENERAL & ~Tokens.REFERENCES
    found_in = ()

    def grammar(self, source: str, usual: Tokens) -> Grammar:
        tokens = detect(source, self.tokens)
        if _has_argument(source):
            strict = _FormatString(tokens if "{{" in source else tokens & ~Tokens.DOUBLE_BRACES)
            # Otherwise the app formats it with a library of its own.
            if strict.parse(source) == parse(source, tokens) and not is_icu(source):
                return strict
        return tokens


SYNTAX = DotNet()
