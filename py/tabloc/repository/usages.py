"""Reads the files that the config's `context` names, for the lines that use each key."""

from collections.abc import Collection
from contextlib import suppress

from tabloc.errors import FormatError
from tabloc.hints.usages import FindUsages, Usages, keys_named
from tabloc.pace import breathe
from tabloc.repository.config import Config
from tabloc.repository.folder import CONFIG, LOCK, Folder
from tabloc.repository.tree import FolderTree, ignore_spec

_LINES_A_KEY = 2
_LARGEST_PROGRAM_FILE = 500_000


def usage_finder(folder: Folder, config: Config, texts: Collection[str]) -> FindUsages | None:
    """It never reads `texts`, the localisation files, or a file that is ignored or hidden."""
    found: dict[frozenset[str], Usages] = {}

    async def find(keys: Collection[str]) -> Usages:
        if (wanted := frozenset(keys)) not in found:
            found[wanted] = await _usages_in(folder, config, texts, wanted)
        return found[wanted]

    return find if config.context else None


async def _usages_in(
    folder: Folder, config: Config, texts: Collection[str], keys: Collection[str]
) -> Usages:
    named, left_out = (
        ignore_spec(config.context),
        {*texts, CONFIG, LOCK, config.glossary, *config.memory},
    )
    found: dict[str, list[str]] = {}
    for path in await FolderTree(folder, config.exclude).files(named.match_file):
        if path in left_out or path.rpartition("/")[2].startswith(".") or _is_data(path):
            continue
        with suppress(FormatError, UnicodeDecodeError):
            data = await folder.read(path) or b""
            code = data.decode() if len(data) <= _LARGEST_PROGRAM_FILE else ""
            for key, line in keys_named(code, keys):
                if len(lines := found.setdefault(key, [])) < _LINES_A_KEY and line not in lines:
                    lines.append(line)
        await breathe()
    return found


def _is_data(path: str) -> bool:
    """Such as a language that the config leaves out, whose every line names a key."""
    return path.lower().endswith(
        (".json", ".json5", ".arb", ".yml", ".yaml", ".toml", ".po", ".pot", ".csv", ".strings")
    )
