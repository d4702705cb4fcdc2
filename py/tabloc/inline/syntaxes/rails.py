"""Ruby's i18n gem. Date formats are strftime, and pages fill in `{{name}}` themselves."""

import re
from types import MappingProxyType

from tabloc.inline.kinds import Tokens
from tabloc.inline.syntax import Syntax

_is_validation = re.compile(
    r"(?:active(?:record|model)\.)?errors\.(?:messages|attributes|models)\."
).match


class Rails(Syntax):
    name = "rails"
    label = "Rails"
    needs_plural_rules = True
    zero_is_exact = True
    ignores_unused_names = True
    tokens = Tokens.RUBY | Tokens.TAGS
    borrowed = Syntax.borrowed | Tokens.DOUBLE_BRACES
    unescapable = Tokens.RUBY
    falls_back_to_other = True
    manifests = MappingProxyType(
        {
            "Gemfile": r"""gem\s+["'](?:rails|i18n|rails-i18n)["']""",
            "package.json": r'"i18n-js"\s*:',
        }
    )
    sign = r"%\{\w"

    def always_given(self, key: str) -> tuple[str, ...]:
        if _is_validation(key):
            return ("model", "attribute", "value")
        return ("model",) if key.startswith("helpers.submit.") else ()


SYNTAX = Rails()
