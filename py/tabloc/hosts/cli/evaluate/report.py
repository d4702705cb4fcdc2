"""What `tabloc evaluate` prints."""

from tabloc.hosts.cli.terminal import print_json, print_table, say
from tabloc.model.runs import spelled
from tabloc.project.evaluating.trials import Evaluation, LanguageTrials, Trial
from tabloc.project.runs.planning import request_preview
from tabloc.ui.core.words import small_money


def print_evaluation(evaluation: Evaluation, *, as_json: bool, with_requests: bool) -> None:
    shown = evaluation.trials if with_requests else []
    requests = [request_preview(t.provider, batch) for t in shown for batch in t.batches]
    if as_json:
        summary = {"locales": list(map(_language_json, evaluation.languages))}
        print_json(summary | ({"requests": requests} if with_requests else {}))
        return
    for request in requests:
        say(request)
    for language in evaluation.languages:
        _print_texts(language)
    say("Words of the hidden translations that their examples contain:")
    print_table(
        ("Language", "Hidden", "Tabloc's choice", "Simple choice"),
        (
            (sample.locale, f"{len(sample.hidden):,}", f"{found.chosen:.1%}", f"{found.simple:.1%}")
            for sample, found, _ in evaluation.languages
        ),
    )
    if evaluation.trials:
        say("")
        print_table(
            ("Model", "Language", "chrF", "Identical", "Failed", "Price"),
            ((t.name, t.sample.locale, *_scores(t)) for t in evaluation.trials),
        )
    else:
        say("To try a model too, give --provider and --model.")


def _scores(trial: Trial) -> tuple[str, ...]:
    if trial.attempts:
        return (
            f"{trial.chrf:.1f}",
            f"{trial.identical:.0%}",
            f"{trial.failed:,}",
            small_money(trial.cost),
        )
    price = small_money(trial.estimate if trial.cost is None else trial.cost)
    return "-", "-", "-", f"about {price}" if trial.estimate and trial.cost is None else price


def _print_texts(language: LanguageTrials) -> None:
    trials = [trial for trial in language.trials if trial.attempts]
    for place, (_, block, target) in enumerate(language.sample.hidden if trials else ()):
        lines = [("source", spelled(block.source)), ("people", spelled(target))]
        for trial in trials:
            runs, cause = trial.attempts[place]
            lines.append((trial.name, f"(failed: {cause})" if cause else spelled(runs)))
        width = max(len(name) for name, _ in lines)
        say(f"{language.sample.locale}  {block.path}  {block.name}".rstrip())
        for name, text in lines:
            say(f"  {name:<{width}}  {' '.join(text.splitlines())}")
        say("")


def _language_json(language: LanguageTrials) -> dict[str, object]:
    sample, coverage, trials = language
    return {
        "locale": sample.locale,
        "coverage": coverage._asdict(),
        "texts": [
            {"path": b.path, "key": b.id, "source": spelled(b.source), "human": spelled(target)}
            for _, b, target in sample.hidden
        ],
        "models": list(map(_trial_json, trials)),
    }


def _trial_json(trial: Trial) -> dict[str, object]:
    about = {
        "provider": trial.provider.id,
        "model": trial.provider.settings.model,
        "estimate": trial.estimate,
        "cost": trial.cost,
    }
    if not trial.attempts:
        return dict(about)
    return {
        **about,
        "chrf": trial.chrf,
        "identical": trial.identical,
        "failed": trial.failed,
        "translations": [None if cause else spelled(runs) for runs, cause in trial.attempts],
    }
