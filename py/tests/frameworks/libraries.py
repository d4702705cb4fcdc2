"""The libraries that judge: an app for each, and how to have it show its messages."""

import gettext
import io
import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

JUDGES = Path(__file__).with_name("judges")
NUMBERS = range(126)
IS_WIDE = bool(os.environ.get("TABLOC_WIDE"))


def output(*command):
    if not (IS_WIDE or shutil.which(command[0])):
        pytest.skip(f"{command[0]} is not installed")
    ran = subprocess.run(command, capture_output=True)
    assert ran.returncode == 0, (ran.stdout + ran.stderr).decode(errors="replace")
    return ran.stdout


def script(*command):
    def lines(keys, paths):
        if command[0] == "node" and not (IS_WIDE or (JUDGES / "node_modules").is_dir()):
            pytest.skip("the npm libraries are not installed: run `make test-setup`")
        files = (f"{locale}={path}" for locale, path in paths.items())
        return output(*command, ",".join(keys), *files).decode().splitlines()

    return lines


def node(library):
    return script("node", JUDGES / "judge.js", library)


def php(library):
    return script("php", JUDGES / "judge.php", library)


def msgfmt(keys, paths):
    for path in paths.values():
        catalogue = gettext.GNUTranslations(io.BytesIO(output("msgfmt", "-c", "-o", "-", path)))
        for key in keys:
            for n in NUMBERS:
                if key == "plain":
                    yield catalogue.pgettext(key, "Page %d here") % n
                else:
                    yield catalogue.npgettext(key, "One file", "%d files", n).replace("%d", str(n))


def hugo(keys, paths):
    languages = "".join(f"[languages.{locale}]\n" for locale in ("en", *paths))
    Path("config.toml").write_text(f'baseURL = "/"\n{languages}')
    Path("layouts").mkdir()
    Path("layouts/index.html").write_text(
        "".join(
            f'{{{{ range seq 0 125 }}}}{{{{ T "{k}" . | safeHTML }}}}\n{{{{ end }}}}' for k in keys
        )
    )
    output("hugo", "--quiet")
    for locale in paths:
        yield from Path("public", locale, "index.html").read_text(encoding="utf-8").splitlines()


class Library(NamedTuple):
    lines: object
    source: str
    target: str
    content: object
    """It has the message `plain`, with a number in it, and the plurals."""
    manifest: tuple = ()
    plurals: tuple = ("files",)
    has_true_plurals: bool = True

    def shown(self, keys, paths):
        """By locale and key, what it shows for each number."""
        lines = list(self.lines(keys, paths))
        assert len(lines) == len(paths) * len(keys) * len(NUMBERS), lines[:5]
        remaining = iter(lines)
        return {(code, key): [next(remaining) for _ in NUMBERS] for code in paths for key in keys}


def package(name):
    return "package.json", json.dumps({"dependencies": {name: "*"}})


def composer(name):
    return "composer.json", json.dumps({"require": {name: "*"}})


JSON = "locales/en.json", "locales/{locale}.json"
WITH_ZERO = "files", "jars"
TEMPLATE = """msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\n"

#, c-format
msgctxt "plain"
msgid "Page %d here"
msgstr ""

#, c-format
msgctxt "files"
msgid "One file"
msgid_plural "%d files"
msgstr[0] ""
msgstr[1] ""
"""

LIGHT = {
    "vue-i18n": Library(
        node("vue-i18n"),
        *JSON,
        {
            "plain": "Page {n} here",
            "files": "One file | {n} files",
            "jars": "No jars|One jar|{n} jars",
        },
        package("vue-i18n"),
        WITH_ZERO,
        has_true_plurals=False,
    ),
    "i18next": Library(
        node("i18next"),
        *JSON,
        {
            "plain": "Page {{n}} here",
            "files_one": "One file",
            "files_other": "{{count}} files",
            "jars_zero": "No jars",
            "jars_one": "One jar",
            "jars_other": "{{count}} jars",
        },
        package("i18next"),
        WITH_ZERO,
    ),
    "formatjs": Library(
        node("formatjs"),
        *JSON,
        {
            "plain": "Page {n} here",
            "files": "{n, plural, one {One file} other {# files}}",
            "jars": "Found {n, plural, =0 {no jars} =1 {one jar} other {# jars}}",
        },
        package("react-intl"),
        WITH_ZERO,
    ),
    "polyglot": Library(
        node("polyglot"),
        *JSON,
        {"plain": "Page %{n} here", "files": "One file |||| %{smart_count} files"},
        package("node-polyglot"),
    ),
    "banana": Library(
        node("banana"),
        *JSON,
        {
            "plain": "Page $1 here",
            "files": "{{PLURAL:$1|One file|$1 files}}",
            "jars": "Found {{PLURAL:$1|0=no jars|one jar|$1 jars}}",
        },
        package("banana-i18n"),
        WITH_ZERO,
    ),
    "gettext": Library(msgfmt, "po/app.pot", "po/{locale}.po", TEMPLATE),
    "java": Library(
        script("java", "-XX:TieredStopAtLevel=1", JUDGES / "Judge.java", "java"),
        "messages.properties",
        "messages_{locale}.properties",
        "plain=Page {0} here\n",
        plurals=(),
    ),
}
HEAVY = {
    "rails": Library(
        script("ruby", "-Eutf-8", JUDGES / "judge.rb", "rails"),
        "config/locales/en.yml",
        "config/locales/{locale}.yml",
        "en:\n  plain: Page %{n} here\n  files:\n    one: One file\n    other: '%{count} files'\n"
        "  jars:\n    zero: No jars\n    one: One jar\n    other: '%{count} jars'\n",
        ("Gemfile", 'gem "rails"\n'),
        WITH_ZERO,
    ),
    "symfony": Library(
        php("symfony"),
        *JSON,
        {
            "plain": "Page %name% here",
            "files": "One file|%count% files",
            "jars": "{0} No jars|one: One jar|more: %count% jars",
        },
        composer("symfony/translation"),
        WITH_ZERO,
    ),
    "laravel": Library(
        php("laravel"),
        *JSON,
        {"plain": "Page :name here", "files": "One file|:count files"},
        composer("laravel/framework"),
    ),
    "hugo": Library(
        hugo,
        "i18n/en.yaml",
        "i18n/{locale}.yaml",
        "plain:\n  other: Page {{ .Count }} here\n"
        "files:\n  one: One file\n  other: '{{ .Count }} files'\n",
        ("config.toml", 'baseURL = "/"\n'),
    ),
}
LIBRARIES = LIGHT | (HEAVY if IS_WIDE else {})
