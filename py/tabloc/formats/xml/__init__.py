"""XML read with exact offsets, and edited by splices.

`XmlFile(data)` parses. Its `root` is a tree of `Element`s, and its methods read an element's text
or give the `Splice`s for an edit, which `XmlFile.written` applies.
"""

from tabloc.formats.xml.escaping import cdata, escape, escape_attribute
from tabloc.formats.xml.file import XmlFile
from tabloc.formats.xml.tree import Element

__all__ = ["Element", "XmlFile", "cdata", "escape", "escape_attribute"]
