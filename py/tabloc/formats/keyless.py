"""What prose and subtitle formats have in common."""

from tabloc.formats.base import Document, Found, Shape


class KeylessDocument(Document):
    """A file without keys. Its reader ends by naming its blocks with `name_by_content`."""

    shape = Shape.KEYLESS
    falls_back = False

    def read_translation(self, data: bytes, locale: str) -> dict[str, Found]:
        """Nothing: a translation has no ids in common with this file, and position is no proof."""
        return {}
