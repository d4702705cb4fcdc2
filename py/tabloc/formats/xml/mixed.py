"""Text with elements in it, as runs and back."""

from collections.abc import Callable, Iterable

from tabloc.formats.xml.file import XmlFile
from tabloc.formats.xml.tree import Element
from tabloc.model.runs import MARKUP, Code, Run, Runs, joined


def mixed_runs(
    xml: XmlFile, element: Element, is_opaque: Callable[[Element], bool] = lambda _: False
) -> Runs:
    """Decoded text and MARKUP codes.

    An element becomes a pair of codes round its content, or one placeholder if it is empty or
    opaque. A reference to one of the document's own entities is a placeholder too.
    """
    runs: list[Run] = []
    for piece in xml.content(element):
        if isinstance(piece, str):
            for index, part in enumerate(xml.split_at_entities(piece)):
                runs.append(Code("placeholder", MARKUP, part) if index % 2 else part)
        elif is_opaque(piece) or not piece.inner:
            runs.append(Code("placeholder", MARKUP, piece.outer, piece.name))
        else:
            runs.append(Code("open", MARKUP, piece.start_tag, piece.name))
            runs += mixed_runs(xml, piece, is_opaque)
            runs.append(Code("close", MARKUP, piece.end_tag, piece.name))
    return joined(runs)


def mixed_markup(runs: Iterable[Run], escape: Callable[[str], str]) -> str:
    """MARKUP codes as they are, and all else escaped. The runs hold no choices."""
    pieces = []
    for run in runs:
        if isinstance(run, Code):
            pieces.append(run.data if run.type == MARKUP else escape(run.data))
        else:
            assert isinstance(run, str)
            pieces.append(escape(run))
    return "".join(pieces)
