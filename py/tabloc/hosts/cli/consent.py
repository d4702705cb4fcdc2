"""Asks for consent before a key or text goes to a base URL that only tabloc.toml names,
and before a key goes to another machine over plain HTTP.

The answer is kept in the user's own settings, since a repository can ship a `.tabloc` folder too.
"""

import os
from contextlib import suppress
from pathlib import Path

import typer

from tabloc.errors import TablocError
from tabloc.hosts.cli.terminal import is_interactive, printable, warn
from tabloc.project.settings import ProjectSettings
from tabloc.providers.base import Provider
from tabloc.providers.hosts import stays_on_device
from tabloc.providers.registry import PROVIDERS, make_provider
from tabloc.providers.urls import is_unencrypted
from tabloc.repository.folder import CONFIG
from tabloc.translator.client import ExposedKeyError

TRUSTED = "TABLOC_TRUSTED_URLS"
PLAIN_HTTP = "TABLOC_PLAIN_HTTP_URLS"


def environment_key(provider: Provider, variable: str | None = None) -> str:
    return os.environ.get(variable or PROVIDERS[provider.id].key_variable, "").strip()


def circumstances() -> object:
    """All that is asked here of the machine. It holds keys, so only a digest of it may be kept."""
    usual = {info.key_variable for info in PROVIDERS.values()}
    names = sorted(name for name in os.environ if name in usual or name.startswith("TABLOC_"))
    agreed = b""
    with suppress(OSError):
        agreed = _file().read_bytes()
    return [(name, os.environ[name]) for name in names], agreed


def key_variable(settings: ProjectSettings, provider: Provider, locale: str) -> str:
    """The variable with the key for this language. No variable serves two addresses.

    A provider's usual variable goes with the project's address for it, else with the provider's
    own, else with the first that a language names. A language with an address has its own too.
    """
    own = f"TABLOC_KEY_{locale.upper().replace('-', '_')}"
    if settings.of(locale).base_url and os.environ.get(own, "").strip():
        return own
    info = PROVIDERS[provider.id]
    chosen = (settings.provider_for(code) for code in ("", *settings.locale_settings))
    urls = [
        other.base_url if other and other.id == provider.id else None
        for other in (one and make_provider(one, need_model=False) for one in chosen)
    ]
    ranked = (urls[0], info.base_url in urls and info.base_url, *urls, provider.base_url)
    is_its_address = next(filter(None, ranked), "") == provider.base_url
    return info.key_variable if is_its_address else own


def needs_consent(provider: Provider, variable: str | None = None) -> bool:
    if provider.base_url == PROVIDERS[provider.id].base_url:
        return False
    if stays_on_device(provider) and not environment_key(provider, variable):
        return False
    return not _is_agreed(provider, TRUSTED, _entry(provider))


def _is_agreed(provider: Provider, variable: str, entry: str) -> bool:
    listed = os.environ.get(variable, "").replace(",", " ").split()
    if provider.base_url in (url.rstrip("/") for url in listed):
        return True
    with suppress(OSError):
        return entry in _file().read_text("utf-8", "replace").splitlines()
    return False


def agree_to_exposure(provider: Provider, key: str) -> bool:
    """Raises unless the key may go over plain HTTP. Naming an address does not agree to that."""
    url, entry = provider.base_url, f"plain-http {_entry(provider)}"
    if not (key and is_unencrypted(url)):
        return False
    if not _is_agreed(provider, PLAIN_HTTP, entry):
        question = f"Your key would go to {url} unencrypted. Allow that from now on?"
        if not (is_interactive() and typer.confirm(printable(question), err=True)):
            raise ExposedKeyError(url, f"put that address in {PLAIN_HTTP}")
        _remember(entry)
    return True


def get_consent(provider: Provider, variable: str) -> None:
    url = provider.base_url
    sent = f"your texts and {variable}" if environment_key(provider, variable) else "your texts"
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
    _remember(_entry(provider))


def _remember(entry: str) -> None:
    try:
        _file().parent.mkdir(parents=True, exist_ok=True)
        with _file().open("a", encoding="utf-8") as file:
            file.write(f"{entry}\n")
    except OSError as error:
        warn(f"{_file()}: {error.strerror}. You will be asked about this address again.")


def _entry(provider: Provider) -> str:
    """Agreeing to send one provider's key there is not agreeing to send another's."""
    return f"{provider.id} {provider.base_url}"


def _file() -> Path:
    return Path(typer.get_app_dir("tabloc"), "trusted-urls")
