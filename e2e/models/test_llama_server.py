"""llama.cpp's real server, with SmolLM2-135M, through the command line's `openai` provider.

The model is far too small to translate. What counts is that the two programs understand each
other, and that none of its broken answers is written.
"""

import json
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing, suppress

import httpx
import pytest

from tabloc.hosts.server.listen import listen
from tooling.models import SMOLLM, find_llama_server

KEY = "llama-test-0123456789"
# With more time for each call, so that the figures do not depend on the machine's speed.
TABLOC = """from tabloc.hosts.cli import main
from tabloc.providers.openai import OpenAI
OpenAI.limits = OpenAI.limits._replace(items={items}, timeout=3600)
main()"""


@pytest.fixture(scope="module")
def base_url(tmp_path_factory):
    with closing(listen(0)) as free:
        port = free.getsockname()[1]
    # With 512 tokens for each call, it refuses long batches and cuts off long answers, for real.
    options = f"--port {port} --api-key {KEY} --ctx-size 512 --parallel 1 --threads 1 --temp 0"
    options += " --flash-attn off --cache-type-k f32 --cache-type-v f32"  # Faster without AVX.
    command = [find_llama_server(), "--model", SMOLLM / "model.gguf", *options.split()]
    log = tmp_path_factory.mktemp("llama") / "log.txt"
    with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out) as server:
        try:
            while not _is_up(port):
                assert server.poll() is None, log.read_text()
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _is_up(port):
    with suppress(httpx.TransportError):
        return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    return False


@pytest.fixture
def translate(base_url, tmp_path, monkeypatch):
    def run(name, data, key=KEY, items=40):
        (tmp_path / name).write_bytes(data)
        monkeypatch.setenv("OPENAI_API_KEY", key)
        options = f"--to de --provider openai --model smollm2 --base-url {base_url}"
        command = [sys.executable, "-c", TABLOC.format(items=items), "translate", name]
        command += [*options.split(), "--concurrency", "1", "--json", "-o", f"out/{name}"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run


def test_a_wrong_key_stops_the_run(translate):
    done = translate("en.json", b'{"open": "Open the file."}', key="wrong-0123456789")
    assert done.returncode == 1
    assert "key" in done.stderr
    assert "wrong-0123456789" not in done.stdout + done.stderr


def test_a_batch_that_overflows_the_context_is_split(translate):
    texts = {f"key{n}": f"Open window {n}. " + "It is warm here. " * 3 for n in range(8)}
    result = json.loads(translate("en.json", json.dumps(texts).encode()).stdout)
    assert result["stopped"] is None
    assert result["translated"] > 0
    assert result["translated"] + len(result["failed"]) == len(texts)


def test_each_string_is_valid_or_reported(translate, wireguard, tmp_path):
    # Given several texts, this model leaves most out, and they are sent again alone.
    done = translate("strings.xml", wireguard.english, items=1)
    result = json.loads(done.stdout)
    score = wireguard.score((tmp_path / "out" / "strings.xml").read_bytes())
    print("\nSmolLM2-135M:", score, Counter(failed["cause"] for failed in result["failed"]))
    assert score.valid > 0
    assert score.valid + len({failed["id"] for failed in result["failed"]}) == score.strings
