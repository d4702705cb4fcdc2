"""The names that `tabloc` exports."""

from tabloc.checks.base import Check, Flaw, Form, Severity, Translation
from tabloc.errors import FormatError, ReadOnlyError, TablocError
from tabloc.flow.executor import run_flow
from tabloc.flow.tool import Parts, SessionTool, Tool, chunks
from tabloc.model.blocks import Block, Part, SetTarget, write_as
from tabloc.model.runs import Choice, Code, Runs, plain_text
from tabloc.model.targets import Maker, Origin, Target
from tabloc.plugins.kinds import Entry, EntryFormat, Service, ServiceCall, ServiceJob, ToolContext
from tabloc.store.memory import MemoryStore
from tabloc.store.session import Session

__all__ = [
    "Block",
    "Check",
    "Choice",
    "Code",
    "Entry",
    "EntryFormat",
    "Flaw",
    "Form",
    "FormatError",
    "Maker",
    "MemoryStore",
    "Origin",
    "Part",
    "Parts",
    "ReadOnlyError",
    "Runs",
    "Service",
    "ServiceCall",
    "ServiceJob",
    "Session",
    "SessionTool",
    "SetTarget",
    "Severity",
    "TablocError",
    "Target",
    "Tool",
    "ToolContext",
    "Translation",
    "chunks",
    "plain_text",
    "run_flow",
    "write_as",
]
