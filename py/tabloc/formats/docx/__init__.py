"""Word documents."""

from tabloc.formats.docx.document import WordDocument

read = WordDocument
