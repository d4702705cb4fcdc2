import json

from playwright.sync_api import expect


def test_late_answers_show_and_a_cut_run_is_told(tab, server):
    tab.add({"en.json": json.dumps({f"k{n}": f"Open door number {n} now" for n in range(300)})})
    tab.add_languages("de")
    tab.use(server)
    server.hold()
    tab.start()
    server.wait_for(held=6)
    tab.button("Stop").click()
    expect(tab.notices).to_contain_text("Waiting for 6 calls")
    server.release()
    expect(tab.notices).to_contain_text("240 translated")
    expect(tab.state("number 1 ")).to_have_text("Machine")

    server.hold()
    tab.start()
    server.wait_for(held=2)
    asked = []
    tab.page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    tab.page.reload()
    expect(tab.notices).to_contain_text("The last run was cut short", timeout=30_000)
    assert asked == ["beforeunload"]
    tab.screen("Journal")
    expect(tab.page.locator(".journal-totals")).to_contain_text(f"in {len(server.calls)} calls")
