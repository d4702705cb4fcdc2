"""CSV and TSV."""

from tabloc.formats.csv.document import TableDocument

read = TableDocument
