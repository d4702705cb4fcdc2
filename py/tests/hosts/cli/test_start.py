import subprocess
import sys

import pytest

LIST_MODULES = """
import atexit, sys
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
from tabloc.hosts.cli import main
main()
"""


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--version", {"asyncio", "tabloc.model.runs", "tabloc.hosts.cli.translate.command"}),
        ("translate --help", {"sqlite3", "tabloc.project.project"}),
        (
            "check de.json",
            {
                "tabloc.checks.answers.language",
                "tabloc.formats.prose.document",
                "tabloc.formats.subtitles.spread",
                "tabloc.hosts.cli.loose_files",
                "tabloc.providers.llm",
                "tabloc.tracking.pairing",
            },
        ),
        (
            "translate en.json --to de --provider pseudo",
            {
                "chardet",
                "httpx",
                "pathspec",
                "rich",
                "starlette",
                "tabloc.project.quality.auditing",
            },
        ),
    ],
)
def test_a_command_loads_only_what_it_uses(tmp_path, command, unwanted):
    (tmp_path / "en.json").write_text('{"a": "Open the door"}')
    if command.startswith("check"):
        (tmp_path / "de.json").write_text('{"a": "Die Tür öffnen"}', "utf-8")
        rule = '[[files]]\nsource = "en.json"\ntarget = "{locale}.json"\n'
        (tmp_path / "tabloc.toml").write_text(f'source_locale = "en"\nlocales = ["de"]\n{rule}')
    arguments = [sys.executable, "-c", LIST_MODULES, *command.split()]
    ran = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, check=True)
    loaded = set(ran.stderr.split())
    assert "typer" in loaded
    assert not unwanted & loaded
