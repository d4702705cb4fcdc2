"""A docs site that is dropped on the page comes back as the command line writes it."""

import subprocess
import sys

from playwright.sync_api import expect

from e2e.app.tab import Tab

SITE = {
    ".vitepress/config.mjs": "export default { title: 'The garden' }",
    ".vitepress/theme/index.js": "export default { name: 'A theme' }",
    "en/soil.md": "# Soil\n\nSee ![the plan](./plan.png) and [the beds](/en/beds#beds) now.\n",
    "en/beds.md": "# Beds\n\nDig them over.\n",
    "en/plan.png": "",
}


def test_a_dropped_site_is_downloaded_with_the_command_lines_addresses(page, tmp_path):
    folder = tmp_path / "docs"
    for path, text in SITE.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    tab = Tab(page)
    page.locator("[data-add-files][webkitdirectory]").first.set_input_files(folder)
    expect(tab.row("Dig them over.")).to_be_visible(timeout=30_000)
    tab.add_languages("de")
    tab.field("Provider").select_option("pseudo")
    tab.translate()
    downloaded = tab.download()

    command = ["translate", "docs/en/soil.md", "docs/en/beds.md", "--to", "de", "--no-store"]
    command = [sys.executable, "-m", "tabloc", *command, "--provider", "pseudo"]
    subprocess.run(command, cwd=tmp_path, check=True)
    written = {f"docs/de/{path.name}": path.read_bytes() for path in (folder / "de").iterdir()}
    assert downloaded == written
    assert b"(../en/plan.png)" in written["docs/de/soil.md"]
    assert b"(/de/beds#beds)" in written["docs/de/soil.md"]
