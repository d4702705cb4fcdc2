"""gettext PO and POT."""

from tabloc.formats.po.document import PoDocument

read = PoDocument
