"""XLIFF 1.2 and 2.x. Each segment is a block."""

from tabloc.formats.xliff.document import XliffDocument

read = XliffDocument
