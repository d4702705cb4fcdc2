"""`tabloc init`: finding the files, asking about them, and writing the config."""

from dataclasses import asdict, replace
from pathlib import Path

import typer

from tabloc.errors import TablocError
from tabloc.hosts.cli import consent
from tabloc.hosts.cli.opening import find_root, project_at, settings_of
from tabloc.hosts.cli.terminal import Exit, complain, is_interactive, print_json, say, warn
from tabloc.hosts.cli.translate.report import print_unpaired, unpaired_json
from tabloc.hosts.native.folder import DiskFolder
from tabloc.model.locales import checked
from tabloc.project.configuring import configure
from tabloc.project.quality.checking import paused
from tabloc.providers.base import ProviderSettings
from tabloc.providers.registry import PROVIDERS, make_provider
from tabloc.repository.config import Config, read_config
from tabloc.repository.discovery import discover
from tabloc.repository.folder import CONFIG
from tabloc.repository.layout import source_files
from tabloc.repository.reading import Reading, read_repository
from tabloc.repository.setting_up import with_fallbacks, with_syntaxes, without_unreadable
from tabloc.repository.tree import FolderTree
from tabloc.repository.unlisted import unlisted_files, unlisted_notices, with_listed
from tabloc.repository.writing import Update, setup_changes, write_update
from tabloc.ui.core.words import counted

_NOTHING_FOUND = """\
No files in the language {locale} were found in a usual layout. If the sources are in another \
language, name it with --from. Otherwise write tabloc.toml yourself, and run this again:

locales = ["de", "fr"]

[[files]]
source = "text/strings.json"
target = "text/strings.{{locale}}.json"\
"""


async def set_up(
    locales: tuple[str, ...],
    source_locale: str | None,
    provider: ProviderSettings | None,
    as_json: bool,
) -> Exit:
    root = Path.cwd()
    folder = DiskFolder(root)
    existing = await folder.read(CONFIG)
    if existing is None and (above := find_root()):
        warn(f"There is a {CONFIG} in {above} already. This folder gets one of its own.")
    source_locale = checked(source_locale) if source_locale else None
    old_config, skipped = Config(), []
    unreadable: dict[str, str] = {}
    if existing is not None:
        config = old_config = read_config(existing)
        if not (locales or source_locale or provider):
            config = await _with_new_languages(folder, config)
        config = replace(config, source_locale=source_locale or config.source_locale)
        if provider and (old := config.provider):
            provider = replace(provider, tone=old.tone, instructions=old.instructions)
    else:
        found = await discover(folder, source_locale or "en")
        config, skipped = found.config, found.skipped
        if not config.files:
            nothing = _NOTHING_FOUND.format(locale=config.source_locale)
            raise TablocError("\n".join([*skipped, nothing]))
    if locales:
        config = _into(config, locales, is_new=existing is None)
    config = replace(config, provider=provider or config.provider)
    if not as_json:
        _print_layout(config)
    if existing is None and is_interactive() and not as_json:
        config = _asked(config, ask_languages=not locales)

    while True:
        async with project_at(root, scratch=True) as project:
            await configure(project, **settings_of(config))
            with paused(project):
                reading = await read_repository(project, folder, config, afresh=True)
                usable = without_unreadable(config, reading, old_config)
                if usable == config:
                    new = [
                        code for code in config.all_locales if code not in old_config.all_locales
                    ]
                    config = with_fallbacks(config, project, new)
                    config = with_syntaxes(config, reading) if existing is None else config
                    changes = await setup_changes(folder, config, existing, new=True)
                    written = await write_update(project, folder, Update(reading, others=changes))
                    break
        unreadable |= {error.path: f"Skipped {error}" for error in reading.errors}
        if not usable.files:
            raise reading.errors[0]
        config = usable
    others = [one for one in reading.unlisted if one.path not in unreadable]
    skipped += [*unreadable.values(), *unlisted_notices(others)]
    for notice in (
        *skipped,
        *(n for n in reading.notices if n not in unlisted_notices(reading.unlisted)),
    ):
        warn(notice)
    for error in reading.errors:
        complain(str(error))
    if provider and consent.needs_consent(chosen := make_provider(provider)):
        consent.remember_consent(chosen)  # The user has just typed this address.

    paired = [one.path for one in reading.translations if one.page]
    if as_json:
        print_json(
            {
                "source_locale": config.source_locale,
                "locales": config.all_locales,
                "files": [asdict(rule) for rule in config.files],
                "sources": [source.record.path for source in reading.sources],
                "paired": paired,
                "unpaired": unpaired_json(reading.translations),
                "overlays": _overlays(reading),
                "skipped": skipped,
                "written": written,
                "errors": [str(error) for error in reading.errors],
            }
        )
    else:
        for locale, base in _overlays(reading).items():
            say(f"{locale} inherits from {base}. To fill it instead, set its fallback to false.")
        if paired:
            say(f"Paired {counted(len(paired), 'translated page')}, paragraph by paragraph.")
        print_unpaired(reading.translations)
        say(f"Wrote {', '.join(written)}." if written else "Everything was set up already.")
        say(_next_step(config))
    return Exit.BAD_INPUT if reading.errors else Exit.OK


async def _with_new_languages(folder: DiskFolder, config: Config) -> Config:
    tree = FolderTree(folder, config.exclude)
    files, _ = await source_files(folder, config, tree)
    return with_listed(config, await unlisted_files(tree, config, files))


def _into(config: Config, locales: tuple[str, ...], *, is_new: bool) -> Config:
    """Languages that are named for a new config are for all of its files."""
    if not is_new:
        return config.with_locales(locales)
    rules = tuple(replace(rule, locales=None) for rule in config.files)
    settings = {code: own for code, own in config.locale_settings.items() if code in locales}
    return replace(
        config, files=rules, locales=locales, locale_settings=settings, asked_for=locales
    )


def _overlays(reading: Reading) -> dict[str, str]:
    return {locale: base for bases in reading.inherits.values() for locale, base in bases.items()}


def _print_layout(config: Config) -> None:
    for rule in config.files:
        say(f"{rule.source} -> {rule.target or 'in the same file'}")
    say(f"From {config.source_locale} into {', '.join(config.all_locales) or 'no language yet'}.")


def _asked(config: Config, *, ask_languages: bool) -> Config:
    if not typer.confirm("Is that right? Otherwise you will be asked about each", default=True):
        rules = tuple(r for r in config.files if typer.confirm(f"Translate {r.source!r}?", True))
        if not rules:
            raise TablocError("No files were chosen, so nothing was written.")
        config = replace(config, files=rules)
    if ask_languages:
        typed = typer.prompt("Languages", ",".join(config.all_locales) or None, value_proc=_locales)
        config = config.with_locales(typed)
    if config.provider is None:
        usable = (info.id for info in PROVIDERS.values() if not info.on_device)
        say(f"Providers: {', '.join(usable)}, pseudo")
        if name := typer.prompt("Provider (empty to choose later)", "", value_proc=_provider_id):
            info = PROVIDERS[name]
            model = typer.prompt("Model", info.default_model or None) if info.takes_model else ""
            config = replace(config, provider=ProviderSettings(name, model))
    return config


def _locales(typed: str) -> tuple[str, ...]:
    try:
        return tuple(dict.fromkeys(map(checked, typed.replace(",", " ").split())))
    except TablocError as error:
        raise typer.BadParameter(str(error)) from None


def _provider_id(typed: str) -> str:
    if (name := typed.strip().lower()) and name not in PROVIDERS:
        raise typer.BadParameter("Choose one from the list.")
    return name


def _next_step(config: Config) -> str:
    flags = "" if config.all_locales else " --to de,fr"
    flags += "" if config.provider else " --provider NAME"
    if flags:
        return f"Next: tabloc init{flags}, and then tabloc translate."
    return "Next: commit those, and run tabloc translate."
