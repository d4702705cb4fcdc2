"""Runs inside the process that is to be killed, natively or in the tab, around the real code.

It says when each phase begins and ends, and plays later releases by adding migrations.
"""

import inspect
import os
import pkgutil
import sys

from tabloc.store import schema

MIGRATE = "tabloc.store.database:Database._migrate"
CLI_PHASES = [
    ("migration", MIGRATE, MIGRATE),
    *(
        (phase, name, name)
        for phase, name in [
            ("import", "tabloc.repository.reading:read_repository"),
            ("export", "tabloc.repository.writing:write_update"),
            ("run", "tabloc.project.runs.running:run"),
            ("import", "tabloc.hosts.cli.loose_files:LooseFiles.read"),
        ]
    ),
]
TAB_PHASES = [
    ("migration", MIGRATE, "tabloc.store.database:Database.flush"),
    *(
        (phase, name, name)
        for phase, name in [
            ("import", "tabloc.project.importing.adding:add_files"),
            ("edit", "tabloc.project.editing.edits:save_edit"),
            ("export", "tabloc.project.exporting.files:export_files"),
            ("run", "tabloc.project.runs.running:run"),
        ]
    ),
]


def migration(release):
    """Rewrites every text, and cannot be run twice or resumed halfway."""
    return f"""
        CREATE TABLE release_{release} (id INTEGER PRIMARY KEY);
        CREATE TABLE copies AS SELECT texts.* FROM texts, (SELECT 1 FROM texts LIMIT 8);
        DELETE FROM texts;
        INSERT INTO texts SELECT DISTINCT * FROM copies;
        DROP TABLE copies
    """


def around(name, before=lambda: None, after=lambda result: None):
    owner_name, _, attribute = name.replace(":", ".").rpartition(".")
    owner = pkgutil.resolve_name(owner_name)
    original = getattr(owner, attribute)

    def plain(*args, **options):
        before()
        result = original(*args, **options)
        after(result)
        return result

    async def awaited(*args, **options):
        before()
        result = await original(*args, **options)
        after(result)
        return result

    setattr(owner, attribute, awaited if inspect.iscoroutinefunction(original) else plain)


def install(phases, releases, report):
    schema.MIGRATIONS += tuple(migration(release) for release in range(releases))
    under_way = set()

    def begin(phase):
        under_way.add(phase)
        report(f"begin {phase}")

    def end(phase):
        if phase in under_way:
            under_way.remove(phase)
            report(f"end {phase}")

    for phase, first, last in phases:
        around(first, before=lambda phase=phase: begin(phase))
        around(last, after=lambda _, phase=phase: end(phase))


def install_in_the_tab():
    import js
    from pyscript.js_modules import host

    def ask(path):
        request = js.XMLHttpRequest.new()
        request.open("GET", f"{host.siteUrl}soak/{path}", False)
        request.send()
        return request.responseText

    def check(connection):
        (verdict,), *_ = connection.execute("PRAGMA integrity_check")
        ask(f"integrity {verdict}")

    install(TAB_PHASES, int(ask("releases")), ask)
    around("tabloc.hosts.browser.storage:BrowserStorage.load", after=check)


if __name__ == "__main__" and sys.platform != "emscripten":
    releases, pipe = int(sys.argv.pop(1)), int(sys.argv.pop(1))
    install(CLI_PHASES, releases, lambda mark: os.write(pipe, f"{mark}\n".encode()))
    pkgutil.resolve_name("tabloc.hosts.cli:main")()
