"""Generated messages, through the whole layer and past formatjs's parser."""

import json
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabloc.inline.pseudo import pseudo
from tabloc.inline.segments import layout
from tabloc.inline.strings import GENERAL, Tokens, detect, parse, render
from tabloc.inline.validate import problems
from tabloc.inline.wire import mask, reply_problem
from tabloc.model.runs import Choice, joined

ICU = Tokens.ICU | Tokens.TAGS
LOCALES = st.sampled_from(["de", "fr", "ru", "pl", "ar", "ja", "lv", "cy", "tr"])
KEYS = {
    "plural": [("one", "other"), ("=0", "one", "other"), ("=1", "other"), ("other",)],
    "selectordinal": [("one", "two", "few", "other")],
    "select": [("f", "other"), ("f", "m", "other")],
}


def sequences(parts):
    return st.lists(parts, min_size=1, max_size=4).map(" ".join)


@st.composite
def messages(draw, depth=2, counted=False):
    atoms = ["word", "it''s", "'{'", "{name}", "{n}", "{d, date, ::yMd}", "<b>bold</b>", "<br/>"]
    parts = []
    for _ in range(draw(st.integers(1, 3))):
        if depth and draw(st.booleans()):
            kind = draw(st.sampled_from(list(KEYS)))
            inner = messages(depth - 1, kind != "select")
            branches = " ".join(f"{k} {{{draw(inner)}}}" for k in draw(st.sampled_from(KEYS[kind])))
            selector = draw(st.sampled_from("gh" if kind == "select" else "nm"))
            offset = draw(st.sampled_from(["", "offset:1 "])) if kind == "plural" else ""
            parts.append(f"{{{selector}, {kind}, {offset}{branches}}}")
        else:
            parts.append(draw(st.sampled_from(atoms + ["#", "#"] * counted)))
    return " ".join(parts)


FLAT = sequences(st.sampled_from(["word", "%d", "%s", "{count}", "{x}", "<i>a</i>", "<p>", "5%%"]))
SOURCES = st.one_of(
    messages().map(lambda text: parse(text, ICU)),
    FLAT.map(lambda text: parse(text, GENERAL)),
    st.builds(
        lambda one, other, counting: (
            Choice(
                "plural",
                "",
                (("one", parse(one, GENERAL)), ("other", parse(other, GENERAL))),
                counting=counting,
            ),
        ),
        FLAT,
        FLAT,
        st.sampled_from(["cldr", "integer"]),
    ),
)


def accepted_reply(masked, random):
    """A reply with codes moved, dropped and doubled at random, tried until one is accepted."""
    ids = [f"<{n}/>" if len(c) == 1 else f"<{n}>w</{n}>" for n, c in masked.codes.items()]
    for _ in range(20):
        parts = [part for part in ids if random.random() < 0.8]
        parts += random.choices(["w", "l'", "%", "#", "%s", "<b>", *ids], k=random.randrange(3))
        random.shuffle(parts)
        reply = " ".join(parts)
        if reply_problem(masked.text, reply, masked.optional, masked.ordered) is None:
            return reply
    return masked.text


@settings(max_examples=300)
@given(SOURCES, LOCALES, st.randoms(use_true_random=True))
def test_accepted_replies_make_a_valid_target(source, locale, random):
    plan = layout(source, locale)
    masks = map(mask, plan.segments)
    target = plan.assemble([masked.restore(accepted_reply(masked, random)) for masked in masks])
    assert problems(source, target, locale) == []


@settings(max_examples=150)
@given(messages(), LOCALES)
def test_pseudo_text_is_valid_once_written_and_read(text, locale):
    syntax = detect(text, ICU)
    source = parse(text, syntax)
    target = pseudo(source, locale)
    assert parse(render(target, syntax), syntax) == target
    assert problems(source, target, locale) == []


FORMATJS = """
import { parse } from "@formatjs/icu-messageformat-parser";
import { readFileSync } from "node:fs";
const shape = (nodes) => nodes.flatMap((node) =>
  node.type === 0 ? [node.value]
  : node.type === 7 ? [["#"]]
  : node.type === 8 ? [["<"], ...shape(node.children), ["<"]]
  : node.options ? [[node.value, node.offset ?? 0,
      Object.fromEntries(Object.entries(node.options).map(([k, o]) => [k, shape(o.value)]))]]
  : [[node.value]]);
console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map((text) => shape(parse(text)))));
"""


def shape(runs):
    """Runs as the script above describes a message. To formatjs, `<br/>` is text."""
    result = []
    for run in joined("<br/>" if getattr(run, "data", "") == "<br/>" else run for run in runs):
        if isinstance(run, Choice):
            result.append([run.selector, run.offset, {k: shape(v) for k, v in run.variants}])
        elif isinstance(run, str):
            result.append(run)
        else:
            result.append(["<" if run.type == "tag" else run.data.strip("{}").split(",")[0]])
    return result


def merged(nodes):
    result = []
    for node in nodes:
        if isinstance(node, str) and result and isinstance(result[-1], str):
            result[-1] += node
        elif isinstance(node, list) and len(node) == 3:
            result.append([*node[:2], {k: merged(v) for k, v in node[2].items()}])
        else:
            result.append(node)
    return result


def test_formatjs_reads_what_we_read_and_write():
    static = Path(__file__).resolve().parents[3] / "static"
    if not (static / "node_modules" / "@formatjs").is_dir():
        pytest.skip("formatjs is not installed; `make test` installs it")
    cases = []

    @settings(max_examples=200)
    @given(messages(), st.text("{}'#<>/|b ", max_size=8), LOCALES)
    def collect(text, awkward, locale):
        source = parse(text, ICU)
        plan = layout(source, locale)
        target = plan.assemble([joined((awkward, *s.runs, awkward)) for s in plan.segments])
        cases.extend([(text, source), (render(target, ICU), target)])

    collect()
    output = subprocess.run(
        ["node", "--input-type=module", "-e", FORMATJS],
        input=json.dumps([text for text, _ in cases]),
        cwd=static,
        capture_output=True,
        text=True,
    )
    assert output.returncode == 0, output.stderr
    for (text, runs), theirs in zip(cases, json.loads(output.stdout), strict=True):
        assert merged(theirs) == shape(runs), text
