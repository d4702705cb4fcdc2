"""Each way to install Tabloc from its repository. They need the package registries."""

import os
import shutil
import subprocess
import venv

import pytest
import yaml

from testkit.github import ROOT
from testkit.repository.checkout import Checkout

pytestmark = [
    pytest.mark.skipif(not os.environ.get("TABLOC_WIDE"), reason="part of `make test-wide`"),
    pytest.mark.timeout(1800),
]


def run(*command, cwd, **variables):
    inherited = {name: v for name, v in os.environ.items() if name != "PYTHONPATH"}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.run(command, cwd=cwd, env=inherited | variables, **options)


def install(folder, requirement):
    venv.create(folder, with_pip=True)
    ran = run(folder / "bin/pip", "install", "--quiet", requirement, cwd=folder)
    assert ran.returncode == 0, ran.stdout
    return folder / "bin"


@pytest.fixture
def published(tmp_path):
    """The files as they are now, with nothing that was built."""
    paths = Checkout(ROOT).git("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    present = [path for path in paths.split("\0") if (ROOT / path).is_file()]
    return Checkout.create(tmp_path / "tabloc", {p: (ROOT / p).read_bytes() for p in present})


def test_pip_installs_the_command_and_the_site_from_git(published, tmp_path):
    tabloc = install(tmp_path / "venv", f"git+{published.root.as_uri()}") / "tabloc"
    (tmp_path / "en.json").write_text('{"a": "Good morning"}')
    for command in ("translate en.json --to de --provider pseudo", "build site"):
        ran = run(tabloc, *command.split(), cwd=tmp_path)
        assert ran.returncode == 0, ran.stdout
    assert (tmp_path / "de.json").exists() and (tmp_path / "site/app.zip").exists()


def test_the_action_installs_without_building_the_site(published, team):
    team.runner.action, team.runner.installs = published.root, True
    team.translate()
    assert list(team.german()) == ["hello"]
    assert not (published.root / "py/tabloc/site").exists()


def test_pre_commit_runs_both_hooks(published, team, tmp_path, tabloc, monkeypatch):
    program = install(tmp_path / "venv", "pre-commit") / "pre-commit"
    hooks = [{"id": "tabloc-check"}, {"id": "tabloc-status"}]
    revision = published.git("rev-parse", "HEAD").strip()
    config = {"repos": [{"repo": str(published.root), "rev": revision, "hooks": hooks}]}
    team.person.write({".pre-commit-config.yaml": yaml.safe_dump(config)})

    def verdicts():
        home = str(tmp_path / "home")
        ran = run(program, "run", "--all-files", cwd=team.person.root, PRE_COMMIT_HOME=home)
        return [line[-6:] for line in ran.stdout.splitlines() if "......" in line] or ran.stdout

    team.push("de.json")
    assert verdicts() == ["Passed", "Failed"]
    team.push("de.json", hello="Moin")
    assert verdicts()[0] == "Failed"
    team.push("de.json", hello="Moin, {name}")
    monkeypatch.chdir(team.person.root)
    assert tabloc("init").status == 0  # With no lock, `--frozen` fails whatever the texts are.
    team.person.commit()
    assert verdicts() == ["Passed", "Passed"]
    assert not list((tmp_path / "home").rglob("app.zip"))


def test_actionlint_passes_the_documented_workflow_and_the_actions_steps(tmp_path):
    if not (actionlint := shutil.which("actionlint")):
        pytest.skip("actionlint is not on PATH")
    documented = (ROOT / "docs/ci.md").read_text().split("```yaml\n")[1].split("```")[0]
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    # actionlint reads only an action's inputs and outputs, so its steps go in a workflow too.
    inputs = {name: {"type": "string"} for name in action["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": action["runs"]["steps"]}
    steps = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}
    files = {
        "action.yml": (ROOT / "action.yml").read_text(),
        ".github/workflows/documented.yml": documented.replace("OWNER/tabloc@COMMIT", "./"),
        ".github/workflows/steps.yml": yaml.safe_dump(steps),
    }
    ran = run(actionlint, cwd=Checkout.create(tmp_path / "linted", files).root)
    assert ran.returncode == 0, ran.stdout
