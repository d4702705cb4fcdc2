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


class _Team:
    """A repository, in which the routine commands have been run."""

    def __init__(self, rig, server, texts, languages, files):
        self.rig, self.root, self.files, self.edits = rig, rig.folder(), files, count()
        write_weekly(self.root, texts, languages, files)
        config = self.root / "tabloc.toml"
        provider = f'name = "ollama"\nmodel = "m"\nbase_url = "{server.base_url("ollama")}"'
        config.write_text(config.read_text().replace('name = "pseudo"', provider))
        for command in _ROUTINE:
            self.tabloc(command)

    def tabloc(self, command, cwd=None):
        self.rig.python("-m", "tabloc", *command.split(), cwd=cwd or self.root)

    def parse(self):
        self.rig.python("-c", _PARSE, cwd=self.root)

    def figure(self, work, command, limit, before=lambda: None, cwd=None):
        rounds = []
        for _ in range(ROUNDS):
            before()
            parsing = seconds(self.parse)
            rounds.append((seconds(self.tabloc, command, cwd), parsing))
        ours, parsing = map(median, zip(*rounds, strict=True))
        return Figure(
            f"`{command}`, {work}",
            f"{ours:.2f} s; parsing the files {parsing:.2f} s: {ours / parsing:.1f} times",
            f"at most {limit}",
            ours <= limit * parsing,
        )

    def reword(self, locale="en", *, is_new=False):
        """Each time in another file, as from week to week."""
        number = next(self.edits)
        path = self.root / f"locales/{locale}/part{number % self.files}.json"
        content = json.loads(path.read_bytes())
        key = list(content)[number // self.files]
        content[f"new{number}" if is_new else key] = f"{content[key]} again"
        path.write_text(f"{json.dumps(content, indent=2)}\n")

    def add_a_text(self):
        self.reword(is_new=True)

    def edit_a_translation(self):
        for command in ("translate", "status", "check"):
            self.tabloc(command)
        self.reword("de")


def loop(rig, texts=2000, languages=50, files=20):
    with ProviderServer() as server:
        team, clone = _Team(rig, server, texts, languages, files), rig.folder()
        for command in _ROUTINE:
            yield team.figure("nothing changed", command, 15)
        ignored = shutil.ignore_patterns(".tabloc")
        shutil.copytree(team.root, clone, ignore=ignored, dirs_exist_ok=True)
        yield team.figure("in a fresh clone", "status --frozen", 40, cwd=clone)
        for command in ("status", "check"):
            yield team.figure("one translation edited", command, 25, team.edit_a_translation)
        team.tabloc("translate")
        yield team.figure("one text changed", "translate", 25, team.reword)
        yield team.figure("one new text", "translate", 25, team.add_a_text)

        team = _Team(rig, server, texts, languages, files=1)
        for command in ("status", "check", "translate"):
            work = "one source, one translation edited"
            yield team.figure(work, command, 25, team.edit_a_translation)
        yield team.figure("one source, one text changed", "translate", 25, team.reword)
