"""The check that a machine's text is a translation at all."""

from functools import lru_cache

from tabloc.checks.base import Flaw, Form, Translation
from tabloc.checks.forms import forms_of
from tabloc.model.runs import spelled

NO_TRANSLATION = "no-translation"


# An answer is asked about when it comes, when it is checked, and when it is exported.
@lru_cache(maxsize=50_000)
def sign_of_junk(form: Form, whole_source: str) -> str | None:
    from tabloc.checks.answers import additions, chatter, language  # People's texts need none.

    # Length comes first, so that nothing else has to read a runaway answer.
    for sign in (
        chatter.too_long,
        chatter.refusal,
        chatter.fence,
        additions.markup,
        additions.direction,
        chatter.loop,
        chatter.remark,
        language.echo,
        language.wrong_script,
        chatter.cut_short,
        language.wrong_language,
    ):
        if cause := sign(form):
            return cause
    return additions.address(form, whole_source)


def no_translation(text: Translation) -> Flaw | None:
    if not text.by_machine:
        return None
    source = spelled(text.block.source)
    for form, _, _ in forms_of(text):
        if form.target and (cause := sign_of_junk(form, source)):
            return Flaw(cause)
    return None
