"""A button that hands one chosen file to an action."""

import htpy as h

from tabloc.formats.sizes import MAX_FILE_BYTES, check_size
from tabloc.ui.components.pickers import picker
from tabloc.ui.core.handlers import FormData


def upload_button(label: str, action: str, accept: str, most: int = MAX_FILE_BYTES) -> h.Element:
    return picker(label, "upload", accept=accept, data_upload=action, data_most=most)


def uploaded(form: FormData) -> tuple[str, bytes]:
    """The file's name and content. The page does not read one that is over the limit."""
    check_size(form.text("name"), form.number("size") or 0)
    return form.text("name"), form.blobs[0]
