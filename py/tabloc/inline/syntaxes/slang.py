"""slang for Flutter: `$name` or braces, links such as `@:path`, and `@key` for a comment."""

import re
from dataclasses import dataclass
from types import MappingProxyType

from tabloc.inline.kinds import Tokens
from tabloc.inline.strings import Grammar
from tabloc.inline.syntax import Syntax
from tabloc.inline.tags import balanced
from tabloc.inline.tokens import scan
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.runs import Code, Run, Runs, spelled

_PATH = r"\.*\w++(?:\.\w++)*+"
_TOKEN = lazy_pattern(
    r"(?P<escape>\\[${@])"
    rf"|(?P<reference>@:(?:{_PATH}|\{{{_PATH}\}})(?:\(\w++: ?[^()]*+\))?)"
    r"|(?P<open>\$?\{\{?\w++\()(?P<words>[^()]*+)(?P<close>\)\}\}?)",
    re.ASCII,
)
_continues_name = lazy_pattern(r"\w", re.ASCII).match
_continues_path = lazy_pattern(r"\.?\w", re.ASCII).match


@dataclass(frozen=True, slots=True)
class _SlangGrammar:
    flags: int

    def parse(self, text: str) -> Runs:
        runs: list[Run] = []
        position = 0
        for match in _TOKEN.finditer(text):
            runs += scan(text[position : match.start()], self.flags)
            position = match.end()
            if match["open"]:
                runs.append(Code("open", "rich-text", match["open"]))
                runs += *self.parse(match["words"]), Code("close", "rich-text", match["close"])
            else:
                runs.append(Code("placeholder", match.lastgroup or "", match[0]))
        return balanced([*runs, *scan(text[position:], self.flags)])

    def render(self, runs: Runs) -> str:
        """A name or a path gets braces where the words after it would run into it."""
        parts = [run if isinstance(run, str) else spelled((run,)) for run in runs]
        for index, (run, after) in enumerate(zip(runs, [*parts[1:], ""], strict=False)):
            text = parts[index]
            if isinstance(run, str):
                parts[index] = re.sub(r"\$(?=[A-Za-z_{])", r"\\$", text)
            elif text.startswith("@:") and text[-1] not in "})" and _continues_path(after):
                parts[index] = f"@:{{{text[2:]}}}"
            elif re.fullmatch(r"\$\w+", text) and _continues_name(after):
                parts[index] = f"${{{text[1:]}}}"
        return "".join(parts)


class Slang(Syntax):
    name = "slang"
    label = "slang"
    needs_plural_rules = True
    ignores_unused_names = True
    falls_back_to_other = True
    tokens = Tokens.SHELL | Tokens.BRACES | Tokens.DOUBLE_BRACES | Tokens.TAGS
    manifests = MappingProxyType({"pubspec.yaml": r"(?m)^\s+slang(?:_flutter)?\s*:"})
    sign = r"@:\.\w|\$\{\w+\("

    def grammar(self, source: str, usual: Tokens) -> Grammar:
        return _SlangGrammar(self.tokens.value)

    def is_comment(self, key: str) -> bool:
        return key.startswith("@")


SYNTAX = Slang()
