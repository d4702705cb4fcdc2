"""Apple's .stringsdict. Each key is a block, and its variables are choices."""

from tabloc.formats.stringsdict.document import StringsdictDocument

read = StringsdictDocument
