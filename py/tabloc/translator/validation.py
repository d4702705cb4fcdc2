"""Judges a provider's answer before it is saved, and a saved one before it is served."""

import re
from collections.abc import Sequence

from tabloc.checks.answers.gate import Gate
from tabloc.checks.answers.language import strays
from tabloc.checks.answers.shifts import shifted
from tabloc.checks.base import Form, language_of
from tabloc.inline.mending import mended
from tabloc.inline.wire import reply_problem, tidy_reply
from tabloc.model.blocks import Block
from tabloc.model.runs import Code, Runs
from tabloc.model.targets import Review
from tabloc.providers.base import Item, Provider, Reply
from tabloc.store.journal import Channel, SavedResult
from tabloc.terms.glossary import NO_TERMS, Glossary, Rule, Term
from tabloc.translator.answers import Failure, Vet
from tabloc.translator.queue import PendingText

LEFT_OUT = "The provider's reply left this text out."
SHIFTED = "The answer belongs to another text of the same request."

_split_at_ids = re.compile(r"(</?[0-9]{1,6}/?>)").split


def judge(
    texts: Sequence[PendingText], reply: Reply, provider: Provider
) -> list[SavedResult | Failure]:
    """A verdict for each text of one call."""
    wrong = {} if texts[0].item.is_review else _wrong_together(texts, reply)
    return [
        Failure(wrong[index], answer=reply.texts[index])
        if index in wrong
        else _one(text, reply, index, provider)
        for index, text in enumerate(texts)
    ]


def _wrong_together(texts: Sequence[PendingText], reply: Reply) -> dict[int, str]:
    """The causes that only the whole of a call shows."""
    channel, sources = texts[0].channel, [text.item.text for text in texts]
    if moved := shifted(sources, reply.texts):
        return dict.fromkeys(moved, SHIFTED)
    languages = language_of(channel.source_locale), language_of(channel.target_locale)
    answers = ((index, reply.texts.get(index)) for index in range(len(texts)))
    found = strays({n: Form(sources[n], answer, *languages) for n, answer in answers if answer})
    for index, text in enumerate(texts):
        text.stray = (reply.texts[index], found[index]) if index in found else text.stray
        if text.stray and text.stray[0] == reply.texts.get(index):
            found[index] = text.stray[1]
    return found


def may_ask_again(provider: Provider, item: Item) -> bool:
    """Once, with what was wrong. A provider that cannot be told would repeat its answer."""
    # One that was given a sample number gets the count's code this time.
    return not item.hints.refused and bool(provider.reads_context or item.sample)


def _one(text: PendingText, reply: Reply, index: int, provider: Provider) -> SavedResult | Failure:
    item = text.item
    if index not in reply.texts:
        return Failure(LEFT_OUT)
    if item.is_review:
        return SavedResult(reply.texts[index])
    answer = mended(item.text, tidy_reply(item.text, reply.texts[index]), item.hints.codes)
    # The gate does without a page's italics, but they are worth asking for.
    if (
        "</" in item.text
        and may_ask_again(provider, item)
        and (problem := reply_problem(item.text, answer, item.optional, item.ordered))
    ):
        return Failure(problem, answer=answer)
    # One answer may be for several texts, each with limits of its own. It is kept if any takes it.
    causes = (refusal(text.channel, item, answer, order.vet, n) for order, n in text.waiters)
    if (cause := next(causes)) and all(causes):
        return Failure(cause, answer=answer)
    if index in reply.lossy:
        return SavedResult(answer, Review.LOSSY)
    return SavedResult(answer, Review.PIECEWISE if index in reply.piecewise else None)


def refusal(
    channel: Channel, item: Item, answer: str, vet: Vet | None = None, index: int = 0
) -> str | None:
    """Why the gate refuses an answer. Without a `vet`, the item is all that is known of a text."""
    if item.is_review:
        return None
    if vet:
        return vet(index, answer)
    if problem := reply_problem(item.text, answer, item.optional, item.ordered):
        return problem
    terms = [Term(Rule(rule), source, target) for rule, source, target in item.terms]
    block = Block("", _runs(item.text), max_length=item.max_length)
    return Gate(Glossary(terms) if terms else NO_TERMS).form(
        block, block.source, _runs(answer), channel.source_locale, channel.target_locale
    )


def _runs(text: str) -> Runs:
    return tuple(
        Code("placeholder", "id", piece) if index % 2 else piece
        for index, piece in enumerate(_split_at_ids(text))
        if piece
    )
