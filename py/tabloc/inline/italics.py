"""A page's italics, the one code that a machine's last answer may do without.

They mostly mark stress, which other languages give by word order or a particle, and many scripts
have none. In documents and subtitles they carry meaning, and have other codes than these.
"""

from tabloc.inline.tags import partners
from tabloc.inline.wire import Masked
from tabloc.model.runs import MARKUP, Code, Run, Runs, joined


def _opens_italics(run: Run) -> bool:
    if not isinstance(run, Code):
        return False
    return (run.type, run.role) == (MARKUP, "open") and run.data in ("*", "_", "<em>")


def without_lost_ids(masked: Masked, reply: str) -> str:
    """The text that was sent, less the italics that the reply has no trace of."""
    text = masked.text
    for number, codes in masked.codes.items():
        opening, closing = f"<{number}>", f"</{number}>"
        if _opens_italics(codes[0]) and opening not in reply and closing not in reply:
            text = text.replace(opening, "").replace(closing, "")
    return text


def upright(runs: Runs) -> Runs:
    pairs = (pair for pair in partners(runs).items() if _opens_italics(runs[pair[0]]))
    places = {place for pair in pairs for place in pair}
    return joined(run for place, run in enumerate(runs) if place not in places)
