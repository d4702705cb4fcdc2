"""Stand-ins for GitHub: its pull requests, and a runner that plays the steps of `action.yml`."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import yaml
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from testkit.repository.checkout import Checkout
from testkit.sites import AppServer

ROOT = Path(__file__).resolve().parents[1]
TOKEN = "ghs_for-the-stand-in"
_EXPRESSION = re.compile(r"\$\{\{ (\S+) \}\}")


class PullsApi(AppServer):
    def __init__(self, origin):
        self.origin, self.pulls, self.may_create = origin, [], True
        path = "/repos/acme/shop/pulls"
        routes = [
            Route(path, self._answer, methods=["GET", "POST"]),
            Route(path + "/{number:int}", self._answer, methods=["PATCH"]),
        ]
        super().__init__(Starlette(routes=routes))

    async def _answer(self, request):
        if request.headers.get("authorization") != f"Bearer {TOKEN}":
            return JSONResponse({"message": "Bad credentials"}, 401)
        if request.method == "GET":
            asked = [request.query_params[name] for name in ("state", "head", "base")]
            found = [p for p in self.pulls if [p["state"], p["head"]["label"], p["base"]] == asked]
            return JSONResponse(found[::-1])
        given = await request.json()
        if len(given["body"]) > 65_536:
            return JSONResponse({"message": "Validation Failed"}, 422)
        if request.method == "PATCH":
            pull = self.pulls[request.path_params["number"] - 1]
            pull.update(given)
            return JSONResponse(pull)
        if not self.may_create:
            return JSONResponse({"message": "Not permitted to create pull requests"}, 403)
        is_empty = not self.origin.git("rev-list", f"{given['base']}..{given['head']}")
        head = {"ref": given["head"], "label": f"acme:{given['head']}"}
        if is_empty or any(p["state"] == "open" and p["head"] == head for p in self.pulls):
            return JSONResponse({"message": "Validation Failed"}, 422)
        number = len(self.pulls) + 1
        facts = {"number": number, "state": "open", "merged_at": None, "head": head}
        self.pulls.append(given | facts | {"html_url": f"{self.url}pull/{number}"})
        return JSONResponse(self.pulls[-1], 201)

    def mark_merged(self):
        pull = self.pulls[-1]
        pull.update(state="closed", merged_at="2026-01-01T00:00:00Z")
        pull["head"]["sha"] = self.origin.git("rev-parse", pull["head"]["ref"]).strip()


class Job(NamedTuple):
    status: int
    log: str
    summary: str
    outputs: dict


class Runner:
    """Each job gets a new shallow clone. Without `installs`, this Python stands for the install."""

    def __init__(self, folder, api, environment, *, action=ROOT, installs=False):
        self.folder, self.api, self.environment = folder, api, environment
        self.action, self.installs = action, installs
        self.caches = {}
        self._runs = 0

    def run(self, ref="refs/heads/main", **inputs):
        self._runs += 1
        temp = Path(tempfile.mkdtemp(dir=self.folder))
        workspace = temp / "workspace"
        Checkout(temp).git("clone", "--depth=1", self.api.origin.root.as_uri(), str(workspace))
        action = yaml.safe_load((self.action / "action.yml").read_text())
        context = {"github.token": TOKEN, "github.job": "job", "github.run_attempt": "1"}
        context["github.run_id"] = str(self._runs)

        def filled(text):
            return _EXPRESSION.sub(lambda found: context[found[1]], str(text))

        for name, described in action["inputs"].items():
            given = inputs.pop(name.replace("-", "_"), None)
            context[f"inputs.{name}"] = filled(described["default"]) if given is None else given
        assert not inputs
        environment = {
            **{n: v for n, v in os.environ.items() if not n.startswith(("GIT_", "PYTHONPATH"))},
            **({} if self.installs else {"PYTHONPATH": str(ROOT / "py")}),
            **self.environment,
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GITHUB_ACTION_PATH": str(self.action),
            "GITHUB_API_URL": self.api.url.rstrip("/"),
            "GITHUB_SERVER_URL": self.api.url.rstrip("/"),
            "GITHUB_OUTPUT": str(temp / "output"),
            "GITHUB_REF": ref,
            "GITHUB_HEAD_REF": "",
            "GITHUB_REPOSITORY": "acme/shop",
            "GITHUB_STEP_SUMMARY": str(temp / "summary"),
            "GITHUB_WORKSPACE": str(workspace),
            "RUNNER_TEMP": str(temp),
        }
        (temp / "summary").touch()
        status, log = 0, ""
        for step in action["runs"]["steps"]:
            if not _is_due(step.get("if", "success()"), context, status):
                continue
            outputs = {}
            if "uses" in step:
                given = {name: filled(value) for name, value in step["with"].items()}
                outputs = self._use(step["uses"].partition("@")[0], given, workspace)
            elif step["id"] == "install" and not self.installs:
                outputs = {"python": sys.executable}
            else:
                assert "${{" not in step["run"]
                (temp / "output").write_text("")
                self.step = subprocess.Popen(
                    [step["shell"], "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
                    cwd=workspace / filled(step.get("working-directory", ".")),
                    env=environment | {name: filled(v) for name, v in step["env"].items()},
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    encoding="utf-8",
                )
                log += self.step.communicate()[0]
                status = status or self.step.returncode
                outputs = dict(o.split("=", 1) for o in (temp / "output").read_text().splitlines())
            context |= {f"steps.{step.get('id')}.outputs.{n}": v for n, v in outputs.items()}
        outputs = {
            name: context.get(_EXPRESSION.fullmatch(output["value"])[1], "")
            for name, output in action["outputs"].items()
        }
        return Job(status, log, (temp / "summary").read_text(), outputs)

    def _use(self, name, given, workspace):
        if name == "actions/setup-python":
            return {"python-path": sys.executable}
        path = workspace / given["path"]
        if name == "actions/cache/restore":
            if keys := [key for key in self.caches if key.startswith(given["restore-keys"])]:
                shutil.copytree(self.caches[keys[-1]], path)
        else:
            assert name == "actions/cache/save" and given["key"] not in self.caches
            if path.exists():
                self.caches[given["key"]] = path
        return {}


def _is_due(condition, context, status):
    terms = condition.split(" && ")
    compared = (term.split(" == ") for term in terms if not term.endswith("()"))
    holds = all(f"'{context[name]}'" == value for name, value in compared)
    return holds and (not status or "always()" in terms)
