"""The files that a target's pattern matches, and that the config makes no use of."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from tabloc.model.locales import canonical, is_known, is_locale, language
from tabloc.repository.config import Config, FileRule
from tabloc.repository.folder import CONFIG
from tabloc.repository.layout import SourceFile
from tabloc.repository.patterns import Pattern
from tabloc.repository.tree import FolderTree

_MOST_NAMED = 8
# Countries that often stand for their language, and are no language's code.
_NICKNAMES = {"cn": "zh-CN", "cz": "cs", "dk": "da", "gr": "el", "jp": "ja", "ua": "uk", "vn": "vi"}
# Crowdin spells Serbian in Latin script so.
_NICKNAMES |= dict.fromkeys(("sr-CS", "sr_CS"), "sr-Latn")
# And these are MediaWiki's own.
_NICKNAMES |= {"sr-ec": "sr-Cyrl", "sr-el": "sr-Latn", "cbk-zam": "cbk", "roa-tara": "nap-x-tara"}
_NOTES = "qqq"
"""MediaWiki's name for the file that describes its messages."""
_MANY_LANGUAGES = 30
"""Among so many, even such a word as those below is one."""
# Rare languages have these codes, but a file that is so named is seldom in one.
_WORDS = {"new", "min", "man", "war", "bin", "car", "mag", "bug", "del", "fan", "men", "pro"}
_WORDS |= {"abs", "arb", "ems", "fax", "pov", "sty", "mix", "ish", "bom", "meh"}


class Unlisted(NamedTuple):
    path: str
    rule: FileRule
    spelling: str
    locale: str
    cause: str
    """Why it cannot be listed; empty if it can."""


async def unlisted_files(
    tree: FolderTree, config: Config, files: Sequence[SourceFile]
) -> list[Unlisted]:
    used = {path for file in files for path in (file.path, *file.targets.values())}
    found = []
    for rule in (rule for rule in config.files if rule.target):
        source, target = Pattern(rule.source), Pattern(rule.target)
        owners = {m.stars: f for f in files if f.rule == rule and (m := source.match(f.path))}
        paths = await tree.glob(target)
        spellings = {match.spelling for match in map(target.match, paths) if match}
        words = _WORDS if len(spellings) < _MANY_LANGUAGES else ()
        for path in paths:
            match = target.match(path)
            if path in used or not match or match.stars not in owners:
                continue
            used.add(path)
            locale, cause = _locale_spelled(match.spelling, config, words), ""
            if match.spelling == _NOTES and not locale:
                cause = "it describes the messages, and is no translation"
            elif not locale:
                cause = (
                    f"{match.spelling} is not taken for a language code; if it stands for one, list"
                    f' that, with code = "{match.spelling}" under [locale.LANGUAGE]'
                )
            elif other := owners[match.stars].targets.get(locale):
                cause = f"{other} is the file for {locale}"
            if locale != config.source_locale:
                found.append(Unlisted(path, rule, match.spelling, locale, cause))
    return found


def _locale_spelled(spelling: str, config: Config, words: Collection[str]) -> str:
    if locale := config.locales_by_code.get(spelling) or _NICKNAMES.get(spelling):
        return locale
    has_script = re.match(r"[a-z]{2,3}[-_][A-Za-z]{4}[-_]", spelling)  # A variant follows it.
    is_word = spelling in words or (re.search(r"[a-z]{5}", spelling) and not has_script)
    if (
        is_locale(spelling)
        or spelling in config.all_locales
        or (is_known(spelling) and not is_word)
    ):
        return canonical(spelling)
    has_made_up_region = re.fullmatch(r"[a-z]{2,3}[-_]r?[A-Z]{2,3}", spelling)
    return language(spelling) if has_made_up_region and is_known(language(spelling)) else ""


def with_listed(config: Config, unlisted: Sequence[Unlisted]) -> Config:
    """Each language is added only to the entries that have a file in it."""
    added: dict[FileRule, set[str]] = defaultdict(set)
    settings = dict(config.locale_settings)
    for one in (one for one in unlisted if not one.cause):
        added[one.rule].add(one.locale)
        if canonical(one.spelling) != one.locale:
            settings[one.locale] = replace(config.of(one.locale), code=one.spelling)
    usual = [added[rule] for rule in config.files if rule.locales is None and rule.target]
    everywhere = set.intersection(*usual) if usual else set()
    rules = []
    for rule in config.files:
        new = added[rule] - (everywhere if rule.locales is None else set())
        listed = (*config.locales_of(rule), *sorted(added[rule]))
        rules.append(replace(rule, locales=listed) if new else rule)
    locales = (*config.locales, *sorted(everywhere))
    return replace(config, files=tuple(rules), locales=locales, locale_settings=settings)


def unlisted_notices(unlisted: Sequence[Unlisted]) -> list[str]:
    notices = [f"{one.path} is skipped: {one.cause}." for one in unlisted if one.cause]
    paths = list({(one.rule, one.locale): one.path for one in unlisted if not one.cause}.values())
    if paths:
        more = f" and {len(paths) - _MOST_NAMED} more" if paths[_MOST_NAMED:] else ""
        notices.append(
            f"Skipped, because {CONFIG} does not list the language:"
            f" {', '.join(paths[:_MOST_NAMED])}{more}. `tabloc init` adds it; to leave a file out"
            " without this notice, put it in exclude."
        )
    return notices
