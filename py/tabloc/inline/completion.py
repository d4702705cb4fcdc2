"""A plural of which a person has written only some forms."""

from tabloc.inline.hoisting import hoisted
from tabloc.inline.positions import is_positional
from tabloc.inline.prose import has_text
from tabloc.inline.segments import layout
from tabloc.inline.validate import problems
from tabloc.model.blocks import NO_SYNTAX, FileSyntax
from tabloc.model.runs import Choice, Runs


def lacks_forms(source: Runs, target: Runs, locale: str, syntax: FileSyntax = NO_SYNTAX) -> bool:
    """Whether filling its empty forms is all that it takes to make the target valid."""
    if not (_is_one_choice(target) and _is_one_choice(source) and has_text(target)):
        return False
    is_whole_copy = target == source and any(isinstance(r, Choice) and r.syntax for r in target)
    if is_whole_copy or not problems(source, target, locale, syntax):
        return False
    forms = layout(source, locale, target, syntax)
    texts = forms.split(target)
    filled = [text or form.runs for text, form in zip(texts, forms.segments, strict=True)]
    return not all(texts) and not problems(source, forms.assemble(filled), locale, syntax)


def _is_one_choice(runs: Runs) -> bool:
    """Forms between pipes have no names, so it cannot be told which are there."""
    if Choice not in map(type, runs):
        return False
    first, *rest = hoisted(runs)
    return not rest and isinstance(first, Choice) and not is_positional(first)
