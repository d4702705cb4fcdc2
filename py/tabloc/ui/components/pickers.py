"""Choosing files, languages and providers."""

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

import htpy as h
from markupsafe import Markup

from tabloc.model.locales import common_locales, locale_name
from tabloc.providers.base import ProviderSettings
from tabloc.ui.components.controls import icon_button, select
from tabloc.ui.components.icons import icon

if TYPE_CHECKING:
    from tabloc.providers.registry import ProviderInfo
    from tabloc.store.files import FileRecord

LOCALE_LIST = "known-languages"
LOCAL_ONLY = (
    "Nothing leaves this device",
    "Allows only providers that run on this computer, and turns off spell check.",
)


def picker(label: str, symbol: str, kind: str = "", **attributes: Any) -> h.Element:
    """A button that is a file input. A `data_` attribute names the script that takes the files."""
    chooser = h.input(type="file", **attributes)
    return h.label(class_=["button picker", kind])[icon(symbol), label, chooser]


def file_picker(kind: str = "") -> h.Element:
    return picker("Add files", "plus", kind, multiple=True, data_add_files=True)


def folder_picker() -> h.Element:
    return picker("Add a folder", "folder", webkitdirectory=True, data_add_files=True)


def project_picker() -> h.Element:
    return picker("Import a project", "upload", "quiet", accept=".tabloc,.db", data_add_files=True)


def source_select(
    sources: Iterable["FileRecord"], chosen: int | None, **attributes: Any
) -> h.Element:
    options = [("", "All files"), *((source.id, source.path) for source in sources)]
    return select("file", options, chosen or "", **attributes)


def locale_options(locales: Iterable[str]) -> list[tuple[str, str]]:
    return [(code, locale_name(code)) for code in locales]


def provider_picker(
    chosen: ProviderSettings | None, offered: Iterable["ProviderInfo"]
) -> h.Element:
    providers = [(info.id, info.label) for info in offered]
    if chosen is None:
        providers.insert(0, ("", "Choose a provider…"))
    elif chosen.provider not in dict(providers):
        providers.insert(0, (chosen.provider, f"{chosen.provider} (not available)"))
    return h.div(".provider-picker")[
        select(
            "provider",
            providers,
            chosen.provider if chosen else "",
            id="provider",
            aria_label="Provider",
            data_change="provider.choose",
        ),
        icon_button("sliders", "Model and key", "provider.show", disabled=chosen is None),
        h.span(".hint")[chosen.model] if chosen else None,
    ]


@cache
def locale_list() -> Markup:
    """The suggestions of every input whose `list` is `LOCALE_LIST`."""
    names = sorted((locale_name(code), code) for code in common_locales())
    return Markup(h.datalist(id=LOCALE_LIST)[(h.option(value=n)[code] for n, code in names)])
