"""A team's weekly commands, each against a process that only parses the repository's files."""

import json
import shutil
from itertools import count
from statistics import median

from e2e.bench.rig import ROUNDS, Figure, seconds
from e2e.bench.weekly_repository import write_weekly
from testkit.providers import ProviderServer

_PARSE = """
import json, pathlib
for path in pathlib.Path("locales").glob("*/*.json"):
    json.loads(path.read_bytes())
"""
_ROUTINE = ("translate", "status --frozen", "check")


def loop(rig, texts=2000, languages=50, files=20):
    root, clone, edits = rig.folder(), rig.folder(), count()
    write_weekly(root, texts, languages, files)

    def tabloc(command, cwd=root):
        rig.python("-m", "tabloc", *command.split(), cwd=cwd)

    def figure(work, command, limit, before=lambda: None, cwd=root):
        rounds = []
        for _ in range(ROUNDS):
            before()
            parsing = seconds(lambda: rig.python("-c", _PARSE, cwd=root))
            rounds.append((seconds(tabloc, command, cwd), parsing))
        ours, parsing = map(median, zip(*rounds, strict=True))
        return Figure(
            f"`{command}`, {work}",
            f"{ours:.2f} s; parsing the files {parsing:.2f} s: {ours / parsing:.1f} times",
            f"at most {limit}",
            ours <= limit * parsing,
        )

    def reword(locale):
        """Each time in another file, as from week to week."""
        number = next(edits)
        path = root / f"locales/{locale}/part{number % files}.json"
        content = json.loads(path.read_bytes())
        content[list(content)[number // files]] += " again"
        path.write_text(f"{json.dumps(content, indent=2)}\n")

    def edit_a_translation():
        tabloc("translate")
        tabloc("status")
        tabloc("check")
        reword("de")

    with ProviderServer() as server:
        config = root / "tabloc.toml"
        provider = f'name = "ollama"\nmodel = "m"\nbase_url = "{server.base_url("ollama")}"'
        config.write_text(config.read_text().replace('name = "pseudo"', provider))
        for command in _ROUTINE:
            tabloc(command)
        for command in _ROUTINE:
            yield figure("nothing changed", command, 15)
        shutil.copytree(root, clone, ignore=shutil.ignore_patterns(".tabloc"), dirs_exist_ok=True)
        yield figure("in a fresh clone", "status --frozen", 40, cwd=clone)
        for command in ("status", "check"):
            yield figure("one translation edited", command, 25, edit_a_translation)
        tabloc("translate")
        yield figure("one text changed", "translate", 25, lambda: reword("en"))
