from dataclasses import replace

import pytest

from tabloc.errors import FormatError
from tabloc.repository.config import read_config
from tabloc.repository.config_writing import attributes_data, config_data

FILES = '[[files]]\nsource = "en.json"\ntarget = "{locale}.json"\n'
FULL = f"""# Ours
locales = ["de", "pt_br"]  # Ask first
ignore = ["debug.*"]
exclude = ["drafts/"]
glossary = "terms.csv"
budget = 2
flow = ["translate", {{ step = "checks", skip = ["spacing"] }}]

[provider]
name = "openai"
model = "a"  # Cheap
options = {{ reasoning_effort = "low" }}

{FILES}"""


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (f"locales = [de]\n{FILES}", 1, "Invalid value"),
        (f'\nlocales = "de"\n{FILES}', 2, "must be a list"),
        (f'\nlocales = ["german"]\n{FILES}', 2, "Did you mean de"),
        (f"locale = []\n{FILES}", 1, "did you mean locales"),
        (f"version = 2\nnovelty = 1\n{FILES}", 1, "newer Tabloc"),
        (f"budget = -1\n{FILES}", 1, "not negative"),
        (f'flow = ["translate", "translate"]\n{FILES}', 1, "only once"),
        (f'glossary = "/etc/terms.csv"\n{FILES}', 1, "inside the repository"),
        (f'{FILES}[provider]\nname = "openai"\napi_key = "sk-123"', 6, "in the environment"),
        (f'{FILES}[provider]\nname = "deepl"\nbase_url = "https://a:sk-123@b"', 6, "password"),
        (f'{FILES}[provider]\nname = "opnai"', 5, "no provider called"),
        (FILES + FILES.replace("{locale}", "../{locale}"), 6, "inside the repository"),
        (FILES + FILES.replace("{locale}", ".git/{locale}"), 6, "inside the repository"),
        (FILES + FILES.replace("{locale}", "de"), 6, "must have {locale}"),
        (FILES.replace("en.json", "en/*.json"), 3, "the same *"),
        (FILES + 'format = "jason"', 4, "no format"),
        ('locales = ["de"]', None, "names no files"),
    ],
)
def test_a_mistake_is_located(text, line, cause):
    with pytest.raises(FormatError) as raised:
        read_config(text.encode())
    assert (raised.value.path, raised.value.line) == ("tabloc.toml", line)
    assert cause in raised.value.cause and "sk-123" not in str(raised.value)


def test_changing_a_config_keeps_the_rest_of_it():
    data = FULL.replace("\n", "\r\n").encode()
    config = read_config(b"\xef\xbb\xbf" + data)
    assert config.locales == ("de", "pt-BR")
    assert config_data(config, data) == data
    changed = replace(config, provider=replace(config.provider, model="b"))
    assert config_data(changed, data) == data.replace(b'"a"', b'"b"')
    assert read_config(config_data(config)) == config


def test_settings_that_are_added_land_in_the_right_table():
    full = read_config(FULL.encode())
    assert read_config(config_data(full, FILES.encode())) == full


def test_the_lock_is_marked_once():
    marked = attributes_data(b"*.png binary")
    assert marked.startswith(b"*.png binary\ntabloc.lock merge=union")
    assert attributes_data(marked) == marked
