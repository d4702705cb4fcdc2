"""Tabloc's public Python names: what it takes to write a plug-in, and to run a tool.

Every module below this one is internal, and may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tabloc._public import *  # noqa: F403
else:
    # On first use, so that the page's first screen and `--help` do not wait for the engine.

    def __getattr__(name: str) -> object:
        public = import_module("tabloc._public")
        if name != "__all__" and name not in public.__all__:
            raise AttributeError(f"module 'tabloc' has no attribute {name!r}")
        return getattr(public, name)

    def __dir__() -> list[str]:
        return list(import_module("tabloc._public").__all__)
