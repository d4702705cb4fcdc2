"""Writing `tabloc.toml` and its line in `.gitattributes`. Comments and layout are kept."""

import re
from collections.abc import MutableMapping
from dataclasses import asdict
from typing import Any

from tabloc.model.locales import canonical
from tabloc.project.locale_settings import UNSET
from tabloc.providers.base import ProviderSettings
from tabloc.providers.registry import PROVIDERS, make_provider
from tabloc.repository.config import VERSION, Config, FileRule, read_config
from tabloc.repository.folder import CONFIG, LOCK, as_text
from tabloc.tools.steps import DEFAULT_FLOW

ATTRIBUTES = ".gitattributes"

_TEMPLATE = f"""\
# What Tabloc translates, and how. Commit this file and {LOCK}. Keys never go here.
version = {VERSION}
"""


def config_data(config: Config, existing: bytes | None = None) -> bytes:
    """Changes only the values that differ from those in the `existing` file."""
    new, old = _values(config), _values(read_config(existing)) if existing else {}
    if existing and new == old:
        return existing
    import tomlkit  # Slow to import, and seldom needed.

    text = as_text(existing, CONFIG) if existing else _TEMPLATE
    document = tomlkit.parse(text)
    for spelling in document.get("locale", ()):  # [locale.pt_BR] stays as it is spelled.
        for tables in (old["locale"], new["locale"]) if "locale" in old and "locale" in new else ():
            if canonical(spelling) in tables:
                tables[spelling] = tables.pop(canonical(spelling))
    _update(document, old, new)
    text = re.sub(r"\r?\n", "\r\n" if "\r\n" in text else "\n", tomlkit.dumps(document))
    return text.encode()


def _update(table: MutableMapping[str, Any], old: dict[str, Any], new: dict[str, Any]) -> None:
    for key in old.keys() - new.keys():
        table.pop(key, None)
    for key, value in new.items():
        if isinstance(value, dict) and key in table:
            _update(table[key], old.get(key, {}), value)
        elif key == "files" and len(value) == len(old.get(key, ())):
            for entry, before, now in zip(table[key], old[key], value, strict=True):
                _update(entry, before, now)
        elif value != old.get(key):
            table[key] = value


def _values(config: Config) -> dict[str, Any]:
    others = {
        "ignore": list(config.ignore),
        "exclude": list(config.exclude),
        "context": list(config.context),
        "glossary": config.glossary,
        "memory": list(config.memory),
        "style_guide": config.style_guide,
        "local_only": config.local_only,
        "flow": config.flow != DEFAULT_FLOW and [step.to_json() for step in config.flow],
        "provider": config.provider and _provider_values(config.provider),
        "files": [_rule_values(rule) for rule in config.files],
        "locale": {
            locale: {
                key: value for key, value in asdict(own).items() if value != getattr(UNSET, key)
            }
            for locale, own in config.locale_settings.items()
        },
    }
    budget = {} if config.budget is None else {"budget": config.budget}
    languages = {"source_locale": config.source_locale, "locales": list(config.locales)}
    return languages | budget | ({} if config.hints else {"hints": False}) | _given(others)


def _rule_values(rule: FileRule) -> dict[str, Any]:
    return _given(asdict(rule)) | ({} if rule.locales is None else {"locales": list(rule.locales)})


def _provider_values(settings: ProviderSettings) -> dict[str, Any]:
    """The model is spelled out, so that a later release's default changes no recipe."""
    values = asdict(make_provider(settings, need_model=False).settings)
    name = values.pop("provider")
    if values["base_url"] == PROVIDERS[name].base_url:
        del values["base_url"]
    return {"name": name, **_given(values)}


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}


def attributes_data(existing: bytes | None) -> bytes:
    """With the line that lets git merge two branches' locks."""
    return with_union_merge(existing, LOCK, b" linguist-generated")


def with_union_merge(existing: bytes | None, path: str, others: bytes = b"") -> bytes:
    data, name = existing or b"", path.encode()
    if re.search(rb"(?m)^/?%s\s.*\bmerge=" % re.escape(name), data):
        return data
    newline = b"\r\n" if b"\r\n" in data else b"\n"
    gap = newline if data and not data.endswith(b"\n") else b""
    return data + gap + name + b" merge=union" + others + newline
