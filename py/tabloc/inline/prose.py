"""Tells translatable prose from values such as URLs, colours and date patterns."""

import re

from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.runs import Choice, Code, Runs

_has_letter = re.compile(r"[^\W\d_]").search
_starts_with_words = re.compile(r"[^\W\d_]*[b-cf-gi-jln-rt-x][^\W\d_]* [^\W\d_]").match
_is_value = lazy_pattern(
    r"(?:[a-z][a-z0-9+.-]*+://|www\.|mailto:|tel:|urn:|data:[a-z]++/)\S*+"
    r"|[\w.+-]++@[\w-]++(?:\.[\w-]++)++"
    r"|(?:\.{1,2}/|~/|[A-Za-z]:\\|\\\\)\S*+|/[\w.-]++[/.?#]\S*+"
    r"|[\w@/-]++(?:\.[\w-]+)*\.(?:png|jpe?g|gif|svg|webp|ico|css|js|json|html?|xml|ya?ml|pdf|mp[34])"
    r"(?:[#?][\w=&,.-]++)?"
    r"|(?:[a-z][a-z0-9_]*+\.){2,}+[A-Z][a-z][\w$]*+"
    r"|[Mm] ?-?[0-9.]++[ ,-][0-9 ,.-]++(?:[Zz]? ?[MmLlHhVvCcSsQqTtAa][0-9 ,.-]++)++[Zz]?"
    r"|translator[-_]credits|sans-serif(?:-[a-z]++)*+"
    r"|[a-z0-9-]++(?:\.[a-z0-9-]+)*\.(?:com|org|net|io|dev)(?:/\S*+)?"
    r"|#(?:[0-9A-Fa-f]{3,4}|[0-9A-Fa-f]{6}|[0-9A-Fa-f]{8})|(?:rgb|hsl)a?\([0-9\s.,%/]++\)"
    r"|[vV]?[0-9]++(?:\.[0-9x]++)++(?:[-+][\w.]++)?|[vV][0-9]++|0x[0-9A-Fa-f]++"
    r"|-?[0-9.]++(?:px|r?em|dp|sp|pt|vh|vw)"
    r"|[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:.+-]++Z?"
    r"|[0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}"
    r"|:[a-z_]++|[#0,.]++E\+?0++"
    r"|[@?](?:[a-z.]++:)?(?:string|plurals|array|drawable|color|dimen|attr)/[\w.]++",
    re.ASCII,
).fullmatch
_DATE_FIELD = lazy_pattern(
    r"y{1,4}|Y{1,4}|M{1,5}|L{3,4}|Do|d{1,4}|D{1,4}|E{1,5}|c{3,4}|HH?|hh?|kk|mm?|ss?|S{1,3}"
    r"|f{3}|tt|aa?|A|z{1,4}|Z{1,5}|X{3}|(?<=[dD])T(?=H)"
)
_is_date_alphabet = lazy_pattern(r"[yYMLDodEcHhkmsSftaAzZXT\s,./:'()年月日-]++").fullmatch
_has_date_field = re.compile(r"yy|YY|MM|dd|DD|HH|hh|mm|EEE|LLL|\b[Md]/[Mdy]\b").search


def has_text(runs: Runs) -> bool:
    """Anything but codes and white space."""
    for run in runs:
        if isinstance(run, Choice):
            for _, variant in run.variants:
                if has_text(variant):
                    return True
        elif isinstance(run, str) and run.strip():
            return True
    return False


def _is_date_pattern(text: str) -> bool:
    if not _is_date_alphabet(text) or not _has_date_field(text):
        return False
    text = text.replace("'T'", " ")
    if _has_letter(re.sub("[年月日]", "", _DATE_FIELD.sub("", text))):
        return False
    # "Add" and "Hmm" are made of fields too, so one word must be a single field or all numeric.
    return all(
        _DATE_FIELD.fullmatch(word) or re.match("yy|YY|MM|dd|DD|HH|hh", word)
        for word in re.findall("[A-Za-z]+", text)
    )


def _is_prose_text(text: str) -> bool:
    if _starts_with_words(text[:40]):
        return True
    text = text.strip()
    if not _has_letter(text) or (len(text) < 2000 and _is_value(text)):
        return False
    if text.count("%") > 1 and not _has_word(re.sub(r"%[-_0^:]?[A-Za-z]", " ", text)):
        return False
    return not _is_date_pattern(text)


def _has_word(text: str) -> bool:
    return re.search(r"[^\W\d_]{2}", text) is not None


def is_prose(runs: Runs) -> bool:
    """False for what has no letters, and for URLs, paths, colours, versions and patterns."""
    if len(runs) == 1 and isinstance(runs[0], str):
        return _is_prose_text(runs[0])
    texts: list[str] = []
    types: set[str] = set()
    for run in runs:
        if isinstance(run, str):
            texts.append(run)
        elif isinstance(run, Code):
            types.add(run.type)
        else:
            for _, variant in run.variants:
                if is_prose(variant):
                    return True
    words = " ".join(texts)
    if "strftime" in types:
        return _has_word(words)
    if not _has_letter(words):
        return False
    if "/" not in words or any(" " in text for text in texts):
        return True
    # An address or a path with placeholders in it.
    first = runs[0]
    if isinstance(first, Code):
        return first.type != "url" or not words.isascii()
    return not _is_value("x".join(texts) + "x")
