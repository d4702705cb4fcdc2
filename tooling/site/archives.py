"""The zips of bytecode that the tab loads: standard library, libraries, app and protobuf."""

import hashlib
import io
import json
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from tooling.node import MODULES, ROOT, STATIC, run_script

CACHE = ROOT / "build" / "bytecode"
PYODIDE_LOCK = MODULES / "pyodide" / "pyodide-lock.json"
_COMPILER = Path(__file__).with_name("bytecode.py")
SOURCE_STDLIB = MODULES / "pyodide" / "python_stdlib.zip"
_PYSCRIPT = MODULES / "@pyscript/core/src/stdlib/pyscript"
_NOT_PURE = {".so", ".pyd", ".dylib", ".dll", ".c", ".pyc", ".pyi", ".proto"}
_NOT_IN_THE_TAB = ("tabloc/__main__.py", "tabloc/site/", "tabloc/hosts/")
_TAB_HOSTS = (
    "tabloc/hosts/__init__.py",
    "tabloc/hosts/browser/",
    "tabloc/hosts/relay_protocol.py",
    "tabloc/hosts/substrate/",
)
# For processes, sockets, terminals, other systems or tests, none of which a tab has.
_UNUSABLE = (
    "_pyrepl",
    "asyncio/windows_",
    "bdb.py",
    "cProfile.py",
    "compileall.py",
    "concurrent/futures/process.py",
    "ctypes/macholib",
    "doctest.py",
    "ftplib.py",
    "http/server.py",
    "imaplib.py",
    "mailbox.py",
    "modulefinder.py",
    "multiprocessing",
    "optparse.py",
    "pdb.py",
    "pickletools.py",
    "poplib.py",
    "profile.py",
    "pstats.py",
    "pydoc.py",
    "smtplib.py",
    "socketserver.py",
    "trace.py",
    "unittest",
    "wsgiref",
    "xmlrpc",
)
_ALSO_BUILT_IN = ("_pydatetime.py", "_pyio.py")
_DROP_DOCSTRINGS = 2


def stdlib() -> Path:
    """With PyScript's package, which it would otherwise compile at every start."""
    buffer = io.BytesIO()
    with ZipFile(SOURCE_STDLIB) as whole, ZipFile(buffer, "w") as usable:
        for name in whole.namelist():
            if not name.startswith(_UNUSABLE + _ALSO_BUILT_IN):
                usable.writestr(ZipInfo(name), whole.read(name))
        for path in sorted(_PYSCRIPT.glob("*.py")):
            usable.writestr(ZipInfo(f"pyscript/{path.name}"), path.read_bytes())
    return _cached("stdlib", buffer.getvalue(), SOURCE_STDLIB, _DROP_DOCSTRINGS)


def libraries() -> Path:
    lines = (ROOT / "requirements" / "tab.txt").read_text(encoding="utf-8").splitlines()
    names = [line.partition("==")[0] for line in lines if line and not line.startswith("#")]
    return _cached("libraries", pack(pure_files(names)), stdlib(), _DROP_DOCSTRINGS)


def protobuf() -> Path:
    """For remote runs alone, so it is not part of the first download."""
    return _cached("protobuf", pack(pure_files(["protobuf"])), stdlib(), _DROP_DOCSTRINGS)


def micropip() -> Path:
    """For installing plug-ins. It needs a newer Python than the build may run on."""
    version = json.loads(PYODIDE_LOCK.read_bytes())["packages"]["micropip"]["version"]
    wheel = CACHE / f"micropip-{version}-py3-none-any.whl"
    if not wheel.exists():
        options = ["--quiet", "--no-deps", "--only-binary=:all:", "--python-version=3.14"]
        command = [sys.executable, "-m", "pip", "download", *options, f"--dest={CACHE}"]
        subprocess.run([*command, f"micropip=={version}"], check=True)
    return wheel


def write_app(target: Path) -> None:
    source = ROOT / "py"
    paths = {path.relative_to(source).as_posix(): path for path in (source / "tabloc").rglob("*")}
    files = (
        (name, path)
        for name, path in paths.items()
        if path.is_file()
        and _is_pure(path)
        and (name.startswith(_TAB_HOSTS) or not name.startswith(_NOT_IN_THE_TAB))
    )
    _compile(pack(files), target, stdlib(), _DROP_DOCSTRINGS)
    # So that a plug-in that requires tabloc does not send micropip to look for it.
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    with ZipFile(target, "a") as archive:
        record = f"Metadata-Version: 2.1\nName: tabloc\nVersion: {version}\n"
        archive.writestr(ZipInfo(f"tabloc-{version}.dist-info/METADATA"), record)


def pure_files(distributions: Iterable[str]) -> Iterator[tuple[str, Path]]:
    """The files of installed packages, with their licences and without their compiled parts."""
    for name in distributions:
        for file in metadata.files(name) or []:
            path = Path(file.locate())
            is_record = file.parts[0].endswith(".dist-info") and not any(
                word in file.name.upper() for word in ("LICEN", "METADATA")
            )
            if file.parts[0] != ".." and _is_pure(path) and not is_record:
                yield file.as_posix(), path


def pack(files: Iterable[tuple[str, Path]]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, path in sorted(files):
            archive.writestr(ZipInfo(name), path.read_bytes())
    return buffer.getvalue()


def _is_pure(path: Path) -> bool:
    return path.suffix not in _NOT_PURE and not path.name.startswith(".")


def _cached(name: str, sources: bytes, boot_stdlib: Path, optimize: int) -> Path:
    digest = hashlib.sha256(sources + _COMPILER.read_bytes() + bytes([optimize]))
    for path in (MODULES / "pyodide" / "package.json", STATIC / "tools" / "compile.js"):
        digest.update(path.read_bytes())
    target = CACHE / f"{name}-{digest.hexdigest()[:16]}.zip"
    if not target.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        _compile(sources, target, boot_stdlib, optimize)
    return target


def _compile(sources: bytes, target: Path, boot_stdlib: Path, optimize: int) -> None:
    # Renamed into place, because several builds may share the cache.
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        source, compiled = Path(scratch, "source.zip"), Path(scratch, "compiled.zip")
        source.write_bytes(sources)
        run_script("compile.js", _COMPILER, boot_stdlib, source, compiled, str(optimize))
        compiled.replace(target)
