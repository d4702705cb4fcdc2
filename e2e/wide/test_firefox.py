"""The main job in a second browser engine."""

import json
import zipfile
from importlib.resources import files

import polib

from e2e.wide.firefox import ENTER, wait_for
from testkit.providers import ProviderServer, translated

SAMPLE = list((files("tabloc.ui") / "sample").iterdir())
KEY = "sk-test-0123456789abcdef"
SAVED = "//tl-saved[. = 'Saved']"
PICKER = "//label[. = 'Add files']/input"
FINISHED = "//*[@class = 'notices'][contains(., 'Finished.')]"


def row(source):
    return f"//tl-grid//*[@role = 'row'][*[@class = 'cell-source'][contains(., '{source}')]]"


def target(source):
    return f"{row(source)}//*[@role = 'textbox']"


def button(label):
    return f"//button[. = '{label}'][not(@disabled)]"


def edit(firefox, source, text):
    firefox.fill(target(source), text + ENTER)
    firefox.find(f"{row(source)}[.//*[. = 'Human']]//*[@role = 'textbox'][. = '{text}']")
    firefox.find(SAVED)


def download(firefox):
    def finished():
        # Firefox first makes an empty file of the final name.
        return next(filter(zipfile.is_zipfile, firefox.downloads.glob("*.zip")), None)

    firefox.click(button("Download"))
    path = wait_for(finished, "a download")
    with zipfile.ZipFile(path) as archive:
        texts = {name: archive.read(name).decode() for name in archive.namelist()}
    path.unlink()
    return texts


def test_add_translate_edit_download_and_carry_on_offline(firefox, site, tmp_path):
    with ProviderServer(key=KEY) as server:
        firefox.open(site.url)
        firefox.choose_files(PICKER, SAMPLE)
        firefox.find(f"{target('Plan the trip')}[. = 'Plant die Reise gemeinsam']")
        firefox.fill("//*[@id = 'target-languages']", f"Polish{ENTER}")
        firefox.find("//*[@id = 'language-pl']")
        # A select's list is outside the page, where BiDi cannot click.
        firefox.evaluate("provider.value = 'openai'")
        firefox.evaluate("provider.dispatchEvent(new Event('change', {bubbles: true}))")
        for name, value in {"base_url": server.base_url(), "key": KEY, "model": "model-a"}.items():
            firefox.fill(f"//dialog//input[@name = '{name}']", value)
        firefox.screenshot(tmp_path / "dialog.png")
        firefox.click(button("Save"))
        firefox.find("//dialog[@id = 'dialog'][not(@open)]")
        firefox.click(button("Translate"))
        firefox.click(button("Start"))
        firefox.find(FINISHED)
        # The rows are painted after the notice, and BiDi does not wait for them to stand still.
        firefox.find(f"{row('Start a new trip')}[.//*[. = 'Machine']]")
        firefox.find(SAVED)
        edit(firefox, "Start a new trip", "Neue Reise")
        firefox.screenshot(tmp_path / "grid.png")

        firefox.reload()
        firefox.find(f"{target('Start a new trip')}[. = 'Neue Reise']")
        got = download(firefox)
        assert server.violations == []

    settled = translated("Everyone is settled up.", "pl", "model-a")
    assert json.loads(got["de.json"])["trip"]["create"] == "Neue Reise"
    assert json.loads(got["pl.json"])["budget"]["settled"] == settled
    assert polib.pofile(got["emails.pl.po"]).percent_translated() == 100
    assert "SHARING COSTS" in got["guide.pl.md"]

    firefox.find("/html[@data-offline-ready]")
    url = firefox.evaluate("location.href")
    firefox.close()
    site.stop()

    firefox.start()
    firefox.open(url)
    edit(firefox, "Start a new trip", "Los geht es")
    (tmp_path / "more.json").write_text('{"again": "Everyone is settled up."}')
    firefox.choose_files(PICKER, [tmp_path / "more.json"])
    firefox.find("//*[@id = 'toasts'][contains(., 'Read 1 file')]")
    firefox.click(button("Translate"))
    firefox.find(FINISHED)
    got = download(firefox)
    assert json.loads(got["de.json"])["trip"]["create"] == "Los geht es"
    assert json.loads(got["more.pl.json"]) == {"again": settled}
    assert firefox.hosts == {f"127.0.0.1:{site.port}", f"127.0.0.1:{server.port}"}
    assert firefox.errors == []
