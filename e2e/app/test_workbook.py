"""An Excel workbook, from the drop to the download."""

from io import BytesIO

import openpyxl
from playwright.sync_api import expect

from testkit.workbooks import orders_workbook


def test_chosen_columns_of_a_workbook_are_translated(tab):
    tab.add({"orders.xlsx": orders_workbook()})
    expect(tab.row("Deliver before noon")).to_contain_text("Orders!D2")
    expect(tab.row("Secret blend")).to_have_count(0)
    tab.add_languages("de")
    tab.screen("Files")
    tab.button("Correct orders.xlsx").click()
    tab.field("Sheets").fill("Orders")
    tab.field("Columns to translate").fill("Remark")
    tab.submit()
    tab.screen("Texts")
    expect(tab.rows).to_have_count(3)
    tab.edit("Deliver before noon", "=Vor Mittag liefern")
    (data,) = tab.download().values()
    cell = openpyxl.load_workbook(BytesIO(data))["Orders"]["D2"]
    assert (cell.value, cell.data_type) == ("=Vor Mittag liefern", "s")
