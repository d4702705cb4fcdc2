"""Office files, from adding to downloading."""

import io
import zipfile

from e2e.app.tab import Tab
from e2e.harness.chromium import wait_until_cached
from testkit import opendocument
from testkit.decks import deck
from testkit.workbooks import orders_workbook


def xml_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return "".join(archive.read(n).decode() for n in archive.namelist() if n.endswith(".xml"))


def test_each_kind_is_translated_offline(chromium, site):
    files = {"deck.pptx": deck(1), "orders.xlsx": orders_workbook()}
    files |= {f"menu.{kind}": opendocument.build(kind) for kind in opendocument.KINDS}
    tab = Tab(chromium.open(site.url))
    wait_until_cached(tab.page)
    site.stop()
    chromium.context.set_offline(True)

    tab.add(files)
    tab.add_languages("de")
    tab.field("Provider").select_option("pseudo")
    tab.wait_until_saved()
    tab.translate()
    got = {name: xml_of(data) for name, data in tab.download().items()}

    assert got.keys() == {name.replace(".", ".de.") for name in files}
    assert [name for name, xml in got.items() if "ţ" not in xml] == []
    for kind in opendocument.KINDS:
        assert "Café déjà vu" not in got[f"menu.de.{kind}"]
        assert ">Secret " in got[f"menu.de.{kind}"]
