"""The command after a plain `pip install`, which leaves out the remote extra."""

import subprocess
import sys
from importlib.metadata import version

WITHOUT_THE_EXTRA = """
import sys
sys.modules.update(grpc=None, google=None)
from tabloc.hosts.cli import main
main()
"""


def test_only_remote_work_needs_the_extra(tmp_path):
    def run(command):
        arguments = [sys.executable, "-c", WITHOUT_THE_EXTRA, *command.split()]
        return subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, timeout=120)

    (tmp_path / "en.json").write_text('{"a": "Good morning"}')
    assert run("translate en.json --to de --provider pseudo").returncode == 0
    assert "--atespace" in run("remote setup --help").stdout
    serve = "serve --no-open --substrate 127.0.0.1:0 --atespace a --substrate-router-plaintext"
    for command in ("remote status", serve):
        ran = run(command)
        assert ran.returncode == 2 and "pip install 'tabloc[remote]'" in ran.stderr


def test_the_version_is_the_packages(tabloc):
    assert tabloc("--version") == (0, f"tabloc {version('tabloc')}\n", "")
