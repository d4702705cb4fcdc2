"""A page, added to a copy of the site, that runs a test's Python in the real worker."""

import shutil
import subprocess
import textwrap
from pathlib import Path

from tooling.node import MODULES
from tooling.site.release import seal

_HERE = Path(__file__).parent
# Playwright's `evaluate` has no time limit of its own.
_RUN = """args => new Promise((resolve, reject) => {
    engine.call("run", args).then(resolve, reject);
    setTimeout(reject, 120_000, new Error("Python did not answer."));
})"""


def add_probe(site):
    shutil.copyfile(_HERE / "probe.html", site / "probe.html")
    shutil.copyfile(_HERE / "worker.py", site / "probe.py")
    bundle = [_HERE / "probe.js", "--bundle", "--format=esm", f"--outfile={site / 'probe.js'}"]
    subprocess.run([MODULES / ".bin" / "esbuild", *bundle, "--log-level=warning"], check=True)
    seal(site)


class Probe:
    def __init__(self, page):
        self.page = page

    def run(self, code, **variables):
        """Give the JSON value of the code's last expression. It may await, and names persist."""
        args = {"code": textwrap.dedent(code), "variables": variables}
        return self.page.evaluate(_RUN, args)

    def start(self, code):
        """Run the code without waiting for it."""
        args = {"code": textwrap.dedent(code), "variables": {}}
        self.page.evaluate("args => { engine.call('run', args).catch(() => {}) }", args)
