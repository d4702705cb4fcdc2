"""A repository that people have translated in full, as a team has it from week to week."""

import json
import random
import string
from itertools import islice
from pathlib import Path

LOCALES = (  # noqa: SIM905
    "de fr es it pt nl sv da nb fi pl cs sk hu ro hr sl lt lv et tr id ms vi ca eu gl af sq sw"
    " is ga cy mt fil az uz bs lb eo so zu xh yo ha ig mi sm ht jv"
).split()


def weekly_files(texts: int = 2000, languages: int = 50, files: int = 20) -> dict[str, bytes]:
    """By path: tabloc.toml, and `files` JSON files in English and in each language."""
    chance = random.Random(18)
    locales = LOCALES[:languages]
    # Each text is a few words, by their number, so that languages agree in length and sense.
    sentences = [chance.choices(range(3000), k=chance.randint(2, 10)) for _ in range(texts)]
    made = {
        "tabloc.toml": (
            f'source_locale = "en"\nlocales = {json.dumps(locales)}\n\n'
            '[provider]\nname = "pseudo"\n\n'
            '[[files]]\nsource = "locales/en/*.json"\ntarget = "locales/{locale}/*.json"\n'
        ).encode()
    }
    for locale in ["en", *locales]:
        words = [
            "".join(chance.choices(string.ascii_lowercase, k=chance.randint(4, 8)))
            for _ in range(3000)
        ]
        for file in range(files):
            content = {
                f"text{n}": " ".join(words[word] for word in sentence).capitalize()
                + (" {name}" if n % 4 == 0 else "")
                for n, sentence in islice(enumerate(sentences), file, None, files)
            }
            made[f"locales/{locale}/part{file}.json"] = (
                f"{json.dumps(content, indent=2)}\n".encode()
            )
    return made


def write_weekly(root: Path, texts: int = 2000, languages: int = 50, files: int = 20) -> None:
    for path, data in weekly_files(texts, languages, files).items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(data)
