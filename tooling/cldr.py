"""Write the part of CLDR that Tabloc needs, so that Babel's 30 MB stay out of the tab."""

import json
import re
from pathlib import Path
from typing import Any

from babel import Locale, localedata
from babel.core import get_global, parse_locale
from babel.plural import PluralRule

OUTPUT = Path(__file__).resolve().parent.parent / "py" / "tabloc" / "model" / "cldr.json"
# ISO 639-3 codes that translation platforms use and CLDR has no name for: code, script and name.
# Not all of the standard, in which `app`, `api` and most slips of the finger are languages.
MORE_LANGUAGES = Path(__file__).with_name("more_languages.tsv")
CATEGORIES = ("zero", "one", "two", "few", "many", "other")
FRACTIONS = ("1.5", "2.5", "0.5", "10.1", "0.1", "0.2", "0.3")
# CLDR's name for each of `model.figures.UNITS`.
UNITS = {
    **{"mg": "mass-milligram", "g": "mass-gram", "kg": "mass-kilogram"},
    **{"mm": "length-millimeter", "cm": "length-centimeter", "m": "length-meter"},
    **{"km": "length-kilometer", "m²": "area-square-meter", "m³": "volume-cubic-meter"},
    **{"ml": "volume-milliliter", "km/h": "speed-kilometer-per-hour"},
    **{"kW": "power-kilowatt", "kWh": "energy-kilowatt-hour"},
    **{"MB": "digital-megabyte", "GB": "digital-gigabyte", "TB": "digital-terabyte"},
    **{"°C": "temperature-celsius", "°F": "temperature-fahrenheit"},
}


def describe(rule: PluralRule) -> dict[str, Any]:
    """A rule as a table: one digit, the index of its category, for each of 0 to 1000."""
    beyond: dict[str, list[str]] = {}
    for number in ("1000000", "2000000", *FRACTIONS):
        beyond.setdefault(rule(float(number)), []).append(number)
    return {
        "categories": [name for name in CATEGORIES if name in rule.tags or name == "other"],
        "table": "".join(str(CATEGORIES.index(rule(n))) for n in range(1001)),
        "millions": rule(1_000_000),
        "beyond": {name: numbers[:2] for name, numbers in beyond.items()},
    }


def plural_data(locales: dict[str, Locale]) -> dict[str, Any]:
    indexes: dict[str, int] = {}
    rules: list[dict[str, Any]] = []

    def index(rule: PluralRule) -> int:
        spelling = repr(sorted(rule.rules.items()))
        if spelling not in indexes:
            indexes[spelling] = len(rules)
            rules.append(describe(rule))
        return indexes[spelling]

    # Babel answers "other" alone for a language that CLDR has no rules for; two forms are likelier.
    inherited = localedata.load("root")["plural_form"]
    unruled = {code for code, locale in locales.items() if locale.plural_form is inherited}
    plurals = {
        code.replace("_", "-"): [index(locale.plural_form), index(locale.ordinal_form)]
        for code, locale in locales.items()
        if code not in unruled
    }
    plurals[""] = [index(locales["en"].plural_form), index(locales["de"].ordinal_form)]
    return {"rules": rules, "plurals": plurals}


def _visible(pattern: str) -> str:
    """A cell takes its direction from its paragraph."""
    return re.sub("[\u200e\u200f\u061c]", "", pattern)


def figure_style(locale: Locale) -> tuple[Any, ...]:
    """The fields of `model.figures._Conventions`, for Latin digits."""
    symbols = locale.number_symbols["latn"]
    money, percent = locale.currency_formats["standard"], locale.percent_formats[None]
    date = re.sub(r"%\((\w+)\)s", r"{\1}", locale.date_formats["short"].format)
    date = re.sub(r"\{y+\}", "{y}", date)
    is_numeric = set(re.findall(r"\{(\w+)\}", date)) <= {"y", "M", "MM", "d", "dd"}
    return (
        symbols["decimal"],
        symbols["group"],
        symbols["minusSign"],
        min(locale.decimal_formats[None].grouping[1], 3),
        _visible(f"{percent.prefix[0]}#{percent.suffix[0]}"),
        _visible(f"{money.prefix[0]}#{money.suffix[0]}"),
        _visible(f"{money.prefix[1]}#{money.suffix[1]}"),
        _visible(date) if is_numeric else "{y}-{MM}-{dd}",
    )


def own_units(locale: Locale) -> dict[str, str]:
    """The symbols that a language does not share, unless they change with the number."""
    found = {}
    for symbol, name in UNITS.items():
        forms = locale._data["unit_patterns"].get(name, {}).get("short", {})
        patterns = {_visible(forms[key]).replace("{0}", "#") for key in CATEGORIES if key in forms}
        pattern = patterns.pop() if len(patterns) == 1 else symbol
        if "-" not in pattern and pattern.strip("# \xa0\u202f").lower() != symbol.lower():
            found[symbol] = pattern
    return found


def figure_data() -> dict[str, Any]:
    """A region or script is listed only where it differs from what a look-up would find next."""
    styles: dict[tuple[Any, ...], int] = {}
    places: dict[str, int] = {}
    units: dict[str, dict[str, str]] = {}
    for code in sorted(localedata.locale_identifiers(), key=lambda c: (c.count("_"), c)):
        locale = Locale.parse(code)
        if locale.variant or code == "root":
            continue
        name = code.replace("_", "-")
        wider = (f"{locale.language}-{locale.script}", locale.language)
        index = styles.setdefault(figure_style(locale), len(styles))
        if index != next((places[c] for c in wider if c in places), None):
            places[name] = index
        if (own := own_units(locale)) != next((units[c] for c in wider if c in units), {}):
            units[name] = own
    return {"figure_styles": list(styles), "figure_locales": places, "units": units}


def collect() -> dict[str, Any]:
    english = Locale("en")
    codes = sorted(code for code in localedata.locale_identifiers() if "_" not in code)
    locales = {code: Locale.parse(code) for code in codes}
    languages = {
        code: name for code, name in english.languages.items() if code in locales or len(code) == 2
    }
    more = [line.split("\t") for line in MORE_LANGUAGES.read_text(encoding="utf-8").splitlines()]
    likely = {
        code.replace("_", "-"): parse_locale(full)[2]
        for code, full in get_global("likely_subtags").items()
        if code.split("_")[0] in english.languages
    } | {code: script for code, script, _ in more}
    return {
        "languages": languages,
        "rare_languages": {
            code: name
            for code, name in english.languages.items()
            if code not in languages and "_" not in code and code not in ("und", "mul", "zxx")
        }
        | {code: name for code, _, name in more},
        "own_names": {
            name.casefold(): code
            for code, locale in reversed(locales.items())
            if (name := locale.languages.get(code))
        },
        "regions": dict(english.territories),
        "scripts": dict(english.scripts),
        "likely_scripts": likely,
        **plural_data({**locales, "pt_PT": Locale("pt", "PT")}),
        **figure_data(),
    }


def main() -> None:
    text = json.dumps(collect(), ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    OUTPUT.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
