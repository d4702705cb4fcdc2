"""Changing a project's settings, with what follows from each change."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from tabloc.errors import TablocError
from tabloc.model.locales import checked
from tabloc.project.guidance import flag_changed_guidance
from tabloc.project.importing.overlays import note_overlays
from tabloc.project.importing.sources import skip_rule
from tabloc.project.importing.syntaxes import apply_plural_forms
from tabloc.project.locale_settings import LocaleSettings, checked_locale_settings
from tabloc.project.project import Project
from tabloc.project.remote_jobs import sending_jobs
from tabloc.project.settings import ProjectSettings, billed_as
from tabloc.providers.base import ProviderSettings
from tabloc.providers.registry import PROVIDERS, make_provider
from tabloc.store.blocks import Skip


async def configure(project: Project, **changes: Any) -> ProjectSettings:
    """Takes any fields of `ProjectSettings`."""
    async with project.writing():
        old = project.settings
        new = _validated(replace(old, **changes), old, changes)
        if new.local_only and not old.local_only and (jobs := sending_jobs(project.database)):
            raise TablocError(
                '"Nothing leaves this device" cannot hold while a remote job may be sending:'
                f" {', '.join(jobs)}. Suspend or delete it first, under Remote or with"
                " `tabloc remote`."
            )
        if "price" not in changes and billed_as(old.provider) not in (
            None,
            billed_as(new.provider),
        ):
            new = replace(new, price=None)
        with project.database.transaction():
            project.save_settings(new)
            for source in project.files.sources():
                if new.locale_settings != old.locale_settings:
                    apply_plural_forms(project, source)
                if new.ignore != old.ignore:
                    rule = skip_rule(new.ignore)
                    project.blocks.set_skips(
                        (rule(block), row)
                        for row, skip, block in project.blocks.of_file(source.id)
                        if skip not in (Skip.USER, rule(block))
                    )
                if any(new.instructions_for(c) != old.instructions_for(c) for c in new.locales):
                    stored = project.blocks.of_file(source.id)
                    flag_changed_guidance(project, [block for _, _, block in stored])
            if (new.locales, new.locale_settings) != (old.locales, old.locale_settings):
                _add_to_every_source(project, [c for c in new.locales if c not in old.locales])
                note_overlays(project)
        for _, translator in project.translators:
            if new.budget != old.budget:
                translator.dispatcher.meter.budget = new.budget
                translator.dispatcher.wake_sleepers()
        return new


def _add_to_every_source(project: Project, locales: list[str]) -> None:
    for source in project.files.sources():
        if locales and source.only_locales is not None:
            project.files.save(replace(source, only_locales=[*source.only_locales, *locales]))


def _staying_with(own: LocaleSettings, former: ProviderSettings) -> LocaleSettings:
    """A language's model or address means nothing to the project's next provider."""
    if not (own.model or own.base_url or own.options):
        return own
    service = own.service(former) or former
    return replace(
        own,
        provider=former.provider,
        options=service.options,
        model=service.model,
        base_url=service.base_url,
    )


def _resolved(own: LocaleSettings, usual: ProviderSettings | None) -> LocaleSettings:
    """With the model of a language's own provider spelled out, as the project's is."""
    if not (service := own.service(usual)):
        return own
    model = make_provider(service, need_model=False).settings.model
    is_another = own.provider and not (usual and usual.provider == own.provider)
    return replace(own, model=model) if is_another else own


def _validated(
    settings: ProjectSettings, old: ProjectSettings, changed: Collection[str]
) -> ProjectSettings:
    amounts = [settings.budget or 0.0, *(settings.price[:3] if settings.price else ())]
    if not all(0 <= amount < float("inf") for amount in amounts):
        raise TablocError("A budget or a price must be a number that is not negative.")
    if settings.concurrency is not None and not 1 <= settings.concurrency <= 64:
        raise TablocError("The number of calls at once must be between 1 and 64.")
    provider = settings.provider
    # One whose plug-in is switched off must not stand in the way of other changes.
    if provider and (provider != old.provider or provider.provider in PROVIDERS):
        # Resolved, so that a later release's default model does not change this project's recipe.
        provider = make_provider(provider, need_model=False).settings
    languages = {}
    for locale, own in checked_locale_settings(settings.locale_settings).items():
        had_own_model = own == old.of(locale) and not own.provider
        if had_own_model and old.provider and provider and "locale_settings" not in changed:
            is_same = old.provider.provider == provider.provider
            own = own if is_same else _staying_with(own, old.provider)
        is_changed = own != old.of(locale) and (own.provider or own.base_url)
        languages[locale] = _resolved(own, provider) if is_changed else own
    return replace(
        settings,
        provider=provider,
        source_locale=checked(settings.source_locale),
        locales=tuple(dict.fromkeys(checked(locale) for locale in settings.locales)),
        locale_settings=languages,
        ignore=tuple(pattern.strip() for pattern in settings.ignore if pattern.strip()),
    )
