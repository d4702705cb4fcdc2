"""Words of the engine's own, which a translator should never have to read."""

import ast
import re
from pathlib import Path

import tabloc
from tabloc.model.states import Need
from tabloc.ui.core import registry

JARGON = re.compile(r"\b(recipes?|stale|flows?)\b", re.IGNORECASE)
PACKAGE = Path(tabloc.__file__).parent
ROOT = PACKAGE.parent.parent
FOR_PROGRAMMERS = {"architecture.md", "development.md", "writing-tools.md"}


def phrases(path):
    """Not docstrings, nor a lone lower-case word, which is a key or a field's name."""
    source = path.read_text(encoding="utf-8")
    nodes = list(ast.walk(ast.parse(source))) if JARGON.search(source) else []
    docstrings = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
        if is_text and id(node) not in docstrings and not re.fullmatch(r"[a-z_.-]+", node.value):
            yield node.value


def test_no_message_or_label_has_them():
    said = [*Need, *(phrase for path in PACKAGE.rglob("*.py") for phrase in phrases(path))]
    assert len(said) > 500
    assert [phrase for phrase in said if JARGON.search(phrase)] == []


def test_the_manual_has_them_only_as_names():
    pages = [page for page in (ROOT / "docs").glob("*.md") if page.name not in FOR_PROGRAMMERS]
    for page in (ROOT / "README.md", *pages):
        prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
        assert JARGON.findall(prose) == [], page.name


async def test_no_screen_has_them_after_a_source_changes(tab):
    await tab.add({"en.json": {"a": "Open the door", "b": "Close it"}})
    await tab.do("languages.add", locales="de")
    await tab.edit("a", "Öffne die Tür")
    await tab.add({"en.json": {"a": "Open the gate"}})
    await tab.do("download.everything")
    shown = []
    for screen in registry.SCREENS:
        await tab.do("frame.navigate", hash=tab.app.route._replace(screen=screen.name).hash)
        shown += map(tab.text, tab.regions)
    for dialog in ("settings.show", "shortcuts.show"):
        await tab.do(dialog)
        shown.append(re.sub("<[^>]*>", " ", tab.pushed["dialog"]))
    assert "1 with a changed source" in " ".join(shown)
    assert JARGON.findall(" ".join(shown)) == []
