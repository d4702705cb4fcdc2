"""What a first reading shows about a config: what to write down, and what to leave out."""

import re
from collections.abc import Collection
from dataclasses import replace

from tabloc.inline.syntaxes import GENERAL
from tabloc.project.importing.overlays import base_of
from tabloc.project.project import Project
from tabloc.repository.config import Config
from tabloc.repository.reading import Reading
from tabloc.store.files import Fallback


def with_syntaxes(config: Config, reading: Reading) -> Config:
    """For each entry whose files agree on one."""
    documents = {source.record.path: source.document for source in reading.sources}
    rules = []
    for rule in config.files:
        own = (documents.get(file.path) for file in reading.files if file.rule == rule)
        names = {document.syntax.name for document in own if document and document.blocks}
        is_agreed = len(names) == 1 and GENERAL not in names and not rule.syntax
        rules.append(replace(rule, syntax=names.pop()) if is_agreed else rule)
    return replace(config, files=tuple(rules))


def with_fallbacks(config: Config, project: Project, locales: Collection[str]) -> Config:
    """Says what each of these regional languages is, so that it stays so as its files change."""
    settings = dict(config.locale_settings)
    able = [source for source in project.files.sources() if source.fallback != Fallback.NONE]
    for locale in locales:
        bases = {source.inherits.get(locale, "") for source in able if source.takes(locale)}
        is_open = config.of(locale).fallback == ""
        if (
            is_open
            and len(bases) == 1
            and base_of(locale, config.source_locale, config.all_locales)
        ):
            settings[locale] = replace(config.of(locale), fallback=bases.pop() or False)
    return replace(config, locale_settings=settings)


def without_unreadable(config: Config, reading: Reading, old: Config) -> Config:
    """Less the sources and languages that failed, unless the `old` config has them."""
    failed = {error.path for error in reading.errors}
    kept = {rule.source: old.locales_of(rule) for rule in old.files}
    rules, exclude = [], list(config.exclude)
    for rule in config.files:
        files = [file for file in reading.files if file.rule == rule]
        bad = [file.path for file in files if file.path in failed and rule.source not in kept]
        if bad and len(bad) == len(files):
            continue
        exclude += ("/" + re.sub(r"[][*?\\]", r"\\\g<0>", path) for path in bad)
        broken = {
            locale
            for file in files
            for locale, path in file.targets.items()
            if path in failed and file.path not in bad and locale not in kept.get(rule.source, ())
        }
        locales = tuple(code for code in config.locales_of(rule) if code not in broken)
        rules.append(replace(rule, locales=locales) if broken else rule)
    unused = set(config.locales).difference(old.locales, *map(config.locales_of, rules))
    usual = tuple(code for code in config.locales if code not in unused or not failed)
    if usual != config.locales:
        rules = [replace(rule, locales=None) if rule.locales == usual else rule for rule in rules]
    return replace(config, files=tuple(rules), locales=usual, exclude=tuple(dict.fromkeys(exclude)))
