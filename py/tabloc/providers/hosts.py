"""The host that receives a provider's text, and whether that is this device."""

from urllib.parse import urlsplit

from tabloc.providers.base import Provider
from tabloc.providers.urls import is_loopback


def receiving_host(provider: Provider, key: str = "") -> str:
    """The final host, with its port if it has an unusual one; "" for an on-device provider."""
    return provider.forwards_to() or urlsplit(provider.endpoint(key)).netloc


def stays_on_device(provider: Provider) -> bool:
    if provider.forwards_to():
        return False
    return not provider.base_url or is_loopback(provider.base_url)
