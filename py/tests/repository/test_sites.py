"""Links between the pages of a site, week after week."""

import pytest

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
