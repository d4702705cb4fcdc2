"""A flat "a.b" and a nested a: {b} are one key."""

import json
import random

import pytest
import yaml

from tabloc.formats.base import Output
from tests.formats.keyed_steps import found, plural, pseudo_targets, random_tree, read, write

KINDS = {
    "en.json": (lambda value: json.dumps(value, indent=2), json.loads),
    "en.yml": (lambda value: yaml.safe_dump(value, sort_keys=False), yaml.safe_load),
}
SPELLINGS = [
    lambda text: {"menu": {"bb": {"cc": text}}},
    lambda text: {"menu.bb.cc": text},
    lambda text: {"menu.bb": {"cc": text}},
    lambda text: {"menu": {"bb.cc": text}},
]


@pytest.fixture(params=KINDS)
def merged(request):
    dump, load = KINDS[request.param]

    def merge(source, existing, targets, locale="de"):
        """What was read, and the file after a write that prunes."""
        document = read(request.param, dump(source))
        text = write(document, targets, dump(existing), locale, prune=True)
        return found(document, dump(existing), locale), load(text)

    return merge


@pytest.mark.parametrize("source", SPELLINGS)
@pytest.mark.parametrize("theirs", SPELLINGS)
def test_a_key_is_read_and_edited_where_it_is(merged, source, theirs):
    assert merged(source("Home"), theirs("Alt"), {}) == ({"menu.bb.cc": "Alt"}, theirs("Alt"))
    assert merged(source("Home"), theirs("Alt"), {"menu.bb.cc": "Neu"})[1] == theirs("Neu")


def test_new_keys_follow_the_translation_and_old_ones_are_pruned(merged):
    nested = {"nav": {"home": "H", "back": "B"}, "form": {"save": "S"}}
    flat = {"nav.home": "H", "nav.back": "B", "form.save": "S"}
    targets = {"nav.back": "B", "form.save": "S"}
    assert merged(nested, {"nav.home": "H", "nav.old": "O"}, targets)[1] == flat
    assert merged(flat, {"nav": {"home": "H", "old": "O"}}, targets)[1] == nested


def test_a_sentence_or_a_key_below_a_text_is_not_nested(merged):
    source = {"nav.home": "H", "Done. Go on": "D", "name": "N", "name.hint": "I"}
    after = merged(source, {"nav": {"home": "H"}}, source)[1]
    assert after == {"nav": {"home": "H"}, "Done. Go on": "D", "name": "N", "name.hint": "I"}


def test_a_text_never_replaces_the_map_that_holds_another(merged):
    existing = {"name": {"hint": "Hinweis"}}
    assert merged({"name": "N", "name.hint": "I"}, existing, {"name": "Name"})[1] == existing


@pytest.mark.parametrize(
    ("source", "key"),
    [
        ({"cart": {"n_one": "One", "n_other": "Many"}}, "cart.n_{}"),
        ({"cart": {"n": {"one": "One", "other": "Many"}}}, "cart.n.{}"),
    ],
)
def test_plural_forms_are_completed_in_their_flat_spelling(merged, source, key):
    forms = {"one": "1", "few": "2", "many": "5", "other": "x"}
    existing = {key.format("one"): "1", key.format("other"): "x"}
    held, after = merged(source, existing, {"cart.n": plural(**forms)}, "pl")
    assert list(held) == ["cart.n"]
    assert after == {key.format(form): text for form, text in forms.items()}


def test_a_flat_source_keeps_the_nested_forms_that_it_lacks(merged):
    existing = {"n": {"one": "1", "few": "2", "other": "x"}}
    held, after = merged({"n.one": "One", "n.other": "Many"}, existing, {}, "pl")
    assert (held, after) == ({"n.one": "1", "n.other": "x"}, existing)


def test_a_list_may_be_flat_on_either_side(merged):
    listed, flat = {"steps": ["A", "B"]}, {"steps.0": "A", "steps.1": "B"}
    assert merged(listed, {"steps.0": "A"}, flat) == ({"steps.0": "A"}, flat)
    assert merged(flat, {"steps": ["A"]}, flat) == ({"steps.0": "A"}, listed)


def test_a_source_with_both_spellings_has_two_texts(merged):
    held, after = merged({"a.b": "Flat", "a": {"b": "Nested"}}, {"a.b": "F"}, {"a.b": "N"})
    assert (held, after) == ({'["a.b"]': "F"}, {"a.b": "F", "a": {"b": "N"}})


def test_of_two_spellings_only_a_spare_one_goes():
    document = read("en.json", '{"nav": {"home": "Home"}}')
    both = b'{"nav.home": "Person", "nav": {"home": "Machine"}}'
    written = document.write("de", {"nav.home": Output(("Machine",))}, both, prune=True)
    assert written.data == both
    assert "'nav.home'" in written.notices[0]
    dropped = document.drop_repeats(both, "de", lambda _, text: text.runs == ("Machine",))
    assert dropped == b'{"nav.home": "Person"}'
    assert document.drop_repeats(both, "de", lambda *_: True) == b'{"nav": {"home": "Machine"}}'


def respelled(rng, value):
    if isinstance(value, list):
        return [respelled(rng, item) for item in value]
    if not isinstance(value, dict) or "other" in value:
        return value
    spelled = {}
    for key, member in value.items():
        member = respelled(rng, member)
        if isinstance(member, dict) and "other" not in member:
            lifted = [inner for inner in member if rng.random() < 0.6]
            spelled |= {f"{key}.{inner}": member.pop(inner) for inner in lifted}
        if member:
            spelled[key] = member
    return spelled


def leaves(value, name=""):
    if not isinstance(value, dict | list):
        return [(name, value)]
    members = value.items() if isinstance(value, dict) else enumerate(value)
    return sorted(leaf for key, member in members for leaf in leaves(member, f"{name}.{key}"))


@pytest.mark.parametrize("name", KINDS)
def test_any_mixture_ends_with_each_text_once(name):
    dump, load = KINDS[name]
    for seed in range(80):
        rng = random.Random(seed)
        tree = random_tree(rng)
        document = read(name, dump(respelled(rng, tree)))
        targets = pseudo_targets(document, "pl")
        partial = {key: value for key, value in tree.items() if rng.random() < 0.7}
        text = write(document, targets, dump(respelled(rng, partial)), "pl", prune=seed % 2)
        assert leaves(load(text)) == leaves(load(write(document, targets, None, "pl"))), seed
        assert write(document, targets, text, "pl", prune=True) == text, seed
