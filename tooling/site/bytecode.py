"""Runs inside Pyodide: turn a zip of Python sources into a zip of bytecode."""

import marshal
from importlib.util import MAGIC_NUMBER, source_hash
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_UNCHECKED_HASH = (1).to_bytes(4, "little")


def compile_zip(source: str, target: str, optimize: int) -> None:
    with ZipFile(source) as sources, ZipFile(target, "w") as compiled:
        for name in sources.namelist():
            content = sources.read(name)
            if name.endswith(".py"):
                # Pyodide reads its own docstrings as it starts.
                level = 0 if name.startswith(("pyodide/", "_pyodide/")) else optimize
                code = compile(content, name, "exec", dont_inherit=True, optimize=level)
                header = MAGIC_NUMBER + _UNCHECKED_HASH + source_hash(content)
                name, content = f"{name}c", header + marshal.dumps(code)
            # ZipInfo's fixed date keeps equal sources giving an equal release.
            compiled.writestr(ZipInfo(name), content, ZIP_DEFLATED, 9)
