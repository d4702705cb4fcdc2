"""OpenDocument texts, presentations and spreadsheets."""

from tabloc.formats.odf.document import OpenDocument

read = OpenDocument
