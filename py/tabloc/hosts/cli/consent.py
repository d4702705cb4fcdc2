"""Asks for consent before a key or text goes to a base URL that only tabloc.toml names.

The answer is kept in the user's own settings, since a repository can ship a `.tabloc` folder too.
"""

import os
from contextlib import suppress
from pathlib import Path

import typer

from tabloc.errors import TablocError
from tabloc.hosts.cli.terminal import is_interactive, printable, warn
from tabloc.providers.base import Provider
from tabloc.providers.hosts import stays_on_device
from tabloc.providers.registry import PROVIDERS
from tabloc.repository.folder import CONFIG

TRUSTED = "TABLOC_TRUSTED_URLS"


def environment_key(provider: Provider) -> str:
    return os.environ.get(PROVIDERS[provider.id].key_variable, "").strip()


def needs_consent(provider: Provider) -> bool:
    if provider.base_url == PROVIDERS[provider.id].base_url:
        return False
    if stays_on_device(provider) and not environment_key(provider):
        return False
    trusted = os.environ.get(TRUSTED, "").replace(",", " ").split()
    if provider.base_url in (url.rstrip("/") for url in trusted):
        return False
    with suppress(OSError):
        return _entry(provider) not in _file().read_text("utf-8", "replace").splitlines()
    return True


def get_consent(provider: Provider) -> None:
    url, variable = provider.base_url, PROVIDERS[provider.id].key_variable
    sent = f"your texts and {variable}" if environment_key(provider) else "your texts"
    fact = f"{CONFIG} would send {sent} to {url}"
    if not is_interactive():
        raise TablocError(
            f"{fact}, which you have not agreed to. If you trust that address, pass it as"
            f" --base-url, or put it in {TRUSTED}. Nothing was sent."
        )
    if not typer.confirm(printable(f"{fact}. Allow that from now on?"), err=True):
        raise TablocError("Nothing was sent.")
    remember_consent(provider)


def remember_consent(provider: Provider) -> None:
    try:
        _file().parent.mkdir(parents=True, exist_ok=True)
        with _file().open("a", encoding="utf-8") as file:
            file.write(f"{_entry(provider)}\n")
    except OSError as error:
        warn(f"{_file()}: {error.strerror}. You will be asked about this address again.")


def _entry(provider: Provider) -> str:
    """Agreeing to send one provider's key there is not agreeing to send another's."""
    return f"{provider.id} {provider.base_url}"


def _file() -> Path:
    return Path(typer.get_app_dir("tabloc"), "trusted-urls")
