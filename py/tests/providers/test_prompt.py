import hashlib
import json

import pytest

from tabloc.providers import prompt
from tabloc.providers.base import Batch, Item, ProviderSettings

A, B = prompt.item_id(0), prompt.item_id(1)


def answer(*entries):
    return json.dumps({"translations": [{"id": id_, "text": text} for id_, text in entries]})


GOOD, DRAFT = answer((B, "zwei"), (A, "eins")), answer((A, "draft"))


@pytest.mark.parametrize(
    "content",
    [
        GOOD,
        f"Here you are:\n```json\n{GOOD}\n```\nEnjoy!",
        f"<think>Perhaps {DRAFT}</think>\n{GOOD}",
        f'Perhaps {DRAFT}, or {{"no\n</think>{GOOD}',
        answer((str(A), "eins"), (f" {B}", "zwei")),
        answer((A, "eins"), (A, "eins"), (B, "zwei"), (7, "stray")),
        json.dumps(json.loads(GOOD)["translations"], indent=2),
    ],
)
def test_the_answer_is_found(content):
    assert prompt.read_answer(content, 2) == {0: "eins", 1: "zwei"}


@pytest.mark.parametrize(
    "content", ["", "Sorry.", GOOD[:-12], f"<think>{DRAFT}", DRAFT + '{"' * 100_000]
)
def test_no_answer(content):
    assert prompt.read_answer(content, 2) is None


@pytest.mark.parametrize(
    "content",
    [
        answer((A, "eins"), (B, "zwei"), (B, "drei")),
        answer((A, "eins"), (B, None)),
        answer((A, "eins"), (A + 1, "counted on")),
        answer((A, "eins"), (B, "zwei")).replace('"zwei"', '"zwei", "text": "drei"'),
    ],
)
def test_a_doubtful_entry_is_left_out(content):
    assert prompt.read_answer(content, 2) == {0: "eins"}


def test_ids_differ():
    assert len({prompt.item_id(index) for index in range(5000)}) == 5000


def test_a_changed_prompt_has_a_new_version():
    item = Item(
        "a", "k", "n", 1, "one", (("required", "a", "b"), ("forbidden", "a", "c")), (1,), (1,)
    )
    told = prompt.user_message(Batch("en", "de", [item])) + "".join(
        prompt.system_message(ProviderSettings("openai", tone=tone, instructions="i"))
        for tone in ("formal", "informal")
    )
    assert (prompt.VERSION, hashlib.sha256(told.encode()).hexdigest()[:12]) == ("1", "33db68fe79aa")
