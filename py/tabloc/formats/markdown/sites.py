"""The site generators: how each is recognised, and how it names a heading."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple
from unicodedata import category, normalize

SITE_SETTING = "site"
"""Among a page's settings, the generator whose config is nearest to it."""


def _github_slug(text: str) -> str:
    kept = (c for c in text.lower() if c in " -_" or category(c)[0] in "LMN")
    return "".join(kept).replace(" ", "-")


def _hugo_slug(text: str) -> str:
    return "".join(c for c in _github_slug(text.strip()) if category(c)[0] != "M")


def _vitepress_slug(text: str) -> str:
    text = re.sub("[\u0300-\u036f\0-\x1f]", "", normalize("NFKD", text))
    text = re.sub(r"""[\s~`!@#$%^&*()\-_+=\[\]{}|\\;:"'“”‘’<>,.?/]+""", "-", text).strip("-")
    return re.sub(r"^(?=[0-9])", "_", text).lower()


def _mkdocs_slug(text: str) -> str:
    text = normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", text).strip().lower())


class Site(NamedTuple):
    slug: Callable[[str], str]
    repeat_mark: str = "-"
    """Stands before the number of a repeated heading."""
    id_opener: str = ""
    """Starts a heading's own id, if that needs no extension."""
    shows_html: bool = True
    configs: tuple[str, ...] = ()
    plain_configs: tuple[str, ...] = ()
    """Names that other programs use too, which count if the file has `config_sign`."""
    config_sign: str = ""
    further_configs: tuple[str, ...] = ()
    """Files that bear on its addresses, but do not show that it is there."""
    config_folder: str = ""
    """Has more of those, of any name."""
    sign: str = "(?!)"
    """What only its pages contain."""
    by_path: str = ""
    """Matches "kind address" where it looks for a file from the page's own folder, and no other."""

    @property
    def all_configs(self) -> tuple[str, ...]:
        return (*self.configs, *self.plain_configs, *self.further_configs)


_HUGO_CONFIGS = ("hugo", "config/_default/hugo", "config/_default/config")
_HUGO_FORMATS = ("toml", "yaml", "yml", "json")

GITHUB = Site(_github_slug)
SITES = {
    "vitepress": Site(
        _vitepress_slug,
        id_opener="{#",
        configs=tuple(
            f".vitepress/config{end}"
            for end in (".ts", ".mts", ".js", ".mjs", "/index.ts", "/index.mts", "/index.js")
        ),
        further_configs=tuple(f".vitepress/config/shared.{end}" for end in ("ts", "mts", "js")),
    ),
    "docusaurus": Site(
        _github_slug,
        id_opener="\\{#",
        configs=tuple(f"docusaurus.config.{end}" for end in ("js", "ts", "mjs", "cjs")),
        sign=r"""(?m)^import .* from ["']@(?:theme|site|docusaurus)/""",
        # The rest are URLs, which are alike in every language.
        by_path=r"module|field|(?:markdown|bracketed) .*\.(?!html$)\w+$",
    ),
    "mkdocs": Site(
        _mkdocs_slug,
        "_",
        configs=("mkdocs.yml", "mkdocs.yaml"),
        by_path="markdown|bracketed|module",
    ),
    "starlight": Site(
        _github_slug,
        plain_configs=tuple(f"astro.config.{end}" for end in ("mjs", "ts", "mts", "js")),
        config_sign="@astrojs/starlight",
        by_path=r"module|field|(?:markdown|bracketed) .*\.(?!(?:html|mdx?)$)\w+$",
    ),
    "hugo": Site(
        _hugo_slug,
        id_opener="{#",
        shows_html=False,
        configs=(
            *(f"{name}.{end}" for name in _HUGO_CONFIGS for end in _HUGO_FORMATS),
            "archetypes/default.md",
        ),
        sign=r"\{\{[<%] *(?:rel)?ref ",
        by_path="(?!)",  # The languages of a page share its bundle's files.
        plain_configs=tuple(f"config.{end}" for end in _HUGO_FORMATS),
        further_configs=tuple(f"layouts/{f}_markup/render-link.html" for f in ("", "_default/")),
        config_folder="config/_default",
        config_sign=r"""(?m)^[ \t]*"?(?:base(?:URL|url|Url)|defaultContentLanguage)"?[ \t]*[=:]""",
    ),
}


def site_of(settings: Mapping[str, str], text: str) -> Site | None:
    signed = (site for site in SITES.values() if re.search(site.sign, text))
    return SITES.get(settings.get(SITE_SETTING, "")) or next(signed, None)
