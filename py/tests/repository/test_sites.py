"""Links between the pages of a site, week after week."""

from pathlib import Path

import pytest

from tabloc.formats.base import ReadOptions
from tabloc.formats.registry import read_document
from tabloc.project.exporting.files import export_files
from tabloc.repository.surroundings import note_for_downloads
from testkit.providers import translated

SOIL, BODEN = "docs/en/a.md", "docs/de/a.md"
HEADING = "What's new in 2.0?"
PAGES = {
    SOIL: f"# Soil\n\n## {HEADING}\n\nDig it in, [as above](#soil).\n",
    "docs/en/b.md": "# Beds\n\nFirst read [the news](/a#whats-new-in-20).\n",
}
PIN = '<a id="whats-new-in-20"></a>'


def de(text):
    return translated(text, "de", "m")


@pytest.mark.parametrize(
    ("config", "pin"),
    [
        ("docs/.vitepress/config.mts", " {#what-s-new-in-2-0}"),
        ("docusaurus.config.js", " \\{#whats-new-in-20}"),
        ("hugo.toml", " {#whats-new-in-20}"),
        ("mkdocs.yml", PIN),
    ],
)
async def test_a_sites_headings_keep_their_anchors(repo, next_week, config, pin):
    await repo.start({**PAGES, config: "\n"})
    page = repo.read(BODEN)
    assert f"## {de(HEADING)}{pin}\n" in page
    assert "](#soil)" in page
    await next_week()
    assert await repo.update() == []
    assert repo.read(BODEN) == page

    repo.edit(BODEN, de(HEADING), "Neues")
    repo.edit(SOIL, "# Soil", "# Earth")
    await next_week()
    assert await repo.update() == ["Earth"]
    assert f"## Neues{pin}\n" in repo.read(BODEN)
    assert "earth" in repo.read(BODEN).splitlines()[0].removeprefix(f"# {de('Earth')}")


async def test_elsewhere_a_heading_gets_its_anchor_once_it_is_linked_to(repo, next_week):
    await repo.start({**PAGES, "docs/en/b.md": "# Beds\n"})
    assert "<a" not in repo.read(BODEN)
    repo.write(PAGES)
    await next_week()
    assert len(await repo.update()) == 1
    assert repo.read(BODEN).startswith(f"# {de('Soil')}\n\n## {de(HEADING)}{PIN}\n")
    await next_week()
    assert await repo.update() == []
    assert await repo.undone() == {}


async def test_a_persons_page_gains_only_the_anchor_that_is_linked_to(repo, next_week):
    theirs = "# Boden\n\n## Was ist neu in 2.0?\n\nGrab es ein, [wie oben](#boden).\n"
    await repo.start({**PAGES, BODEN: theirs})
    assert repo.read(BODEN) == theirs.replace("2.0?", f"2.0?{PIN}")
    await next_week()
    assert await repo.update() == []
    assert repo.read(BODEN) == theirs.replace("2.0?", f"2.0?{PIN}")


@pytest.mark.parametrize(
    ("address", "pin"),
    [("https://a.example/a", ""), ("/b/", ""), ("../b.html", ""), ("/a/", PIN), ("/other", PIN)],
)
async def test_a_persons_page_gains_no_anchor_for_a_link_to_another_page(repo, address, pin):
    theirs = "# Boden\n\n## Was ist neu in 2.0?\n\nGrab es ein, [wie oben](#boden).\n"
    linking = PAGES["docs/en/b.md"].replace("/a#", f"{address}#")
    await repo.start({**PAGES, "docs/en/b.md": linking, BODEN: theirs})
    assert repo.read(BODEN) == theirs.replace("2.0?", f"2.0?{pin}")


async def test_an_escaped_id_is_kept_and_not_sent(repo):
    assert await repo.start({"docs/en/a.mdx": "## Second look \\{#look}\n"}) == ["Second look"]
    assert repo.read("docs/de/a.mdx") == f"## {de('Second look')} \\{{#look}}\n"


async def test_an_option_submits_what_it_did(repo, next_week):
    form = '<select><option>Fish &amp; chips<option value="l">Large</option></select>\n'
    await repo.start({"docs/en/a.html": form})
    page = repo.read("docs/de/a.html")
    assert '<option value="Fish &amp; chips">' in page
    assert page.count("value=") == 2
    await next_week()
    assert await repo.update() == []
    assert await repo.undone() == {}
    assert repo.read("docs/de/a.html") == page


BESIDE = """# Soil

See ![the plan](plan.png "Plan"), [the beds](./b.md#top) and [the tools](tools/list.txt).

![](./plan.png)

Write `![](plan.png)` for it, [like this][sample] or [that](missing.txt).

```md
![](plan.png)
```

[sample]: <tools/list.txt>
"""
ASSETS = {"docs/en/plan.png": "", "docs/en/tools/list.txt": "", "docs/en/b.md": "# Top\n"}


def addresses(page):
    return [address.path for address in read_document(page.encode(), ReadOptions("a.md")).addresses]


async def test_addresses_lead_to_the_sources_files_week_after_week(repo, next_week):
    await repo.start({SOIL: BESIDE, **ASSETS})
    page, plan, tools = repo.read(BODEN), "../en/plan.png", "../en/tools/list.txt"
    assert addresses(page) == [plan, "./b.md", tools, plan, "missing.txt", tools]
    assert page.count("![](plan.png)") == 2
    await next_week()
    assert await repo.update() == []
    assert (repo.read(BODEN), await repo.undone()) == (page, {})

    repo.edit(BODEN, f"({tools})", f"({tools}) bitte")
    repo.edit(SOIL, "# Soil", "# Earth")
    repo.write({"docs/de/plan.png": ""})
    await next_week()
    assert await repo.update() == ["Earth"]
    assert addresses(repo.read(BODEN))[:4] == ["plan.png", "./b.md", tools, "./plan.png"]
    assert f"({tools}) bitte" in repo.read(BODEN)
    assert await repo.undone() == {}


async def test_a_persons_page_keeps_its_addresses_and_a_new_text_gets_working_ones(repo, next_week):
    source = "# Soil 1\n\nSee [plan 2](plan.png).\n\nRead [list 3](tools/list.txt).\n"
    theirs = "# Boden 1\n\nSiehe\n[Plan 2](../en/plan.png).\n\nLies [Liste 3](tools/list.txt).\n"
    await repo.start({SOIL: source, BODEN: theirs, **ASSETS})
    assert repo.read(BODEN) == theirs
    repo.write({SOIL: f"{source}\nPrint [it](plan.png) too.\n"})
    await next_week()
    assert len(await repo.update()) == 1
    page = repo.read(BODEN)
    assert page.startswith(theirs)
    assert addresses(page.removeprefix(theirs)) == ["../en/plan.png"]
    await next_week()
    assert await repo.update() == []
    assert repo.read(BODEN) == page


MIXED = """import Plan from './Plan';

See ![it](plan.png), <img src="plan.png"> and [the tools](./tools/).

<<< ./tools/list.txt{1}
"""


@pytest.mark.parametrize(
    ("config", "text", "moved"),
    [
        ("docs/.vitepress/config.ts", "", {"module", "markdown", "html", "include"}),
        ("docusaurus.config.js", "", {"module", "markdown"}),
        ("mkdocs.yml", "site_name: x\n", {"module", "markdown"}),
        ("mkdocs.yml", "plugins:\n  - i18n:\n      docs_structure: folder\n", set()),
        ("mkdocs.yml", "docs_dir: docs/en\n", set()),
        ("config.toml", 'baseURL = "/"\n', set()),
        ("config/_default/config.yaml", "", set()),
        ("config.toml", "port = 80\n", {"module", "markdown", "html", "include"}),
    ],
)
async def test_only_addresses_that_the_generator_would_miss_are_changed(repo, config, text, moved):
    await repo.start({SOIL: MIXED, "docs/en/Plan.tsx": "", config: text, **ASSETS})
    page = read_document(repo.read(BODEN).encode(), ReadOptions("a.md"))
    assert {one.kind for one in page.addresses if one.path.startswith("../en/")} == moved


@pytest.mark.parametrize(
    "shape",
    [
        "/// details | @\n    type: warning\n@\n///\n",
        "//// tab | @\n\n/// tip\n\n@\n\n///\n\n////\n",
        "/// html | div.card\n@\n///\n",
        "![@](a.png)\n/// figure-caption | <\n@\n///\n",
        "@\n\n:   !!! note\n\n        @\n\n    @\n:   @\n",
        '{{< video\n  file="a b"\n>}}\n\n@\n',
        "<div markdown>\n\n@\n\n</div>\n  [home page]: https://a.example\n",
        "{* ../src/some_file.py hl[2,9] *}\n\n@\n",
        "::: garden.beds\n    options:\n      show_source: false\n\n@\n",
        "::: code-group\n\n```sh [my shell]\nls\n```\n\n:::\n\n::: tip @\n@\n:::\n",
        '> [!NOTE]\n> @\n\n=== "@"\n\n    @\n\n??? tip "@"\n\n*[HTML]: @\n',
        '--8<-- "some file.md"\n\n++ctrl+c++\n\n:smile:\n\n@\n',
    ],
)
async def test_a_generators_syntax_is_kept_and_not_sent(repo, shape):
    assert set(await repo.start({SOIL: shape.replace("@", "Dig it")})) == {"Dig it"}
    assert repo.read(BODEN) == shape.replace("@", de("Dig it"))


async def test_a_link_leads_to_the_source_while_its_page_is_not_written(repo):
    await repo.start({SOIL: "See [it](b.md) now.\n", "docs/en/b.md": "```\nls\n```\n"})
    assert not (repo.folder.root / "docs/de/b.md").exists()
    assert addresses(repo.read(BODEN)) == ["../en/b.md"]
    repo.write({"docs/en/b.md": "Beds\n"})
    assert await repo.update() == ["Beds"]
    assert addresses(repo.read(BODEN)) == ["b.md"]


def hugo(more=""):
    folders = "".join(f'[languages.{key}]\ncontentDir = "docs/{key}"\n' for key in ("en", "de"))
    return {"hugo.toml": more + folders}


def vitepress(options=""):
    return {"docs/.vitepress/config.ts": f"export default {{ {options} }}"}


I18N = "plugins:\n- i18n:\n    docs_structure: folder\n    languages:\n"
I18N += "    - {locale: en, default: true}\n    - locale: de\n"
SPLIT_CONFIG = {"config/_default/hugo.toml": ""}
SPLIT_CONFIG |= {
    f"config/_default/languages.{k}.yml": f"contentDir: docs/{k}" for k in ("en", "de")
}
TO_ROOT = "rewrites: { 'en/:rest*': ':rest*' }"


@pytest.mark.parametrize(
    ("config", "link", "expected"),
    [
        (vitepress(), "/en/b.html", "/de/b.html"),
        (vitepress(TO_ROOT), "/b", "/de/b"),
        (vitepress(TO_ROOT), "/b.md", "/de/b.md"),
        (vitepress(TO_ROOT), "/code", "/code"),
        (vitepress(TO_ROOT), "/logo.png", "/logo.png"),
        (vitepress("rewrites: { 'de/:a': 'x/:a' }"), "/en/b", "/en/b"),
        (vitepress("srcDir: '..'"), "/en/b", "/en/b"),
        ({"docusaurus.config.js": ""}, "/b", "/b"),
        ({"mkdocs.yml": I18N}, "/b/", "/de/b/"),
        ({"mkdocs.yml": I18N}, "/b.md", "/b.md"),
        ({"mkdocs.yml": "site_name: x"}, "/en/b/", "/de/b/"),
        (hugo(), "/b/", "/de/b/"),
        (SPLIT_CONFIG, "/b/", "/de/b/"),
        (hugo(), "/slug/", "/slug/"),
        (hugo("defaultContentLanguageInSubdir = true\n"), "/en/b", "/de/b"),
        (hugo('defaultContentLanguage = "de"\n'), "/en/b", "/en/b"),
        (hugo('baseURL = "https://a.example/sub/"\n'), "/b/", "/b/"),
        (hugo('[permalinks]\n"/" = "/:title/"\n'), "/b/", "/b/"),
        ({}, "/b", "/b"),
    ],
)
async def test_a_link_from_the_root_stays_in_its_language_if_that_is_sure(
    repo, config, link, expected
):
    pages = {"b": "# Top\n", "code": "```\nls\n```\n", "slug": "---\nslug: slug\n---\nBeds\n"}
    files = {f"docs/en/{name}.md": text for name, text in pages.items()}
    await repo.start({SOIL: f"See [it]({link}#top) now.\n", **files, **config})
    assert f"]({expected}#top)" in repo.read(BODEN)


async def test_links_and_refs_follow_a_page_that_is_translated_later(repo, next_week):
    page = 'See [it](/b/) or [that]({{< ref "b.md#top" >}}).\n\n{{% relref `/b` %}}\n'
    await repo.start({SOIL: page, "docs/en/b.md": "```\nls\n```\n", **hugo()})
    waiting = ["/b/", 'path="b.md#top" lang="en"', 'path=`/b` lang="en"']
    assert addresses(repo.read(BODEN)) == waiting
    repo.edit(BODEN, "SEE", "Siehe")
    repo.write({"docs/en/b.md": "Beds\n"})
    await next_week()
    assert await repo.update() == ["Beds"]
    assert addresses(repo.read(BODEN)) == ["/de/b/", '"b.md#top"', "`/b`"]
    await next_week()
    assert await repo.update() == []
    assert "Siehe" in repo.read(BODEN) and await repo.undone() == {}


async def test_a_persons_links_from_the_root_stay(repo, next_week):
    source = "# Soil 1\n\nSee [plan 2](/b).\n"
    theirs = "# Boden 1\n\nSiehe [Plan 2](/b).\n"
    other = "See [the shop](/shop) now.\n"
    await repo.start({SOIL: source, BODEN: theirs, "docs/en/b.md": other, **vitepress(TO_ROOT)})
    repo.edit("docs/de/b.md", "/shop", "/de/shop")
    await next_week()
    assert await repo.update() == []
    assert (repo.read(BODEN), addresses(repo.read("docs/de/b.md"))) == (theirs, ["/de/shop"])


async def test_a_download_has_the_bytes_that_the_folder_gets(repo):
    page = f"{BESIDE}\nGo [there](/b) now.\n"
    await repo.start({SOIL: page, **ASSETS, "docs/de/tools/list.txt": "", **vitepress(TO_ROOT)})
    await note_for_downloads(repo.project, repo.folder, await repo.look())
    assert {"../en/plan.png", "tools/list.txt", "/de/b"} < set(addresses(repo.read(BODEN)))
    for export in await export_files(repo.project):
        assert export.data.decode() == repo.read(export.path)


@pytest.mark.parametrize(
    ("config", "link"),
    [
        ("import starlight from '@astrojs/starlight'", "/de/b/"),
        ("import starlight from '@astrojs/starlight'\nexport default { base: '/docs' }", "/b/"),
        ("export default {}", "/b/"),
    ],
)
def test_a_starlight_link_stays_in_its_language(tabloc, config, link):
    pages = Path("src/content/docs")
    (pages / "de").mkdir(parents=True)
    Path("astro.config.mjs").write_text(config)
    (pages / "a.mdx").write_text("See [it](/b/#top) and [more](../b/) now.\n")
    (pages / "b.mdx").write_text("# Top\n")
    (pages / "de/b.mdx").write_text("# Oben\n")
    assert tabloc("init", "--provider", "pseudo").status == tabloc("translate").status == 0
    assert addresses((pages / "de/a.mdx").read_text()) == [link, "../b/"]
