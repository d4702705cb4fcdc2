"""The store's conformance suite, run by pytest itself inside the tab's Python and SQLite."""

import base64
import zipfile

from tooling.node import ROOT
from tooling.site.archives import SOURCE_STDLIB, pack, pure_files

PYTEST = ["pytest", "iniconfig", "packaging", "pluggy", "pygments"]
NOT_IN_THE_TAB = ("bdb.py", "unittest/")
RUN = """
import base64, contextlib, io, os, sys, zipfile
zipfile.ZipFile(io.BytesIO(base64.b64decode(archive))).extractall("/suite")
sys.path.append("/suite")
os.chdir("/suite")
os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
import pytest

outcomes = []

class Recorder:
    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            outcomes.append(report.outcome)

options = ["--noconftest", "--import-mode=importlib", "--capture=sys", "-q"]
options += ["-p", "no:cacheprovider", "-p", "no:faulthandler", "-p", "no:debugging"]
with contextlib.redirect_stdout(io.StringIO()) as output:
    status = pytest.main([*options, "tests/store/test_conformance.py"], [Recorder()])
[int(status), outcomes, output.getvalue()]
"""


def test_the_store_conforms_inside_pyodide(open_probe):
    tests = (ROOT / "py" / "tests" / "store").glob("*.py")
    files = [*pure_files(PYTEST), *((f"tests/store/{path.name}", path) for path in tests)]
    with zipfile.ZipFile(SOURCE_STDLIB) as stdlib:
        wanted = [name for name in stdlib.namelist() if name.startswith(NOT_IN_THE_TAB)]
        files += ((name, zipfile.Path(stdlib, name)) for name in wanted if name.endswith(".py"))
        archive = base64.b64encode(pack(files)).decode()

    status, outcomes, output = open_probe().run(RUN, archive=archive)

    assert status == 0, output
    assert "passed" in outcomes, output
    assert "failed" not in outcomes, output
