import json
import os
import re
import subprocess
import sys
import zipfile
from importlib import metadata

import pytest

import tabloc
from tabloc.errors import TablocError
from tabloc.plugins.loading import forget_switched_off, load, unload
from tabloc.plugins.tools import TOOLS
from tabloc.project.configuring import configure
from tabloc.project.importing.adding import Incoming, add_files
from tabloc.project.project import Project
from tabloc.project.runs.planning import make_plan
from tabloc.project.runs.running import Access, run
from tabloc.providers.base import ProviderSettings
from tabloc.store.findings import count_findings
from tabloc.tools.steps import DEFAULT_FLOW, flow_from_json
from tabloc.ui.features.projects.flow_text import flow_text, typed_flow
from testkit.providers import ProviderServer, translated
from testkit.wheels import EXAMPLE, example_wheel, small_wheel
from tests.support import SharedDisk, add, downloads, edit

GUIDE = (EXAMPLE.parents[1] / "docs" / "writing-tools.md").read_text(encoding="utf-8")
CODE = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)


@pytest.fixture
def plug(tmp_path, monkeypatch):
    plugins = []

    def unpack_and_load(wheel):
        folder = tmp_path / wheel.stem
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(folder)
        monkeypatch.syspath_prepend(folder)
        plugins.append(load(next(metadata.distributions(path=[str(folder)]))))
        return plugins[-1]

    yield unpack_and_load
    for plugin in plugins:
        unload(plugin)
        forget_switched_off(plugin.name)


@pytest.fixture
def example(plug, tmp_path):
    assert not plug(example_wheel(tmp_path)).error


@pytest.fixture
async def project():
    project = await Project.open(SharedDisk().tab())
    await configure(project, provider=ProviderSettings("pseudo"), locales=("de",))
    return project


async def run_with(project, *steps):
    await configure(project, flow=flow_from_json(steps))
    return await run(project, Access())


async def test_a_session_tool_skips_what_its_overlay_says_is_done(example, project):
    steps = ({"step": "long-sentences", "limit": 3}, "translate", "ellipses", "commit-targets")
    await add(project, {"en.json": {"a": "Wait...", "b": "This one has five words", "c": "Mine"}})
    await edit(project, "c", "Meins...")
    assert (await run_with(project, *steps)).remarks == ["1 too long; 3 measured, 0 already known"]

    await add(project, {"en.json": {"a": "Wait...", "b": "Shorter now", "c": "Mine"}})
    assert (await run_with(project, *steps)).remarks == ["0 too long; 1 measured, 2 already known"]
    german = json.loads((await downloads(project))["de.json"])
    assert "…" in german["a"]
    assert german["c"] == "Meins..."


async def test_a_check_and_a_format_work_like_the_built_in_ones(example, project):
    source = "# Menus\r\nopen = Open %s\r\nquit = Quit\r\n"
    await add(project, {"en.lang": source, "de.lang": "# Menüs\r\nquit=Ende\r\n"})
    await edit(project, "quit", " Aus\\Ende!")
    assert (await downloads(project))["de.lang"] == (
        "# Menüs\r\nopen = Open %s\r\nquit=\\ Aus\\\\Ende!\r\n"
    )
    assert count_findings(project.database, "de")["no-shouting", "warning"] == 1

    await configure(project, flow=typed_flow('checks skip=["no-shouting"]'))
    assert count_findings(project.database, "de")["no-shouting", "warning"] == 0
    refused = await add_files(project, [Incoming("bad.lang", b"a=b\nnonsense\n")])
    assert str(refused.errors[0]) == "bad.lang, line 2: expected key=text"


async def test_a_project_can_name_a_step_but_not_install_it(project):
    await configure(project, flow=flow_from_json(["long-sentences", "translate"]))
    with pytest.raises(TablocError, match='"long-sentences", which no installed plug-in'):
        await make_plan(project)


async def test_a_flow_without_translate_plans_and_fills_nothing(project):
    await add(project, {"en.json": {"a": "Add to cart"}})
    progress = await run_with(project, "checks")
    assert (await make_plan(project)).to_fill == progress.tally.handled == 0


async def test_a_misspelt_option_is_refused_in_the_plan(example, project):
    await configure(project, flow=typed_flow("translate\nlong-sentences limt=3"))
    with pytest.raises(TablocError, match=r'has no option "limt"\. Choose from: limit'):
        await make_plan(project)


FAULTY = """
import tabloc
class Passes:
    def __init__(self, context): pass
    async def process(self, parts):
        async for part in parts:
            yield part
class Fails(Passes):
    async def process(self, parts):
        async for part in parts:
            yield 1 / 0
CHECK = tabloc.Check("x", "X", on_form=lambda form: 1 / 0)
FORMAT = tabloc.EntryFormat(label="X", extensions=["x"], scan=lambda text: 1 / 0, spell=str)
"""
FAULTY_POINTS = """[tabloc.tools]\npasses = faulty:Passes\nfails = faulty:Fails
[tabloc.checks]\nx = faulty:CHECK\n[tabloc.formats]\nx = faulty:FORMAT"""


async def test_a_plugin_that_fails_at_work_is_named_and_loses_nothing(plug, tmp_path, project):
    plug(small_wheel(tmp_path, "faulty", FAULTY, FAULTY_POINTS))
    await add(project, {"en.json": {"a": "Add to cart"}})
    with pytest.raises(TablocError, match=r'step "fails" failed \(ZeroDivisionError'):
        await run_with(project, "passes", "fails", "passes")
    with pytest.raises(TablocError, match=r'"passes" has no option "colour"\. It takes none'):
        await run_with(project, {"step": "passes", "colour": "red"})
    await edit(project, "a", "In den Korb")
    assert count_findings(project.database, "de")["x", "warning"] == 1
    assert "In den Korb" in (await downloads(project))["de.json"]
    refused = await add_files(project, [Incoming("en.x", b"text")])
    assert str(refused.errors[0]).startswith("en.x: the plug-in for X failed (ZeroDivisionError")


@pytest.mark.parametrize(
    ("code", "second", "cause"),
    [
        ("import absent", "", "No module named 'absent'"),
        ("raise SystemExit(3)", "", "SystemExit"),
        ("good = dict", "translate = bad:good", '"translate" is taken'),
        ("good = dict", "Odd_Name = bad:good", "lower-case"),
        ("good = dict", "[tabloc.providers]\nopenai = bad:good", '"openai" is taken'),
        ("good = dict", "[tabloc.formats]\nodd = bad:good", "must be a tabloc.EntryFormat"),
    ],
)
def test_a_plugin_loads_whole_or_not_at_all(plug, tmp_path, code, second, cause):
    plugin = plug(small_wheel(tmp_path, "bad", code, f"[tabloc.tools]\nfirst = bad:good\n{second}"))
    assert cause in plugin.error
    assert "first" not in TOOLS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("translate\ntranslate", "only once"),
        ("commit-targets\ntranslate", "must be the last"),
        ("translate\nrecycle", "must come before"),
        ("translate speed=2", 'no option "speed"'),
        ("translate keep_machine=2", "true or false"),
        ("\nchecks skip=unchanged", "line 2"),
        pytest.param("translate limit=" + "9" * 5000, "line 1", id="a huge number"),
    ],
)
def test_a_flow_that_cannot_work_is_refused(text, cause):
    with pytest.raises(TablocError, match=cause):
        typed_flow(text)


def test_a_flow_reads_back_as_it_is_shown():
    flow = flow_from_json([{"step": "mine", "on": True, "n": 2.5, "words": ['é"', "\\"]}, "checks"])
    assert typed_flow(flow_text(flow)) == flow
    assert flow_text(typed_flow(" ")).split() == [step.name for step in DEFAULT_FLOW]


def test_the_cli_finds_the_wheel_through_pip(tmp_path):
    broken = small_wheel(tmp_path, "broken", "1 / 0", "[tabloc.tools]\nx = broken:x")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--target=packages"]
    subprocess.run([*pip, example_wheel(tmp_path), broken], cwd=tmp_path, check=True)
    (tmp_path / "en.lang").write_text("save = Save as %s...\n")
    with ProviderServer() as server:
        (tmp_path / "tabloc.toml").write_text(f"""
            locales = ["de"]
            flow = [
                {{ step = "long-sentences", limit = 1 }}, "translate", "ellipses", "commit-targets",
            ]
            files = [{{ source = "en.lang", target = "{{locale}}.lang" }}]
            provider = {{ name = "house", base_url = "{server.base_url("libretranslate")}" }}
        """)
        first, second = (
            subprocess.run(
                [sys.executable, "-m", "tabloc", "translate"],
                cwd=tmp_path,
                env={**os.environ, "PYTHONPATH": str(tmp_path / "packages")},
                capture_output=True,
                text=True,
            )
            for _ in range(2)
        )
        assert (first.returncode, len(server.texts), server.violations) == (0, 1, []), first.stderr
    assert "The plug-in broken failed to load" in first.stderr
    assert "1 too long; 1 measured, 0 already known" in first.stderr
    assert "1 too long; 0 measured, 1 already known" in second.stderr
    expected = translated("Save as %s...", "de").replace("...", "…")
    assert (tmp_path / "de.lang").read_text(encoding="utf-8") == f"save = {expected}\n"


def test_the_example_imports_only_public_names():
    for path in EXAMPLE.rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        assert not re.search(r"(from|import) tabloc\.", source)
        for names in re.findall(r"from tabloc import (\([^)]*|.*)", source):
            assert set(re.findall(r"\w+", names)) <= set(tabloc.__all__)


def test_the_guide_quotes_the_example_and_its_code_runs(example, capsys):
    sources = {path.read_text(encoding="utf-8") for path in EXAMPLE.rglob("*.py")}
    scripts = [code for code in CODE if code not in sources]
    assert len(CODE) - len(scripts) >= 2
    assert scripts
    for script in scripts:
        exec(script, {})
    assert capsys.readouterr().out == re.search(r"```text\n(.*?)```", GUIDE, re.DOTALL)[1]
