"""Angular's control flow, and the choices of an ICU message, as they stand in a template's text."""

import re
from collections.abc import Iterator

_CONDITION = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
_SIGN = re.compile(r"@(?:if|for|switch|defer|let)\b|,\s*+(?:plural|select)\s*+,")
_TOKEN = re.compile(
    rf"""(?P<code><(?P<element>script|style|pre|code)\b|<!--)
      | \{{\{{[^{{}}]*+\}}\}}
      | (?P<block>@(?:else\s++if|if|else|for|empty|switch|case|default|defer|placeholder|loading
          |error)\s*+(?:{_CONDITION}\s*+)?\{{)
      | (?P<alone>@let\s++\w++\s*+=[^;@]*+;|@case\s*+{_CONDITION})
      | (?P<choice>\{{[^{{}},<>]{{1,200}}+,\s*+(?:plural|select)\s*+,)
      | [{{}}]""",
    re.VERBOSE,
)
_SELECTOR = re.compile(r"\s*+(?:offset:\d++\s*+)?[^\s{}<>]++\s*+\{")


def statements(text: str) -> Iterator[tuple[int, int]]:
    """The spans that open or close a block, in no order. One that is never closed is text."""
    opened: list[tuple[str, tuple[int, int]]] = []
    position = 0 if _SIGN.search(text) else len(text)
    while True:
        if opened and opened[-1][0] == "choice" and (branch := _SELECTOR.match(text, position)):
            opened.append(("block", branch.span()))
            position = branch.end()
        if not (token := _TOKEN.search(text, position)):
            return
        position = token.end()
        if token["code"]:
            end = text.find(f"</{token['element']}" if token["element"] else "-->", position)
            position = len(text) if end < 0 else end
        elif token["alone"]:
            yield token.span()
        elif token.lastgroup or token[0] == "{":
            opened.append((token.lastgroup or "", token.span()))
        elif token[0] == "}" and opened:
            kind, opener = opened.pop()
            yield from (opener, token.span()) if kind else ()
