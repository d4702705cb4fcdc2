import json
from pathlib import Path

import pytest

CELLS = ("1,250", "2.5 kg", "03/04/2026", "1.2", "2026")
SOURCES = {
    "a.md": "| Amount |\n|---|\n" + "".join(f"| {cell} |\n" for cell in CELLS),
    "a.html": "<table><tr><th>Amount" + "".join(f"<tr><td>{cell}</td>" for cell in CELLS),
    "a.xlf": '<xliff version="1.2"><file original="a" source-language="en"><body>'
    + "".join(
        f'<trans-unit id="{n}"><source>{cell}</source></trans-unit>'
        for n, cell in enumerate(("Amount", *CELLS))
    )
    + "</body></file></xliff>",
}


@pytest.mark.parametrize("name", SOURCES)
def test_figures_are_counted_until_respelled_and_never_sent(tabloc, llm, name):
    def run(*flags):
        ran = tabloc("translate", name, "--to", "de", "--json", *llm, *flags)
        assert ran.status == 0, ran.err
        (file,) = (result := json.loads(ran.out))["files"]
        return result["translated"], file["figures"], Path(file["path"]).read_text()

    Path(name).write_text(SOURCES[name])
    assert run()[:2] == (1, 4)
    sent, left, text = run("--figures")
    assert (sent, left) == (0, 2)
    assert all(cell in text for cell in ("1.250", "2,5 kg", "03/04/2026"))
    assert run() == (0, 2, text)
    Path(name).write_text(SOURCES[name].replace("1,250", "1,300"))
    _, left, text = run("--figures-as", "month-first", "--figures-as", "labels")
    assert left == 0 and "1.300" in text and "04.03.2026" in text and "1,2" not in text


def test_check_names_a_figure_that_was_left(tabloc):
    Path("en.md").write_text("The price is below.\n\n$1,250\n")
    Path("de.md").write_text("Der Preis steht unten.\n\n$1,250\n")
    ran = tabloc("check", "de.md")
    assert ran.status == 0 and "German writes this as 1.250\xa0$. [figure]" in ran.out


def test_a_repository_is_frozen_with_or_without_respelling(tabloc, llm):
    Path("docs/en").mkdir(parents=True)
    Path("docs/en/a.md").write_text(SOURCES["a.md"])
    Path("en.json").write_text('{"ok": "Save it", "limit": "1,250"}')
    assert tabloc("init", "--to", "de").status == 0
    for flags in ((), ("--figures",)):
        assert tabloc("translate", *llm, *flags).status == 0
        assert tabloc("status", "--frozen").status == 0
    assert "1,250" in Path("de.json").read_text()
    assert tabloc("translate", "--no-store", *llm).status == 0
    assert "1.250" in Path("docs/de/a.md").read_text()
