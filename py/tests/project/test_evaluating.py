import json
import random
from pathlib import Path

import pytest
from sacrebleu.metrics import CHRF

from tabloc.project.evaluating.chrf import chrf
from testkit.providers import translated


@pytest.mark.parametrize("seed", range(30))
def test_chrf_is_sacrebleus(seed):
    chance = random.Random(seed)
    longest = chance.choice((3, 8, 40))
    texts = ["".join(chance.choices("aab äß語\n", k=chance.randrange(longest))) for _ in range(10)]
    ours, theirs = texts[:5], texts[5:]
    expected = CHRF().corpus_score(ours, [theirs]).score
    assert chrf(zip(ours, theirs, strict=True)) == pytest.approx(expected)


def test_models_are_compared_on_hidden_texts_and_nothing_is_written(tabloc, server):
    source = {f"k{n}": f"Open the drawer number {n % 20} now" for n in range(40)}
    people = {key: translated(text, "de", "good") for key, text in source.items()}
    Path("en.json").write_text(json.dumps(source))
    Path("de.json").write_text(json.dumps(people))
    rule = '[[files]]\nsource = "en.json"\ntarget = "{locale}.json"\n'
    Path("tabloc.toml").write_text(f'locales = ["de"]\n{rule}')
    before = {path: path.read_bytes() for path in Path().rglob("*")}
    flags = ("evaluate", "--sample", "5", "--provider", "openai", "--base-url", server.base_url())
    flags += ("--model", "good", "--model", "other", "--price", "1,2")

    (found,) = json.loads(tabloc(*flags, "--json").out)["locales"]
    good, other = found["models"]
    assert (good["chrf"], good["identical"], other["identical"]) == (100, 1, 0)
    assert other["chrf"] < 100 and good["cost"] > 0
    hidden = {text["source"] for text in found["texts"]}
    for call in server.calls:
        assert set(call.texts) == hidden
        assert call.hints["examples"] and not hidden & dict(call.hints["examples"]).keys()
    assert found["texts"][0]["human"] in tabloc(*flags).out
    assert tabloc(*flags, "--budget", "0").status == 1

    server.reset()
    (alone,) = json.loads(tabloc("evaluate", "--sample", "5", "--json").out)["locales"]
    assert (alone["texts"], alone["models"]) == (found["texts"], [])
    assert 0.5 < alone["coverage"]["chosen"] < 1
    (again,) = json.loads(tabloc(*flags, "--seed", "1", "--dry-run", "--json").out)["locales"]
    assert again["texts"] != found["texts"] and not server.calls
    assert {path: path.read_bytes() for path in Path().rglob("*")} == before
