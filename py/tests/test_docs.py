import re
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
HTML = {page: MarkdownIt().enable("table").render(page.read_text("utf-8")) for page in PAGES}


def links(page):
    for address in re.findall(r'(?:href|src)="(?!https?:)([^"]+)"', HTML[page]):
        path, _, anchor = address.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall(r"<h\d>(.*?)</h\d>", HTML[page])
    return {re.sub(r"<.*?>|&\w+;|[^\w -]", "", h).lower().replace(" ", "-") for h in headings}


def test_every_link_leads_somewhere():
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) <= {target for target, _ in links(PAGES[0])}


def test_no_page_holds_an_unfinished_merge():
    assert [page.name for page in PAGES if "\n<<<<<<< " in page.read_text("utf-8")] == []
