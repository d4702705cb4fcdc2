"""Damage for the fuzzer to do, and a guard against hangs."""

import re
import signal
from contextlib import contextmanager

SIGNS = [
    *"<>&\"'\\{}[]():;=,.#%$@*_-+|~^`!?/ \n\r\t\0a0",
    *("\x0b", "\x1c", "\x85", "\xa0", "\u2028", "\ufeff", "\uffff", "²", "٣", "İ", "ß", "😀"),
    *("\r\n", "\n\n", "  ", "{{", "}}", "''", '""', "--", "---\n", "```", "-->", "<!--", "<?"),
    *("<![CDATA[", "]]>", "<b>", "</b>", "<a ", "<x/>", "<1/>", "<1>", "</1>", "![", "](", "[^"),
    *("&amp;", "&#0;", "&#xD800;", "&#x110000;", "&#99999999999;", "&nbsp;", "&x;"),
    *("\\u", "\\ud800", "\\udc00", "\\U99999999", "\\x", "\\0", "\\777", "\\n", "\\\n"),
    *("%s", "%1$s", "%0$d", "%(a)s", "%{a}", "%<a>s", "%#@a@", "%n", "%1", "$1", "$A$", "$t("),
    *("@:", "{0}", "{0,choice,0#a|1<b}", "{n,plural,other{", "{n, plural, =0{a} other{#}}"),
    *("{a,select,", "{ $a ->", "*[a]", "{%", "[0,1]", "http://", "www.", "&a ", "*a", "<<: "),
    *("- ", "> ", "? ", ": ", "null", "true", "[]", "{}", "-1", "1e999", "nan", "9" * 5000),
]
_PIECE = re.compile(r"""\w+|"[^"\n]*"|<[^<>]*>|\{[^{}]*\}""")


def mutated(text, chance):
    for _ in range(chance.choice([1, 1, 2, 3, 6])):
        text = _changed(text or " ", chance)
    return text


def _changed(text, chance):
    spans = [found.span() for found in _PIECE.finditer(text)] or [(0, 0)]
    lines = [found.span() for found in re.finditer(r".*\n|.+", text)]
    at = chance.randrange(len(text))
    start, end = chance.choice(
        [(at, at), (at, at + 1), (at, at + 20), chance.choice(lines), *chance.choices(spans, k=4)]
    )
    other = text[slice(*chance.choice(chance.choice([spans, lines])))]
    sign, own = chance.choice(SIGNS), text[start:end]
    put = chance.choice(["", sign, sign, own + sign, sign + own, own * 2, other, own + other])
    return text[:start] + put + (text[end:] if chance.random() < 0.97 else "")


def stretched(text, chance, size):
    """With a little of it, or a sign or two, repeated until it is `size` characters long."""
    at = chance.randrange(len(text))
    sign, other = chance.choices(SIGNS[:-1], k=2)
    unit = chance.choice([sign, sign, sign + other, text[at : at + chance.randint(1, 12)]])
    return text[:at] + unit * (size // len(unit)) + text[at:]


class HangError(BaseException):
    pass


@contextmanager
def no_hang(seconds=10):
    """Counts the processor's time, so that a busy machine does not set it off."""

    def give_up(*_):
        raise HangError(f"still at work after {seconds} s")

    previous = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
