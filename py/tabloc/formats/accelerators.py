"""The `&` that marks a control's keyboard shortcut in Qt and Windows Forms."""

import re

from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.runs import Code, Runs

# An entity, or the ampersand of "R&D", is no accelerator.
_AMPERSAND = re.compile(r"&&|&#?\w+;|[A-Z]&[A-Z]\b|&(\w)|&")
_ENDING = lazy_pattern(r"(?:\.\.\.|[…:：])?\s*\Z")


def with_accelerator(source: Runs, target: Runs) -> Runs:
    """A machine's text, with exactly one accelerator if its source has one."""
    keys = accelerator_keys(source)
    if len(keys) != 1 or not all(isinstance(run, str | Code) for run in target):
        return target
    runs = list(target)
    texts = {index: run for index, run in enumerate(runs) if isinstance(run, str)}
    placed = False

    def repaired(match: re.Match[str]) -> str:
        nonlocal placed
        if match[1]:
            first, placed = not placed, True
            return match[0] if first else match[1]
        return "&&" if match[0] == "&" else match[0]

    for index, text in texts.items():
        # Providers often read "&File" as "& File".
        text = re.sub(r"\A& (?=\w)", "&", text) if index == 0 else text
        runs[index] = texts[index] = _AMPERSAND.sub(repaired, text)
    if placed or not texts:
        return tuple(runs)
    for wanted in (re.escape(keys[0]), "[a-z]", "[\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u052f]"):
        for index, text in texts.items():
            if letter := re.search(f"(?i)(?<!&){wanted}", text):
                runs[index] = f"{text[: letter.start()]}&{text[letter.start() :]}"
                return tuple(runs)
    # Scripts that are not typed a key at a time show the source's key in brackets.
    index = max(texts)
    runs[index] = _ENDING.sub(lambda end: f"(&{keys[0].upper()}){end[0]}", texts[index], count=1)
    return tuple(runs)


def accelerator_keys(runs: Runs) -> list[str]:
    texts = [run for run in runs if isinstance(run, str) and "&" in run]
    return [key for text in texts for key in _AMPERSAND.findall(text) if key]
