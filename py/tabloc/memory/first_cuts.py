"""Where version 1 of the database cut a paragraph. Its confirmations do not say, so this must
never change."""

import re

from tabloc.inline.sentences import cut_at, flat_text
from tabloc.lazy_patterns import lazy_pattern
from tabloc.memory.cuts import Cuts, cuts_of
from tabloc.model.runs import Runs

_CLOSERS = "\"'”’“»«›)\\]」』）】》"
_ENDING = lazy_pattern(
    rf"(?P<sure>[。！？｡।॥۔؟።։။។][。！？!?]*+(?P<closers>[\"”’»)」』）】》]*+)\s*+)"
    rf"|(?<![.!?…])[.!?…]++(?:[ \u00a0\u202f]»(?=\s))?[{_CLOSERS}]*+\s++"
)
_OPENERS = "\"'“‘„«‹¿¡([*_ \u00a0"
# Only words that a capital may follow. A full stop before a small letter never ends a sentence.
_SHORT_FORMS = (
    "mr mrs ms dr prof st sr jr mt vs cf fig figs vol approx dept gen col lt sgt capt rev inc ltd "
    "co corp jan feb apr aug sept oct nov dec pp ca incl "
    "bzw vgl ggf evtl inkl zzgl sog nr hr fr abs abb bzgl bspw "
    "mme mlle mm ste env ex sra srta dra ud uds ej sig dott ing dhr mevr bijv np tzw ul mgr např "
    "ул им тов проф см рис стр напр"
)
_ABBREVIATIONS = frozenset(_SHORT_FORMS.split())
_last_word = lazy_pattern(r"[\w.]*\Z").search
_is_dotted = lazy_pattern(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]").fullmatch
_STAND_IN = "\ufffc"


def _ends_sentence(text: str, ending: re.Match[str]) -> bool:
    following = text[ending.end() : ending.end() + 8].lstrip(_OPENERS)[:1]
    if not following:
        return False
    if ending["sure"]:
        return not (ending["closers"] and following in "とっ")  # A quotation that goes on.
    if following.islower() or not (following.isalnum() or following == _STAND_IN):
        return False
    if not ending[0].startswith(".") or ending[0].startswith(".."):
        return True
    before = text[max(ending.start() - 20, 0) : ending.start()]
    word = match[0] if (match := _last_word(before)) else ""
    if word.lower() in _ABBREVIATIONS or _is_dotted(word):
        return False
    if word.lower() in ("no", "art", "sec", "ch"):
        return not following.isdigit()
    is_initial = len(word) == 1 and word.upper() != word.lower()
    is_ordinal = word.isdigit() and len(word) <= 2
    return not (is_initial or is_ordinal)


def first_cuts(runs: Runs) -> Cuts:
    text = flat_text(runs)
    starts = [ending.end() for ending in _ENDING.finditer(text) if _ends_sentence(text, ending)]
    return cuts_of(cut_at(runs, starts))
