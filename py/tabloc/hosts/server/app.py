"""The server's routes."""

import mimetypes
from collections.abc import Mapping
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from tabloc.hosts.server.guard import Guard
from tabloc.hosts.server.relay import relay_routes
from tabloc.providers.urls import RELAYED_ORIGINS

# Some systems lack these or, like Windows, may have them wrong; a browser then refuses the file.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".svg": "image/svg+xml",
    ".toml": "application/toml",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
}


def create_app(site: Path, upstreams: Mapping[str, str] = RELAYED_ORIGINS) -> Starlette:
    """Every route stands behind the guard. Add new ones before the site, which takes the rest."""
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    routes = [*relay_routes(upstreams), Mount("/", StaticFiles(directory=site, html=True))]
    return Starlette(routes=routes, middleware=[Middleware(Guard)])
