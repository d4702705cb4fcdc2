"""A job of `tabloc evaluate`. It works on a copy of the store, and writes no file."""

from collections.abc import Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from functools import partial

from tabloc.hosts.cli import consent
from tabloc.hosts.cli.evaluate import report
from tabloc.hosts.cli.opening import load_config, project_at, settings_of
from tabloc.hosts.cli.terminal import Exit, complain, warn
from tabloc.hosts.cli.translate.overrides import Overrides
from tabloc.hosts.cli.working_files import WorkingFiles, required_root
from tabloc.hosts.native.folder import DiskFolder
from tabloc.hosts.native.transport import HttpxTransport
from tabloc.project.configuring import configure
from tabloc.project.evaluating.trials import Evaluation, Trial, prepare_evaluation, run_evaluation
from tabloc.project.project import Project
from tabloc.project.quality.checking import paused
from tabloc.project.runs.running import Access
from tabloc.project.settings import ProjectSettings
from tabloc.providers.hosts import receiving_host
from tabloc.providers.prices import Price
from tabloc.providers.registry import make_provider
from tabloc.repository.config import Config
from tabloc.repository.reading import read_repository
from tabloc.ui.core.words import small_money


@dataclass(frozen=True, slots=True)
class EvaluateJob:
    flags: Overrides
    locales: Sequence[str]
    models: Sequence[str]
    prices: Mapping[str, Price]
    size: int
    seed: int
    dry_run: bool = False
    show_requests: bool = False
    as_json: bool = False

    def over(self, config: Config) -> Config:
        """Without any provider, the examples' coverage can still be measured."""
        flags = self.flags
        if config.provider or flags.provider or flags.base_url:
            return flags.over(config)
        chosen = replace(flags, provider="pseudo").over(config)
        return replace(chosen, provider=None, locale_settings=config.locale_settings)


async def run_job(job: EvaluateJob) -> Exit:
    root = required_root()
    config, folder = job.over(await load_config(root)), DiskFolder(root)
    async with project_at(root, scratch=True) as project:
        await configure(project, **settings_of(config))
        with paused(project):
            reader = partial(read_repository, project, folder, config)
            files = await WorkingFiles.read(project, folder, reader)
        evaluation = await prepare_evaluation(
            project, job.locales, job.models, job.size, job.seed, job.prices
        )
        if evaluation.trials and not job.dry_run:
            await _run(project, evaluation, job)
    report.print_evaluation(evaluation, as_json=job.as_json, with_requests=job.show_requests)
    for message in dict.fromkeys(map(str, evaluation.halted)):
        complain(message)
    if files.reading.errors:
        return Exit.BAD_INPUT
    return Exit.FAILED if evaluation.halted else Exit.OK


async def _run(project: Project, evaluation: Evaluation, job: EvaluateJob) -> None:
    settings = project.settings
    typed = job.flags.base_url and settings.provider and settings.provider.base_url
    variable_of = partial(_key_variable, settings)
    for trial in evaluation.trials:
        provider, variable = trial.provider, variable_of(trial)
        if provider.base_url != typed and consent.needs_consent(provider, variable):
            consent.get_consent(provider, variable)
        if not settings.local_only:
            consent.agree_to_exposure(provider, consent.environment_key(provider, variable))
    hosts = dict.fromkeys(receiving_host(trial.provider) for trial in evaluation.trials)
    if any(hosts) and not settings.local_only:
        places = " and ".join(filter(None, hosts))
        warn(f"The sample goes to {places}. Estimated price: {small_money(evaluation.estimate)}.")
    async with aclosing(HttpxTransport()) as transport:

        def access_for(trial: Trial) -> Access:
            key = consent.environment_key(trial.provider, variable_of(trial))
            return Access(transport, key=key, may_expose_key=True)  # It was agreed to above.

        await run_evaluation(project, evaluation, access_for)


def _key_variable(settings: ProjectSettings, trial: Trial) -> str:
    """A language's own key is for its own address alone."""
    locale, provider = trial.sample.locale, trial.provider
    usual = settings.provider_for(locale)
    is_usual = usual and make_provider(usual, need_model=False).base_url == provider.base_url
    return consent.key_variable(settings, provider, locale if is_usual else "")
