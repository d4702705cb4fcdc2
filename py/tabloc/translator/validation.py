"""Judges a provider's answer before it is saved, and a saved one before it is served."""

import re
from collections.abc import Sequence

from tabloc.checks.answers.gate import Gate
from tabloc.checks.answers.shifts import shifted
from tabloc.inline.wire import reply_problem, tidy_reply
from tabloc.model.blocks import Block
from tabloc.model.runs import Code, Runs
from tabloc.model.targets import Review
from tabloc.providers.base import Item, Reply
from tabloc.store.journal import Channel, SavedResult
from tabloc.terms.glossary import NO_TERMS, Glossary, Rule, Term
from tabloc.translator.answers import Failure, Vet
from tabloc.translator.queue import PendingText

LEFT_OUT = "The provider's reply left this text out."
SHIFTED = "The answer belongs to another text of the same request."

_split_at_ids = re.compile(r"(</?[0-9]{1,6}/?>)").split


def judge(texts: Sequence[PendingText], reply: Reply) -> list[SavedResult | Failure]:
    """A verdict for each text of one call."""
    sources = [text.item.text for text in texts]
    strays = set() if texts[0].item.is_review else shifted(sources, reply.texts)
    return [
        Failure(SHIFTED, answer=reply.texts[index]) if index in strays else _one(text, reply, index)
        for index, text in enumerate(texts)
    ]


def _one(text: PendingText, reply: Reply, index: int) -> SavedResult | Failure:
    item = text.item
    if index not in reply.texts:
        return Failure(LEFT_OUT)
    if item.is_review:
        return SavedResult(reply.texts[index])
    answer = tidy_reply(item.text, reply.texts[index])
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
    if problem := reply_problem(item.text, answer, item.optional, item.ordered):
        return problem
    if vet:
        return vet(index, answer)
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
