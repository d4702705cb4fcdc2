"""Hidden content is sent only when asked for, and the choice can be changed later."""

from pathlib import Path

from tests.formats.whole_word import agreement
from tests.formats.word import paragraph_texts
from tests.hosts.cli.test_released_data import URL, stand_in  # noqa: F401

NOTE = "A secret note for the lawyers."


def test_hidden_text_is_included_and_left_again(tabloc, server):
    def translate(more=""):
        files = f'[[files]]\nsource = "en.docx"\ntarget = "{{locale}}.docx"\n{more}\n'
        provider = f'[provider]\nname = "openai"\nmodel = "m"\nbase_url = "{URL}"\n'
        Path("tabloc.toml").write_text(f'locales = ["de"]\n{files}{provider}')
        ran = tabloc("translate")
        assert ran.status == 0, ran.err
        return paragraph_texts(Path("de.docx").read_bytes())

    Path("en.docx").write_bytes(agreement())
    first = translate()
    assert NOTE in first
    assert not any("secret" in text for text in server.texts)
    count = len(server.texts)

    assert NOTE not in translate("include_hidden = true")
    assert ["secret" in text for text in server.texts[count:]] == [True] * 3
    assert translate() == first
    assert len(server.texts) == count + 3
