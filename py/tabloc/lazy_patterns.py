"""Patterns that are compiled when first used. Wide ranges of Unicode take milliseconds each."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, cast


class _LazyPattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if not callable(getattr(re.Pattern, name)) or name.startswith("_"):
            raise AttributeError(name)

        def first_call(*arguments: Any, **keywords: Any) -> Any:
            compiled = getattr(re.compile(self.pattern, self._flags), name)
            # Modules keep the method under a name of their own, so it is changed in place.
            cast(Any, method).__setstate__((compiled, (), None, None))
            return compiled(*arguments, **keywords)

        method = self.__dict__[name] = partial(first_call)
        return method


def lazy_pattern(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """It has a pattern's methods and `pattern`, but the functions of `re` do not take it."""
    return cast(re.Pattern[str], _LazyPattern(pattern, flags))
