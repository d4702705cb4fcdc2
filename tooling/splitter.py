"""Measures the sentence splitter, and any of its rivals that is installed, on treebanks.

    python -m tooling.splitter [--tuning] [--mistakes] FILE.conllu...

A file's name starts with its language, as in Universal Dependencies. Its sentences are joined into
paragraphs of five. Odd paragraphs are held out: only `--tuning` reads, or shows, the even ones.
"""

import argparse
import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from itertools import accumulate
from pathlib import Path

from tabloc.inline.sentences import split_text

Splitter = Callable[[str, str], Iterable[str]]

_PARAGRAPH = 5
_UNSPACED = ("ja", "zh")
_has_stop = re.compile(r"[.!?…。！？؟।]\W*$").search


def splitters() -> dict[str, Splitter]:
    found: dict[str, Splitter] = {"tabloc": lambda _, text: split_text(text)}
    with suppress(ImportError):
        segmenter = cache(import_module("pysbd").Segmenter)
        found["pysbd"] = lambda language, text: segmenter(language).segment(text)
    with suppress(ImportError):
        found["sentencex"] = import_module("sentencex").segment
    with suppress(ImportError):
        moses = cache(import_module("sentence_splitter").SentenceSplitter)
        found["sentence-splitter"] = lambda language, text: moses(language).split(text)
    return found


def paragraphs(path: Path, *, tuning: bool) -> list[list[str]]:
    """Headings and other lines without a stop are left out: a file has them as blocks."""
    texts = re.findall(r"^# text = (.+)$", path.read_text(encoding="utf-8"), re.MULTILINE)
    texts = list(filter(_has_stop, texts))
    starts = range(0 if tuning else _PARAGRAPH, len(texts), 2 * _PARAGRAPH)
    return [texts[start : start + _PARAGRAPH] for start in starts]


def _ends(pieces: Iterable[str]) -> set[int]:
    """Counted without white space, which some splitters drop."""
    ends = list(accumulate(len("".join(piece.split())) for piece in pieces))
    return set(ends) - set(ends[-1:])


def _places(text: str, ends: set[int]) -> Iterator[str]:
    offsets = [match.end() for match in re.finditer(r"\S", text)]
    for offset in (offsets[end - 1] for end in sorted(ends)):
        yield f"{text[max(offset - 30, 0) : offset]}|{text[offset : offset + 20]}"


def score(split: Splitter, language: str, tests: list[list[str]], *, show: bool) -> Counter[str]:
    counts: Counter[str] = Counter()
    split(language, "Load. Now.")
    for expected in tests:
        text = ("" if language in _UNSPACED else " ").join(expected)
        began = time.process_time_ns()
        pieces = list(split(language, text))
        counts["nanoseconds"] += time.process_time_ns() - began
        right, found = _ends(expected), _ends(pieces)
        counts["ends"] += len(right)
        for kind, ends in (("false", found - right), ("missed", right - found)):
            counts[kind] += len(ends)
            for place in _places(text, ends) if show else ():
                print(f"  {kind}: {place}")
    return counts


def _line(name: str, counts: Counter[str]) -> str:
    right = counts["ends"] - counts["missed"]
    f1 = 2 * right / (2 * right + counts["false"] + counts["missed"])
    return (
        f"{name:32} {counts['ends']:5} ends {counts['false']:4} false {counts['missed']:4} missed"
        f"  F1 {f1:6.1%} {counts['nanoseconds'] / counts['ends'] / 1000:6.0f} µs an end"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--mistakes", action="store_true", help="show Tabloc's, with --tuning")
    options = parser.parse_args()
    for name, split in splitters().items():
        total: Counter[str] = Counter()
        show = options.tuning and options.mistakes and name == "tabloc"
        for path in options.files:
            language = path.name.partition("_")[0]
            try:
                split(language, "")
            except Exception:  # Each library has its own error for this.
                print(f"{name} does not know {language}")
                continue
            counts = score(split, language, paragraphs(path, tuning=options.tuning), show=show)
            print(_line(f"{name} {path.name.partition('-')[0]}", counts))
            total += counts
        print(_line(f"{name}, all", total), end="\n\n")


if __name__ == "__main__":
    main()
