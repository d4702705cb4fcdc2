"""Plug-ins in the tab, installed by micropip from a file and from a local index."""

import json

from playwright.sync_api import expect
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import FileResponse, JSONResponse, Response

from e2e.app.tab import Tab
from e2e.harness.chromium import wait_until_cached, wait_until_ready
from testkit.sites import AppServer
from testkit.wheels import example_wheel, small_wheel

GREETER = """
import helper
class Greet:
    def __init__(self, context):
        context.say(helper.WORDS + " {}")
    async def process(self, parts):
        async for part in parts:
            yield part
"""
POINTS = "[tabloc.tools]\n{0} = {0}:Greet"


def index_of(wheels, asked):
    """The JSON form of the simple repository API."""

    async def app(scope, receive, send):
        name = scope["path"].strip("/")
        asked.append(name)
        files = [w for w in wheels if w.name.startswith(f"{name}-")]
        if exact := [wheel for wheel in wheels if wheel.name == name]:
            response = FileResponse(exact[0])
        elif files:
            host = dict(scope["headers"])[b"host"].decode()
            listed = [
                {"filename": w.name, "url": f"http://{host}/{w.name}", "hashes": {}} for w in files
            ]
            response = JSONResponse(
                {"meta": {"api-version": "1.0"}, "name": name, "files": listed},
                media_type="application/vnd.pypi.simple.v1+json",
            )
        else:
            response = Response(status_code=404)
        await response(scope, receive, send)

    return AppServer(CORSMiddleware(app, allow_origins=["*"], allow_headers=["*"]))


def install(tab, index, wanted):
    tab.field("Package index").fill(index.url)
    if isinstance(wanted, str):
        tab.field("Or a package's name").fill(wanted)
    else:
        tab.field("Wheel file").set_input_files(wanted)
    tab.button("Install").click()
    expect(tab.dialog.locator("[aria-busy]")).to_have_count(0, timeout=60_000)


def test_plugins_install_run_and_work_offline(tab, site, chromium, tmp_path, cleanup):
    asked = []
    needs = ["helper", "tabloc", "pyyaml"]
    published = [
        small_wheel(tmp_path, "helper", "WORDS = 'Hello from a dependency'"),
        small_wheel(tmp_path, "greeter", GREETER.format(1), POINTS.format("greeter"), needs),
    ]
    newer = small_wheel(
        tmp_path, "greeter", GREETER.format(2), POINTS.format("greeter"), needs, "2.0"
    )
    index = index_of(published, asked)
    cleanup(index.stop)
    listed = tab.dialog.locator(".plugins")

    tab.button("Plug-ins").click()
    expect(tab.dialog).to_contain_text("can read your texts and your API keys")
    install(tab, index, "absent")
    expect(tab.dialog).to_contain_text("absent could not be installed")
    install(tab, index, "helper")
    expect(tab.dialog).to_contain_text("helper is not a plug-in")
    install(tab, index, "greeter")
    expect(listed).to_contain_text("greeter 1.0")
    install(tab, index, newer.rename(newer.with_stem(f"{newer.stem} (1)")))
    expect(listed).to_contain_text("greeter 2.0")
    install(tab, index, example_wheel(tmp_path))
    expect(listed).to_contain_text("tool long-sentences")
    install(tab, index, small_wheel(tmp_path, "broken", "1 / 0", POINTS.format("broken")))
    expect(listed).to_contain_text("Switched off. ZeroDivisionError")
    assert not {"tabloc", "pyyaml"} & set(asked)
    tab.assert_accessible()
    tab.button("Cancel").click()

    tab.add({"en.lang": "a = Wait...\nb = This one has five words\n"})
    tab.add_languages("de")
    tab.field("Provider").select_option("pseudo")
    tab.menu("Project settings…")
    flow = "greeter\nlong-sentences limit=3\ntranslate\nellipses\ncommit-targets"
    tab.page.get_by_role("textbox", name="Steps of a run").fill(flow)
    tab.submit()
    tab.translate("1 too long; 2 measured, 0 already known")
    expect(tab.notices).to_contain_text("Hello from a dependency 2")
    assert "…" in tab.download()["de.lang"].decode()

    wait_until_cached(tab.page)
    url = tab.page.url
    chromium.close()
    site.stop()
    index.stop()
    tab = Tab(chromium.open(url))
    chromium.context.set_offline(True)
    tab.add({"more/en.json": json.dumps({"c": "New"})})
    tab.translate("1 too long; 1 measured, 2 already known")
    expect(tab.notices).to_contain_text("Hello from a dependency 2")

    tab.menu("Plug-ins…")
    tab.page.get_by_role("switch", name="greeter").click()
    tab.button("Remove tabloc-house-style").click()
    expect(tab.dialog).not_to_contain_text("house-style")
    tab.button("Cancel").click()
    tab.button("Translate").click()
    expect(tab.notices).to_contain_text('"greeter", whose plug-in greeter is switched off')
    tab.screen("Files")
    expect(tab.page.locator("tbody")).to_contain_text("en.lang")


def test_a_plugin_that_hangs_does_so_once(tab, tmp_path, cleanup):
    index = index_of([], [])
    cleanup(index.stop)
    tab.button("Plug-ins").click()
    tab.field("Package index").fill(index.url)
    wheel = small_wheel(tmp_path, "hangs", "while True: pass", POINTS.format("hangs"))
    tab.field("Wheel file").set_input_files(wheel)
    tab.button("Install").click()
    tab.page.wait_for_function("() => JSON.stringify(sessionStorage).includes('hangs')")

    tab.page.reload()

    wait_until_ready(tab.page)
    expect(tab.toasts).to_contain_text("The plug-in hangs failed to load, and is switched off")
    expect(tab.button("Try a sample")).to_be_visible()
