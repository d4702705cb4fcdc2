"""A job on the stand-in cluster, from the tab, through Tabloc's proxy to real workers."""

import json
import re
from collections import Counter

from playwright.sync_api import expect

from e2e.app.tab import Tab
from tabloc.hosts.server.app import create_app
from testkit.providers import translated
from testkit.substrate import ATESPACE, PROVIDER_HOST

KEY = "sk-remote-0123456789"
SOURCE = {f"k{n}": f"This is sentence number {n} of the file." for n in range(400)}
SLOW = 60_000


def choose_provider(tab, cluster, server):
    tab.field("Provider").select_option("openai")
    tab.field("Base URL").fill(cluster.provider_url(server))
    tab.field("API key").fill(KEY)
    tab.field("Model").fill("model-a")
    tab.dialog.get_by_label("Send the key unencrypted").check()
    tab.submit()


def card(tab, languages):
    return tab.page.locator(".job").filter(has=tab.page.locator(f"h3:text-is('{languages}')"))


def press(card, name):
    card.get_by_role("button", name=name).click(timeout=SLOW)


def wait_for(card, standing):
    expect(card.locator(".badge")).to_have_text(standing, timeout=SLOW)


def test_submit_close_suspend_resume_fork_pull_and_download(cluster, chromium, server, site_folder):
    server.key = KEY
    origin = cluster.serve_proxy(create_app(site_folder, {}))
    tab = Tab(chromium.open(origin))
    tab.add({"en.json": json.dumps(SOURCE)})
    tab.add_languages("de, fr, es")
    choose_provider(tab, cluster, server)
    expect(tab.page.get_by_role("link", name="Remote")).to_have_count(0)
    assert not [url for url in chromium.requests if re.search("protobuf|substrate|ateapi", url)]

    tab.menu("Remote runs…")
    expect(tab.field("Proxy")).to_have_value(origin)
    expect(tab.field("Atespace")).to_have_value(ATESPACE)
    tab.assert_accessible()
    tab.submit("Connect")
    tab.button("Run remotely").click()
    expect(tab.dialog).to_contain_text("1,200 texts will go to the atespace team")
    expect(tab.dialog).to_contain_text(PROVIDER_HOST)
    tab.assert_accessible()
    server.hold(after=0)
    tab.submit("Start")
    wait_for(card(tab, "German, French, Spanish"), "Running")
    tab.wait_until_saved()
    url = tab.page.url

    chromium.close()
    server.wait_for(held=6)
    server.hold(after=3)
    server.wait_for(calls=9, held=6)
    tab = Tab(chromium.open(url))
    parent = card(tab, "German, French, Spanish")
    answered = [call for call in server.calls if call.outcome == "ok"]
    done = sum(len(call.texts) for call in answered)
    expect(parent).to_contain_text(f"{done} of 1,200 texts")

    # The provider never answers these, so the suspend has to cut them off.
    in_flight = {(c.target, text) for c in server.calls if c not in answered for text in c.texts}
    press(parent, "Suspend")
    wait_for(parent, "Suspended")
    requests, looks = len(cluster.router.requests), cluster.methods().count("GetActor")
    while cluster.methods().count("GetActor") < looks + 2:
        tab.page.wait_for_timeout(100)
    assert len(cluster.router.requests) == requests
    assert [actor.state for actor in cluster.actors.values()] == ["SUSPENDED"]

    press(parent, "Resume")
    tab.field("API key").fill(KEY)  # It was forgotten with the tab.
    tab.assert_accessible()
    tab.submit("Resume")
    wait_for(parent, "Running")
    server.wait_for(calls=15)

    press(parent, "Fork…")
    tab.assert_accessible()
    paths = len(cluster.router.requests)
    tab.submit("Fork")
    while [path for _, path, _ in cluster.router.requests[paths:]].count("/job/pause") < 2:
        tab.page.wait_for_timeout(50)
    server.release()
    for language in ("German", "French", "Spanish"):
        wait_for(card(tab, language), "Finished")
        expect(card(tab, language)).to_contain_text("400 of 400 texts")
    wait_for(card(tab, "Parent job"), "Suspended")
    assert len(cluster.tags) == 3
    tab.assert_accessible()

    press(card(tab, "German"), "Pull results")
    expect(tab.notices).to_contain_text("Pulled 400 new translations.", timeout=SLOW)
    tab.button("Translate").click()
    expect(tab.dialog).to_contain_text("Remote jobs may have these texts")
    tab.submit("Cancel")
    tab.button("Pull all").click()
    expect(tab.notices).to_contain_text("Pulled 800 new translations.", timeout=SLOW)
    tab.menu("Delete project…")
    expect(tab.dialog).to_contain_text("remote jobs would stay in the cluster")
    tab.submit("Cancel")
    tab.screen("Texts")
    expect(tab.state("number 0 ")).to_have_text("Machine")
    expect(tab.notices).to_contain_text("This project has 4 remote jobs")
    tab.screen("Remote")
    for languages in ("Parent job", "German", "French", "Spanish"):
        press(card(tab, languages), "Delete")
        tab.submit("Delete")
        expect(card(tab, languages)).to_have_count(0, timeout=SLOW)

    files = tab.download()
    for code in ("de", "fr", "es"):
        expected = {key: translated(text, code, "model-a") for key, text in SOURCE.items()}
        assert json.loads(files[f"{code}.json"]) == expected
    sent = Counter((call.target, text) for call in server.calls for text in call.texts)
    assert {pair: times for pair, times in sent.items() if times > 1} == dict.fromkeys(in_flight, 2)
    assert not cluster.actors and not cluster.tags and not cluster.gateway.denied
    assert chromium.hosts == {origin.removeprefix("http://")} and chromium.errors == []


def test_a_proxy_elsewhere_a_confidential_project_and_a_crash(tab, site, cluster, server):
    token = "an-access-token-0123456789"
    proxy = cluster.serve_proxy(origins=[site.url.rstrip("/")], access_token=token)
    tab.add({"en.json": json.dumps({"a": "Good morning"})})
    tab.add_languages("de")
    choose_provider(tab, cluster, server)
    tab.menu("Remote runs…")
    tab.field("Proxy").fill(proxy)
    tab.field("Atespace").fill(ATESPACE)
    tab.button("Connect").click()
    expect(tab.dialog).to_contain_text("needs its access token")
    tab.field("Access token").fill(token)
    tab.submit("Connect")

    for confidential in (True, False):
        tab.menu("Project settings…")
        tab.field("Nothing leaves this device").set_checked(confidential)
        tab.submit()
        tab.button("Run remotely").click()
        if confidential:
            expect(tab.toasts).to_contain_text("cannot run remotely")
            assert not cluster.actors

    markup = "<img src=x><b>out of memory</b>"
    cluster.router.tamper = lambda path, body: json.dumps(
        json.loads(body) | {"problem": markup} if path == "/job/progress" else json.loads(body)
    ).encode()
    tab.submit("Start")
    job = card(tab, "German")
    expect(job).to_contain_text(markup, timeout=SLOW)
    cluster.control.crash(*cluster.actors, markup)
    wait_for(job, "Crashed")
    expect(job).to_contain_text(markup)
    expect(job.locator("img, b")).to_have_count(0)
    press(job, "Delete")
    tab.assert_accessible()
    tab.submit("Delete")
    expect(job).to_have_count(0)
    assert not cluster.actors

    tab.button("Cluster…").click()
    tab.submit("Turn off")
    tab.screen("Texts")
    expect(tab.page.get_by_role("link", name="Remote")).to_have_count(0)


def test_turning_confidential_suspends_a_job(tab, site, cluster, server):
    tab.add({"en.json": json.dumps({"a": "Good morning"})})
    tab.add_languages("de")
    choose_provider(tab, cluster, server)
    tab.menu("Remote runs…")
    tab.field("Proxy").fill(cluster.serve_proxy(origins=[site.url.rstrip("/")]))
    tab.field("Atespace").fill(ATESPACE)
    tab.submit("Connect")
    tab.button("Run remotely").click()
    tab.submit("Start")
    expect(card(tab, "German")).to_contain_text("1 of 1", timeout=SLOW)

    tab.menu("Project settings…")
    tab.field("Nothing leaves this device").check()
    tab.submit()

    expect(tab.toasts).to_contain_text("remote jobs are suspended", timeout=SLOW)
    assert "SuspendActor" in cluster.methods()
