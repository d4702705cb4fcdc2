"""An evaluation's price, scores and texts."""

import htpy as h

from tabloc.model.runs import Runs, spelled
from tabloc.project.evaluating.trials import Attempt, Evaluation, LanguageTrials, Trial
from tabloc.providers.hosts import receiving_host
from tabloc.ui.components import button, notice, table
from tabloc.ui.components.runs import runs_view
from tabloc.ui.core.words import counted, estimated_money, small_money


def evaluation_view(evaluation: Evaluation, *, has_started: bool, is_running: bool) -> h.Node:
    language = evaluation.languages[0]
    found = language.coverage
    headings = ("Model", "chrF", "Identical", "Failed", "Price")
    return [
        (notice(cause, tone="danger") for cause in dict.fromkeys(map(str, evaluation.halted))),
        is_running and notice("Translating the sample…", button("Stop", "evaluate.stop")),
        not has_started and _offer(evaluation),
        bool(language.trials)
        and table("Scores", headings, map(_scores, language.trials), numbers_from=1),
        h.p(".hint")[
            "chrF runs from 0 to 100, and counts the runs of letters that two texts share."
            f" Their examples hold {found.chosen:.0%} of the hidden translations' words; two"
            f" similar texts and two neighbours would hold {found.simple:.0%}."
        ],
        h.h3["Side by side"],
        _side_by_side(language),
    ]


def _offer(evaluation: Evaluation) -> h.Element:
    if not evaluation.trials:
        return notice("Choose a provider to try a model on these texts.")
    places = dict.fromkeys(receiving_host(t.provider) or "this device" for t in evaluation.trials)
    return notice(
        [
            f"{counted(len(evaluation.languages[0].sample.hidden), 'text')} will go to ",
            h.strong[" and ".join(places)],
            ". Estimated cost: ",
            h.strong[small_money(evaluation.estimate)],
            ".",
        ],
        button("Start", "evaluate.start", kind="primary", symbol="play"),
    )


def _scores(trial: Trial) -> list[h.Node]:
    name = h.bdi[trial.name]
    if not trial.attempts:
        return [name, "", "", "", estimated_money(trial.estimate)]
    scores = (f"{trial.chrf:.1f}", f"{trial.identical:.0%}", f"{trial.failed:,}")
    return [name, *scores, small_money(trial.cost)]


def _side_by_side(language: LanguageTrials) -> h.Element:
    sample = language.sample
    trials = [trial for trial in language.trials if trial.attempts]
    rows = (
        [
            _text(block.source, sample.source_locale),
            _text(target, sample.locale),
            *(_attempt(trial.attempts[place], target, sample.locale) for trial in trials),
        ]
        for place, (_, block, target) in enumerate(sample.hidden)
    )
    headings = ("Source", "People", *(trial.name for trial in trials))
    return h.div(".concordance")[table("Side by side", headings, rows)]


def _attempt(attempt: Attempt, theirs: Runs, locale: str) -> h.Node:
    if attempt.cause:
        return h.span(".hint")[f"Failed: {attempt.cause}"]
    is_same = spelled(attempt.runs) == spelled(theirs)
    return h.span(".hint")["Identical"] if is_same else _text(attempt.runs, locale)


def _text(runs: Runs, locale: str) -> h.Element:
    return runs_view(runs, locale)
