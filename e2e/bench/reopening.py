"""Coming back to a repository in the tab: reloading the page, and reading the folder again."""

import base64
from statistics import median

from e2e.app.test_folder import PICKER, PUT
from e2e.bench.rig import ROUNDS, TIME_CALLS, Figure, answer_time, wait_for
from e2e.bench.weekly_repository import weekly_files

_NOTE_TIMES = """new MutationObserver(() => {
    if ("ready" in document.documentElement.dataset) window.readyAt ??= performance.now();
    if (document.querySelector("tl-grid .row")) window.rowsAt ??= performance.now();
}).observe(document, { subtree: true, childList: true, attributeFilter: ["data-ready"] })"""
_WORK = "Tab, 2,000 texts in 30 languages: "


def repository(rig):
    files = {path: base64.b64encode(data).decode() for path, data in weekly_files(2000, 30).items()}
    with rig.tab() as tab:
        page = tab.page
        page.evaluate(f"() => {{ {PICKER} }}")
        page.evaluate(PUT, ["weekly", files])
        tab.button("Open a repository").click()
        first = answer_time(tab, "folder.chosen", tab.button("Choose the folder").click)
        wait_for(tab, "document.querySelector('tl-grid .row')")
        again = [
            answer_time(tab, "folder.again", tab.button("Read again").click) for _ in range(ROUNDS)
        ]
        assert "No source text has changed" in tab.notices.inner_text()
        page.add_init_script(_NOTE_TIMES)

        def until(moment, url):
            page.goto("about:blank")
            page.goto(url)
            wait_for(tab, f"window.{moment}")
            return page.evaluate(moment) / 1000

        project = page.url
        rounds = [(until("readyAt", rig.url), until("rowsAt", project)) for _ in range(1 + ROUNDS)]
        page.evaluate(f"() => {{ {TIME_CALLS} }}")
        again.append(answer_time(tab, "folder.again", tab.button("Read again").click))
        assert "No source text has changed" in tab.notices.inner_text()
    empty, rows = map(median, zip(*rounds[1:], strict=True))
    measured = f"{rows:.2f} s; an empty warm start {empty:.2f} s: {rows / empty:.2f} times"
    yield Figure(_WORK + "from reload to rows", measured, "at most 2", rows <= 2 * empty)
    # The slowest, or a cache that only the first "Read again" fills would pass.
    share = max(again) / first
    measured = f"{max(again) / 1000:.2f} s; the first read {first / 1000:.2f} s: {share:.2f} of it"
    yield Figure(_WORK + '"Read again", nothing changed', measured, "at most 0.1", share <= 0.1)
