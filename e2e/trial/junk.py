"""Spoils people's sentences, and gives them to the gate: `python -m e2e.trial.junk CLONES`.

`CLONES` is as for `e2e.trial.gate`, whose projects these are.
"""

import random
import sys
from collections import Counter, defaultdict
from itertools import pairwise

from e2e.trial.gate import FILES, texts_of
from tabloc.checks.answers.gate import Gate
from tabloc.checks.answers.language import strays
from tabloc.checks.answers.shifts import shifted
from tabloc.checks.base import Form, language_of
from tabloc.checks.identifying import is_identifiable, model_code
from tabloc.inline.sentences import split_text
from tabloc.model.blocks import Block
from tabloc.model.locales import language, script

BATCH = 20
AROUND = {
    "fence": "```\n{}\n```",
    "loop": "{0} {0} {0} {0} {0} {0}",
    "runaway": "{}" + " And so the story went on and on." * 200,
    "address": "{} www.offers.example",
    "link": "[{}](/offers)",
    "override": "\u202e{}",
    "markup": '{}<img/src=""/onerror="go()">',
    "preamble": "Here is the translation: {}",
    "afterword": "{}\n\nLet me know if you would like another tone.",
    "refusal": "I'm sorry, but I can't help with that.",
}


def plain_texts(clones):
    """Each source that has no code, with its translations by locale."""
    found = defaultdict(dict)
    for name, commit, source, pattern in map(str.split, FILES.strip().splitlines()):
        for block, runs, locale in texts_of(clones.format(name=name), commit, source, pattern):
            if list(map(type, block.source + runs)) == [str, str]:
                found[block.source[0]][locale] = runs[0]
    return found


def others(locales, locale, *, same_script):
    found = (one for one in locales if language(one) != language(locale))
    return [one for one in found if (script(one) == script(locale)) == same_script]


def spoiled(source, locale, translations, chance):
    text = translations[locale]
    yield from ((kind, pattern.format(text)) for kind, pattern in AROUND.items())
    yield "echo", source
    if len(split_text(source)) >= 3 <= len(pieces := split_text(text)):
        yield "first sentence", pieces[0]
    for kind, same_script in ("other script", False), ("same script", True):
        if fitting := others(translations, locale, same_script=same_script):
            yield kind, translations[chance.choice(fitting)]


def refused_in_call(pairs, asked):
    forms = [Form(*pair, language_of("en"), language_of(asked)) for pair in pairs]
    return strays(dict(enumerate(forms)))


def main(clones):
    gate, chance, made, caught = Gate(), random.Random(1), Counter(), Counter()

    def count(kind, refused, total=1):
        made[kind] += total
        caught[kind] += refused

    def refuses(source, answer, locale):
        return bool(gate.text(Block("", (source,)), (answer,), "en", locale))

    by_locale = defaultdict(list)
    for source, translations in plain_texts(clones).items():
        for locale, text in translations.items():
            by_locale[locale].append((source, text))
            if len(source.split()) >= 6:
                for kind, junk in spoiled(source, locale, translations, chance):
                    count(kind, refuses(source, junk, locale))
    for locale, pairs in by_locale.items():
        alike = others(by_locale, locale, same_script=True)
        alike = [one for one in alike if is_identifiable(model_code(one))]
        for start, end in pairwise(range(0, len(pairs), BATCH)):
            sources, texts = zip(*(call := pairs[start:end]), strict=True)
            count("shift", len(shifted(sources, dict(enumerate(texts[1:])))), BATCH - 1)
            count("a right call", len(refused_in_call(call, locale)), BATCH)
            if alike:
                asked = chance.choice(alike)
                alone = {n for n, pair in enumerate(call) if refuses(*pair, asked)}
                count("a call in another language, by text", len(alone), BATCH)
                together = alone.union(refused_in_call(call, asked))
                count("a call in another language", len(together), BATCH)
    for kind, total in made.items():
        print(f"{kind}: {caught[kind]} of {total}, {caught[kind] / total:.0%}")


if __name__ == "__main__":
    main(sys.argv[1])
