"""A section's Markdown as paragraphs: the texts to send for each, and its translation."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

from markdown_it.token import Token

from tabloc.formats.markdown.reader import MarkdownReader
from tabloc.formats.prose.passage import Passage
from tabloc.formats.text import Splice, TextFile, spliced
from tabloc.inline.prose import is_prose
from tabloc.inline.segments import Segment
from tabloc.inline.wire import Masked, mask
from tabloc.reader.chat_markdown import MOST_NESTING, ChatParser
from tabloc.reader.rendering import preformatted, safe_html

# A list or a run of lines is cut after this many, so that no paragraph is long work.
_MOST_LINES = 50


class MessagePart:
    """Or a heading, a list, a table or a block of code. It is parsed when it is first needed."""

    def __init__(
        self,
        markdown: str,
        parser: ChatParser,
        *,
        is_too_deep: bool = False,
        is_wanted: Callable[[str], bool] = bool,
    ) -> None:
        self.markdown = markdown
        self._parser = parser
        self._is_wanted = is_wanted
        self._is_too_deep = is_too_deep
        self._answers: list[str | None] = []
        self._translation: MessagePart | None = None
        self.is_garbled = False
        """Whether the last translation had a part that Markdown cannot spell."""

    @cached_property
    def html(self) -> str:
        if self._is_too_deep:
            return preformatted(self.markdown)
        return safe_html(self.markdown, self._parser)

    @cached_property
    def _passages(self) -> list[tuple[Passage, Masked]]:
        if self._is_too_deep:
            return []
        # With a byte order mark, so that one in the text is not taken off and offsets hold.
        file = TextFile(self.markdown.encode("utf-8-sig"), "utf-8")
        found = [
            (passage, mask(Segment(passage.block.source)))
            for passage in MarkdownReader(file, self._parser, 0).passages
            if passage.block.kind != "attribute" and is_prose(passage.block.source)
        ]
        return [(passage, masked) for passage, masked in found if self._is_wanted(masked.text)]

    @cached_property
    def texts(self) -> list[str]:
        """As a provider gets them, with numbers in place of code, formulas and addresses."""
        return [masked.text for _, masked in self._passages]

    def translated(self, results: Mapping[str, str]) -> "MessagePart | None":
        """None until some text of it has a result. The others stay as they were."""
        answers = [results.get(text) for text in self.texts]
        if answers != self._answers:
            self._answers = answers
            splices = [
                _splice(passage, masked, answer)
                for (passage, masked), answer in zip(self._passages, answers, strict=True)
                if answer
            ]
            self.is_garbled = None in splices
            markdown = spliced(self.markdown, filter(None, splices))
            self._translation = MessagePart(markdown, self._parser) if any(splices) else None
        return self._translation


def _splice(passage: Passage, masked: Masked, answer: str) -> Splice | None:
    items = passage.items(masked.restore(answer))
    spelled = passage.speller(passage, items) if items else None
    if spelled is None:
        return None
    source = passage.excerpt
    text = "".join(i if isinstance(i, str) else source.text[i.start : i.end] for i in spelled)
    return Splice(source.in_file(passage.start), source.in_file(passage.end), text)


def paragraphs_of(markdown: str, is_wanted: Callable[[str], bool] = bool) -> list[MessagePart]:
    parser, lines = ChatParser(), markdown.split("\n")
    tokens = parser.blocks(markdown.replace("\0", "\ufffd"))
    starts = sorted({0, *_starts(tokens)})
    deep = {t.map[0] for t in tokens if t.map and t.level >= MOST_NESTING - 1}
    if tokens and tokens[-1].type == "fence" and not _is_closed(tokens[-1]):
        lines.append(tokens[-1].markup)  # Or, in an export, it would swallow what follows.
    return [
        MessagePart(
            text, parser, is_too_deep=not deep.isdisjoint(range(start, end)), is_wanted=is_wanted
        )
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)
        if (text := "\n".join(lines[start:end]).rstrip())
    ]


def _is_closed(fence: Token) -> bool:
    first, end = fence.map or (0, 0)
    return end - first - 1 > len(fence.content.splitlines())


def _starts(tokens: Sequence[Token]) -> Iterator[int]:
    last = 0
    for token in tokens:
        if token.map is None:
            continue
        first, end = token.map
        is_far_item = token.type == "list_item_open" and first - last >= _MOST_LINES
        if token.level == 0 or (token.level == 1 and is_far_item):
            last = first
            is_lines = token.type == "paragraph_open"
            yield from range(first, end, _MOST_LINES) if is_lines else (first,)
