import json

import pytest

from testkit.github import PullsApi, Runner
from testkit.repository.checkout import Checkout

CONFIG = """
source_locale = "en"
locales = ["de"]
[provider]
name = "openai"
model = "m"
base_url = "{url}"
[[files]]
source = "en.json"
target = "{{locale}}.json"
"""


class Team:
    """A bare repository on a stand-in GitHub, and a person's clone of it."""

    def __init__(self, folder, server, prefix=""):
        self.prefix = prefix
        files = {
            "tabloc.toml": CONFIG.format(url=server.base_url()),
            "en.json": json.dumps({"hello": "Good morning, {name}"}, indent=2),
        }
        self.person = Checkout.create(folder / "person", {prefix + p: t for p, t in files.items()})
        self.person.git("clone", "--bare", ".", str(folder / "origin"))
        self.person.git("remote", "add", "origin", str(folder / "origin"))
        self.origin = Checkout(folder / "origin")
        self.api = PullsApi(self.origin)
        keys = {"OPENAI_API_KEY": "sk-secret-0123456789", "TABLOC_TRUSTED_URLS": server.base_url()}
        self.runner = Runner(folder, self.api, keys)

    def push(self, path, branch="main", **texts):
        """Sets these keys, as a person would."""
        self.person.git("fetch", "origin")
        self.person.git("checkout", "-B", branch, f"origin/{branch}")
        file = self.person.root / self.prefix / path
        before = json.loads(file.read_text()) if file.exists() else {}
        file.write_text(json.dumps(before | texts, indent=2, ensure_ascii=False))
        self.person.commit()
        self.person.git("push", "origin", branch)
        return self.tip(branch)

    def translate(self, status=0, **inputs):
        job = self.runner.run(command="translate", **{"arguments": "--price 100,100"} | inputs)
        assert job.status == status, job.log
        return job

    def tip(self, branch="tabloc/main"):
        return self.origin.git("rev-parse", branch).strip()

    def german(self, branch="tabloc/main"):
        pairs = json.loads(
            self.origin.git("show", f"{branch}:{self.prefix}de.json"), object_pairs_hook=list
        )
        assert len(dict(pairs)) == len(pairs)
        return dict(pairs)


@pytest.fixture
def team(tmp_path, server, request):
    team = Team(tmp_path, server, getattr(request, "param", ""))
    yield team
    team.api.stop()
