"""`tabloc translate`: settling what the job is about."""

from dataclasses import replace
from pathlib import Path

from tabloc.errors import TablocError
from tabloc.hosts.cli.opening import NO_CONFIG, find_root, load_config
from tabloc.hosts.cli.terminal import Exit
from tabloc.hosts.cli.translate.job import TranslateJob
from tabloc.hosts.cli.translate.loose_job import loose_job
from tabloc.providers.registry import PROVIDERS, make_provider
from tabloc.repository.config import Config
from tabloc.repository.folder import CONFIG


async def run_job(job: TranslateJob) -> Exit:
    root = find_root()
    if not (root or job.files):
        raise TablocError(f"{NO_CONFIG}, or name the files to translate.")
    written = await load_config(root) if root else Config()
    config = job.flags.over(written)
    _check(config)
    if root and (status := await _as_repository(root, written, config, job)) is not None:
        return status
    if job.confirm:
        raise TablocError(f"--confirm is for the files that {CONFIG} lists.")
    return await loose_job(root or Path.cwd(), config, job)


async def _as_repository(
    root: Path, written: Config, config: Config, job: TranslateJob
) -> Exit | None:
    """None if the job is about other files."""
    # Imported here, so that a job outside a repository does not wait for it.
    from tabloc.hosts.cli.translate.repository_job import repository_job, sources_named

    # Reading every language, whatever --to says, keeps the whole lock in step with the files.
    everything = replace(config, locales=tuple(dict.fromkeys(written.locales + config.locales)))
    if (sources := await sources_named(job, root, everything)) is None:
        return None
    wanted = {(source, locale) for source in sources for locale in config.locales}
    return await repository_job(root, everything, wanted, job)


def _check(config: Config) -> None:
    assert config.provider
    provider = make_provider(config.provider)
    if unknown := config.provider.options.keys() - PROVIDERS[provider.id].options.keys():
        raise TablocError(f"{provider.label} has no option {unknown.pop()!r}.")
    if not config.locales:
        raise TablocError(f"Name at least one language, with --to or as locales in {CONFIG}.")
