"""Large files through the CLI and the tab, and a slow provider kept busy."""

from math import ceil
from pathlib import Path
from statistics import median

from e2e.bench import samples
from e2e.bench.rig import ROUNDS, Figure, add_file, seconds, wait_until_finished
from testkit.providers import ProviderServer

TEXTS = 50_000
LEAST_SPEED = {"app.pot": 1.0, "app.xlf": 1.0, "en.json": 0.5}
"""As a share of Translate Toolkit's."""
_TOOLKIT = Path(__file__).with_name("toolkit.py")


def files(rig):
    for name, make in samples.FILES.items():
        source = rig.folder() / name
        source.write_bytes(make(TEXTS))
        ways = (_toolkit, _cli, _tab)
        _toolkit(rig, source), _cli(rig, source)  # To fill the caches of bytecode.
        rounds = [[way(rig, source) for way in ways] for _ in range(ROUNDS)]
        toolkit, cli, tab = map(median, zip(*rounds, strict=True))
        label = f"{TEXTS:,} texts of {name}"
        yield Figure(
            f"CLI: {label}",
            f"{cli:.2f} s; Translate Toolkit {toolkit:.2f} s: {toolkit / cli:.2f} of its speed",
            f"at least {LEAST_SPEED[name]:g}",
            toolkit / cli >= LEAST_SPEED[name],
        )
        measured = f"{tab:.2f} s: {tab / cli:.2f} times the CLI"
        yield Figure(f"Tab: {label}", measured, "at most 2.5", tab / cli <= 2.5)


def _toolkit(rig, source):
    return seconds(rig.python, _TOOLKIT, source, rig.folder() / source.name)


def _cli(rig, source):
    folder = rig.folder()
    (folder / source.name).write_bytes(source.read_bytes())
    command = ["-m", "tabloc", "translate", source.name, "--to", "de", "--provider", "pseudo"]
    return seconds(lambda: rig.python(*command, cwd=folder))


def _tab(rig, source):
    with rig.tab() as tab:

        def download():
            with tab.page.expect_download():
                tab.button("Download").click()

        reading = seconds(add_file, tab, source)
        tab.add_languages("de")
        tab.field("Provider").select_option("pseudo")
        tab.wait_until_saved()
        return reading + seconds(_run, tab, "Translate") + seconds(download)


def _run(tab, button):
    tab.button(button).click()
    wait_until_finished(tab)


def provider(rig, texts=5000, delay=0.3, at_once=6):
    source = rig.folder() / "en.json"
    source.write_bytes(samples.as_json(texts))
    times = []
    for _ in range(ROUNDS):
        with rig.tab() as tab, ProviderServer(delay=delay) as server:
            add_file(tab, source)
            tab.add_languages("de")
            tab.use(server)
            tab.button("Translate").click()
            tab.button("Start").wait_for()
            times.append(seconds(_run, tab, "Start"))
            assert (len(server.texts), server.peak) == (texts, at_once)
            own = ceil(len(server.calls) / at_once) * delay
    ratio = median(times) / own
    yield Figure(
        f"Tab: {texts:,} texts, {delay * 1000:.0f} ms a call, {at_once} at a time",
        f"{median(times):.2f} s; the provider's own {own:.2f} s: {ratio:.2f} times",
        "at most 1.25",
        ratio <= 1.25,
    )
