"""JavaScript and TypeScript modules that export objects of strings."""

from tabloc.formats.javascript.document import JavaScriptDocument

read = JavaScriptDocument
