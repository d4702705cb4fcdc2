"""Project Fluent's `.ftl`."""

from tabloc.formats.fluent.document import FluentDocument

read = FluentDocument
