"""Generated edits get the same answers in a repository that never has memos."""

import json
import os
import random
import shutil
from pathlib import Path

import polib
import pytest
import yaml
from lxml import etree

SEEDS = range(*map(int, os.environ.get("MEMO_SEEDS", "0 4").split()))
ROUNDS = int(os.environ.get("MEMO_ROUNDS", "5"))
NAMES = ("red", "green", "blue", "black", "white", "brown")
WORDS = {
    "en": "Open the {} folder now",
    "de": "Öffnen Sie jetzt den Ordner {}",
    "pl": "Otwórz teraz folder {}",
    "de-AT": "Öffnen Sie jetzt die Mappe {}",
}
CONFIG = """source_locale = "en"
locales = ["de", "de-AT", "pl"]
glossary = "terms.csv"
ignore = []
[provider]
name = "openai"
model = "m"
base_url = "{url}"
[[files]]
source = "en/*.{suffix}"
target = "{{locale}}/*.{suffix}"
syntax = "{syntax}"
"""


class I18next:
    """A format holds texts, plurals as dictionaries, and lists."""

    suffix, syntax, count = "json", "i18next", "{{count}}"

    def load(self, text):
        texts = {}
        for key, value in json.loads(text).items():
            stem, _, form = key.partition("_")
            if form and isinstance(texts.get(stem, {}), dict):
                texts.setdefault(stem, {})[form] = value
            else:
                texts[key] = value
        return texts

    def dump(self, texts, locale):
        flat = {}
        for key, value in texts.items():
            is_plural = isinstance(value, dict)
            flat |= {f"{key}_{form}": value[form] for form in value} if is_plural else {key: value}
        return json.dumps(flat, ensure_ascii=False, indent=2) + "\n"


class Rails:
    suffix, syntax, count = "yml", "rails", "%{count}"

    def load(self, text):
        return next(iter(yaml.safe_load(text).values())) or {}

    def dump(self, texts, locale):
        return yaml.safe_dump({locale: texts}, allow_unicode=True, sort_keys=False)


class Android:
    suffix, syntax, count = "xml", "android", "%d"

    def load(self, text):
        read = {
            "string": lambda node: node.text,
            "plurals": lambda node: {item.get("quantity"): item.text for item in node},
            "string-array": lambda node: [item.text for item in node],
        }
        return {node.get("name"): read[node.tag](node) for node in etree.XML(text.encode())}

    def dump(self, texts, locale):
        root = etree.Element("resources")
        for key, value in texts.items():
            tag = {str: "string", dict: "plurals", list: "string-array"}[type(value)]
            node = etree.SubElement(root, tag, name=key)
            if tag == "string":
                node.text = value
            for item in value if tag == "string-array" else ():
                etree.SubElement(node, "item").text = item
            for form in value if tag == "plurals" else ():
                etree.SubElement(node, "item", quantity=form).text = value[form]
        return etree.tostring(root, encoding="unicode", pretty_print=True)


class Gettext:
    """The key is the message, so the source's words stand in a comment."""

    suffix, syntax, count = "po", "gettext", "%d"

    def load(self, text):
        return {
            entry.msgid.split()[1]: entry.msgstr_plural or entry.msgstr or entry.comment or ""
            for entry in polib.pofile(text)
            if not entry.obsolete
        }

    def dump(self, texts, locale):
        catalog = polib.POFile()
        catalog.metadata = {"Content-Type": "text/plain; charset=UTF-8", "Language": locale}
        for key, value in texts.items():
            entry = polib.POEntry(msgid=f"Show {key} here")
            if isinstance(value, dict):
                entry.msgid_plural = f"Show {key} %d times"
                forms = ["", ""] if locale == "en" else value.values()
                entry.msgstr_plural = dict(enumerate(forms))
            else:
                setattr(entry, "comment" if locale == "en" else "msgstr", "".join(value))
            catalog.append(entry)
        return str(catalog)


class Team:
    """Edits the repository in the current folder."""

    def __init__(self, file_format, chance):
        self.format, self.chance, self.history = file_format, chance, []

    def path(self, locale, part):
        return Path(locale, f"{part}.{self.format.suffix}")

    def texts(self, locale, part):
        path = self.path(locale, part)
        return self.format.load(path.read_text()) if path.exists() else {}

    def put(self, locale, part, changes):
        """None removes a key."""
        texts = {k: v for k, v in (self.texts(locale, part) | changes).items() if v is not None}
        Path(locale).mkdir(exist_ok=True)
        self.path(locale, part).write_text(self.format.dump(texts, locale))

    def value(self, kind, locale, word):
        text = WORDS[locale].format(word)
        if kind is dict:
            forms = ("one", "few", "many", "other") if locale == "pl" else ("one", "other")
            return {form: f"{text} {self.format.count} {form}" for form in forms}
        return [f"{text} {name}" for name in NAMES[:3]] if kind is list else text

    def start(self, url):
        own = {name: getattr(self.format, name) for name in ("suffix", "syntax")}
        Path("tabloc.toml").write_text(CONFIG.format(url=url, **own))
        Path("terms.csv").write_text("en,de\ncheese,Käse\n")
        kinds = dict(zip(NAMES, (str, str, str, str, dict, list), strict=True))
        for locale in ("en", "de", "pl"):
            for part in "ab":
                texts = {part + n: self.value(kind, locale, part + n) for n, kind in kinds.items()}
                self.put(locale, part, dict(list(texts.items())[locale == "pl" :]))
        self.put("de-AT", "a", {"ared": self.value(str, "de-AT", "ared")})

    def source_edits(self):
        part, other = self.chance.sample("ab", 2)
        texts, word = self.texts("en", part), self.chance.choice(NAMES)
        key = self.chance.choice([*texts] or ["gone"])
        old, kind = texts.get(key, "Gone"), self.chance.choice([str, dict, list])

        def put(changes, part=part):
            self.put("en", part, changes)

        return [
            lambda: put({key: self.value(type(old), "en", word)}),
            lambda: put({key: self.value(kind, "en", word)}),
            lambda: put({f"new{word}": self.value(kind, "en", word)}),
            lambda: put({f"new{word}": old}),
            lambda: put({f"new{word}": "12"}),
            lambda: put({other + word: old, "stray": "Nobody"}),
            lambda: put({key: None}),
            lambda: put({key: None, f"{key}2": old}),
            lambda: (put({key: None}), put({key: old})),
            lambda: (put({key: None}), put({key: old}, other)),
            lambda: put({k: v[::-1] for k, v in texts.items() if isinstance(v, list)}),
            lambda: put({k: v[1:] or None for k, v in texts.items() if isinstance(v, list)}),
        ]

    def other_edits(self):
        part, locale = self.chance.choice("ab"), self.chance.choice(["de", "pl", "de-AT"])
        texts, word = self.texts("en", part), self.chance.choice(NAMES)
        key = self.chance.choice([*texts] or ["gone"])

        def swap(old, new):
            Path("tabloc.toml").write_text(Path("tabloc.toml").read_text().replace(old, new))

        def lose_a_line():
            lines = Path("tabloc.lock").read_text().splitlines(keepends=True)
            Path("tabloc.lock").write_text("".join(n for n in lines if f"\t{key}\t" not in n))

        def go_back(*starts):
            old, now = self.chance.choice(self.history), files()
            become(old if not starts else now | {p: old[p] for p in old if p.startswith(starts)})

        return [
            lambda: self.put(locale, part, {key: self.value(type(texts.get(key)), locale, word)}),
            lambda: self.put(locale, part, {key: f"Hand {self.format.count} {word}"}),
            lambda: self.put(locale, part, {key: texts.get(key)}),
            lambda: self.put(locale, part, {key: None}),
            lambda: self.put(locale, part, {"stray": "Niemand"}),
            lambda: self.path(locale, part).unlink(missing_ok=True),
            lambda: Path("terms.csv").write_text(f"en,de\nfolder,Fach{word}\n"),
            lambda: swap('model = "m', 'model = "mm'),
            lambda: swap('"pl"]', '"pl", "fr"]'),
            lambda: swap("ignore = [", f'ignore = ["{key}", '),
            lose_a_line,
            go_back,
            lambda: go_back("en/"),
            lambda: go_back("tabloc.lock"),
        ]

    def edit(self):
        self.history.append(files())
        for _ in range(self.chance.choice([1, 1, 2, 3])):
            edits = self.source_edits() if self.chance.random() < 0.7 else self.other_edits()
            self.chance.choice(edits)()

    def commands(self):
        looking = ["status --frozen", "check", f"check {self.path('de', 'a')}"]
        rare = ["check --accept", "translate --prune", "translate --to pl", "translate --dry-run"]
        chosen = [self.chance.choice(looking), *(c for c in rare if self.chance.random() < 0.06)]
        return [*chosen, "translate"]


def files():
    found = (path for path in Path().rglob("*") if ".tabloc" not in path.parts)
    return {path.as_posix(): path.read_bytes() for path in found if path.is_file()}


def become(wanted):
    for path in files().keys() - wanted.keys():
        Path(path).unlink()
    for path, data in wanted.items():
        Path(path).parent.mkdir(exist_ok=True)
        Path(path).write_bytes(data)


@pytest.mark.parametrize("seed", SEEDS)
def test_memos_change_nothing_that_is_said_sent_or_written(tabloc, server, monkeypatch, seed):
    """Each side keeps its own database, so a difference in it shows when it comes to matter."""
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret-0123456789")
    monkeypatch.setenv("TABLOC_TRUSTED_URLS", server.base_url())
    without, with_memos = Path("without").resolve(), Path("with").resolve()

    def run(command):
        outcomes, before = [], files()
        for side in (without, with_memos):
            monkeypatch.chdir(side)
            become(before)
            for memo in without.glob(".tabloc/*.memo"):
                memo.unlink()
            server.reset()
            ran = tabloc(*command.split(), "--json")
            outcomes.append((*ran, sorted(server.texts), files()))
        assert outcomes[1] == outcomes[0], command

    without.mkdir()
    with_memos.mkdir()
    monkeypatch.chdir(with_memos)
    team = Team((I18next, Rails, Android, Gettext)[seed % 4](), random.Random(seed))
    team.start(server.base_url())
    run("translate")
    run("translate")
    for _ in range(ROUNDS):
        team.edit()
        for command in team.commands():
            run(command)
        if team.chance.random() < 0.1:
            for side in (without, with_memos):
                shutil.rmtree(side / ".tabloc")
