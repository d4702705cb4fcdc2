"""Fuzzy look-up in the tab: how its time grows with the memory, and what it misses.

    python -m e2e.bench.memory

Both sizes are asked in turn, in one tab, so that the machine's load falls on them alike. The
exhaustive search is RapidFuzz's, outside the tab.
"""

import os
import shutil
import statistics
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from playwright.sync_api import sync_playwright
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from e2e.bench.zipf import Language
from e2e.harness.chromium import Chromium
from e2e.harness.probe import Probe, add_probe
from testkit.sites import SiteServer
from tooling.site.assemble import build_site

SIZES = (10_000, 100_000)
QUERIES = 600
MOST_RATIO = 3
LEAST_RECALL = 0.95
GOOD_MATCH = 75

_SET_UP = """
    import time
    from tabloc.memory.imports import store_tmx
    from tabloc.memory.tmx_reading import TmxContents
    from tabloc.project.memory import opened_memory
    from tabloc.project.project import Project

    opened = {}

    async def look_up(name, text):
        started = time.perf_counter()
        async with opened_memory(opened[name]) as memory:
            matches = await memory.matches((text,), "en", "de")
        return time.perf_counter() - started, matches[0].entry.source[0] if matches else ""
"""
_FILL = """
    project = opened[name] = await Project.open(projects.storage(name))
    units = [((text, "", ""), {"de": text[::-1]}) for text in texts]
    async with project.writing():
        await store_tmx(project.database, TmxContents("bench.tmx", "en", units, 0))
"""
_ASK = "[[await look_up(name, text) for name, text in zip(names, turn)] for turn in turns]"


def score(one: str, other: str) -> int:
    longer = max(len(one), len(other))
    return 100 * (longer - Levenshtein.distance(one.lower(), other.lower())) // longer


def recall(texts: list[str], queries: list[str], answers: list[str]) -> tuple[int, int]:
    """How many good matches were found, of how many. An equally good one counts."""
    lowered = [text.lower() for text in texts]
    found = wanted = 0
    for query, answer in zip(queries, answers, strict=True):
        best, *_ = process.extractOne(
            query.lower(), lowered, scorer=Levenshtein.normalized_similarity
        )
        if score(query, best) >= GOOD_MATCH:
            wanted += 1
            found += score(query, answer) >= score(query, best)
    return found, wanted


def measure(probe: Probe, label: str, language: Language) -> bool:
    probe.run(_SET_UP)
    names = [f"{label}-{size}" for size in SIZES]
    texts, queries, indexing = [], [], []
    for name, size in zip(names, SIZES, strict=True):
        sentences = language.memory(size)
        texts.append([language.spelled(words) for words in sentences])
        queries.append([language.spelled(words) for words in language.queries(sentences, QUERIES)])
        probe.run(_FILL, name=name, texts=texts[-1])
        indexing.append(probe.run("(await look_up(name, 'first'))[0]", name=name))
    turns = probe.run(_ASK, names=names, turns=list(map(list, zip(*queries, strict=True))))
    means, recalls = [], []
    for place, size in enumerate(SIZES):
        seconds, answers = zip(*(turn[place] for turn in turns), strict=True)
        found, wanted = recall(texts[place], queries[place], list(answers))
        means.append(statistics.mean(seconds))
        recalls.append(found / wanted)
        print(
            f"{label}, {size:,} entries: indexed in {indexing[place]:.1f} s;"
            f" look-up {means[-1] * 1000:.1f} ms on average;"
            f" best match found for {found} of {wanted} ({recalls[-1]:.1%})"
        )
    print(f"{label}: ten times the entries take {means[1] / means[0]:.2f} times as long")
    return means[1] <= MOST_RATIO * means[0] and min(recalls) >= LEAST_RECALL


def main() -> int:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if built := os.environ.get("TABLOC_SITE"):
            shutil.copytree(built, folder / "site")
        else:
            build_site(folder / "site")
        add_probe(folder / "site")
        server = SiteServer(folder / "site")
        stack.callback(server.stop)
        chromium = Chromium(stack.enter_context(sync_playwright()), folder / "profile")
        stack.callback(chromium.close)
        probe = Probe(chromium.open(f"{server.url}probe.html"))
        held = [
            measure(probe, "spaced", Language()),
            measure(probe, "unspaced", Language(unspaced=True)),
        ]
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
