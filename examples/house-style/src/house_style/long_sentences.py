import re
from collections.abc import AsyncGenerator
from contextlib import suppress

from tabloc import (
    Block,
    Part,
    Parts,
    ReadOnlyError,
    Session,
    SessionTool,
    ToolContext,
    chunks,
    plain_text,
)

KIND = "annotations/house-style.longest-sentence"


class LongSentences(SessionTool):
    """Counts the texts whose sentences are too long, and measures each text only once."""

    def __init__(self, context: ToolContext, limit: int = 25) -> None:
        self.say = context.say
        self.limit = limit

    async def session_process(self, session: Session, parts: Parts) -> AsyncGenerator[Part, None]:
        measured = skipped = too_long = 0
        async for chunk in chunks(parts, 200):
            blocks = [part for part in chunk if isinstance(part, Block)]
            saved = session.list_overlays(KIND, [block.key for block in blocks])
            for block in blocks:
                note = saved.get(block.key)
                if note and note["source"] == block.hash:
                    skipped += 1
                else:
                    measured += 1
                    note = {"source": block.hash, "words": longest_sentence(block)}
                    with suppress(ReadOnlyError):
                        session.put_overlay(KIND, block.key, note)
                too_long += note["words"] > self.limit
            for part in chunk:
                yield part
        self.say(f"{too_long} too long; {measured} measured, {skipped} already known")


def longest_sentence(block: Block) -> int:
    return max(len(sentence.split()) for sentence in re.split(r"[.!?]", plain_text(block.source)))
