"""Validates a provider's answer before it is saved."""

import re

from tabloc.inline.wire import reply_problem, tidy_reply
from tabloc.model.locales import language
from tabloc.model.targets import Review
from tabloc.providers.base import Reply
from tabloc.store.journal import SavedResult
from tabloc.translator.answers import Failure
from tabloc.translator.queue import PendingText

ECHOED = Failure("The provider answered with the source text.")

_WORD = re.compile(r"[^\W\d_]{2,}")
_UNSPACED_SENTENCE = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{10}")


def judge(text: PendingText, reply: Reply, index: int) -> SavedResult | Failure:
    item = text.item
    if index not in reply.texts:
        return Failure("The provider's reply left this text out.")
    if item.is_review:
        return SavedResult(reply.texts[index])
    answer = tidy_reply(item.text, reply.texts[index])
    if problem := reply_problem(item.text, answer, item.optional, item.ordered):
        return Failure(problem)
    if _is_echo(text, answer):
        return SavedResult(answer, Review.ECHO) if text.echoed else ECHOED
    return SavedResult(answer, Review.PIECEWISE if index in reply.piecewise else None)


def _is_echo(text: PendingText, answer: str) -> bool:
    """Whether a sentence came back unchanged. For names and single words that is often right."""
    source = text.item.text
    if answer.casefold() != source.casefold():
        return False
    if language(text.channel.source_locale) == language(text.channel.target_locale):
        return False
    words = _WORD.findall(source)
    is_sentence = len(words) >= 3 and any(word.islower() for word in words)
    return is_sentence or bool(_UNSPACED_SENTENCE.search(source))
