"""vue-i18n from version 9, whose compiler reserves `{`, `}`, `@` and `|`."""

import re
from dataclasses import dataclass
from types import MappingProxyType

from tabloc.inline import pipes
from tabloc.inline.kinds import BROKEN, GENERAL, Tokens
from tabloc.inline.strings import Grammar, detect
from tabloc.inline.syntax import Syntax
from tabloc.inline.tags import TAG, balanced, tag_code
from tabloc.inline.tokens import escaped, scan
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.runs import Code, Run, Runs, as_text, joined, spelled

_LITERAL = r"\{ *'(?P<literal>(?:[^'\\\n]|\\.)*+)' *\}"
_FORM = re.compile(rf"(?:{_LITERAL}|\\.|[^|])*+", re.DOTALL)
_TOKEN = lazy_pattern(
    rf"{_LITERAL}|\\(?P<escaped>[{{}}@|])|(?P<text>\\\\)"
    r"|(?P<brace>%?\{ *(?:[A-Za-z_][\w$-]*+|[0-9]++) *\})"
    r"|(?P<reference>@(?:\.\w++)?:(?:\{[^{}]++\}|[^ {%@|()<]++))"
    rf"|(?P<tag>{TAG})|(?P<stray>[{{}}@])"
)
_LINK = re.compile(r"(@[.\w]*:)([^{].*)", re.DOTALL)
_RESERVED = re.compile(r"\\\\|([{}@|]|\\(?=[{}@|]|\Z))")
_has_special = re.compile(r"[{}@|<&%\\]|://|www\.").search


@dataclass(frozen=True, slots=True)
class _VueGrammar:
    flags: int
    has_modulo: bool
    """The source has version 9's `%{name}`, of which the percent sign is not shown."""

    def parse(self, text: str) -> Runs:
        if not _has_special(text):
            return (text,) if text else ()
        forms, position = [], 0
        while position <= len(text) and (form := _FORM.match(text, position)):
            forms.append(form[0])
            position = form.end() + 1
        return pipes.choice_of(forms, self._form, intervals=False)

    def _form(self, text: str) -> Runs:
        runs: list[Run] = []
        position = 0
        for match in _TOKEN.finditer(text):
            runs += text[position : match.start()], *self._runs(match)
            position = match.end()
        pieces = joined([*runs, text[position:]])
        scanned = (scan(run, self.flags) if isinstance(run, str) else [run] for run in pieces)
        return balanced(run for some in scanned for run in some)

    def _runs(self, match: re.Match[str]) -> Runs:
        kind, spelling = match.lastgroup or "", match[0]
        if kind == "literal":
            sign = match[kind].removeprefix("\\")
            return (sign if len(sign) == 1 else Code("placeholder", "escape", spelling),)
        if kind in ("escaped", "text"):
            return (match[kind],)
        if kind == "brace" and spelling[0] == "%":
            whole = Code("placeholder", "ruby", spelling)
            return (whole,) if self.has_modulo else ("%", Code("placeholder", kind, spelling[1:]))
        if kind == "tag":
            return (tag_code(spelling),)
        return (Code("placeholder", BROKEN if kind == "stray" else kind, spelling),)

    def render(self, runs: Runs) -> str:
        return pipes.spell(runs, self._spelled)

    def _spelled(self, runs: Runs) -> str:
        runs = as_text(as_text(escaped(runs, self.flags), BROKEN), "url")
        parts = [_RESERVED.sub(_literal, r) if isinstance(r, str) else spelled((r,)) for r in runs]
        for index, run in enumerate(runs[:-1]):
            link = isinstance(run, Code) and run.type == "reference" and _LINK.fullmatch(run.data)
            # A link's key runs on to the next space.
            if link and not parts[index + 1].startswith((" ", ")")):
                parts[index] = f"{link[1]}{{'{link[2]}'}}"
        return "".join(parts)


def _literal(match: re.Match[str]) -> str:
    return "{'" + match[1].replace("\\", "\\\\") + "'}" if match[1] else match[0]


class VueI18n(Syntax):
    name = "vue-i18n"
    label = "vue-i18n"
    ignores_unused_names = True
    tokens = Tokens.BRACES | Tokens.TAGS
    borrowed = Syntax.borrowed | Tokens.RUBY
    count_names = ("n", "count")
    parts_at_underscore = False
    plural_advice = (
        "vue-i18n's default rule tells only 0, 1 and more apart, so one form has to fit all larger"
        " numbers. For true plurals, give the app `pluralRules`, and list the forms that they"
        " pick as `plural_forms` for the language."
    )
    manifests = MappingProxyType(
        {
            "package.json": r'"(?:petite-)?vue-i18n"\s*:\s*"(?![~^]?[5-8]\.)'
            r'|"@nuxtjs/i18n"\s*:\s*"(?![~^]?7\.)|"@intlify/(?:core|unplugin-vue-i18n)"'
        }
    )
    sign = r"\{'[@|{}$]'\}|@(?:\.[a-z]+)?:[\w{]|\|(?<!\|\|)[^\n|{]*+(?<![{%])\{ ?(?:n|count) ?\}"

    def signs_in(self, text: str) -> int:
        """A title such as "Settings | Shop" would be cut in half, so its file is another's."""
        count = super().signs_in(text)
        piped = (line for line in text.split("\n") if "|" in line) if count else ()
        return count if "{'" in text or all(map(pipes.is_plural, piped)) else 0

    def grammar(self, source: str, usual: Tokens) -> Grammar:
        borrowed = self.borrowed_by(source)
        if Tokens.ICU in borrowed:  # The app has a compiler of its own.
            return detect(source, GENERAL)
        flags = Tokens.TAGS | borrowed & Tokens.PRINTF
        return _VueGrammar(flags.value, Tokens.RUBY in borrowed)

    def form_order(self, locale: str, source_count: int) -> tuple[str, ...]:
        if source_count > 2:
            return ("=0", "=1", "other")
        return ("=1", "other") if super().form_order(locale, source_count)[1:] else ("other",)

    def has_zero_first(self, count: int) -> bool:
        return count > 2


SYNTAX = VueI18n()
