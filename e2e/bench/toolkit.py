"""The reference: Translate Toolkit loads a file, sets every target, and saves it."""

import sys
from importlib import import_module
from pathlib import Path

STORES = {
    ".pot": ("pypo", "pofile"),
    ".xlf": ("xliff", "xlifffile"),
    ".json": ("jsonl10n", "JsonNestedFile"),
}


def edit(source: Path, output: Path) -> None:
    module, name = STORES[source.suffix]
    store = getattr(import_module(f"translate.storage.{module}"), name).parsefile(str(source))
    for unit in store.units:
        if not unit.isheader():
            unit.target = (unit.target or unit.source).replace("a", "á")
    store.savefile(str(output))


if __name__ == "__main__":
    edit(Path(sys.argv[1]), Path(sys.argv[2]))
