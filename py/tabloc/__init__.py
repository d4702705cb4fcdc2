"""Tabloc's public Python names: what it takes to write a tool and run it.

Every module below this one is internal, and may change in any release.
"""

from tabloc.errors import FormatError, ReadOnlyError, TablocError
from tabloc.flow.executor import run_flow
from tabloc.flow.tool import Parts, SessionTool, Tool, chunks
from tabloc.model.blocks import Block, Part, SetTarget, write_as
from tabloc.model.runs import Choice, Code, Runs, plain_text
from tabloc.model.targets import Maker, Origin, Target
from tabloc.store.memory import MemoryStore
from tabloc.store.session import Session

__all__ = [
    "Block",
    "Choice",
    "Code",
    "FormatError",
    "Maker",
    "MemoryStore",
    "Origin",
    "Part",
    "Parts",
    "ReadOnlyError",
    "Runs",
    "Session",
    "SessionTool",
    "SetTarget",
    "TablocError",
    "Target",
    "Tool",
    "chunks",
    "plain_text",
    "run_flow",
    "write_as",
]
