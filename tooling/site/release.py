"""Name a build by its contents, and tell the service worker what belongs to it."""

import base64
import hashlib
import json
from pathlib import Path
from urllib.parse import quote

RELEASE_FILE = "tabloc-release.json"
_DECLARATION = "self.RELEASE="


def seal(site: Path) -> None:
    """Record every file's hash. Run again after any change to a built site."""
    worker = site / "service-worker.js"
    code = worker.read_text(encoding="utf-8")
    if code.startswith(_DECLARATION):
        code = code.partition("\n")[2]
    hashes = {
        path.relative_to(site).as_posix(): _integrity(path.read_bytes())
        for path in sorted(site.rglob("*"))
        if path.is_file() and path not in (worker, site / RELEASE_FILE)
    }
    build = hashlib.sha256(json.dumps([code, hashes]).encode()).hexdigest()[:16]
    precached: dict[str, str] = {}
    optional: dict[str, str] = {}
    for name, integrity in hashes.items():
        group = optional if name.startswith("optional/") else precached
        group[quote(name, safe="/@+,=")] = integrity
    release = json.dumps({"build": build, "precached": precached, "optional": optional})
    worker.write_text(f"{_DECLARATION}{release};\n{code}", encoding="utf-8")
    files = [*hashes, worker.name, RELEASE_FILE]
    (site / RELEASE_FILE).write_text(json.dumps({"build": build, "files": files}, indent=1))


def _integrity(content: bytes) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(content).digest()).decode()
