"""What the Content-Security-Policy stops, in the page and in its workers."""

import re

from playwright.sync_api import expect

from e2e.harness.chromium import wait_until_cached

# From a timer, because what the debugger itself runs may always use eval.
ATTEMPT = """([html, other]) => {
    window.refused = new Set();
    document.addEventListener("securitypolicyviolation", event => {
        refused.add(`${event.effectiveDirective} ${event.blockedURI.replace(other, "other/")}`);
    });
    const attempts = [
        () => document.body.append(document.createRange().createContextualFragment(html)),
        () => document.querySelector("#injected").submit(),
        () => eval("ran = 1"),
        () => new WebAssembly.Module(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])),
        () => new Worker(URL.createObjectURL(new Blob([""]))),
    ];
    for (const attempt of attempts) setTimeout(() => { try { attempt() } catch {} });
}"""
MARKUP = """<script>ran = 1</script><script src="{0}script"></script>
<img src="{0}image" onerror="ran = 1"><style>p {{}}</style><p style="color: red"></p>
<link rel="stylesheet" href="{0}sheet"><iframe src="{0}frame"></iframe>
<object data="{0}object"></object><form id="injected" action="{0}form"></form><base href="{0}">"""
REFUSED = [
    "base-uri other/",
    "form-action other/form?",
    "frame-src",
    "img-src other/image",
    "object-src",
    "script-src eval",
    "script-src wasm-eval",
    "script-src-attr inline",
    "script-src-elem inline",
    "script-src-elem other/script",
    "style-src-attr inline",
    "style-src-elem inline",
    "style-src-elem other/sheet",
    "worker-src blob",
]
IN_A_WORKER = """other => new Promise(answer => setTimeout(async () => {
    const attempts = {
        eval: () => eval("1"),
        import: () => import(`${other}module.js`),
        fetch: () => fetch(`${other}fetched`, {mode: "no-cors"}),
    };
    const allowed = [];
    for (const [name, attempt] of Object.entries(attempts)) {
        try { await attempt(); allowed.push(name) } catch {}
    }
    answer(allowed);
}))"""


def test_injected_markup_runs_and_loads_nothing(site_folder, serve_static, chromium, tmp_path):
    """On a static host, so that the page's own policy is all there is."""
    host, other = serve_static(site_folder), serve_static(tmp_path)
    page = chromium.open(host.url)

    page.evaluate(ATTEMPT, [MARKUP.format(other.url), other.url])

    page.wait_for_function("count => refused.size >= count", arg=len(REFUSED))
    refused = page.evaluate("[...refused].sort()")
    # Of a frame or an object, a report gives only the origin.
    assert [re.sub(r" http.*", "", entry) for entry in refused] == REFUSED
    assert not page.evaluate("'ran' in window")

    # The engine's worker inherits the policy of the start: eval, and any provider's address.
    assert page.workers[0].evaluate(IN_A_WORKER, other.url) == ["eval", "fetch"]
    assert [path for _, path, _ in other.requests] == ["/fetched"]


def test_tabloc_serve_forbids_framing_and_confines_the_other_workers(
    site, page, serve_static, chromium, tmp_path
):
    (tmp_path / "framing.html").write_text(f'<iframe src="{site.url}"></iframe>')
    other = serve_static(tmp_path)
    wait_until_cached(page)
    with page.expect_worker() as model:
        page.evaluate("window.kept = new Worker('optional/model-worker.js', {type: 'module'})")
    for worker in (model.value, chromium.context.service_workers[0]):
        assert worker.evaluate(IN_A_WORKER, other.url) == []
    assert other.requests == []

    framing = chromium.open(f"{other.url}framing.html", ready=False)
    assert any("frame-ancestors" in error for error in chromium.errors)
    expect(framing.frame_locator("iframe").locator(".brand")).to_have_count(0)
