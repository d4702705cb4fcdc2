from pathlib import Path

import pytest


@pytest.mark.parametrize("provider", ["browser", "local"])
def test_the_tabs_providers_say_where_they_work(tabloc, provider):
    Path("en.json").write_text('{"open": "Open"}')
    ran = tabloc("translate", "en.json", "--to", "de", "--provider", provider)
    assert ran.status == 1
    assert "works only in the browser tab" in ran.err
    assert not Path("de.json").exists()
