"""What it takes to start: time with warm caches, and bytes the first time."""

import gzip
import shutil
from statistics import median

from e2e.bench.rig import ROUNDS, Figure
from e2e.harness.chromium import wait_until_cached
from tooling.site.release import seal

# The site's own Pyodide and bytecode standard library, in a worker, with nothing else.
_BARE = {
    "bare.html": '<!doctype html><title>Bare</title><script type="module" src="bare.js"></script>',
    "bare.js": """new Worker("bare-worker.js", { type: "module" }).onmessage = () => {
        document.documentElement.dataset.ready = "";
    };""",
    "bare-worker.js": """import { loadPyodide } from "./pyodide/pyodide.mjs";
    postMessage((await loadPyodide()).runPython("1"));""",
}
_NOTE_READY = """new MutationObserver(() => {
    window.readyAt ??= performance.now();
}).observe(document, { subtree: true, attributeFilter: ["data-ready"] })"""


def warm_start(rig):
    site = shutil.copytree(rig.site, rig.folder() / "site")
    for name, text in _BARE.items():
        (site / name).write_text(text)
    seal(site)
    url = rig.serve(site)
    with rig.chromium() as browser:
        first = browser.open(url)
        wait_until_cached(first)
        first.close()
        browser.context.add_init_script(_NOTE_READY)

        def until_ready(path):
            with browser.open(url + path) as page:
                return page.evaluate("readyAt") / 1000

        rounds = [(until_ready("bare.html"), until_ready("")) for _ in range(2 + 2 * ROUNDS)]
    bare, app = map(median, zip(*rounds[2:], strict=True))
    measured = f"{app:.2f} s; bare Pyodide {bare:.2f} s: {app / bare:.2f} times"
    yield Figure("Warm start to `data-ready`", measured, "at most 1.6", app / bare <= 1.6)


def download(rig):
    files = [path for path in rig.site.rglob("*") if path.is_file()]
    first = [path for path in files if path.relative_to(rig.site).parts[0] != "optional"]
    size = sum(len(gzip.compress(path.read_bytes(), 6)) for path in first) / 1e6
    yield Figure("Download before first use, gzipped", f"{size:.2f} MB", "at most 10", size <= 10)
