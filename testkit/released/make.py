"""Writes version-1.zip: what commit 978c159 stores, made by that commit's own code.

Check that commit out in a folder, build its site there, and run this file from that folder:

    PYTHONPATH=py:. python PATH/TO/make.py [SAMPLE...]

Samples that are not named stay as they are.
"""

# isort: skip_file

import asyncio
import json
import os
import runpy
import shutil
import sys
import tempfile
from contextlib import aclosing, suppress
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from playwright.sync_api import sync_playwright

from e2e.app.tab import Tab
from e2e.harness.chromium import Chromium
from e2e.harness.sites import SiteServer
from e2e.servers import ProviderServer
from tabloc.hosts.cli import main as cli
from tabloc.hosts.native.folder import DiskFolder
from tabloc.hosts.native.storage import FileStorage
from tabloc.hosts.native.transport import HttpxTransport
from tabloc.model.runs import joined, spelled
from tabloc.project.configuring import configure
from tabloc.project.editing import confirm_sentence, save_edit
from tabloc.project.portable import pack
from tabloc.project.project import Project
from tabloc.project.running import Access, run
from tabloc.providers.base import ProviderSettings
from tabloc.store.storage import ScratchStorage
from tests.support import add, as_bytes, downloads, edit, rows

SITE = Path("py/tabloc/site").resolve()
URL = "https://models.example/v1"
PROVIDER = ("--provider", "openai", "--model", "m", "--base-url", URL)
ENGLISH = {
    "machine": "Add this to the cart",
    "person": "Thank you for your order",
    "copied": "Online shop",
    "confirmed": "Your parcel is on its way",
    "before": "Keep shopping with us",
    "stale": "Your data is kept",
    "review": "Returns are free",
    "unwritten": "Pay for it now",
}
GERMAN = {
    "person": "Danke für Ihre Bestellung",
    "copied": "Online shop",
    "confirmed": "Ihr Paket ist unterwegs",
    "before": "Weiter einkaufen",
    "review": "Rücksendungen sind kostenlos",
}
SECOND = {"after" if key == "before" else key: text for key, text in ENGLISH.items()}
SECOND["confirmed"] = "Your parcel is now on its way"
THIRD = SECOND | {"stale": "Your data is erased", "review": "Returns cost a little"}
SITE_FILES = {
    "docs/en/soil.md": "# Soil\n\n## Good compost\n\nPrint [the plan](plan.png) first.\n\n"
    "![](plan.png)\n\nHere is ![a sketch](plan.png) of it.\n{ .wide }\n",
    "docs/en/tips.md": "# Tips\n\n/// tip\n\nWater early.\n\n///\n\nMulch\n\n"
    ":   Keeps it damp.\n\n    Straw will do.\n",
    "docs/en/beds.md": "# Beds \\{#beds}\n\nRead [about compost](soil.md#good-compost) now.\n",
}
PO_HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
TEMPLATE = PO_HEADER + (
    'msgid "Open the door"\nmsgstr ""\n\n'
    'msgid "Close the window"\nmsgstr ""\n\n'
    '#. On a button\nmsgid "Ring the bell"\nmsgstr ""\n'
)
CATALOGUE = PO_HEADER + (
    'msgid "Open the door"\nmsgstr "Tür öffnen"\n\n'
    '#, fuzzy\nmsgid "Close the window"\nmsgstr "Fenster zu"\n'
)
GUIDE = "# Read this first\n\nOrders leave the same day.\n\nWrite to us with any question.\n"
SOURCES = ("locales/en.json", "po/app.pot", "docs/en/guide.md")
FILES = dict(zip(SOURCES, (ENGLISH, TEMPLATE, GUIDE), strict=True))
FILES |= {"locales/de.json": GERMAN, "po/app.de.po": CATALOGUE}
CONFIG = f"""version = 1
source_locale = "en"
locales = ["de"]
ignore = ["debug.*"]
exclude = ["docs/en/drafts/"]
glossary = "terms.csv"
local_only = false

[provider]
name = "openai"
model = "m"
base_url = "{URL}"
tone = "formal"
instructions = "A shop."

[[files]]
source = "locales/en.json"
target = "locales/{{locale}}.json"

[[files]]
source = "po/app.pot"
target = "po/app.{{locale}}.po"

[[files]]
source = "docs/en/**/*.md"
target = "docs/{{locale}}/**/*.md"
"""
XCODE = """<xliff version="1.2"><file original="a" source-language="en" target-language="ru"><body>
<trans-unit id="songs|==|plural.one"><source>One song</source></trans-unit>
<trans-unit id="songs|==|plural.few"><source>%lld songs</source></trans-unit>
<trans-unit id="songs|==|plural.many"><source>%lld songs</source></trans-unit>
<trans-unit id="songs|==|plural.other"><source>%lld songs</source></trans-unit>
<trans-unit id="theirs"><source>Play %@ now</source>{}</trans-unit>
</body></file></xliff>
"""
FRAMEWORKS = {
    "vue": (
        "{}.json",
        {"package.json": {"dependencies": {"vue-i18n": "^11"}}},
        {
            "mail": "Write to help{'@'}shop.example, {name}",
            "link": "Then open @:mail again",
            "files": "{n} file | {n} files",
            "jars": "no jars | one jar | {n} jars",
            "cups": "no cups|one cup|{n} cups",
            "theirs": "Ask {'@'}shop for {name}",
        },
        {"theirs": "Спросите {'@'}shop про {name}"},
    ),
    "i18next": (
        "{}.json",
        {"package.json": {"dependencies": {"i18next": "^26"}}},
        {
            "braces": "Put {word} round {{name}}",
            "days_one": "{{count}} {short} day",
            "days_other": "{{count}} {short} days",
            "theirs": "Type {word} here",
        },
        {"theirs": "Введите {word} здесь"},
    ),
    "laravel": (
        "{}.json",
        {"composer.json": {"require": {"laravel/framework": "^11"}}},
        {
            "hello": "Welcome back, :name",
            "apples": ":count apple|:count apples",
            "pears": "{0} No pears|[1,*] :count pears",
            "theirs": "Goodbye for now, :Name",
        },
        {"theirs": "До свидания, :Name"},
    ),
    "wiki": (
        "{}.json",
        {},
        {
            "@metadata": {"authors": []},
            "link": "See [[Special:Log|the log]] of $1",
            "edits": "Made $1 {{PLURAL:$1|edit|edits}} today",
            "theirs": "Has $1 {{PLURAL:$1|page|pages}}",
        },
        {"theirs": "Есть $1 {{PLURAL:$1|страница|страницы|страниц}}"},
    ),
    "chrome": (
        "_locales/{}/messages.json",
        {},
        {
            "price": {"message": "Pay $$5 to $USER$", "placeholders": {"user": {"content": "$1"}}},
            "plain": {"message": "Only $$5 for {all}"},
            "theirs": {"message": "Save $$2 now"},
        },
        {"theirs": {"message": "Скидка $$2"}},
    ),
    "icu": (
        "{}.json",
        {"package.json": {"dependencies": {"react-intl": "^7"}}},
        {
            "quoted": "It''s '{'here'}' for {name}",
            "hours": "{n, plural, one {# hour} other {# hours}}",
            "theirs": "That''s all, {name}",
        },
        {"theirs": "Д''Артаньян и {name}"},
    ),
    "xcode": ("{}.xliff", {}, XCODE.format(""), XCODE.format("<target>Включить %@</target>")),
}
RECORDS = """async () => {
    const done = request => new Promise(give => request.onsuccess = () => give(request.result));
    const database = await done(indexedDB.open("tabloc /"));
    const stores = {};
    for (const name of database.objectStoreNames) {
        const store = database.transaction(name).objectStore(name);
        const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
        stores[name] = keys.map((key, n) => [key, name === "chunks" ? [...values[n]] : values[n]]);
    }
    return {name: database.name, version: database.version, stores};
}"""


class Killed(BaseException):
    pass


def tabloc(*arguments):
    with patch.object(sys, "argv", ["tabloc", *arguments]):
        try:
            cli()
        except SystemExit as ended:
            assert not ended.code, arguments


def write(files):
    for path, content in files.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_bytes(as_bytes(content))


def edited(guide):
    return guide.rpartition("\n\n")[0] + "\n\nSchreiben Sie uns bei Fragen.\n"


async def edit_stored(*confirmed):
    project = await Project.open(FileStorage(Path(".tabloc/store.db")))
    for key in confirmed:
        await edit(project, key, GERMAN[key], confirm=True)
    await edit(project, "unwritten", "Jetzt bezahlen")
    await project.close()


def repository():
    write(FILES | {"tabloc.toml": CONFIG, "terms.csv": "source,target,language\ncart,Korb,de\n"})
    tabloc("translate")
    write({SOURCES[0]: SECOND, "docs/de/guide.md": edited(Path("docs/de/guide.md").read_text())})
    tabloc("translate", "--confirm", "confirmed")
    asyncio.run(edit_stored())
    write({SOURCES[0]: THIRD})


def site():
    """Pages with anchors, attributes and files beside them. A person reworded one paragraph."""
    write(SITE_FILES | {"docs/en/plan.png": "", "mkdocs.yml": "site_name: Garden\n"})
    tabloc("init", "--to", "de", *PROVIDER)
    tabloc("translate")
    page = Path("docs/de/soil.md")
    page.write_text(page.read_text().replace("](plan.png)", "](plan.png) bitte", 1))


def interrupted():
    """Killed after the translation was written, and before the lock."""
    write({SOURCES[0]: ENGLISH, "locales/de.json": GERMAN})
    tabloc("init", *PROVIDER)
    really_write = DiskFolder.write

    async def write_until_lock(folder, path, data):
        if path == "tabloc.lock":
            raise Killed
        await really_write(folder, path, data)

    with patch.object(DiskFolder, "write", write_until_lock), suppress(Killed):
        tabloc("translate")
    assert "machine:" not in Path("tabloc.lock").read_text()
    assert "unwritten" in Path("locales/de.json").read_text()


def loose():
    command = ("translate", *SOURCES, "--to", "de", *PROVIDER)
    write(FILES)
    tabloc(*command)
    write({SOURCES[0]: SECOND, "docs/de/guide.md": edited(Path("docs/de/guide.md").read_text())})
    tabloc(*command)
    asyncio.run(edit_stored("confirmed"))
    write({SOURCES[0]: THIRD})


def frameworks():
    """Files that later releases read in a syntax of their own. A person wrote `theirs`."""
    config = 'locales = ["ru"]\n'
    for folder, (name, manifest, english, russian) in FRAMEWORKS.items():
        source, target = (f"{folder}/{name.format(locale)}" for locale in ("en", "ru"))
        write(
            {source: english, target: russian} | {f"{folder}/{n}": t for n, t in manifest.items()}
        )
        config += f'[[files]]\nsource = "{source}"\ntarget = "{folder}/{name.format("{locale}")}"\n'
    write(
        {"tabloc.toml": f'{config}[provider]\nname = "openai"\nmodel = "m"\nbase_url = "{URL}"\n'}
    )
    tabloc("translate")


async def exported():
    """As in the tab. Beside the project are its last downloads."""
    project = await Project.open(ScratchStorage())
    await configure(project, name="Shop", provider=ProviderSettings("openai", "m", URL))
    await add(project, FILES)
    async with aclosing(HttpxTransport()) as transport:
        await run(project, Access(transport, key="key"))
    guide = edited((await downloads(project))["docs/de/guide.md"])
    await add(project, {SOURCES[0]: SECOND, "docs/de/guide.md": guide})
    await edit(project, "confirmed", GERMAN["confirmed"], confirm=True)
    write(await downloads(project))
    await edit(project, "unwritten", "Jetzt bezahlen")
    await add(project, {SOURCES[0]: THIRD})
    write({"shop.tabloc": await pack(project)})


def word():
    """A contract full of what cannot be seen, in a repository. People worked on three clauses."""
    contract = runpy.run_path(str(Path(__file__).parents[2] / "py/tests/formats/contract.py"))
    files = '[[files]]\nsource = "en.docx"\ntarget = "{locale}.docx"\n'
    provider = f'[provider]\nname = "openai"\nmodel = "m"\nbase_url = "{URL}"\n'
    write(
        {"en.docx": contract["contract"](), "tabloc.toml": f'locales = ["de"]\n{files}{provider}'}
    )
    tabloc("translate")
    asyncio.run(edit_clause("Supplier", "Lieferant"))
    tabloc("translate")
    asyncio.run(edit_clause("Each", "Jedes"))


def whole_word():
    """An agreement with hidden notes and a table of contents. A person worked on two texts."""
    builder = runpy.run_path(str(Path(__file__).parents[2] / "py/tests/formats/whole_word.py"))
    files = '[[files]]\nsource = "en.docx"\ntarget = "{locale}.docx"\n'
    provider = f'[provider]\nname = "openai"\nmodel = "m"\nbase_url = "{URL}"\n'
    write(
        {"en.docx": builder["agreement"](), "tabloc.toml": f'locales = ["de"]\n{files}{provider}'}
    )
    tabloc("translate")
    asyncio.run(edit_clause("client", "Kunde"))
    tabloc("translate")
    asyncio.run(edit_clause("lawyers", "Intern"))


def agency():
    """Files from memoQ and Trados, translated in a repository."""
    samples = Path(__file__).parents[1] / "agency"
    names = ("statuses.mqxliff", "tags.mqxliff", "review.sdlxliff")
    write({name: (samples / name).read_bytes().replace(b'"10"', b'"40"') for name in names})
    rules = "".join(f'[[files]]\nsource = "{n}"\ntarget = "{{locale}}/{n}"\n' for n in names)
    provider = f'[provider]\nname = "openai"\nmodel = "m"\nbase_url = "{URL}"\n'
    write({"tabloc.toml": f'locales = ["de"]\n{rules}{provider}'})
    tabloc("translate")
    asyncio.run(agency_project())


async def agency_project():
    """Two of those files, as the tab holds them."""
    project = await Project.open(FileStorage(Path("tab.db")))
    await configure(project, provider=ProviderSettings("openai", "m", URL), locales=("de",))
    await add(project, {path.name: path.read_bytes() for path in sorted(Path().glob("[rs]*xliff"))})
    async with aclosing(HttpxTransport()) as transport:
        await run(project, Access(transport, key="key"))
    await project.close()


async def edit_clause(word, first_word):
    project = await Project.open(FileStorage(Path(".tabloc/store.db")))
    for row in (await rows(project)).values():
        if word in spelled(row.block.source):
            runs = (f"{first_word}: ", *row.target.runs)
            await save_edit(project, "de", row.id, [joined(runs)])
        elif "Interest" in spelled(row.block.source) and word == "Each":
            assert await confirm_sentence(project, "de", row.id, 0)
    await project.close()


def browser(server):
    site = SiteServer(SITE)
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as profile:
        chromium = Chromium(playwright, Path(profile))
        tab = Tab(chromium.open(site.url))
        tab.add({"en.json": as_bytes(ENGLISH), "de.json": as_bytes(GERMAN)})
        tab.use(server, "ollama", "m")
        tab.translate()
        write(tab.download())
        tab.edit(ENGLISH["unwritten"], "Jetzt bezahlen")
        tab.add({"en.json": as_bytes(ENGLISH | {"review": THIRD["review"]})})
        tab.wait_until_saved()
        write({"indexeddb.json": json.dumps(tab.page.evaluate(RECORDS))})
        chromium.close()
    site.stop()


def main():
    archive = Path(__file__).resolve().with_name("version-1")
    os.environ |= {"OPENAI_API_KEY": "key", "TABLOC_TRUSTED_URLS": URL}
    really_send = HttpxTransport.send

    async def send(transport, request, *arguments, **options):
        """So that the stored recipes name no port of this run."""
        moved = replace(request, url=request.url.replace(URL, server.base_url()))
        assert moved.url.startswith(server.base_url())
        return await really_send(transport, moved, *arguments, **options)

    makers = {
        "repository": repository,
        "interrupted": interrupted,
        "loose": loose,
        "site": site,
        "frameworks": frameworks,
        "word": word,
        "whole-word": whole_word,
        "agency": agency,
        "exported": lambda: asyncio.run(exported()),
        "browser": lambda: browser(server),
    }
    with (
        tempfile.TemporaryDirectory() as root,
        ProviderServer() as server,
        patch.object(HttpxTransport, "send", send),
    ):
        if sys.argv[1:]:
            shutil.unpack_archive(archive.with_suffix(".zip"), root)
        for name in sys.argv[1:] or makers:
            shutil.rmtree(Path(root, name), ignore_errors=True)
            Path(root, name).mkdir()
            os.chdir(Path(root, name))
            makers[name]()
        shutil.make_archive(archive, "zip", root)


if __name__ == "__main__":
    main()
