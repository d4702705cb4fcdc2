"""Install the npm packages, and run the build's Node scripts."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
STATIC = ROOT / "static"
MODULES = STATIC / "node_modules"


def install_packages(folder: Path = STATIC) -> None:
    """Run `npm ci`, unless the lock file's versions are installed."""
    locked = json.loads((folder / "package-lock.json").read_bytes())["packages"]
    if not all(
        _installed_version(folder / path) == package["version"]
        for path, package in locked.items()
        if path and not package.get("optional")
    ):
        _run("npm", "ci", folder=folder)


def run_script(name: str, *arguments: str | Path) -> None:
    _run("node", STATIC / "tools" / name, *arguments)


def _installed_version(package: Path) -> str | None:
    manifest = package / "package.json"
    return json.loads(manifest.read_bytes())["version"] if manifest.exists() else None


def _run(program: str, *arguments: str | Path, folder: Path = STATIC) -> None:
    path = shutil.which(program)
    if path is None:
        raise SystemExit(f"Building Tabloc needs Node.js 20 or newer: {program} is not on PATH.")
    if subprocess.run([path, *arguments], cwd=folder).returncode:
        raise SystemExit(f"{program} {arguments[0]} failed.")


if __name__ == "__main__":
    install_packages(*map(Path, sys.argv[1:]))
