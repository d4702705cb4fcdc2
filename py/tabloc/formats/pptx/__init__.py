"""PowerPoint presentations."""

from tabloc.formats.pptx.document import DeckDocument

read = DeckDocument
