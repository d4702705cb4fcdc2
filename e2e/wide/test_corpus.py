"""Each real file opens in the tab, and comes out as the command line writes it."""

import base64
import csv
import io
import subprocess
import sys
import zipfile

# One process for all the files, because starting Python takes longer than most of them do.
COMMAND_LINE = """
import os, sys
from tabloc.hosts.cli.app import app
for path in sys.argv[1:]:
    folder, name = os.path.split(path)
    os.chdir(folder)
    command = ["translate", name, "--to", "af", "--provider", "pseudo", "-o", "out", "--no-store"]
    assert not app(command, standalone_mode=False), name
"""
# The page's own calls, without the clicks: each file is a project, stored in IndexedDB.
IN_THE_TAB = """
import base64
from tabloc.ui.core.app import App
from tabloc.ui.core.host import Host

async def no_writer(project_id):
    return False

pushed = {}
app = App(Host(projects, pushed.__setitem__, no_writer, transport))

async def pseudo_translate(name, data):
    pushed.clear()
    await app.handle("adding.add", {"paths": [name]}, [base64.b64decode(data)])
    if name.endswith((".tmx", ".tbx")):
        await app.handle("adding.translate_reference", {"path": name})
    project = app.route.project
    assert project, pushed
    for locale in app.workspace.settings.locales:
        await app.handle("languages.remove", {"locale": locale})
    await app.handle("languages.add", {"locales": "af"})
    (file,) = app.workspace.files
    if "does not name" in " ".join(file.notices):
        # The command line takes such translations to be in the language of --to.
        as_read = {"role": file.role, "locale": file.locale, "format": file.format}
        await app.handle("files.correct", {"file": file.id, "held": "af", **as_read})
    await app.handle("provider.choose", {"provider": "pseudo"})
    await app.handle("plan.translate", {})
    await app.workspace.idle()
    window = {"project": project, "start": 0, "end": 10, "have": {}}
    assert (await app.handle("grid.window", window))["rows"]
    await app.handle("download.everything", {})
    await app.handle("home.delete", {"project": project})
    return base64.b64encode(pushed["download"]).decode()
"""


def contents(name, data):
    """Two builds of zlib need not compress alike."""
    if not name.endswith((".docx", ".pptx", ".xlsx", ".odt", ".odp", ".ods")):
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return [(member, archive.read(member)) for member in archive.namelist()]


def test_the_tab_writes_what_the_command_line_writes(
    corpus, open_probe, tmp_path, cleanup, subtests
):
    with (corpus / "SOURCES.tsv").open(encoding="utf-8", newline="") as table:
        names = [row["file"] for row in csv.DictReader(table, delimiter="\t")]
    copies = {name: tmp_path / name / (corpus / name).name for name in names}
    for name, copy in copies.items():
        copy.parent.mkdir(parents=True)
        copy.write_bytes((corpus / name).read_bytes())
    command_line = subprocess.Popen([sys.executable, "-c", COMMAND_LINE, *copies.values()])
    cleanup(command_line.kill)

    probe = open_probe()
    probe.run(IN_THE_TAB)
    downloads = {}
    for name, copy in copies.items():
        with subtests.test(f"{name} in the tab"):
            data = base64.b64encode(copy.read_bytes()).decode()
            got = probe.run("await pseudo_translate(name, data)", name=copy.name, data=data)
            downloads[name] = base64.b64decode(got)

    assert command_line.wait(300) == 0
    assert "ţ".encode() in b"".join(downloads.values())
    for name, download in downloads.items():
        with subtests.test(name):
            written = contents(name, copies[name].with_name("out").read_bytes())
            assert contents(name, download) == written
