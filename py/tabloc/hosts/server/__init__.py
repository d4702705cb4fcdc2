"""The local server of `tabloc serve`: the site, and the proxy to agent-substrate."""

from tabloc.hosts.server.listen import DEFAULT_PORT, LOOPBACK, serve, serve_proxy
from tabloc.hosts.server.proxy_options import ProxyOptions
from tabloc.hosts.server.site import copy_site

__all__ = ["DEFAULT_PORT", "LOOPBACK", "ProxyOptions", "copy_site", "serve", "serve_proxy"]
