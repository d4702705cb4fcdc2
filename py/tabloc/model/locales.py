"""Locale codes in their many spellings, and what CLDR knows about them."""

import json
import pkgutil
import re
from collections.abc import Collection
from functools import cache, lru_cache
from typing import Any, NamedTuple

from tabloc.errors import TablocError
from tabloc.lazy_patterns import lazy_pattern

_RENAMED = {"iw": "he", "in": "id", "ji": "yi", "jw": "jv", "mo": "ro"}
_EQUIVALENT = {"no": "nb", "tl": "fil"}
_MODIFIERS = {"latin": "Latn", "cyrillic": "Cyrl", "devanagari": "Deva", "arabic": "Arab"}
_LEGACY = {"zh-chs": "zh-Hans", "zh-cht": "zh-Hant"}
_RIGHT_TO_LEFT = {"Adlm", "Arab", "Aran", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa"}
_NAMED_VARIANTS = {"valencia", "tarask", "ijekavsk", "ekavsk", "pinyin", "posix", "polyton"}
_REGISTERS = {"formal", "informal"}
_TAG = lazy_pattern(
    r"([a-z]{2,3})(?:-([A-Z][a-z]{3}))?(?:-([A-Z]{2}|[0-9]{3}))?"
    r"((?:-[a-z0-9]{5,8}|-[0-9][a-z0-9]{3})*(?:-[ux](?:-[a-z0-9]{1,8})+)?)"
)
_COMMON = (
    "af am ar az be bg bn bs ca cs cy da de de-AT de-CH el en en-AU en-CA en-GB en-US eo es es-419 "
    "es-MX et eu fa fi fil fr fr-CA ga gl gu ha he hi hr hu hy id is it ja ka kk km kn ko lo lt lv "
    "mk ml mn mr ms mt my nb ne nl nn pa pl ps pt pt-BR pt-PT ro ru si sk sl sq sr sr-Latn sv sw "
    "ta te th tr uk ur uz vi yo zh-Hans zh-Hant zu"
)


class _Tag(NamedTuple):
    language: str
    script: str = ""
    region: str = ""
    rest: str = ""


@cache
def cldr() -> dict[str, Any]:
    """The tables that `tooling/cldr.py` writes. Read through the loader, so a zip will do."""
    data: dict[str, Any] = json.loads(pkgutil.get_data("tabloc.model", "cldr.json") or b"")
    return data


@lru_cache(maxsize=4096)
def canonical(code: str) -> str:
    """The BCP 47 spelling of a POSIX, Android, Java or carelessly typed code."""
    name, _, modifier = code.strip().lower().partition("@")
    name = re.sub(r"\.(?:utf|iso|euc|koi|cp|gb|big)[\w-]*$", "", name).removeprefix("b+")
    first, *subtags = re.split(r"[-_+]", name)
    if legacy := _LEGACY.get("-".join([first, *subtags])):
        return legacy
    if modifier in _MODIFIERS:
        subtags.insert(0, _MODIFIERS[modifier])
    elif modifier and modifier != "euro":
        subtags.append(modifier)
    result = [_RENAMED.get(first, first)]
    for position, subtag in enumerate(subtags):
        if len(subtag) == 1:
            result += subtags[position:]
            break
        if re.fullmatch(r"r?[a-z]{2}|r[0-9]{3}", subtag):
            result.append((subtag if len(subtag) == 2 else subtag[1:]).upper())
        else:
            result.append(subtag.title() if len(subtag) == 4 and subtag.isalpha() else subtag)
    return "-".join(result)


@lru_cache(maxsize=4096)
def _split(locale: str) -> _Tag:
    code = canonical(locale)
    match = _TAG.fullmatch(code)
    return _Tag(*match.groups("")) if match else _Tag(code.partition("-")[0])


def _is_well_formed(code: str) -> bool:
    tag = _split(code)
    return (
        _TAG.fullmatch(canonical(code)) is not None
        and (not tag.script or tag.script in cldr()["scripts"])
        and (not tag.region or tag.region in cldr()["regions"])
    )


def is_locale(code: str) -> bool:
    """Strict enough to pick a locale out of a file's name: "app" and "de-backup" are none."""
    tag = _split(code)
    variants = re.split(r"-[ux]-", tag.rest)[0].split("-")[1:]
    return (
        tag.language in cldr()["languages"]
        and _is_well_formed(code)
        and all(variant in _NAMED_VARIANTS or variant in _REGISTERS for variant in variants)
    )


def is_known(code: str) -> bool:
    """For a code that was given as one, so rare languages and any variant pass too."""
    return bool(_language_name(language(code))) and _is_well_formed(code)


def checked(code: str) -> str:
    if not is_known(code):
        meant = locale_by_name(code)
        advice = f"Did you mean {meant}?" if meant else "Use one such as de, pt-BR or zh-Hans."
        raise TablocError(f'"{code}" is not a known language code. {advice}')
    return canonical(code)


def language(locale: str) -> str:
    return _split(locale).language


def region(locale: str) -> str:
    return _split(locale).region


def script(locale: str) -> str:
    tag = _split(locale)
    likely: dict[str, str] = cldr()["likely_scripts"]
    regional = likely.get(f"{tag.language}-{tag.region}")
    return tag.script or regional or likely.get(tag.language, "Latn")


def is_rtl(locale: str) -> bool:
    return script(locale) in _RIGHT_TO_LEFT


def sentence_gap(locale: str) -> str:
    """What stands between two sentences."""
    return "" if script(locale) in ("Hans", "Hant", "Jpan") else " "


def usual_language(locale: str) -> str:
    """One code for the languages that go by two, such as `nb` for `no`."""
    code = language(locale)
    return _EQUIVALENT.get(code, code)


def same_language(a: str, b: str) -> bool:
    """Whether a file declared as `a` could be the translation for `b`."""
    one, other = _split(a), _split(b)
    return (
        usual_language(a) == usual_language(b)
        and script(a) == script(b)
        and (one.region == other.region or not one.region or not other.region)
    )


def nearest(wanted: str, held: Collection[str]) -> str:
    """`wanted` if it is held, or else the first in the same language, if there is one."""
    alike = (locale for locale in held if same_language(locale, wanted))
    return wanted if wanted in held else next(alike, "")


def _language_name(code: str) -> str:
    name: str = cldr()["languages"].get(code) or cldr()["rare_languages"].get(code, "")
    return name


def locale_name(locale: str) -> str:
    """In English, such as "Portuguese (Brazil)". An unknown code is its own name."""
    tag = _split(locale)
    name = _language_name(tag.language)
    if not name:
        return locale
    details = (
        cldr()["scripts"].get(tag.script, tag.script),
        cldr()["regions"].get(tag.region, tag.region),
        tag.rest[1:],
    )
    return f"{name} ({', '.join(filter(None, details))})" if any(details) else name


@cache
def _codes_by_name(table: str) -> dict[str, str]:
    return {name.casefold(): code for code, name in cldr()[table].items()}


def _language_by_name(name: str) -> str | None:
    informal = {"farsi": "fa", "bengali": "bn", "slovene": "sl", "mandarin": "zh", "norsk": "no"}
    return _codes_by_name("languages").get(name) or informal.get(
        name, cldr()["own_names"].get(name)
    )


def locale_by_name(name: str) -> str | None:
    """The code for a name in English or in the language itself, with any script or region."""
    name = " ".join(name.casefold().split())
    own = {"简体中文": "zh-Hans", "繁體中文": "zh-Hant", "brazilian portuguese": "pt-BR"}
    if found := own.get(name) or _language_by_name(name):
        return found
    name = re.sub(r"^(simplified|traditional) (chinese)$", r"\2 (\1)", name)
    first, *details = (part.strip() for part in re.split(r"[(,]", name.removesuffix(")")))
    subtags = [_language_by_name(first)]
    for detail in details:
        code = {"uk": "GB", "brasil": "BR"}.get(detail, detail.upper())
        subtags.append(
            _codes_by_name("scripts").get(detail)
            or _codes_by_name("regions").get(detail)
            or (code if code in cldr()["regions"] else None)
        )
    return "-".join(filter(None, subtags)) if all(subtags) else None


def common_locales() -> list[str]:
    return _COMMON.split()
