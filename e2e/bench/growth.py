"""Storage for each text, and how time and memory grow with a project."""

import json
from statistics import mean, median

from e2e.bench import samples
from e2e.bench.phase import PHASES
from e2e.bench.rig import ROUNDS, Figure
from testkit.providers import ProviderServer


def storage(rig, texts=5000):
    folder = rig.folder()
    (folder / "en.json").write_bytes(samples.as_json(texts))
    with ProviderServer() as server:
        command = "translate en.json --to de --provider ollama --model m --store project.tabloc"
        rig.python(
            "-m", "tabloc", *command.split(), "--base-url", server.base_url("ollama"), cwd=folder
        )
        assert len(server.texts) == texts
    size = (folder / "project.tabloc").stat().st_size / texts
    length = mean(map(len, samples.texts(texts)))
    yield Figure(
        f"Storage for a translated {length:.0f}-character text, with its source and both files",
        f"{size:.0f} bytes",
        "at most 1,000",
        size <= 1000,
    )


def ten_times(rig):
    with ProviderServer() as server:
        rounds = [[_phases(rig, server, texts) for texts in (2000, 20_000)] for _ in range(ROUNDS)]
    for phase in PHASES:
        usual, large = (
            [median(sizes[size][phase][what] for sizes in rounds) for what in (0, 1)]
            for size in (0, 1)
        )
        time, memory = large[0] / usual[0], large[1] / usual[1]
        yield Figure(
            f"Ten times the project: {phase}",
            f"{usual[0]:.2f} to {large[0]:.2f} s: {time:.1f} times;"
            f" {usual[1]:.0f} to {large[1]:.0f} MB: {memory:.1f} times",
            "at most 12",
            max(time, memory) <= 12,
        )


def _phases(rig, server, texts):
    folder = rig.folder()
    (folder / "en.json").write_bytes(samples.as_json(texts))
    server.reset()
    url = server.base_url("openai")
    return {p: json.loads(rig.python("-m", "e2e.bench.phase", p, folder, url)) for p in PHASES}
