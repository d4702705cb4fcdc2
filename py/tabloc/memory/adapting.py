"""Adapts a translation to a sentence that differs from its source only in numbers or tags."""

import re

from tabloc.inline.plurals import category, has_rules
from tabloc.inline.tags import partners
from tabloc.lazy_patterns import lazy_pattern
from tabloc.memory.fitting import fitted
from tabloc.memory.shapes import shape, stands_for_text, trimmed
from tabloc.model.runs import MARKUP, Code, Run, Runs, joined

_NUMBER = lazy_pattern(r"[0-9]++(?:[.,][0-9]++)*+")
_DIGITS = lazy_pattern(r"[0-9]+")
_ENDINGS = tuple(".!?…。！？")
_LONGEST_COUNT = 15


def outline(runs: Runs) -> str:
    """Equal for two sentences that differ at most in their numbers and tags."""
    if not (len(runs) == 1 and isinstance(runs[0], str)):
        runs = _untagged(_peeled(trimmed(runs))[1])
    return _NUMBER.sub("0", shape(runs)).strip()


def adapted(old_source: Runs, target: Runs, source: Runs, locale: str) -> Runs:
    """() where a number or a tag has no certain place."""
    if not (target := _renumbered(old_source, target, source, locale)):
        return ()
    old_before, old_source, old_after = _peeled(old_source)
    before, source, after = _peeled(source)
    around = set(old_before + old_after) - set(old_source)
    target = trimmed(joined(run for run in target if run not in around))
    old_source, same_source = _without_numbers(old_source), _without_numbers(source)
    if shape(old_source) == shape(same_source):
        runs, whole = fitted(old_source, target, same_source)
    else:
        runs, whole = fitted(_untagged(old_source), _untagged(target), _untagged(same_source))
        runs = _tagged_like(source, runs)
    return joined((*before, *runs, *after)) if whole and runs else ()


def _peeled(runs: Runs) -> tuple[Runs, Runs, Runs]:
    """The tags around the whole sentence and the marks after its end, apart from its words."""
    start, end, closes = 0, len(runs), partners(runs)
    while end - start > 1:
        if closes.get(start) == end - 1:
            start += 1
        elif not _is_mark_after_end(runs[start:end]):
            break
        end -= 1
    return runs[:start], runs[start:end], runs[end:]


def _is_mark_after_end(runs: Runs) -> bool:
    last = runs[-1]
    if not isinstance(last, Code) or last.role != "placeholder" or last.type != MARKUP:
        return False
    return next((run for run in runs[::-1] if isinstance(run, str)), "").endswith(_ENDINGS)


def _is_tag(run: Run) -> bool:
    return isinstance(run, Code) and run.role != "placeholder" and not stands_for_text(run)


def _untagged(runs: Runs) -> Runs:
    return joined(run for run in runs if not _is_tag(run))


def _tagged_like(source: Runs, target: Runs) -> Runs:
    """Tags find their place only around words that the translation has unchanged, and once."""
    runs, closes = list(target), partners(source)
    for start, end in closes.items():
        if end != start + 2 or not isinstance(words := source[start + 1], str):
            return ()
        pattern = re.compile(rf"(?<!\w){re.escape(words)}(?!\w)")
        places = [
            (index, found)
            for index, run in enumerate(runs)
            if isinstance(run, str)
            for found in pattern.finditer(run)
        ]
        if len(places) != 1:
            return ()
        index, found = places[0]
        text = found.string
        runs[index : index + 1] = (
            text[: found.start()],
            *source[start : end + 1],
            text[found.end() :],
        )
    return joined(runs)


def _numbers(runs: Runs) -> list[str]:
    return [number for run in runs if isinstance(run, str) for number in _NUMBER.findall(run)]


def _without_numbers(runs: Runs) -> Runs:
    return tuple(_NUMBER.sub("0", run) if isinstance(run, str) else run for run in runs)


def _groups(number: str) -> tuple[str, ...]:
    """Its digits, whichever separators a language puts between them."""
    return tuple(_DIGITS.findall(number))


def _renumbered(old_source: Runs, target: Runs, source: Runs, locale: str) -> Runs:
    olds, news = _numbers(old_source), _numbers(source)
    if len(olds) != len(news):
        return ()
    before, there = list(map(_groups, olds)), list(map(_groups, _numbers(target)))
    becomes: dict[tuple[str, ...], tuple[str, ...]] = {}
    for old, new in zip(olds, news, strict=True):
        digits = _groups(old)
        if becomes.setdefault(digits, _groups(new)) != _groups(new):
            return ()
        is_there = there.count(digits) == before.count(digits)
        if old != new and not (is_there and _reads_alike(old, new, locale)):
            return ()

    def respelled(found: re.Match[str]) -> str:
        groups = iter(becomes.get(_groups(found[0]), _groups(found[0])))
        return _DIGITS.sub(lambda _: next(groups), found[0])

    return tuple(_NUMBER.sub(respelled, run) if isinstance(run, str) else run for run in target)


def _reads_alike(old: str, new: str, locale: str) -> bool:
    """The words around a count change with its plural form: 21 день, but 25 дней."""
    if _DIGITS.sub("", old) != _DIGITS.sub("", new):
        return False
    if not old.isdigit() or max(len(old), len(new)) > _LONGEST_COUNT or not has_rules(locale):
        return True
    return category(locale, int(old)) == category(locale, int(new))
