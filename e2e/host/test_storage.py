import pytest
from playwright.sync_api import Error

PRELUDE = """
import asyncio, js, os, random

async def activate(project="p"):
    storage = projects.storage(project)

    async def give_up():
        if not busy:
            await storage.unlock()
        return not busy

    await storage.lock(give_up)
    db = await storage.load()
    db.execute("CREATE TABLE IF NOT EXISTS t (n INTEGER PRIMARY KEY, data BLOB)")
    return storage, db

def add(db, n, size=10):
    db.execute("INSERT INTO t VALUES (?, ?)", (n, os.urandom(size)))

async def saved(project="p"):
    storage = projects.storage(project)
    db = await storage.load()
    assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    rows = [n for (n,) in db.execute("SELECT n FROM t ORDER BY n")]
    db.close()
    return rows

busy = False
"""


@pytest.fixture
def open_tab(open_probe):
    def open_one(*url):
        probe = open_probe(*url)
        probe.run(PRELUDE)
        return probe

    return open_one


def test_the_saved_file_equals_the_live_one_as_it_grows_and_shrinks(open_tab):
    sizes = open_tab().run(
        """
        storage, db = await activate()
        random.seed(1)
        sizes = []
        for n in range(40):
            add(db, n, random.randrange(90_000))
            if n % 7 == 6:
                db.execute("DELETE FROM t WHERE n % 3 != ?", (n % 3,))
                db.execute("VACUUM")
            if n % 3:
                await storage.flush()
                reader = projects.storage("p")
                copy = await reader.load()
                assert copy.serialize() == db.serialize(), n
                sizes.append(len(copy.serialize()))
                copy.close()
        sizes
        """
    )
    assert sizes != sorted(sizes)


def test_a_killed_browser_loses_nothing_that_was_flushed(open_tab, chromium):
    acknowledged = -1
    for flushes in (5, 17, None):
        tab = open_tab()
        if acknowledged >= 0:
            rows = tab.run("await saved()")
            assert rows == list(range(len(rows)))
            assert len(rows) > acknowledged
            assert len(rows) % 4 == 0, "a flush is all or nothing"
        if flushes is None:
            break
        tab.page.evaluate("window.acks = []; engine.on('saved', n => acks.push(n))")
        tab.start(
            """
            storage, db = await activate()
            (n,) = db.execute("SELECT count(*) FROM t").fetchone()
            while True:
                for n in range(n, n + 4):
                    add(db, n, 20_000)
                await storage.flush()
                bridge.push("saved", n)
                n += 1
            """
        )
        tab.page.wait_for_function("count => acks.length >= count", arg=flushes)
        acknowledged = tab.page.evaluate("acks.at(-1)")
        chromium.kill()


def test_tabs_take_turns_and_an_outdated_copy_cannot_save(open_tab):
    first, second = open_tab(), open_tab()
    first.run(
        """
        storage, db = await activate()
        add(db, 1)
        await storage.flush()
        changed = asyncio.Event()
        storage.watch(changed.set)
        """
    )
    second.run("storage, db = await activate(); add(db, 2); await storage.flush()")
    first.run("await asyncio.wait_for(changed.wait(), 20)")

    with pytest.raises(Error, match="not the project's writer"):
        first.run("add(db, 3); await storage.flush()")
    with pytest.raises(Error, match="changed or deleted in another tab"):
        first.run("await storage.lock(None); await storage.flush()")
    assert second.run("await saved()") == [1, 2]

    first.run("db.close(); db = await storage.load(); add(db, 4); await storage.flush()")
    assert second.run("await saved()") == [1, 2, 4]


def test_a_busy_or_frozen_tab_keeps_the_lock(open_tab):
    first, second = open_tab(), open_tab()
    first.run("storage, db = await activate(); busy = True")
    with pytest.raises(Error, match="running a job"):
        second.run("await activate()")

    first.start("while True: pass")
    with pytest.raises(Error, match="does not answer"):
        second.run("await activate()")

    first.page.close()
    second.run("storage, db = await activate(); await storage.flush()")


def test_an_aborted_flush_is_saved_whole_by_the_next(open_tab):
    tab = open_tab()
    tab.run("storage, db = await activate(); add(db, 1); await storage.flush()")
    tab.page.workers[0].evaluate(
        """() => {
            const { put } = IDBObjectStore.prototype;
            IDBObjectStore.prototype.put = function (...args) {
                const request = put.apply(this, args);
                IDBObjectStore.prototype.put = put;
                request.addEventListener("success", () => this.transaction.abort());
                return request;
            };
        }"""
    )
    with pytest.raises(Error, match="could not save"):
        tab.run("add(db, 2, 100_000); await storage.flush()")
    assert tab.run("await saved()") == [1]
    assert tab.run("await storage.flush(); await saved()") == [1, 2]


def test_a_full_quota_is_named_and_nothing_is_lost(open_tab, chromium):
    tab = open_tab()
    devtools = chromium.context.new_cdp_session(tab.page)
    origin = tab.page.evaluate("location.origin")
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1_000_000})
    tab.run("storage, db = await activate(); add(db, 1); await storage.flush()")

    with pytest.raises(Error, match="no room left"):
        tab.run("add(db, 2, 3_000_000); await storage.flush()")

    assert tab.run("await saved()") == [1]
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin})
    assert tab.run("await storage.flush(); await saved()") == [1, 2]


def test_the_project_list_lists_erases_and_remembers(open_tab):
    tab = open_tab()
    tab.run(
        """
        from tabloc.ui.core.project_list import ProjectSummary
        for updated, project in enumerate(["p", "p2"]):
            storage, db = await activate(project)
            add(db, updated, 50_000)
            await storage.flush()
            await projects.put(ProjectSummary(project, project.upper(), updated, {"to": ["de"]}))
        """
    )
    listing = "[(entry.name, entry.summary) for entry in await projects.entries()]"
    assert tab.run(listing) == [["P2", {"to": ["de"]}], ["P", {"to": ["de"]}]]

    tab.run("await projects.erase('p2')")

    assert tab.run(listing) == [["P", {"to": ["de"]}]]
    assert tab.run("await saved('p')") == [0]
    with pytest.raises(Error, match="changed or deleted"):
        tab.run("add(db, 9); await storage.flush()")
    with pytest.raises(Error, match="no such table"):
        tab.run("await saved('p2')")
    for value in ("dark", "", None):
        code = "await projects.set_preference('theme', value); await projects.preference('theme')"
        assert tab.run(code, value=value) == value


def test_copies_under_two_paths_share_nothing(open_tab, probe_folder, serve_static, tmp_path):
    for name in "ab":
        (tmp_path / name).symlink_to(probe_folder)
    url = serve_static(tmp_path).url
    for n, name in enumerate("ab"):
        code = "storage, db = await activate(); busy = True; add(db, n); await storage.flush()"
        tab = open_tab(f"{url}{name}/")
        tab.run(code, n=n)
        assert tab.run("await saved()") == [n]
