import gzip
import shutil

import pytest
from playwright.sync_api import Error, expect

from e2e.harness.chromium import wait_until_cached, wait_until_ready


def test_the_first_download_is_under_ten_megabytes(site_folder):
    files = [path for path in site_folder.rglob("*") if path.is_file()]
    first = [path for path in files if path.relative_to(site_folder).parts[0] != "optional"]
    assert sum(len(gzip.compress(path.read_bytes(), 6)) for path in first) < 10_000_000


def test_starts_cleanly_and_again_offline_after_a_restart(site, chromium):
    wait_until_cached(chromium.open(site.url))
    assert any(url.endswith("pyodide.asm.wasm") for url in chromium.requests)
    assert chromium.errors == []
    chromium.close()
    site.stop()

    page = chromium.open(f"{site.url}?project=1")

    expect(page.locator("html")).to_have_attribute("data-ready", "")
    assert chromium.hosts == {f"127.0.0.1:{site.port}"}


def test_works_under_a_path_of_a_plain_static_host(site_folder, serve_static, chromium, tmp_path):
    shutil.copytree(site_folder, tmp_path / "my tools" / "tabloc")
    server = serve_static(tmp_path)
    url = f"{server.url}my%20tools/tabloc/"
    page = chromium.open(url)
    wait_until_cached(page)
    assert [path for _, path, _ in server.requests if not path.startswith("/my%20tools/")] == []
    server.stop()

    page.reload()

    wait_until_ready(page)


@pytest.mark.parametrize(
    "missing", ["probe.py", "app.zip", "pyodide/pyodide.asm.wasm", "pyodide/python_stdlib.zip"]
)
def test_says_so_when_it_cannot_start(probe_folder, serve_site, chromium, tmp_path, missing):
    folder = shutil.copytree(probe_folder, tmp_path / "site")
    (folder / missing).unlink()
    page = chromium.open(f"{serve_site(folder).url}probe.html", ready=False)
    expect(page.locator("body")).to_contain_text("Tabloc could not start")


@pytest.mark.parametrize("death", ["import js; js.close()", "import os; os.abort()"])
def test_a_dead_worker_is_reported_and_frees_its_lock(open_probe, death):
    lock = "storage = projects.storage('p'); await storage.lock(None)"
    probe = open_probe()
    probe.run(lock)

    probe.start(death)

    expect(probe.page.locator("body")).to_contain_text("Tabloc stopped")
    with pytest.raises(Error, match="Tabloc stopped"):
        probe.run("1")
    open_probe().run(lock)


def test_every_module_and_library_loads_in_the_tab(open_probe):
    found = open_probe().run(
        """
        import importlib, pkgutil, tabloc
        from tabloc.hosts.browser.optional_libraries import load_optional
        await load_optional("protobuf", "remote runs")
        for module in pkgutil.walk_packages(tabloc.__path__, "tabloc."):
            importlib.import_module(module.name)
        import chardet, fluent.syntax, htpy, markdown_it, mdit_py_plugins.footnote, yaml
        [
            chardet.detect("Не удалось открыть этот файл.".encode("cp1251"))["encoding"].lower(),
            fluent.syntax.parse("hello = Hi").body[0].id.name,
            str(htpy.p["<b>"]),
            markdown_it.MarkdownIt().renderInline("*a*"),
            yaml.safe_load("a: b"),
        ]
        """
    )
    assert found == ["windows-1251", "hello", "<p>&lt;b&gt;</p>", "<em>a</em>", {"a": "b"}]
