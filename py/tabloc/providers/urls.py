"""Validates and normalises providers' base URLs."""

import ipaddress
import re
from urllib.parse import unquote, urlsplit

from tabloc.errors import TablocError
from tabloc.lazy_patterns import lazy_pattern

RELAYED_ORIGINS = {
    "deepl": "https://api.deepl.com",
    "deepl-free": "https://api-free.deepl.com",
}
"""The providers that refuse calls from a page, by the name that the relay knows them by."""

_DEFAULT_PORTS = {"http": 80, "https": 443}
# Browsers and Python disagree about backslashes, escapes and spaces in a host, so none passes.
_AUTHORITY = lazy_pattern(r"(?:[a-z0-9_.-]+|\[[0-9a-f:.]+\])(?::[0-9]{1,5})?", re.ASCII | re.I)
_PATH = lazy_pattern(r"[A-Za-z0-9._~!$&'()*+,;=:@%/-]*")


def canonical_url(url: str) -> str:
    """The errors never quote the URL, since a refused one may hold a key."""
    url = url.strip()
    scheme, _, rest = url.partition("://")
    scheme = scheme.lower()
    if scheme not in _DEFAULT_PORTS or not rest:
        raise TablocError("The base URL must start with http:// or https:// and name a host.")
    if "?" in rest or "#" in rest:
        raise TablocError("The base URL must not have a query (?) or a fragment (#).")
    authority, slash, path = rest.partition("/")
    if "@" in authority:
        raise TablocError("The base URL must not hold a user name or password. Give a key instead.")
    if not _AUTHORITY.fullmatch(authority) or not _PATH.fullmatch(path):
        raise TablocError("The base URL has a space or another character that a URL cannot hold.")
    try:
        parts = urlsplit(url)
        host, port = parts.hostname or "", parts.port
        if authority.startswith("["):
            host = f"[{ipaddress.IPv6Address(host)}]"
    except ValueError:
        raise TablocError("The base URL's host or port is not valid.") from None
    if port not in (None, _DEFAULT_PORTS[scheme]):
        host = f"{host}:{port}"
    return f"{scheme}://{host}{slash}{path}".rstrip("/")


def host_of(url: str) -> str:
    return urlsplit(url).hostname or ""


def relayed_host(url: str) -> str:
    """Where text ends up if the URL is the relay of `tabloc serve` itself; otherwise ""."""
    steps = unquote(urlsplit(url).path).split("/")
    names = [step for step in steps if step in RELAYED_ORIGINS]
    is_relay = names and "relay" in steps and is_loopback(url)
    return host_of(RELAYED_ORIGINS[names[-1]]) if is_relay else ""


def is_unencrypted(url: str) -> bool:
    """Whether what is sent there crosses a network in the clear."""
    return url.strip().lower().startswith("http:") and not is_loopback(url)


def is_loopback(url: str) -> bool:
    """Names under `.localhost` do not count: not every resolver keeps them on the machine."""
    try:
        host = host_of(canonical_url(url.partition("?")[0]))
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except (TablocError, ValueError):
        return False
