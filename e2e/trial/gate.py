"""Gives people's interface strings to the gate as answers: `python -m e2e.trial.gate CLONES`.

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
from tabloc.inline.validate import problems
from tabloc.model.locales import checked, language
from tabloc.model.runs import plain_text

TEXTS_IN_A_FILE = 60
FILES = """
 louislam+uptime-kuma 6398a958 src/lang/en.json src/lang/@.json
 actualbudget+translations 3bb868ac en.json @.json
 lukevella+rallly c629b314 apps/web/public/locales/en/app.json apps/web/public/locales/@/app.json
 GeopJr+Tuba 8fa489ca po/dev.geopjr.Tuba.pot po/@.po
 TracksApp+tracks 45905867 config/locales/en.yml config/locales/@.yml
 Kunzisoft+KeePassDX e94bf930 app/src/main/res/values/strings.xml app/**/values-@/strings.xml
"""


def pairs_in(source, data, locale):
    found = source.read_translation(data, locale)
    texts = ((block, found.get(block.id)) for block in source.blocks)
    return [(block, text.runs) for block, text in texts if text and not text.draft]


def texts_of(clone, commit, source_path, pattern):
    def git(*arguments):
        return subprocess.run(["git", "-C", clone, *arguments], capture_output=True).stdout

    source = read_document(git("show", f"{commit}:{source_path}"), ReadOptions(source_path))
    for path in git("ls-tree", "-r", "--name-only", commit).decode().splitlines():
        if not (named := expression(pattern).fullmatch(path)):
            continue
        try:
            locale = checked(named[1].replace("-r", "-"))
            pairs = pairs_in(source, git("show", f"{commit}:{path}"), locale)
        except TablocError:
            continue
        yield from sampled(pairs, locale)


def sampled(pairs, locale):
    pairs = [(b, runs) for b, runs in pairs if is_prose(b.source) and runs != b.source]
    if language(locale) != "en":
        for block, runs in random.Random(1).sample(pairs, min(TEXTS_IN_A_FILE, len(pairs))):
            yield block, runs, locale


def main(clones):
    gate, counts, locales = Gate(), Counter(), set()
    for name, commit, source, pattern in map(str.split, FILES.strip().splitlines()):
        for block, runs, locale in texts_of(clones.format(name=name), commit, source, pattern):
            counts["strings"] += 1
            locales.add(locale)
            if cause := gate.text(block, runs, "en", locale):
                by = "signs"
                if problems(block.source, runs, locale, block.syntax):
                    by = "broken" if breakages(block, runs, locale) else "a person's liberty"
                counts[f"refused: {by}"] += 1
                print(name, locale, by, cause[:70], repr(plain_text(runs)[:60]), sep=" | ")
    print(len(locales), "locales", *sorted(counts.items()), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1])
