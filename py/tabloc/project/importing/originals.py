"""A translated page as it came, kept from the moment that Tabloc writes it in another layout."""

from collections.abc import Iterable

from tabloc.model.blocks import KEY_SEPARATOR
from tabloc.project.project import Project
from tabloc.store.files import FileRecord

# With a locale after them. They are filed under the source, so that they go when it does.
ORIGINAL = "alignment.original/"
UNPAIRED = "alignment.unpaired/"
CORRECTED = "alignment.corrected/"


def _key(source: FileRecord) -> str:
    return f"{source.path}{KEY_SEPARATOR}(file)"


def kept(project: Project, source: FileRecord, locale: str, kind: str) -> object:
    return project.store.begin().get_overlay(kind + locale, _key(source))


def keep(project: Project, source: FileRecord, locale: str, kind: str, payload: object) -> None:
    session = project.store.begin()
    session.put_overlay(kind + locale, _key(source), payload)
    session.apply()


def keep_original(
    project: Project, source: FileRecord, locale: str, data: bytes, unpaired: Iterable[str]
) -> None:
    earlier = kept(project, source, locale, UNPAIRED)
    texts = dict.fromkeys([*(earlier if isinstance(earlier, list) else ()), *unpaired])
    session = project.store.begin()
    session.put_overlay(ORIGINAL + locale, _key(source), data)
    session.put_overlay(UNPAIRED + locale, _key(source), list(texts))
    session.apply()
