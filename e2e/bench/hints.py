"""Choosing hints in the tab, among 20,000 of people's translations in each of five languages."""

import shutil

from e2e.bench.rig import Figure
from e2e.bench.zipf import Language
from e2e.harness.probe import Probe, add_probe

TRANSLATED = 20_000
MISSING = 1000
LOCALES = ("de", "fr", "es", "it", "nl")
MOST_MILLISECONDS = 2

_MEASURE = """
    import json, time
    from tabloc.project.configuring import configure
    from tabloc.project.importing.adding import Incoming, add_files
    from tabloc.project.project import Project
    from tabloc.project.quality.checking import paused
    from tabloc.project.runs.planning import make_plan
    from tabloc.providers.base import ProviderSettings

    project = await Project.open(projects.storage("hints"))
    files = {"en": source, **{code: done for code in locales}}
    seconds = []
    with paused(project):
        await add_files(
            project, [Incoming(f"{c}.json", json.dumps(t).encode()) for c, t in files.items()]
        )
        for hints in (False, False, True):
            await configure(project, provider=ProviderSettings("openai", "m"), hints=hints)
            started = time.perf_counter()
            plan = await make_plan(project)
            seconds.append(time.perf_counter() - started)
    [seconds[2] - seconds[1], plan.to_send, plan.examples]
"""


def choosing(rig):
    """What hints add to a plan, with the building of their index."""
    language = Language()
    texts = map(language.spelled, language.memory(TRANSLATED + MISSING))
    source = {f"key{number}": text for number, text in enumerate(texts)}
    step = (TRANSLATED + MISSING) // MISSING
    done = {key: text[::-1] for number, (key, text) in enumerate(source.items()) if number % step}
    site = shutil.copytree(rig.site, rig.folder() / "site")
    add_probe(site)
    with rig.chromium() as chromium:
        probe = Probe(chromium.open(f"{rig.serve(site)}probe.html"))
        seconds, sent, examples = probe.run(_MEASURE, source=source, done=done, locales=LOCALES)
    assert examples > sent > MISSING
    each = 1000 * seconds / sent
    yield Figure(
        f"Choosing hints among {TRANSLATED:,} translations, in five languages",
        f"{each:.2f} ms for each of {sent:,} texts",
        f"at most {MOST_MILLISECONDS} ms",
        each <= MOST_MILLISECONDS,
    )
