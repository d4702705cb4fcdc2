"""A translator's own note on a text. Unlike the file's note, it reaches no provider."""

from tabloc.model.blocks import Block
from tabloc.project.project import Project

_NOTE = "annotations/note"


async def own_note(project: Project, block: Block) -> str:
    async with project.reading():
        note = project.store.begin().get_overlay(_NOTE, block.key)
        return str(note["text"]) if note else ""


async def set_own_note(project: Project, row: int, text: str) -> None:
    async with project.writing():
        session = project.store.begin()
        for stored in project.blocks.at_rows([row]):
            if text:
                session.put_overlay(_NOTE, stored.block.key, {"text": text})
            else:
                session.delete_overlay(_NOTE, stored.block.key)
        session.apply()
