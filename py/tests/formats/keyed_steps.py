"""Short ways to read and write the formats that are a tree of keys."""

from tabloc.formats.base import Output, ReadOptions
from tabloc.formats.registry import read_document
from tabloc.inline.pseudo import pseudo
from tabloc.model.runs import Choice, spelled


def read(name, text, locale="en"):
    return read_document(text.encode(), ReadOptions(name, locale))


def sources(document):
    return {block.id: spelled(block.source) for block in document.blocks}


def found(document, text, locale="de"):
    held = document.read_translation(text.encode(), locale)
    return {key: spelled(each.runs) for key, each in held.items()}


def write(document, targets, existing=None, locale="de", prune=False):
    """A target is plain text or runs."""
    outputs = {k: Output((t,) if isinstance(t, str) else t) for k, t in targets.items()}
    data = None if existing is None else existing.encode()
    return document.write(locale, outputs, data, prune=prune).data.decode()


def pseudo_targets(document, locale):
    return {block.id: pseudo(block.source, locale) for block in document.blocks}


def plural(**forms):
    return (Choice("plural", "", tuple((key, (text,)) for key, text in forms.items())),)


def random_tree(rng, depth=0):
    keys = rng.sample(["aa", "bb", "cc", "dd", "ee"], rng.randint(1, 4))
    return {key: random_value(rng, depth + 1) for key in keys}


def random_value(rng, depth):
    kind = rng.choice(["text"] * 3 + ["map", "list", "plural"] * (depth < 3))
    if kind == "list":
        return [random_value(rng, depth + 1) for _ in range(rng.randint(1, 3))]
    if kind == "plural":
        return {"one": "One thing", "other": "Some things"}
    return random_tree(rng, depth) if kind == "map" else "Some text"


def some_of(rng, value):
    """As a person's unfinished translation: shuffled, with gaps and with keys of its own."""
    if isinstance(value, list):
        return [some_of(rng, item) for item in value[: rng.randint(0, len(value))]]
    if not isinstance(value, dict):
        return rng.choice(["Old text", "Old text", "", None])
    keys = rng.sample([*value, "extra"], rng.randint(0, len(value) + 1))
    return {key: some_of(rng, value.get(key)) for key in keys}


def check_random_merges(rng, name, dump, load):
    """Whatever the layout, another parser finds each text where it belongs, and nothing is lost."""
    tree = random_tree(rng)
    document = read(name, dump(tree, "en"))
    locale = rng.choice(["ar", "ja", "pl"])
    everything = pseudo_targets(document, locale)
    chosen = {key: runs for key, runs in everything.items() if rng.random() < 0.6}
    for existing in (None, dump(some_of(rng, tree), locale)):
        prune = rng.random() < 0.3
        before = found(document, existing, locale) if existing else {}
        text = write(document, chosen, existing, locale, prune)
        loaded = load(text)
        for key, runs in chosen.items():
            value = loaded
            for part in key.split("."):
                assert part.isdigit() or part in value, text
                value = value[int(part) if part.isdigit() else part]
            if isinstance(runs[0], Choice):
                value.pop("extra", None)
                assert value == {form: spelled(words) for form, words in runs[0].variants}, text
            else:
                assert value == runs[0], text
        expected = before | {key: spelled(runs) for key, runs in chosen.items()}
        assert expected.items() <= found(document, text, locale).items(), text
        if existing and not prune:
            assert text.count("extra") == existing.count("extra"), text
        assert write(document, chosen, text, locale) == text or not loaded
