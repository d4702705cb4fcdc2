"""The preview follows the editor, and a document can neither run nor load anything in it."""

from io import BytesIO

import docx
import pytest
from playwright.sync_api import expect

from testkit.connections import ConnectionCounter

PAGE = """<!doctype html><html><head><title>Trail notes</title><base href="{at}/">
<link rel="stylesheet" href="{at}/a.css"><link rel="preconnect" href="{at}">
<link rel="prefetch" href="{at}/b"><meta http-equiv="refresh" content="0;url={at}/c">
<script src="{at}/d.js"></script><script>top.hasRun = true; fetch("{at}/e")</script>
<style>@import "{at}/f.css"; h1 {{ color: rgb(1, 2, 3); background: \\75rl({at}/g.png) }}
@font-face {{ font-family: x; src: \\75rl({at}/h.woff) }} p {{ font-family: x }}</style></head>
<body><h1>The trail</h1><p style="font-weight: 700; background: image-set('{at}/i.png' 1x)">Start at
<a href="{at}/j" ping="{at}/k">the bridge</a> today.</p>
<img src="{at}/l.png" onerror="top.hasRun = true" alt="A map"><iframe src="{at}/m"></iframe>
<video src="{at}/n" poster="{at}/o"></video><object data="{at}/p"></object>
<svg onload="top.hasRun = true"><image href="{at}/q"/></svg></body></html>"""
# Past the sanitiser, straight into the frame: the sandbox and the policy must hold alone.
INJECT = """(frame, at) => new Promise(done => {
    const page = frame.contentDocument;
    const script = page.createElement("script");
    script.textContent = "top.hasRun = true";
    const image = Object.assign(page.createElement("img"), {src: `${at}/z.png`, onerror: done});
    page.body.append(script, image);
}).then(() => null)"""


@pytest.fixture
def listener(cleanup):
    counter = ConnectionCounter()
    cleanup(counter.stop)
    return counter


def contract():
    document, saved = docx.Document(), BytesIO()
    document.add_heading("Terms of payment")
    document.add_paragraph("Signed for the buyer", "List Number")
    document.save(saved)
    return saved.getvalue()


def test_the_preview_is_live_and_inert(tab, page, listener, chromium):
    steps = "".join(f"Step number {n} of the walk.\n\n" for n in range(1, 41))
    guide = f"# The walk\n\n![A view]({listener.url}/view.png)\n\n{steps}"
    tab.add({"a.html": PAGE.format(at=listener.url), "guide.md": guide, "terms.docx": contract()})
    tab.add_languages("ar")
    frame = page.frame_locator("tl-preview iframe")
    chosen = frame.locator("[data-selected]")

    tab.target("The trail").click()
    tab.button("Show preview").click()
    expect(chosen).to_have_text("The trail")
    expect(frame.locator("h1")).to_have_css("color", "rgb(1, 2, 3)")
    expect(frame.locator("p")).to_have_css("font-weight", "700")
    expect(frame.locator("html")).to_have_attribute("dir", "rtl")
    tab.edit("The trail", "الدرب <img src=x>")
    expect(frame.locator("h1")).to_have_text("الدرب <img src=x>")
    frame.locator("a").click()
    expect(tab.target("Start at")).to_be_focused()
    page.locator("tl-preview iframe").evaluate(INJECT, listener.url)

    chromium.errors.clear()
    tab.target("A map").click()
    tab.field("File").select_option(label="guide.md")
    tab.target("The walk").click()
    # A list waits for one match. Until then the last choice shows: an image and its text.
    expect(chosen).to_have_text(["The walk"])
    expect(frame.locator("[data-was=img]")).to_have_text("A view")
    tab.field("Search").fill("number 37")
    expect(tab.rows).to_have_count(1)
    tab.target("number 37").click()
    expect(chosen).to_have_text("Step number 37 of the walk.")
    expect(chosen).to_be_in_viewport()
    tab.field("Search").fill("")
    tab.field("File").select_option(label="terms.docx")
    tab.target("Terms of payment").click()
    expect(frame.locator("h1")).to_have_text("Terms of payment")
    expect(frame.locator(".label")).to_have_text("1.")
    frame.get_by_text("Signed for the buyer").click()
    expect(tab.target("Signed for the buyer")).to_be_focused()
    assert [error for error in chromium.errors if listener.url not in error] == []
    tab.assert_accessible()
    tab.button("Hide preview").click()
    expect(page.locator("iframe")).to_have_count(0)

    assert page.evaluate("window.hasRun") is None
    assert listener.connections == []
    # The listener does hear this browser.
    page.evaluate("at => fetch(at).catch(() => null)", listener.url)
    assert listener.connections
