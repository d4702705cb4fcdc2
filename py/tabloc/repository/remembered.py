"""A project that stays open between reads, so that its settings may change on either side."""

from dataclasses import asdict, replace
from typing import Any

from tabloc.errors import TablocError
from tabloc.project.configuring import configure
from tabloc.project.project import Project
from tabloc.repository.config import SETTINGS, Config, FileRule, read_config
from tabloc.repository.folder import CONFIG, Folder, as_text

_CONFIG_READ = "repository config"
_RULES_CHOSEN = "repository rules"


async def choose_layout(project: Project, config: Config) -> None:
    """The files and languages that the user has settled on here, until they are written."""
    await configure(project, source_locale=config.source_locale, locales=config.locales)
    async with project.writing():
        project.database.set_setting(_RULES_CHOSEN, [asdict(rule) for rule in config.files])


async def current_config(project: Project, folder: Folder) -> tuple[Config, bytes | None]:
    """With the file's bytes. What changed in the file is taken; what changed here is kept."""
    data = await folder.read(CONFIG)
    async with project.reading():
        last = project.database.setting(_CONFIG_READ)
        chosen = project.database.setting(_RULES_CHOSEN)
    old = read_config(last.encode()) if last else None
    new = read_config(data) if data is not None else old or Config()
    if data is not None and new != old:
        was: dict[str, Any] = old.settings() if old else {}
        changes = {n: value for n, value in new.settings().items() if not old or was[n] != value}
        if not changes.get("local_only"):
            changes.pop("local_only", None)  # Only the user lifts that promise.
        await configure(project, **changes)
        if not old or old.files != new.files:
            chosen = None
        async with project.writing():
            project.database.set_setting(_RULES_CHOSEN, chosen)
        await note_config(project, data)
    rules = tuple(FileRule(**rule) for rule in chosen) if chosen else new.files
    if not rules:
        raise TablocError(f"This folder has no {CONFIG}. Open it as a new project.")
    settings = {name: getattr(project.settings, name) for name in SETTINGS}
    return replace(new, files=rules, **settings), data


async def note_config(project: Project, data: bytes) -> None:
    async with project.writing():
        project.database.set_setting(_CONFIG_READ, as_text(data, CONFIG))
