"""A translation as a model is shown it, and the model's errors as opinions on it."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from tabloc.checks.opinions import Opinion
from tabloc.inline.embedded import embedded
from tabloc.inline.syntaxes import syntax_named
from tabloc.inline.wire import reply_problem, tidy_reply
from tabloc.model.runs import Choice, Runs, spelled, walk
from tabloc.providers.opinions import GRADES, reported_errors
from tabloc.terms.glossary import Glossary
from tabloc.terms.masking import with_kept_as_codes, with_kept_as_text
from tabloc.tools.briefing import Brief

_ID = re.compile(r"<(/?)([0-9]{1,6})/?>")


class ShownForm(NamedTuple):
    """One form of a translation."""

    segment: int
    item: int
    """Its place among the brief's items."""
    translation: str


def shown_forms(brief: Brief, target: Runs, glossary: Glossary, locale: str) -> list[ShownForm]:
    """Each form that has an item, with its codes under the ids that the source's have."""

    def as_sent(index: int) -> Runs:
        runs = embedded(texts[index], brief.layout.segments[index].optional).runs
        return with_kept_as_codes(runs, glossary, locale) if glossary else runs

    texts = brief.layout.split(target)
    sent = [(index, one) for index, one in enumerate(brief.sent) if one]
    return [
        ShownForm(index, place, one.masked.express(as_sent(index)))
        for place, (index, one) in enumerate(sent)
    ]


def opinions_from(
    brief: Brief,
    target: Runs,
    answers: Sequence[tuple[ShownForm, str]],
    is_sound: Callable[[Runs, int, str], bool],
) -> list[Opinion]:
    """Worst first. A fix that is not sound is left out, and its error is still reported.

    `is_sound` gets the whole fixed text, and the place and new text of the item that changed.
    """
    opinions = []
    for form, saved in answers:
        label = brief.layout.segments[form.segment].label
        for error in reported_errors(saved):
            answer = tidy_reply(brief.items[form.item].text, error.fix)
            fix = _fixed(brief, target, form, answer)
            opinion = Opinion(
                error.category,
                error.severity,
                _with_codes(brief, form, error.span),
                _with_codes(brief, form, error.reason),
                label,
                fix if fix and fix != target and is_sound(fix, form.item, answer) else (),
            )
            opinions.append(opinion)
    distinct: dict[str, Opinion] = {}
    for opinion in sorted(opinions, key=lambda opinion: GRADES.index(opinion.grade)):
        distinct.setdefault(opinion.check, opinion)
    return list(distinct.values())


def _fixed(brief: Brief, target: Runs, form: ShownForm, fix: str) -> Runs:
    item = brief.items[form.item]
    if fix == form.translation or reply_problem(item.text, fix, item.optional, item.ordered):
        return ()
    texts = brief.layout.split(target)
    sent = brief.sent[form.segment]
    assert sent
    # The translator's own spaces at the edges stay, since the model never saw them.
    old = spelled(texts[form.segment])
    leading, trailing = old[: len(old) - len(old.lstrip())], old[len(old.rstrip()) :]
    restored = replace(sent.masked, leading=leading, trailing=trailing).restore(fix)
    texts[form.segment] = with_kept_as_text(sent.embedded.restored(restored))
    keys = {key for run in walk(target) if isinstance(run, Choice) for key, _ in run.variants}
    fixed = _without_new_gaps(brief.layout.assemble(texts), keys)
    return syntax_named(brief.syntax.name).tidied(fixed)


def _without_new_gaps(runs: Runs, keys: Collection[str]) -> Runs:
    """A layout has every form of the language. Those that the translation lacked stay out."""

    def kept(choice: Choice) -> Choice:
        forms = ((key, _without_new_gaps(form, keys)) for key, form in choice.variants)
        return replace(choice, variants=tuple(pair for pair in forms if pair[1] or pair[0] in keys))

    return tuple(kept(run) if isinstance(run, Choice) else run for run in runs)


def _with_codes(brief: Brief, form: ShownForm, text: str) -> str:
    """As the file spells them, since the numbers mean nothing to a person."""
    sent = brief.sent[form.segment]
    codes = sent.masked.codes if sent else {}

    def spelling(match: re.Match[str]) -> str:
        own = codes.get(int(match[2]))
        return own[-1 if match[1] else 0].data if own else match[0]

    return _ID.sub(spelling, text)
