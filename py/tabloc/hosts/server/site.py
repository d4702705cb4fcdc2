"""The built site that ships inside the package."""

import json
import shutil
from pathlib import Path

from tabloc.errors import TablocError

SITE = Path(__file__).resolve().parents[2] / "site"
_RELEASE_FILE = "tabloc-release.json"


def built_site() -> Path:
    if not (SITE / _RELEASE_FILE).exists():
        raise TablocError(
            "The site has not been built. Run `make site` in the checkout, or install Tabloc"
            " without TABLOC_NO_SITE."
        )
    return SITE


def copy_site(destination: Path) -> None:
    """Write the site into a folder, replacing an earlier copy and touching no other file."""
    source = built_site()
    if destination.resolve().is_relative_to(source):
        raise TablocError(f"{destination} is Tabloc's own copy of the site. Choose another folder.")
    names = _files_of(source)
    try:
        earlier = _files_of(destination)
        for name in names:
            path = destination / name
            if name not in earlier and (path.exists() or path.is_symlink()):
                raise TablocError(f"{path} is in the way. Move it, or choose another folder.")
        # Listed first, so that a copy that is interrupted can be run again.
        destination.mkdir(parents=True, exist_ok=True)
        (destination / _RELEASE_FILE).write_text(json.dumps({"files": [*earlier, *names]}))
        for name in set(earlier) - set(names):
            (destination / name).unlink(missing_ok=True)
        for name in names:
            (destination / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / name, destination / name)
    except OSError as error:
        raise TablocError(f"Cannot write {error.filename}: {error.strerror}.") from error


def _files_of(folder: Path) -> list[str]:
    """The files that a copy of the site says are its own, within its folder."""
    try:
        names = json.loads((folder / _RELEASE_FILE).read_bytes())["files"]
        return [name for name in names if folder.resolve() in (folder / name).resolve().parents]
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return []
