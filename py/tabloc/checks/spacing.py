"""Checks of spaces and line breaks."""

import re

from tabloc.checks.base import CODES, SIGN, VALUE, Flaw, Form
from tabloc.lazy_patterns import lazy_pattern

# Text in these scripts joins its neighbours without a space.
_UNSPACED_SCRIPTS = {"Hans", "Hant", "Jpan", "Thai", "Laoo", "Khmr", "Mymr", "Tibt"}
_DOUBLE_SPACE = lazy_pattern(r"(?<=\S) {2,}(?=\S)")
_SPACE_BEFORE_STOP = re.compile(rf"(?<=[^\W\d_]) +(?=[.,](?:\Z|\s(?![.,{CODES}])))")
_SPACE_BEFORE_MARK = re.compile(r"(?<=[^\W\d_]) +(?=[!?](?:\Z|\s))")
_NO_FRENCH_SPACE = lazy_pattern(r"(?:(?<=[^\W\d_]{2})|(?<=[)»]))(?=[!?:;](?:\Z|\s))")
_NO_SPACE_AFTER = lazy_pattern(r"(?<=[a-zà-ÿа-я]{3}[,!?])(?=[^\W\d_]{3})")
_PARAGRAPH_BREAK = lazy_pattern(r"\S[ \t\r]*+\n[ \t\r]*+\n")


def _edges_may_differ(form: Form, source_edge: str, target_edge: str) -> bool:
    scripts = {form.language.script, form.source_language.script}
    if scripts & _UNSPACED_SCRIPTS and "\n" not in source_edge + target_edge:
        return True
    # The spaces in "one | many" belong to the separator.
    return form.is_plural or not form.target.strip()


def leading_space(form: Form) -> Flaw | None:
    source, target = form.source, form.target
    if source[:1].isspace() == target[:1].isspace() or SIGN in (source[:1], target[:1]):
        return None
    wanted, text = source[: len(source) - len(source.lstrip())], target.lstrip()
    if _edges_may_differ(form, wanted, target[:1]) or {text[:1], source[:1]} & set(",.:;!?"):
        return None
    side = "source" if wanted else "translation"
    return Flaw(f"Only the {side} starts with a space or a line break.", wanted + text)


def trailing_space(form: Form) -> Flaw | None:
    source, target = form.source, form.target
    if source[-1:].isspace() == target[-1:].isspace() or SIGN in (source[-1:], target[-1:]):
        return None
    wanted, text = source[len(source.rstrip()) :], target.rstrip()
    if _edges_may_differ(form, wanted, target[-1:]) or text[-1:] in "'’":
        return None
    side = "source" if wanted else "translation"
    return Flaw(f"Only the {side} ends with a space or a line break.", text + wanted)


def double_space(form: Form) -> Flaw | None:
    if "  " in form.target and "  " not in form.source and _DOUBLE_SPACE.search(form.target):
        return Flaw("There are two spaces in a row.", _DOUBLE_SPACE.sub(" ", form.target))
    return None


def space_before_punctuation(form: Form) -> Flaw | None:
    target = form.target
    if not (" ." in target or " ," in target or " !" in target or " ?" in target):
        return None
    spaces_marks = form.language.code in ("fr", "br", "oc", "kab") or (
        form.language.script not in ("Latn", "Cyrl", "Grek")
    )
    for pattern in (_SPACE_BEFORE_STOP, _SPACE_BEFORE_MARK)[: 1 if spaces_marks else 2]:
        if (match := pattern.search(target)) and f" {target[match.end()]}" not in form.source:
            return Flaw(
                f"There is a space before “{target[match.end()]}”.", pattern.sub("", target)
            )
    return None


def space_after_punctuation(form: Form) -> Flaw | None:
    target = form.target
    if not ("," in target or "!" in target or "?" in target):
        return None
    match = _NO_SPACE_AFTER.search(target)
    if (
        not match
        or _NO_SPACE_AFTER.search(form.source)
        or form.language.script in _UNSPACED_SCRIPTS
    ):
        return None
    mark = target[match.start() - 1]
    return Flaw(f"There is no space after “{mark}”.", _NO_SPACE_AFTER.sub(" ", target))


def french_spacing(form: Form) -> Flaw | None:
    """Any kind of space will do. Canada and Switzerland set most of these marks close."""
    if form.language.code != "fr" or form.language.region in ("CA", "CH"):
        return None
    if not (match := _NO_FRENCH_SPACE.search(form.target)):
        return None
    fixed = _NO_FRENCH_SPACE.sub("\xa0", form.target)
    return Flaw(f"French puts a space before “{form.target[match.end()]}”.", fixed)


def paragraphs(form: Form) -> Flaw | None:
    """Single line breaks are free, because translators wrap their own lines."""
    if form.is_subtitle or ("\n" not in form.source and "\n" not in form.target):
        return None
    wanted, found = (
        len(_PARAGRAPH_BREAK.findall(text.strip())) + 1 for text in (form.source, form.target)
    )
    if wanted == found:
        return None
    return Flaw(f"The number of paragraphs is {found}, and in the source {wanted}.")


def crowded_placeholders(form: Form) -> Flaw | None:
    touching = VALUE * 2
    if touching in form.target and touching not in form.source and form.language.script == "Latn":
        return Flaw("Two placeholders touch, so their values will run together.")
    return None
