"""Gives people's translations to the gate as answers: `python -m e2e.trial.gate CLONES`.

`CLONES` is the path of each clone, with `{name}` for `owner+name`.
"""

import random
import subprocess
import sys
from collections import Counter

from e2e.trial.copies import expression
from tabloc.checks.answers.gate import Gate
from tabloc.errors import TablocError
from tabloc.formats.base import ReadOptions
from tabloc.formats.registry import read_document
from tabloc.inline.liberties import breakages
from tabloc.inline.prose import is_prose
from tabloc.inline.segments import Segment
from tabloc.inline.validate import problems
from tabloc.inline.wire import mask, reply_problem
from tabloc.model.locales import checked, language
from tabloc.model.runs import Code, plain_text
from tabloc.tracking.proposal import propose

TEXTS_IN_A_FILE = 60
FILES = """
 louislam+uptime-kuma 6398a958 src/lang/en.json src/lang/@.json
 actualbudget+translations 3bb868ac en.json @.json
 lukevella+rallly c629b314 apps/web/public/locales/en/app.json apps/web/public/locales/@/app.json
 GeopJr+Tuba 8fa489ca po/dev.geopjr.Tuba.pot po/@.po
 TracksApp+tracks 45905867 config/locales/en.yml config/locales/@.yml
 Kunzisoft+KeePassDX e94bf930 app/src/main/res/values/strings.xml app/**/values-@/strings.xml
 conventional-commits+conventionalcommits.org 7d293dc5 content/v1.0.0/index.md */*/index.@.md
"""
MISNAMED = {"index.si.md", "index.pr.md", "index.gr.md"}
"""Their codes are not those of their languages."""


def pairs_in(source, data, locale):
    if not source.options.path.endswith(".md"):
        found = source.read_translation(data, locale)
        texts = ((block, found.get(block.id)) for block in source.blocks)
        return [(block, text.runs) for block, text in texts if text and not text.draft]
    theirs = read_document(data, source.options.of_translation(locale)).blocks
    return [
        (source.blocks[bead.ours[0]], theirs[bead.theirs[0]].source)
        for bead in propose(source.blocks, theirs)
        if len(bead.ours) == len(bead.theirs) == 1 and not bead.doubtful
    ]


def texts_of(clone, commit, source_path, pattern):
    def git(*arguments):
        return subprocess.run(["git", "-C", clone, *arguments], capture_output=True).stdout

    source = read_document(git("show", f"{commit}:{source_path}"), ReadOptions(source_path))
    for path in git("ls-tree", "-r", "--name-only", commit).decode().splitlines():
        if not (named := expression(pattern).fullmatch(path)) or path.split("/")[-1] in MISNAMED:
            continue
        try:
            locale = checked(named[1].replace("-r", "-"))
            pairs = pairs_in(source, git("show", f"{commit}:{path}"), locale)
        except TablocError:
            continue
        pairs = [(b, runs) for b, runs in pairs if is_prose(b.source) and runs != b.source]
        if language(locale) != "en":
            for block, runs in random.Random(1).sample(pairs, min(TEXTS_IN_A_FILE, len(pairs))):
                yield block, runs, locale


def refusal_as_sent(gate, block, runs, locale):
    """A provider sees no address: it has a number for each link, and writes the rest as text."""
    ends = [r for r in block.source if isinstance(r, Code) and r.data.startswith("](")]
    spare = [end for end in ends if end not in runs]
    runs = tuple(
        spare.pop(0)
        if spare and isinstance(r, Code) and r.data[:2] == "](" and r not in ends
        else r
        for r in runs
    )
    masked = mask(Segment(block.source))
    answer = masked.express(runs)
    problem = reply_problem(masked.text, answer, masked.optional, masked.ordered)
    return problem or gate.text(block, masked.restore(answer), "en", locale)


def main(clones):
    gate, counts, locales = Gate(), Counter(), set()
    for name, commit, source, pattern in map(str.split, FILES.strip().splitlines()):
        kind = "prose" if source.endswith(".md") else "strings"
        for block, runs, locale in texts_of(clones.format(name=name), commit, source, pattern):
            counts[kind] += 1
            locales.add(locale)
            if cause := gate.text(block, runs, "en", locale):
                by = "signs"
                if problems(block.source, runs, locale, block.syntax):
                    by = "broken" if breakages(block, runs, locale) else "a person's liberty"
                counts[f"{kind} refused: {by}"] += 1
                print(name, locale, by, cause[:70], repr(plain_text(runs)[:60]), sep=" | ")
            if kind == "prose" and refusal_as_sent(gate, block, runs, locale):
                counts["prose refused as a provider would send it"] += 1
    print(len(locales), "locales", *sorted(counts.items()), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1])
