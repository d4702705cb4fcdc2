"""Knowing the price, keeping to a budget, and reading the Journal afterwards."""

import json

from playwright.sync_api import expect

SOURCE = {f"line{n}": f"This is sentence {n:03} of the guide" for n in range(150)}
CHARACTERS = sum(map(len, SOURCE.values()))


def test_a_run_is_priced_stops_at_its_budget_and_is_accounted_for(tab, server):
    tab.add({"en.json": json.dumps(SOURCE)})
    tab.add_languages("de, pl")
    tab.use(server, "google", model="", key="k3y")

    tab.button("Translate").click()
    total = tab.dialog.get_by_role("row", name="Total").get_by_role("cell")
    expect(total).to_have_text(
        ["Total", "0", "0", "300", "0", "0", f"{2 * CHARACTERS:,}", "unknown"]
    )
    tab.field("Price, $ per million characters").fill("1000")
    expect(total.last).to_have_text(f"${2 * CHARACTERS / 1000:.2f}")
    tab.field("Budget for a run, $").fill("6")
    expect(tab.dialog).to_contain_text("The run will stop before it spends $6.00")
    tab.dialog.get_by_text("What will be sent").click()
    expect(tab.dialog.locator("pre")).to_contain_text("This is sentence 000")
    tab.button("Previous").click()
    expect(tab.dialog.locator("pre")).to_contain_text('"target": "pl"')
    tab.assert_accessible()
    assert server.calls == []

    server.fail("rate-limit")
    tab.submit("Start")
    expect(tab.notices).to_contain_text("before the budget of $6 could be exceeded")
    billed = [text for call in server.calls if call.outcome == "ok" for text in call.texts]
    assert 5900 < sum(map(len, billed)) <= 6000
    tab.button("Carry on…").click()
    expect(tab.field("Budget for a run, $")).to_have_value("6")
    tab.submit("Start")
    expect(tab.notices).to_contain_text("Finished.")

    tab.screen("Journal")
    totals = tab.page.locator(".journal-totals")
    expect(totals).to_contain_text(f"Spent${2 * CHARACTERS / 1000:.2f}")
    expect(totals).to_contain_text(f"{2 * CHARACTERS:,} characters")
    tab.assert_accessible()
    tab.page.locator(".journal td button").first.click()
    expect(tab.dialog).to_contain_text("THIS IS SENTENCE")
    tab.assert_accessible()
    tab.submit("Close")
    tab.field("Show").select_option("requests")
    tab.button("Older").click()
    expect(tab.page.locator(".journal")).to_contain_text("Page 2")
    tab.field("Failures only").check()
    expect(tab.page.locator(".journal tbody tr").last).to_contain_text("limiting the rate")
