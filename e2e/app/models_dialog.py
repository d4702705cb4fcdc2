"""The dialog of on-device models, as a user handles it."""

from playwright.sync_api import expect


class ModelsDialog:
    def __init__(self, tab):
        self._tab = tab

    def row(self, language):
        return self._tab.page.locator("#model-offers tbody tr", has_text=language)

    def set(self, label, value):
        self._unfold()
        self._tab.field(label).fill(value)
        self._tab.field(label).blur()

    def use_folder(self, folder):
        self._unfold()
        self._tab.field("Use a folder").set_input_files(folder)

    def _unfold(self):
        details = self._tab.dialog.locator("details")
        expect(details).to_be_visible()
        if details.get_attribute("open") is None:
            details.locator("summary").click()
