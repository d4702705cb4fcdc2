"""A sample number in place of a plural's count, so that a service writes the form for it."""

import re
import unicodedata

from tabloc.lazy_patterns import lazy_pattern

_NUMBER = lazy_pattern(r"(?<!<)(?<!</)(?<!\d)\d+(?:['’ \u00a0\u202f]\d{3}(?!\d)|[.,٫٬]\d+)*")


def sample_for(plural: str, text: str) -> str:
    """One of the form's numbers that the text does not hold already, or ""."""
    numbers = re.findall(r"[0-9]+(?:\.[0-9]+)?(?![\w.])", plural.partition(":")[2])
    held = {_digits(match[0]) for match in _NUMBER.finditer(text)}
    free = [number for number in numbers if _digits(number) not in held]
    # "0 files" tends to come back as "no files".
    return next((number for number in free if number != "0"), free[0] if free else "")


def with_sample(text: str, sample: tuple[int, str] | None) -> str:
    return text.replace(f"<{sample[0]}/>", sample[1]) if sample else text


def with_count(answer: str, sample: tuple[int, str] | None) -> str:
    """The code back in the number's place, however the language writes its digits."""
    if not sample:
        return answer
    found = [match for match in _NUMBER.finditer(answer) if _digits(match[0]) == _digits(sample[1])]
    if len(found) != 1:
        return answer
    return f"{answer[: found[0].start()]}<{sample[0]}/>{answer[found[0].end() :]}"


def _digits(number: str) -> str:
    return "".join(str(unicodedata.decimal(digit)) for digit in number if digit.isdecimal())
