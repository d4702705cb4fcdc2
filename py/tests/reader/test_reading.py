"""Transcripts in each shape, and when two are the same conversation."""

import json

import pytest

from tabloc.errors import FormatError
from tabloc.reader import reading
from tabloc.reader.conversation import joined, opening_of, title_of
from tabloc.reader.languages import readers_locale, source_locale
from tabloc.reader.reading import read_file, read_pasted

ASK, THOUGHT, ANSWER = "Wie groß ist π?", "Erst rechnen.\n\nDann prüfen.", "Etwa drei."
EXPECTED = [("user", [("text", ASK)]), ("assistant", [("reasoning", THOUGHT), ("text", ANSWER)])]
USER = {"role": "user", "content": ASK}
REPLY = {"role": "assistant", "reasoning_content": THOUGHT, "content": ANSWER}
BLOCKS = [
    {"type": "thinking", "thinking": THOUGHT, "signature": "x"},
    {"type": "text", "text": ANSWER},
]
QUOTED = THOUGHT.replace("\n\n", "\n>\n> ")


def lines(*values):
    return "\n".join(json.dumps(value, ensure_ascii=False) for value in values) + "\n"


def reply(**fields):
    return {"role": "assistant", "content": ANSWER, **fields}


SHAPES = {
    "list": json.dumps([USER, REPLY], indent=2),
    "request": lines({"model": "m", "messages": [USER, REPLY]}),
    "lines": lines(USER, REPLY),
    "fenced": f"```json\n{lines(USER, REPLY)}```",
    "reasoning": lines(USER, reply(reasoning=THOUGHT, reasoning_content=None)),
    "router": lines(USER, reply(reasoning_details=[{"type": "reasoning.text", "text": THOUGHT}])),
    "parts": lines({"role": "User", "content": [{"type": "text", "text": ASK}]}, REPLY),
    "response": lines({"messages": [USER]}, {"choices": [{"index": 0, "message": REPLY}]}),
    "pair": lines({"request": {"messages": [USER]}, "response": {"choices": [{"message": REPLY}]}}),
    "think in content": lines(USER, reply(content=f"<think>{THOUGHT}</think>\n\n{ANSWER}")),
    "end of think alone": lines(USER, reply(content=f"{THOUGHT}\n</think>\n{ANSWER}")),
    "anthropic": lines(USER, {"type": "message", "role": "assistant", "content": BLOCKS}),
    "log": lines({"type": "summary"}, {"message": USER}, {"message": reply(content=BLOCKS)}),
    "headings": f"# Title\n\n## User\n{ASK}\n\n---\n\n## 🤖 Assistant:\n"
    f"<think>\n{THOUGHT}\n</think>\n{ANSWER}",
    "bold": f"**User:** {ASK}\n\n**ChatGPT**: <thinking>{THOUGHT}</thinking>{ANSWER}",
    "plain": f"You said:\n{ASK}\nGPT-4o said:\n<think>{THOUGHT}</think>\n{ANSWER}",
    "chinese": f"用户：{ASK}\n助手：<think>{THOUGHT}</think>{ANSWER}",
    "details": f"### USER\n{ASK}\n### ASSISTANT\n<details open>\n<summary>Thought</summary>\n"
    f"> {QUOTED}\n</details>\n{ANSWER}",
}


def outline(conversation):
    return [(m.role, [(s.kind, s.text or s.title) for s in m.sections]) for m in conversation[0]]


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_conversation_however_it_is_saved(shape):
    text = SHAPES[shape]
    assert outline(read_pasted(text)) == EXPECTED
    spaced = f"\n\n{text}\n\n".replace("}\n{", "}\n\n{").replace("\n", "\r\n")
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert outline(read_file("chat.txt", spaced.encode(encoding))) == EXPECTED


def test_tools_redacted_reasoning_and_attachments():
    call = {"function": {"name": "weather", "arguments": '{"city":"Köln"}'}}
    use = {"type": "tool_use", "name": "weather", "input": {"city": "Köln"}}
    result = {"type": "tool_result", "content": [{"type": "text", "text": "12 °C"}]}
    messages = [
        {"role": "user", "content": [{"type": "image", "source": {"data": "AAAA"}}]},
        {"role": "assistant", "content": [{"type": "redacted_thinking", "data": "x"}, use]},
        {"role": "user", "content": [result]},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "content": "12 °C"},
    ]
    arguments = ("data", '{\n  "city": "Köln"\n}')
    assert outline(read_pasted(lines({"system": "Be brief.", "messages": messages}))) == [
        ("system", [("text", "Be brief.")]),
        ("user", [("omitted", "An image, not shown")]),
        ("assistant", [("omitted", "Reasoning that the provider withheld"), arguments]),
        ("tool", [("data", "12 °C")]),
        ("assistant", [arguments]),
        ("tool", [("data", "12 °C")]),
    ]


def test_a_log_of_requests_is_one_conversation_and_a_data_set_is_several():
    more = {"role": "user", "content": "Genauer?"}
    log = lines({"messages": [USER]}, REPLY, {"messages": [USER, reply(), more]})
    assert outline(read_pasted(log)) == [*EXPECTED, ("user", [("text", "Genauer?")])]
    found = outline(read_pasted(lines({"messages": [USER, REPLY]}, {"messages": [more, REPLY]})))
    assert [role for role, _ in found] == ["user", "assistant", "", "user", "assistant"]


@pytest.mark.parametrize(
    "body",
    [
        "```\n## User\n<think>x</think>\n```",
        "Use `<think>` and `</think>`, or a <details> element.",
        "**System:** Linux\n\nUser: root\n\n### User\n\n## Model",
    ],
)
def test_what_only_looks_like_a_speaker_or_reasoning_is_text(body):
    found = outline(read_pasted(f"## User\nHi\n## Assistant\n{body}"))
    assert found[1:] == [("assistant", [("text", body)])]


def test_reasoning_may_be_cut_off_or_quote_the_user():
    text = "User: a\nAssistant: <think>b\nUser: c\nAssistant: <think>\nUser: d\n</think>e"
    assert [sections for _, sections in outline(read_pasted(text))] == [
        [("text", "a")],
        [("reasoning", "b")],
        [("text", "c")],
        [("reasoning", "User: d"), ("text", "e")],
    ]


def test_plain_text_is_one_message():
    text = "[1] **Nur** Text.\n\nModel: T5"
    assert outline(read_pasted(text)) == [("", [("text", text)])]
    assert title_of(read_pasted(text)) == "[1] Nur Text."
    assert title_of(read_pasted(SHAPES["headings"])) == "Title"


def test_half_a_surrogate_pair_is_replaced():
    assert outline(read_pasted('{"role": "user", "content": "a\\ud83d"}'))[0][1] == [("text", "a�")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            lines(USER) + '\n{"role": "user", "content" 3}',
            "line 3: this is not valid JSON.*column 28",
        ),
        (
            lines(USER, {"messages": [USER, reply(content=7)]}),
            r"line 2: messages\[1\].content is a number",
        ),
        (lines([USER, "hi"]), r"line 1: \[1\] is a string, and should be a message"),
        (lines({"role": "user", "text": "hi"}), 'has a role, but no "content"'),
        (lines({"open": "Open"}), 'line 1: this has no "messages"'),
        (lines({"choices": [{"delta": {"content": "a"}}]}), r"choices\[0\] is a piece of a stream"),
        ("[" * 100_000, "line 1: this is nested too deeply"),
        ("[]", "no text to read"),
        (" \n", "no text to read"),
    ],
    ids=range(9),
)
def test_bad_input_is_located(text, message):
    with pytest.raises(FormatError, match=f"^chat.jsonl.*{message}"):
        read_file("chat.jsonl", text.encode())


def test_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(reading, "MOST_BYTES", 1 << 20)
    with pytest.raises(FormatError, match="limit of 1 MB"):
        read_pasted("a" * (1 << 21))


def messages(*turns):
    speakers = ("User", "Assistant") * len(turns)
    return read_pasted("\n".join(map("{}: {}".format, speakers, turns))).messages


@pytest.mark.parametrize(
    ("old", "new", "both"),
    [
        (["a", "b"], ["a", "b", "c"], ["a", "b", "c"]),
        (["a", "<think>t</think>b"], ["a", "b", "c"], ["a", "<think>t</think>b", "c"]),
        (["a", "<think>t"], ["a", "<think>t u</think>b"], ["a", "<think>t u</think>b"]),
        (["a"], ["a\n\nmore"], ["a\n\nmore"]),
        (["Hi"], ["History"], None),
        (["a", "b"], ["a", "x", "c"], None),
        (["a", "b", "c"], ["a", "b more", "c"], None),
        (["a", "<think>t</think>b"], ["a", "<think>u</think>b"], None),
    ],
)
def test_joining(old, new, both):
    old, new, both = messages(*old), messages(*new), both and messages(*both)
    assert joined(old, new) == joined(new, old) == both
    assert not both or opening_of(old) == opening_of(new)


@pytest.mark.parametrize(
    ("browser", "locale"),
    [("de-DE", "de"), ("pt-BR", "pt-BR"), ("zh-TW", "zh-Hant"), ("zh", "zh-Hans"), ("", "en")],
)
def test_the_readers_language(browser, locale):
    assert readers_locale(browser) == locale


def test_the_foreign_language_is_guessed():
    english = "The answer is that the train arrives shortly after noon."
    mixed = messages("?", f"<think>首先，我需要理解用户的问题。</think>{english}")
    assert source_locale(mixed, "en-US") == "zh-Hans"
    assert source_locale(mixed, "zh-Hans") == "en"
    assert source_locale(messages("使用者想要知道這個問題的答案"), "en") == "zh-Hant"
