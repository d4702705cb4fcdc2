"""The local server of `tabloc serve`, and the site that it serves."""

from tabloc.hosts.server.listen import DEFAULT_PORT, serve
from tabloc.hosts.server.site import copy_site

__all__ = ["DEFAULT_PORT", "copy_site", "serve"]
