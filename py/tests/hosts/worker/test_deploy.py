"""The templates and the image agree with the worker. Neither is run here."""

import json
import re
from string import Template

import pytest
import typer
import yaml

from tabloc.hosts.cli.app import app
from tabloc.hosts.worker.app import create_worker
from tabloc.remote.proxy import DEFAULT_TEMPLATE
from testkit.substrate import ATESPACE
from testkit.substrate.control import Refusal
from tooling.node import ROOT

DEPLOY = ROOT / "deploy"


@pytest.mark.parametrize("name", ["actor-template.yaml", "actor-template-v1.yaml"])
def test_a_template_starts_the_worker_on_its_durable_directory(name, tmp_path):
    template = yaml.safe_load((DEPLOY / name).read_bytes())
    (container,), (volume,) = template["containers"], template["volumes"]
    _, command, *arguments = container["command"]
    default = re.search(r"^CMD (.*)", (DEPLOY / "Dockerfile").read_text(), re.M)[1]
    assert json.loads(default) == [command, *arguments]

    given = typer.main.get_command(app).commands[command].make_context(command, arguments).params
    mount, probe = container["volumeMounts"][0], container["wakeupProbe"]["httpGet"]
    assert volume == {"name": mount["name"], "durableDir": {}}
    assert (str(given["directory"]), given["port"]) == (mount["mountPath"], probe["port"])
    assert probe["path"] in [route.path for route in create_worker(tmp_path).routes]
    assert template["metadata"]["name"] == DEFAULT_TEMPLATE
    assert template["snapshotConfig"]["preferredFidelity"] == "SNAPSHOT_FIDELITY_VOLUMES"


@pytest.mark.parametrize(
    ("version", "name", "other"),
    [
        ("v1", "actor-template-v1.yaml", "actor-template.yaml"),
        ("v0.5", "actor-template.yaml", "actor-template-v1.yaml"),
    ],
)
def test_a_stock_cluster_takes_its_own_template_alone(cluster, name, other):
    def create(name):
        values = {"ATESPACE": ATESPACE, "IMAGE": "tabloc@sha256:00", "SNAPSHOTS": "gs://b/"}
        text = Template((DEPLOY / name).read_text()).substitute(values)
        cluster.control.CreateActorTemplate(yaml.safe_load(text))

    create(name)
    with pytest.raises(Refusal, match="storage_location"):
        create(other)
