"""`tabloc remote`, through a real `tabloc serve --substrate`."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tabloc.hosts.cli import main
from testkit.providers import translated
from testkit.substrate import ATESPACE
from testkit.substrate.certificates import ROUTER_NAME

KEY = "sk-secret-0123456789"
TOKEN = "an-access-token-0123456789"


@pytest.fixture
def tabloc(tmp_path, monkeypatch, capsys):
    (tmp_path / "repo" / ".git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "repo")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("TABLOC_ACCESS_TOKEN", TOKEN)

    def run(command, status=0):
        monkeypatch.setattr(sys, "argv", ["tabloc", *command.split()])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        assert (ended.value.code or 0) == status, err
        return (err if status else out).strip()

    return run


@pytest.fixture
def cluster(new_cluster):
    return new_cluster("v1")


@pytest.fixture
def proxy(cluster, tabloc):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    right = cluster.proxy_options()
    options = f"""--no-open --port {port} --atespace {ATESPACE} --substrate-plaintext
        --substrate {cluster.address} --substrate-router {cluster.router.address}
        --substrate-router-ca {right.router_ca_file} --substrate-router-name {ROUTER_NAME}
        --substrate-router-cert {right.router_identity_file}"""
    command = [sys.executable, "-m", "tabloc", "serve", *options.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"Tabloc is at")
        yield f"http://127.0.0.1:{port}"
        process.kill()


def test_a_job_from_set_up_to_written_files(tabloc, proxy, cluster, server, monkeypatch):
    server.key, base_url = KEY, cluster.provider_url(server)
    Path("en.json").write_text('{"a": "Good morning"}\n')
    tabloc(f"init --to de,fr --provider openai --model m --base-url {base_url}")
    monkeypatch.setenv("TABLOC_TRUSTED_URLS", base_url)
    monkeypatch.setenv("TABLOC_PLAIN_HTTP_URLS", base_url)
    assert "tabloc remote setup" in tabloc("remote run", 2)
    assert "only the atespace team" in tabloc(f"remote setup --proxy {proxy} --atespace other", 2)
    tabloc(f"remote setup --proxy {proxy} --atespace {ATESPACE}")

    parent = tabloc("remote run --prepare")
    assert tabloc("remote status") == f"{parent}  suspended  de,fr  m  0/2"
    clone = tabloc(f"remote fork {parent} --to fr")
    tabloc(f"remote resume {parent}")
    assert "Wrote de.json" in tabloc("remote pull --wait")
    for code in ("de", "fr"):
        written = json.loads(Path(f"{code}.json").read_bytes())
        assert written == {"a": translated("Good morning", code, "m")}
    assert tabloc(f"remote suspend {clone}") == f"{clone}  suspended  fr  m  1/1"
    jobs = json.loads(tabloc("remote status --json"))["jobs"]
    assert [(job["state"], job["locales"], job["parent"]) for job in jobs] == [
        ("finished", ["de"], None),
        ("suspended", ["fr"], parent),
    ]
    tabloc("status --frozen")
    tabloc("translate")
    assert len(server.calls) == 2

    # A store that came with a repository could name any proxy.
    tabloc(f"remote setup --proxy {cluster.serve_proxy()} --atespace {ATESPACE}")
    assert "If you trust that address" in tabloc(f"remote resume {clone}", 2)
    tabloc(f"remote setup --proxy {proxy} --atespace {ATESPACE}")
    assert "no remote job called other" in tabloc("remote suspend other", 2)
    tabloc(f"remote delete {parent} {clone}")
    assert not cluster.actors and not cluster.tags
    assert tabloc("remote status") == "There are no remote jobs."


def test_only_remote_commands_need_the_extra(tmp_path):
    (tmp_path / "en.json").write_text('{"a": "Good morning"}')
    script = """if True:
        import sys
        sys.modules.update(dict.fromkeys(["grpc", "google"]))
        import tabloc.hosts.server, tabloc.hosts.worker.app
        from tabloc.hosts.cli import main
        for command in ("translate en.json --to de --provider pseudo", "remote status"):
            sys.argv[1:] = command.split()
            try:
                main()
            except SystemExit as ended:
                print("exit", int(ended.code))
    """
    ran = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert ran.stdout.splitlines()[-2:] == ["exit 0", "exit 2"]
    assert "pip install 'tabloc[remote]'" in ran.stderr
