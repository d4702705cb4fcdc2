"""MediaWiki: `$1`, `{{PLURAL:…}}`, `{{GENDER:…}}` and links."""

import re
from types import MappingProxyType

from tabloc.inline import pipes
from tabloc.inline.hoisting import lowered
from tabloc.inline.kinds import BROKEN, GENERAL, MalformedError, Tokens
from tabloc.inline.positions import WIKI
from tabloc.inline.strings import Grammar, detect
from tabloc.inline.syntax import Syntax
from tabloc.inline.tags import balanced
from tabloc.inline.tokens import scan
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.runs import Choice, Code, Role, Run, Runs, spelled

_FLAGS = (Tokens.WIKI | Tokens.TAGS).value
_MARK = lazy_pattern(r"\{\{|\}\}|\[\[|\]\]|\|")
_OPENING = lazy_pattern(
    r"\{\{|\[\[|(?P<link>\[(?:https?://|//|\$[1-9])[^\s\[\]]*+ )(?=[^\[\]]++\])"
    r"|(?P<nowiki><nowiki>.*?</nowiki>)"
)
_HEAD = lazy_pattern(r"\s*(PLURAL|GENDER):", re.IGNORECASE)
_EXACT = lazy_pattern(r"\s*([0-9]+=)")
_GENDERS = {1: ("other",), 2: ("male", "female"), 3: ("male", "female", "other")}
_MAX_DEPTH = 20


def _parts(text: str, start: int) -> tuple[list[str], int]:
    """What stands between the pipes of the template or link that opens there, and its end."""
    parts, depth, position = [], 0, start + 2
    for mark in _MARK.finditer(text, start):
        depth += (mark[0] in ("{{", "[[")) - (mark[0] in ("}}", "]]"))
        if depth == 0 or (depth == 1 and mark[0] == "|"):
            parts.append(text[position : mark.start()])
            position = mark.end()
        if depth == 0:
            return parts, position
    raise MalformedError


def _wikitext(spelling: str, role: Role = "placeholder") -> Code:
    return Code(role, "wikitext", spelling)


def _message(text: str, depth: int = 0) -> Runs:
    if depth > _MAX_DEPTH:
        raise MalformedError
    runs: list[Run] = []
    position = 0
    while match := _OPENING.search(text, position):
        runs += scan(text[position : match.start()], _FLAGS)
        if match["nowiki"]:
            runs.append(Code("placeholder", "escape", match[0]))
            position = match.end()
        elif match["link"]:
            position = text.index("]", match.end()) + 1
            words = _message(text[match.end() : position - 1], depth + 1)
            runs += _wikitext(match[0], "open"), *words, _wikitext("]", "close")
        else:
            parts, position = _parts(text, match.start())
            runs += _bracketed(text[match.start() : position], parts, depth + 1)
    return balanced([*runs, *scan(text[position:], _FLAGS)])


def _bracketed(whole: str, parts: list[str], depth: int) -> Runs:
    first, *forms = parts
    if whole[0] == "[" and len(forms) == 1:
        words = _message(forms[0], depth)
        return (_wikitext(f"[[{first}|", "open"), *words, _wikitext("]]", "close"))
    head = _HEAD.match(first)
    if whole[0] == "[" or not head or not forms:
        return (_wikitext(whole),)
    selector = first[head.end() :]
    if head[1].upper() == "GENDER":
        genders = zip(_GENDERS[min(len(forms), 3)], forms, strict=False)
        return (
            Choice("select", selector, tuple((k, _message(f, depth)) for k, f in genders), WIKI),
        )
    exact = [_EXACT.match(form) for form in forms]
    keys = iter(pipes.position_keys(exact.count(None)))
    variants = tuple(
        (found[1] if found else next(keys), _message(form[found.end() if found else 0 :], depth))
        for form, found in zip(forms, exact, strict=True)
    )
    return (Choice("plural", selector, variants, WIKI, "integer"),)


class _Wikitext:
    def parse(self, text: str) -> Runs:
        try:
            return _message(text)
        except MalformedError:
            if _HEAD.search(text):
                return (Code("placeholder", BROKEN, text, "broken PLURAL or GENDER"),)
            return balanced(scan(text, _FLAGS))

    def render(self, runs: Runs) -> str:
        return "".join(self._choice(r) if isinstance(r, Choice) else spelled((r,)) for r in runs)

    def _choice(self, choice: Choice) -> str:
        forms = (key * key.endswith("=") + self.render(form) for key, form in choice.variants)
        name = "GENDER" if choice.kind == "select" else "PLURAL"
        return f"{{{{{name}:{choice.selector}|{'|'.join(forms)}}}}}"


class MediaWiki(Syntax):
    name = "mediawiki"
    label = "MediaWiki"
    tokens = Tokens.WIKI | Tokens.TAGS | Tokens.DOUBLE_BRACES
    borrowed = Tokens.PRINTF | Tokens.BRACES | Tokens.RUBY
    unescapable = Tokens.WIKI
    form_separator = "|"
    manifests = MappingProxyType({"extension.json": '"MessagesDirs"'})
    sign = r"\{\{(?:PLURAL|GENDER|plural|gender):|\$1(?![\d.,])"

    def grammar(self, source: str, usual: Tokens) -> Grammar:
        # translatewiki.net gives `@metadata` to the files of other libraries too.
        if "{{" not in source and self.borrowed_by(source):
            return detect(source, GENERAL | Tokens.WIKI)
        return _Wikitext()

    def tidied(self, runs: Runs) -> Runs:
        return lowered(runs)


SYNTAX = MediaWiki()
