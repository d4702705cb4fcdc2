"""TBX glossaries: the 2008 `martif` form, TBX-Min, and version 3 in both of its styles."""

from tabloc.formats.tbx.document import TbxDocument
from tabloc.formats.tbx.terms import Concept, TbxTerm, TermUsage, read_concepts

__all__ = ["Concept", "TbxTerm", "TermUsage", "read", "read_concepts"]


read = TbxDocument
