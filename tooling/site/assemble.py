"""Put the site's folder together."""

import json
import shutil
import tempfile
from pathlib import Path

from tooling.node import MODULES, ROOT, STATIC, install_packages, run_script
from tooling.site import archives
from tooling.site.release import RELEASE_FILE, seal

PYODIDE_FILES = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"]
# PyScript's core, and what it loads at every start. js/bridge.js turns its other plug-ins off.
PYSCRIPT_FILES = ["core.js", "core-*.js", "error-*.js", "toml-*.js"]


def build_site(out: Path) -> None:
    """Replace `out` with a new build. A build that fails leaves it as it was."""
    out = out.resolve()
    if out.exists() and any(out.iterdir()) and not (out / RELEASE_FILE).exists():
        raise SystemExit(f"{out} holds something other than a built site; it was left alone.")
    install_packages()
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch, "site")
        _assemble(site)
        if out.exists():
            shutil.rmtree(out)
        shutil.copytree(site, out)


def _assemble(site: Path) -> None:
    shutil.copytree(STATIC / "public", site, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    _copy(ROOT, ["index.html", "pyscript.toml"], site)
    _copy(MODULES / "pyodide", PYODIDE_FILES, site / "pyodide")
    _copy(MODULES / "@pyscript/core/dist", PYSCRIPT_FILES, site / "pyscript")
    _preload(site / "index.html", sorted((site / "pyscript").iterdir()))
    shutil.copyfile(archives.stdlib(), site / "pyodide" / "python_stdlib.zip")
    shutil.copyfile(archives.libraries(), site / "libraries.zip")
    archives.write_app(site / "app.zip")
    run_script("bundle.js", site)
    shutil.copyfile(archives.protobuf(), site / "optional" / "protobuf.zip")
    shutil.copyfile(archives.micropip(), site / "optional" / "micropip.zip")
    # The site has none of Pyodide's own packages, so micropip must not prefer them to an index's.
    lock = json.loads(archives.PYODIDE_LOCK.read_bytes()) | {"packages": {}}
    (site / "pyodide" / "pyodide-lock.json").write_text(json.dumps(lock), encoding="utf-8")
    seal(site)


def _preload(page: Path, modules: list[Path]) -> None:
    """Otherwise each is asked for only once the one before it has run."""
    paths = (module.relative_to(page.parent).as_posix() for module in modules)
    links = "".join(f'  <link rel="modulepreload" href="{path}">\n  ' for path in paths)
    page.write_text(page.read_text("utf-8").replace("</head>", f"{links}</head>"), "utf-8")


def _copy(source: Path, patterns: list[str], destination: Path) -> None:
    destination.mkdir(exist_ok=True)
    for pattern in patterns:
        paths = list(source.glob(pattern))
        if not paths:
            raise SystemExit(f"Nothing in {source} matches {pattern}.")
        for path in paths:
            shutil.copyfile(path, destination / path.name)
