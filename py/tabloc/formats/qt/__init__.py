"""Qt Linguist translation sources (.ts)."""

from tabloc.formats.qt.document import QtDocument

read = QtDocument
