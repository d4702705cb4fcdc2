"""A project that stays open between reads, so that its settings may change on either side."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from tabloc.errors import TablocError
from tabloc.project.configuring import configure
from tabloc.project.locale_settings import LocaleSettings
from tabloc.project.project import Project
from tabloc.project.settings import ProjectSettings
from tabloc.repository.config import SETTINGS, Config, FileRule, read_config
from tabloc.repository.folder import CONFIG, Folder, as_text
from tabloc.repository.patterns import Pattern

_CONFIG_READ = "repository config"
_RULES_CHOSEN = "repository rules"
_LOCALES_CHOSEN = "repository locales"
_EXCLUDE_CHOSEN = "repository exclusions"


async def choose_layout(project: Project, config: Config) -> None:
    """The files and languages that the user has settled on here, until they are written."""
    chosen = {
        name: config.settings()[name] for name in ("source_locale", "locales", "locale_settings")
    }
    await configure(project, **chosen)
    async with project.writing():
        project.database.set_setting(_RULES_CHOSEN, [asdict(rule) for rule in config.files])
        project.database.set_setting(_LOCALES_CHOSEN, config.locales)
        project.database.set_setting(_EXCLUDE_CHOSEN, config.exclude)


async def choose_reading(project: Project, path: str, syntax: str, include_hidden: bool) -> None:
    """For the entry that has this source."""
    async with project.writing():
        last, chosen = map(project.database.setting, (_CONFIG_READ, _RULES_CHOSEN))
        written = read_config(last.encode()).files if last else ()
        rules = chosen or [asdict(rule) for rule in written]
        if rule := next((rule for rule in rules if Pattern(rule["source"]).match(path)), None):
            choices = {"syntax": syntax, "include_hidden": include_hidden}
            changed = [each | choices if each is rule else each for each in rules]
            project.database.set_setting(_RULES_CHOSEN, changed)


async def current_config(project: Project, folder: Folder) -> tuple[Config, bytes | None]:
    """With the file's bytes. What changed in the file is taken; what changed here is kept."""
    data = await folder.read(CONFIG)
    async with project.reading():
        last = project.database.setting(_CONFIG_READ)
        chosen = project.database.setting(_RULES_CHOSEN)
        usual = project.database.setting(_LOCALES_CHOSEN)
        exclude = project.database.setting(_EXCLUDE_CHOSEN)
    old = read_config(last.encode()) if last else None
    new = read_config(data) if data is not None else old or Config()
    if data is not None and new != old:
        await configure(project, **_changed_settings(project.settings, old, new))
        if chosen:
            ours = [FileRule.from_json(rule) for rule in chosen]
            chosen = [asdict(rule) for rule in _merged_rules(old.files if old else (), ours, new)]
        async with project.writing():
            project.database.set_setting(_RULES_CHOSEN, chosen)
        await note_config(project, data)
    rules = tuple(FileRule.from_json(rule) for rule in chosen) if chosen else new.files
    if not rules:
        raise TablocError(f"This folder has no {CONFIG}. Open it as a new project.")
    settings = {name: getattr(project.settings, name) for name in SETTINGS}
    locales = settings.pop("locales")
    config = replace(new, files=rules, **settings)
    if data is None:  # Nothing is written yet, so the lists are those that were settled on.
        config = replace(config, locales=tuple(usual or ()), exclude=tuple(exclude or ()))
    return replace(config.with_locales(locales), asked_for=()), data


def _changed_settings(ours: ProjectSettings, old: Config | None, new: Config) -> dict[str, Any]:
    was = old or Config()
    earlier = was.settings()
    changes = {name: now for name, now in new.settings().items() if earlier[name] != now}
    if not old:
        changes["source_locale"] = new.source_locale
    if not changes.get("local_only"):
        changes.pop("local_only", None)  # Only the user lifts that promise.
    for name in changes.keys() & {"locales", "ignore"}:
        changes[name] = _merged(earlier[name], getattr(ours, name), changes[name])
    if "locale_settings" in changes:
        changes["locale_settings"] = {
            locale: _language_with_edits(ours.of(locale), was.of(locale), new.of(locale))
            for locale in (*new.locale_settings, *ours.locale_settings)
        }
    if "provider" in changes:  # A language's model goes with the provider that the file names.
        changes.setdefault("locale_settings", ours.locale_settings)
    here, before, now = ours.provider, was.provider, changes.get("provider")
    is_same_service = here and before and now and here.provider == before.provider == now.provider
    if here and is_same_service:
        changes["provider"] = _with_edits(here, before, now)
    return changes


def _language_with_edits(ours: LocaleSettings, was: LocaleSettings, now: LocaleSettings) -> Any:
    if was.provider != now.provider:
        ours, was = ours.without_service(), was.without_service()
    return _with_edits(ours, was, now)


def _merged(before: Sequence[str], ours: Sequence[str], theirs: Sequence[str]) -> tuple[str, ...]:
    """What either side added, less what either side removed."""
    both = dict.fromkeys([*theirs, *ours])
    return tuple(item for item in both if item not in before or (item in ours and item in theirs))


def _merged_rules(
    before: Sequence[FileRule], ours: Sequence[FileRule], new: Config
) -> list[FileRule]:
    was, here, now = ({r.source: r for r in rules} for rules in (before, ours, new.files))
    return [
        _with_edits(here[source], was[source], now[source])
        if source in was
        else now.get(source) or here[source]
        for source in _merged([*was], [*here], [*now])
    ]


def _with_edits(ours: Any, before: Any, now: Any) -> Any:
    """A dataclass of ours, with the fields that the file has changed."""
    was = asdict(before)
    return replace(ours, **{name: new for name, new in asdict(now).items() if was[name] != new})


async def note_config(project: Project, data: bytes) -> None:
    async with project.writing():
        project.database.set_setting(_CONFIG_READ, as_text(data, CONFIG))
