"""How soon the tab answers a person: in a huge project, and during a run."""

import itertools
from statistics import median, quantiles

from e2e.bench import samples
from e2e.bench.rig import ROUNDS, Figure, add_file, answer_time, wait_for
from testkit.providers import ProviderServer

_LOCALES = "de,fr,es,it,pl,nl,sv,da,fi,cs,hu,ro"
_SAMPLES = 8 * ROUNDS
_numbers = itertools.count()


def _save(tab):
    """Until the edit is durable."""
    editor = tab.rows.nth(3).get_by_role("textbox").first
    editor.fill(f"Edit number {next(_numbers)}.")
    # By now another row may be the fourth.
    return answer_time(tab, "editing.save", tab.page.locator(":focus").blur)


def _scroll(tab):
    place = next(_numbers) * 0.618 % 1
    move = "(grid, place) => { grid.scrollTop = grid.scrollHeight * place }"
    return answer_time(
        tab, "grid.window", lambda: tab.page.locator("tl-grid").evaluate(move, place)
    )


def _filter(tab):
    state = tab.field("State")
    wanted = "" if state.input_value() else "missing"
    tab.page.locator("tl-grid .row.selected").evaluate("row => { window.oldRow = row }")
    taken = answer_time(tab, "texts.set_filter", lambda: state.select_option(wanted))
    wait_for(tab, "!oldRow.isConnected")  # The next gesture needs the new list.
    return taken


def saving(rig):
    times, sizes = [], []
    for texts in (380, 56_000):
        folder = rig.folder()
        (folder / "en.json").write_bytes(samples.as_json(texts))
        command = f"translate en.json --to {_LOCALES} --provider pseudo --store project.tabloc"
        rig.python("-m", "tabloc", *command.split(), cwd=folder)
        sizes.append((folder / "project.tabloc").stat().st_size / 1e6)
        with rig.tab() as tab:
            add_file(tab, folder / "project.tabloc")
            times.append(median(_save(tab) for _ in range(_SAMPLES)))
    assert sizes[0] <= 1 and sizes[1] >= 100
    ratio = times[1] / times[0]
    small, large = (f"{t:.0f} ms at {size:.1f} MB" for t, size in zip(times, sizes, strict=True))
    yield Figure("Saving one edit", f"{large}; {small}: {ratio:.2f} times", "at most 2", ratio <= 2)


def during_a_run(rig):
    gestures = {"Saving": _save, "Scrolling": _scroll, "Filtering": _filter}
    source = rig.folder() / "en.json"
    source.write_bytes(samples.as_json(20_000))

    def sample(tab):
        rounds = [[gesture(tab) for gesture in gestures.values()] for _ in range(_SAMPLES)]
        return list(zip(*rounds, strict=True))

    with rig.tab() as tab, ProviderServer(delay=0.3) as server:
        add_file(tab, source)
        tab.add_languages("de fr es it pl")
        tab.use(server)
        idle = sample(tab)
        tab.button("Translate").click()
        tab.dialog.get_by_role("button", name="Start").click()
        wait_for(tab, "document.querySelector('.run')?.textContent.includes('translated')")
        busy = sample(tab)
        assert tab.button("Stop").is_visible(), "the run ended before the last sample"
    for name, calm, times in zip(gestures, idle, busy, strict=True):
        slow, limit = quantiles(times, n=20, method="inclusive")[-1], max(150, 3 * median(calm))
        yield Figure(
            f"{name} during a run of 20,000 texts in 5 languages",
            f"95% within {slow:.0f} ms; idle {median(calm):.0f} ms",
            "3 times idle, or 150 ms",
            slow <= limit,
        )
