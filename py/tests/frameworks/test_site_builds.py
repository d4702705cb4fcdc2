"""Translated pages, as their generators build them."""

import html
import re
import sys
from pathlib import Path

import pytest

from tabloc.formats.base import Output, ReadOptions
from tabloc.formats.markdown.pins import Links, pin_edits
from tabloc.formats.prose.document import Edited
from tabloc.formats.registry import read_document
from tests.formats.prose import translated
from tests.frameworks.libraries import IS_WIDE, JUDGES, output

PAGE = """# Soil

## What's new in 2.0?

Dig it in.

## 3 ways to use `dig_in()` & more

## Café

## Café

Water it.
"""
AWKWARD = "Nimm {{ x }} und <b> oder {{< y >}} bei a < b {z} $x$ 1~2 3~4 &amp;"


def translation(name, site):
    options = ReadOptions(name, settings={"site": site})
    source = read_document(PAGE.encode(), options)
    outputs = {
        block.id: Output(("Überschrift" if block.kind == "heading" else AWKWARD,))
        for block in source.blocks
    }
    page = read_document(source.write("de", outputs).data, options)
    edits = pin_edits(source, page, range(len(source.blocks)), Links(()), is_own=False)
    return Edited(page.text, edits).whole()


def translate(files, source, target):
    rule = f'locales = ["de"]\n[[files]]\nsource = "{source}"\ntarget = "{target}"\n'
    for path, text in {**files, "tabloc.toml": rule}.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text)
    output(sys.executable, "-m", "tabloc", "translate", "--provider", "pseudo")


def hugo():
    Path("hugo.toml").write_text('baseURL = "/"\nuglyURLs = true\ncontentDir = "docs"\n')
    Path("layouts/_default").mkdir(parents=True)
    Path("layouts/_default/single.html").write_text("{{ .Content }}")
    output("hugo", "--quiet")
    return "public"


def mkdocs():
    Path("mkdocs.yml").write_text("site_name: x\nuse_directory_urls: false\ntheme: material\n")
    output(JUDGES / "sites/.venv/bin/mkdocs", "build", "--quiet")
    return "site"


def vitepress():
    Path("node_modules").symlink_to(JUDGES / "sites/node_modules")
    output("node_modules/.bin/vitepress", "build", "docs")
    return "docs/.vitepress/dist"


@pytest.mark.skipif(not IS_WIDE, reason="part of `make test-wide`")
@pytest.mark.parametrize("build", [hugo, mkdocs, vitepress])
def test_the_built_page_has_its_sources_anchors_and_the_text_as_typed(build, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("docs").mkdir()
    for name, text in {"en": PAGE, "de": translation("a.md", build.__name__)}.items():
        Path(f"docs/{name}.md").write_text(f"---\ntitle: T\n---\n{text}", encoding="utf-8")
    folder = build()
    english, german = (Path(folder, f"{n}.html").read_text(encoding="utf-8") for n in ("en", "de"))
    anchors = set(re.findall(r'<h[12] id="([^"]+)"', english))
    assert len(anchors) == 5
    assert anchors <= set(re.findall(r' id="([^"]+)"', german))
    assert AWKWARD in map(html.unescape, re.findall(r"<p>([^<]*)</p>", german))


@pytest.mark.skipif(not IS_WIDE, reason="part of `make test-wide`")
@pytest.mark.parametrize("build", [mkdocs, vitepress])
def test_a_page_in_another_folder_finds_its_sources_files(build, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = "# Soil\n\nSee ![the plan](./plan.svg) here.\n"
    files = {"mkdocs.yml": "site_name: x\n"}
    if build is vitepress:
        page += "\n<<< ./dig.js\n\n<!--@include: ./part.txt-->\n\n<Bed />\n\n"
        page += "<script setup>\nimport Bed from './Bed.vue'\n</script>\n"
        files = {
            "docs/.vitepress/config.mjs": "export default {}",
            "docs/en/dig.js": "spade",
            "docs/en/part.txt": "rake",
            "docs/en/Bed.vue": "<template><b>hoe</b></template>",
        }
    files |= {"docs/en/a.md": page, "docs/en/plan.svg": "<svg/>"}
    translate(files, "docs/en/*.md", "docs/{locale}/*.md")
    built = Path(build(), "de/a.html")
    german = built.read_text(encoding="utf-8")
    if build is vitepress:
        assert all(part in german for part in ('src="data:image/svg', "spade", "rake", "hoe</b>"))
    else:
        assert (built.parent / re.search(r'src="([^"]*plan.svg)"', german)[1]).is_file()


def test_mdx_compiles_it():
    if not (IS_WIDE or (JUDGES / "node_modules/@mdx-js").is_dir()):
        pytest.skip("the npm libraries are not installed: run `make test-setup`")
    code = output("node", JUDGES / "mdx.js", translation("a.mdx", "docusaurus")).decode()
    assert f'"{AWKWARD}"' in code
    assert '"Überschrift {#whats-new-in-20}"' in code


def test_mdx_compiles_indented_components():
    if not (IS_WIDE or (JUDGES / "node_modules/@mdx-js").is_dir()):
        pytest.skip("the npm libraries are not installed: run `make test-setup`")
    source = "<Grid>\n" + "\t<Card>\n\t\tDig it\n\t\tin\n\t</Card>\n" * 2 + "</Grid>\n"
    code = output("node", JUDGES / "mdx.js", translated("a.mdx", source, ["Eins", "Zwei"])).decode()
    assert re.findall(r'_components\.p, \{\s+children: "(\w+)"', code) == ["Eins", "Zwei"]


def links_in(folder, page):
    """Those that lead to a heading. Each must have been built."""
    text = Path(folder, page).read_text(encoding="utf-8")
    links = re.findall(r'href="(/[^"#]*)#top"', text)
    for link in links:
        built = [Path(f"{folder}{link}{end}") for end in ("", "index.html")]
        assert 'id="top"' in next(p for p in built if p.is_file()).read_text(encoding="utf-8")
    return links


# The first has no text, and so no translation.
LINKED = {"code": '---\nweight: 1\n---\n<p id="top"></p>\n', "x": "# Top\n"}


@pytest.mark.skipif(not IS_WIDE, reason="part of `make test-wide`")
@pytest.mark.parametrize("has_folders", [True, False])
def test_hugo_builds_refs_and_links_in_the_language_that_has_them(
    has_folders, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    top, target = ("content/en", "content/{locale}/guide/*.md")
    config = '[languages.en]\ncontentDir = "content/en"\n[languages.de]\ncontentDir = "content/de"'
    if not has_folders:
        top, target = "content", "content/guide/*.{locale}.md"
        config = "[languages.en]\n[languages.de]"
    links = [
        link % name
        for name in LINKED
        for link in (
            "/guide/%s/#top",
            '{{< relref "%s.md#top" >}}',
            '{{< relref "./%s#top" >}}',
            '{{< ref path="/guide/%s#top" >}}',
        )
    ]
    pages = LINKED | {"a": "".join(f"See [it]({link}) now.\n\n" for link in links)}
    files = {f"{top}/guide/{name}.md": text for name, text in pages.items()}
    files["hugo.toml"] = f'baseURL = "/"\n{config}\n[markup.goldmark.renderer]\nunsafe = true\n'
    files["layouts/_default/single.html"] = "{{ .Content }}"
    translate(files, f"{top}/guide/*.md", target)
    output("hugo")
    expected = ["/guide/code/"] * 4 + ["/de/guide/x/"] * 4
    assert links_in("public", "de/guide/a/index.html") == expected


@pytest.mark.skipif(not IS_WIDE, reason="part of `make test-wide`")
@pytest.mark.parametrize("site", ["vitepress", "mkdocs"])
def test_a_built_link_from_the_root_stays_in_its_language(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    end = "/" * (site == "mkdocs")
    page = "".join(f"See [it](/guide/{name}{end}#top) now.\n\n" for name in LINKED)
    files = {f"docs/guide/{name}.md": text for name, text in {**LINKED, "a": page}.items()}
    if site == "vitepress":
        files["docs/.vitepress/config.mjs"] = "export default {}"
        translate(files, "docs/guide/*.md", "docs/{locale}/guide/*.md")
        assert links_in(vitepress(), "de/guide/a.html") == ["/guide/code.html", "/de/guide/x.html"]
    else:
        languages = "[{locale: en, name: E, default: true}, {locale: de, name: D}]"
        files["mkdocs.yml"] = f"site_name: x\nplugins:\n- i18n:\n    languages: {languages}\n"
        translate(files, "docs/guide/*.md", "docs/guide/*.{locale}.md")
        output(JUDGES / "sites/.venv/bin/mkdocs", "build", "--quiet")
        assert links_in("site", "de/guide/a/index.html") == ["/guide/code/", "/de/guide/x/"]
