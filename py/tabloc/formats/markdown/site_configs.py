"""Reads a site's layout from its generator's config. Nothing is executed."""

import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import urlsplit

from tabloc.errors import FormatError
from tabloc.formats.json.parser import parse as parse_json
from tabloc.formats.keyed.tree import Node
from tabloc.formats.markdown.site_layout import SiteLayout
from tabloc.formats.text import TextFile
from tabloc.formats.toml.parser import TomlParser
from tabloc.formats.yaml.parser import parse as parse_yaml

_HUGO_SECTIONS = ("hugo", "config", "languages", "module", "permalinks")
_SOURCE_FOLDER = re.compile(r"""(?m)^(?:(?!//).)*?\bsrcDir\s*:\s*(?:["'`]([^"'`$]*)["'`])?""")
_BASE = re.compile(r"""\bbase\s*(?:[,}]|:(?!\s*["']/?["']))""")
# Any rewrite but that of the source language's folder to the root.
_OTHER_REWRITES = re.compile(
    r"""\brewrites\b(?!\s*:\s*\{\s*["'][\w-]+/:(\w+)\*["']\s*:\s*["']:\1\*["']\s*,?\s*\})"""
)


def read_layout(site: str, files: Mapping[str, bytes]) -> SiteLayout | None:
    """`files` are those of the site's configs that it has."""
    readers = {"vitepress": _vitepress, "starlight": _starlight, "mkdocs": _mkdocs, "hugo": _hugo}
    with suppress(FormatError, ValueError):
        return readers[site](files) if site in readers else None
    return None


def _vitepress(files: Mapping[str, bytes]) -> SiteLayout | None:
    return _from_script(files, ".", "", _OTHER_REWRITES)


def _starlight(files: Mapping[str, bytes]) -> SiteLayout | None:
    return _from_script(files, "src", "/content/docs", _BASE)


def _from_script(
    files: Mapping[str, bytes], usual_folder: str, pages_in_it: str, irregularity: re.Pattern[str]
) -> SiteLayout | None:
    """None if `srcDir` is computed."""
    text = b"\n".join(files.values()).decode(errors="replace")
    named = _SOURCE_FOLDER.search(text)
    if named and named[1] is None:
        return None
    irregular = ("",) * bool(irregularity.search(text))
    return SiteLayout((named[1] if named else usual_folder) + pages_in_it, {}, irregular=irregular)


def _members(node: Node | None) -> dict[str, Node]:
    """Hugo's keys are the same in any case."""
    return {str(key).lower(): child for key, child in ((node and node.children) or {}).items()}


def _value(members: Mapping[str, Node], key: str) -> str:
    return (node.text or node.raw) if (node := members.get(key)) else ""


def _has_path(url: str) -> bool:
    """Links from the root then miss the site, or else a theme mends them."""
    return bool(urlsplit(url).path.strip("/"))


def _mkdocs(files: Mapping[str, bytes]) -> SiteLayout:
    config = _members(parse_yaml(next(iter(files.values()))).root)
    docs, plugins = _value(config, "docs_dir") or "docs", _members(config.get("plugins"))
    irregular = ("",) * _has_path(_value(config, "site_url"))
    listed = (_members(plugin).get("i18n") for plugin in plugins.values())
    if not (plugin := plugins.get("i18n") or next(filter(None, listed), None)):
        return SiteLayout(docs, {}, irregular=irregular)
    options = _members(plugin)
    entries = [_members(entry) for entry in _members(options.get("languages")).values()]
    keys = {key: entry for entry in entries if (key := _value(entry, "locale"))}
    default = next((key for key in keys if _value(keys[key], "default").lower() == "true"), "en")
    has_folders = _value(options, "docs_structure") == "folder"
    languages = {key: f"{docs}/{key}" if has_folders else docs for key in (default, *keys)}
    return SiteLayout(docs, languages, default, tuple(k for k in keys if k != default), irregular)


def _hugo_config(files: Mapping[str, bytes]) -> dict[str, Node]:
    config: dict[str, Node] = {}
    for path, data in reversed(list(files.items())):
        name, ending = posixpath.splitext(posixpath.basename(path))
        section, _, language = name.lower().partition(".")
        if ending not in (".toml", ".json", ".yaml", ".yml") or section not in _HUGO_SECTIONS:
            continue
        if ending == ".toml":
            root = TomlParser(TextFile(data)).tree().root
        else:
            root = (parse_json if ending == ".json" else parse_yaml)(data).root
        if not language:
            config |= _members(root) if section in ("hugo", "config") else {section: root}
        elif section in ("hugo", "config", "languages"):
            languages = config.setdefault("languages", Node("", 0, 0, 0))
            languages.children = {**(languages.children or {}), language: root}
    return config


def _hugo(files: Mapping[str, bytes]) -> SiteLayout:
    config = _hugo_config(files)
    content = _value(config, "contentdir") or "content"
    default = _value(config, "defaultcontentlanguage").lower() or "en"
    own = {key: _members(node) for key, node in _members(config.get("languages")).items()}
    languages = {key: _value(own[key], "contentdir") or content for key in own}
    for mount in map(_members, _members(_members(config.get("module")).get("mounts")).values()):
        if _value(mount, "target") == "content" and _value(mount, "lang").lower() in own:
            languages[_value(mount, "lang").lower()] = _value(mount, "source")
    is_default_prefixed = _value(config, "defaultcontentlanguageinsubdir").lower() == "true"
    prefixed = tuple(key for key in own if key != default or is_default_prefixed)
    # A permalink may be made of the title, which is translated.
    irregular = [
        section.strip("/").partition("/")[0]
        for settings in (config, *own.values())
        for key, node in _members(settings.get("permalinks")).items()
        for section in (("",) if key.isdigit() else _members(node) or (key,))
    ]
    if (
        _has_path(_value(config, "baseurl"))
        or any("baseurl" in settings for settings in own.values())
        or any(path.endswith("render-link.html") for path in files)
    ):
        irregular = [""]
    return SiteLayout(content, languages, default, prefixed, tuple(irregular))
