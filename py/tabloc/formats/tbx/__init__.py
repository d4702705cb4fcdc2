"""TBX glossaries: the 2008 `martif` form, TBX-Min, and version 3 in both of its styles."""

from tabloc.formats.tbx.document import Glossary
from tabloc.formats.tbx.terms import Concept, Term, Usage, read_concepts

__all__ = ["Concept", "Term", "Usage", "read", "read_concepts"]


read = Glossary
