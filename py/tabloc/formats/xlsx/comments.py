"""Threaded comments: the people that they mention, and the notes that stand in for them."""

from collections.abc import Iterable, Iterator

from tabloc.formats.text import Splice
from tabloc.formats.xlsx.sheets import index_of
from tabloc.formats.xlsx.strings import escaped, unescaped
from tabloc.formats.xml import Element, XmlFile


def comment_splices(xml: XmlFile, comment: Element, text: str) -> list[Splice] | None:
    """None if the text no longer names someone whom the comment mentions."""
    element = comment.find("text")
    assert element
    old = unescaped(xml.text_of(element)).encode("utf-16-le", "surrogatepass")
    splices, after = [xml.fill(element, escaped(text))], dict[str, int]()
    for mention in comment.descendants("mention"):
        start, length = (
            index_of(mention.attributes.get(n, "")) or 0 for n in ("startIndex", "length")
        )
        name = old[2 * start : 2 * (start + length)].decode("utf-16-le", "replace")
        if (found := text.find(name, after.get(name, 0))) < 0:
            return None
        after[name] = found + 1
        start = len(text[:found].encode("utf-16-le", "surrogatepass")) // 2
        splices += xml.set_attributes(mention, {"startIndex": str(start)})
    return splices


def stand_in_splices(
    xml: XmlFile, note: Element, texts: Iterable[tuple[str, str]]
) -> Iterator[Splice]:
    """Older programs show a note that quotes the thread. `texts` are its old and new, in order."""
    if not (element := next(note.descendants("t"), None)):
        return
    rest, done = unescaped(xml.text_of(element)), ""
    for old, new in reversed(list(texts)):  # From the end, as Excel's own words come first.
        before, found, after = rest.rpartition(old)
        if found:
            rest, done = before, new + after + done
    if done:
        yield xml.fill(element, escaped(rest + done))
