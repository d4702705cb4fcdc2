"""Runs inside Pyodide: turn a zip of Python sources into a zip of bytecode."""

import ast
import marshal
from importlib.util import MAGIC_NUMBER, source_hash
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_UNCHECKED_HASH = (1).to_bytes(4, "little")


def compile_zip(source: str, target: str, optimize: int) -> None:
    with ZipFile(source) as sources, ZipFile(target, "w") as compiled:
        for name in sources.namelist():
            content = sources.read(name)
            if name.endswith(".py"):
                tree = ast.parse(content, name)
                # Pyodide reads its own docstrings and annotations as it starts.
                level = 0 if name.startswith(("pyodide/", "_pyodide/")) else optimize
                if level:
                    drop_function_annotations(tree)
                code = compile(tree, name, "exec", dont_inherit=True, optimize=level)
                header = MAGIC_NUMBER + _UNCHECKED_HASH + source_hash(content)
                name, content = f"{name}c", header + marshal.dumps(code)
            # ZipInfo's fixed date keeps equal sources giving an equal release.
            compiled.writestr(ZipInfo(name), content, ZIP_DEFLATED, 9)


def drop_function_annotations(tree: ast.Module) -> None:
    """Each function's are compiled to a function of their own, which nothing in the tab calls."""
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and not _dispatches(node):
            node.returns = None
            for argument in ast.walk(node.args):
                if isinstance(argument, ast.arg):
                    argument.annotation = None


def _dispatches(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    """`singledispatch` registers a function by its annotation."""
    return any(getattr(mark, "attr", "") == "register" for mark in function.decorator_list)
