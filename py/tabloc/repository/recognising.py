"""Whether a folder is the repository that a project was read from."""

from tabloc.errors import FormatError
from tabloc.pace import breathe
from tabloc.project.project import Project
from tabloc.repository.folder import Folder
from tabloc.repository.state import known_sources

_MOST_COMPARED = 20
_SHARE_UNDER_ITS_NAME = 0.5
_SHARE_UNDER_ANOTHER = 0.8


async def is_its_folder(project: Project, folder: Folder, name: str) -> bool:
    """By the source texts, since many repositories have a `locales/en.json`.

    A clone or a zip may have another name, but two apps from one template share texts too.
    """
    async with project.reading():
        paths = known_sources(project) or []
        sample = paths[:: -(-len(paths) // _MOST_COMPARED) or 1]
        ours = [
            (record, {stored.block.hash for stored in project.blocks.of_file(record.id)})
            for record in filter(None, map(project.files.at, sample))
        ]
    shared = 0
    for record, hashes in ours:
        try:
            if data := await folder.read(record.path):
                shared += len(hashes & {b.hash for b in project.document(record, data).blocks})
        except FormatError:  # Reading it in earnest says what is wrong.
            shared += len(hashes) * (name == project.settings.name)
        await breathe()
    needed = _SHARE_UNDER_ITS_NAME if name == project.settings.name else _SHARE_UNDER_ANOTHER
    return bool(paths) and shared >= needed * sum(len(hashes) for _, hashes in ours)
