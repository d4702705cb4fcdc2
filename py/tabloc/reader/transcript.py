"""Reads Markdown transcripts: their speakers, messages and reasoning."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from html import unescape
from typing import NamedTuple

from tabloc.reader.conversation import (
    ASSISTANT,
    SYSTEM,
    TOOL,
    USER,
    Conversation,
    Section,
    SectionKind,
    message_of,
)

_NAMES = {
    USER: "user|human|you|me|prompt|用户|用戶|ユーザー|사용자|пользователь|benutzer|nutzer"
    "|utilisateur|usuario|usuário|utente",
    ASSISTANT: "assistant|ai|bot|model|response|助手|助理|アシスタント|어시스턴트"
    "|ассистент|assistent|asistente|assistente|(?:chatgpt|gpt|claude|gemini|deepseek"
    r"|qwen|copilot|grok|kimi|llama|mistral)(?:[-\d][\w.-]{0,30}|\ [a-z]?\d[\w.]{0,9})?",
    SYSTEM: "system|developer|系统",
    TOOL: "tool",
}
_ROLES = "|".join(f"(?P<{role}>{names})" for role, names in _NAMES.items())
_SPEAKER = re.compile(
    rf"""^(?P<heading>\#{{1,6}}[ \t]+)?(?P<bold>\*\*|__)?
         (?:[\u2600-\u27bf\U0001f300-\U0001faff\ufe0f\u200d]{{1,8}}\ ?)?
         (?P<name>(?:{_ROLES})(?:\ \([^()\n]{{1,60}}\))?)(?:\ said)?
         (?P<colon>\ ?[:：])?(?(bold)(?P=bold)(?P<late_colon>\ ?[:：])?)[ \t]*+(?P<alone>$)?""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_FENCE = re.compile(r"^[ \t]*(?P<marks>`{3,}+(?!.*`)|~{3,}+)(?P<info>.*)", re.MULTILINE)
_CODE_SPAN = re.compile(r"``[^\n]{1,500}?``|`[^`\n]+`")
_FOLD_TAG = re.compile(
    r"(?P<closes></)(?P<closed>think|thinking|thought|reasoning|details)\s*>"
    r"|<(?P<opened>think|thinking|thought|reasoning|details)(?:\s[^<>]{0,300})?>",
    re.IGNORECASE,
)
_SUMMARY = re.compile(r"\s*<summary[^<>]*>(.{0,500}?)</summary>", re.IGNORECASE | re.DOTALL)
_TITLE = re.compile(r"\s*# +(.+)")
_LAST_RULE = re.compile(r"(?:\A|\n)\n?(?:-{3,}|\*{3,}|_{3,})\Z")


class _Fold(NamedTuple):
    start: int
    end: int
    inside: slice


def read_transcript(text: str) -> Conversation:
    """Text that names no speakers is one message. Lines end in \\n."""
    visible = _without_code(text)
    speakers = _speakers(_blanked(visible, (fold[:2] for fold in _closed_folds(visible))))
    if not speakers:
        return Conversation((message_of("", sections_of(text)),))
    preamble = text[: speakers[0].start()]
    title = _TITLE.match(preamble)
    messages = [message_of("", sections_of(_unruled(preamble[title.end() if title else 0 :])))]
    ends = [*(speaker.start() for speaker in speakers[1:]), len(text)]
    for speaker, end in zip(speakers, ends, strict=True):
        role, name = _role(speaker), speaker["name"]
        sections = sections_of(_unruled(text[speaker.end() : end]))
        messages.append(message_of(role, sections, "" if name.lower() == role else name))
    return Conversation(tuple(messages), title[1] if title else "")


def _unruled(text: str) -> str:
    return _LAST_RULE.sub("", text.rstrip())


def _role(speaker: re.Match[str]) -> str:
    return next(role for role in _NAMES if speaker[role])


def _speakers(text: str) -> list[re.Match[str]]:
    """Those marked in one way, so that "**Model:** T5" inside an answer starts no message."""
    styles: dict[tuple[str, bool], list[re.Match[str]]] = defaultdict(list)
    for found in _SPEAKER.finditer(text):
        heading, is_alone = (found["heading"] or "").strip(), found["alone"] is not None
        has_colon = found["colon"] or found["late_colon"]
        if is_alone if heading else has_colon or (found["bold"] and is_alone):
            styles[heading, bool(found["bold"]) and not heading].append(found)
    for speakers in styles.values():
        before = text[: speakers[0].start()]
        is_first = not _TITLE.sub("", before, count=1).strip()
        roles = set(map(_role, speakers))
        if {USER, ASSISTANT} <= roles or (is_first and roles & {USER, ASSISTANT}):
            # "Model" and "Response" are also ordinary labels, where the speaker has a real name.
            named = [
                s for s in speakers if s["name"].lower() not in ("model", "response", "prompt")
            ]
            return named if set(map(_role, named)) == roles else speakers
    return []


def sections_of(text: str) -> list[Section]:
    """A message's text, with its `<think>` and `<details>` parts as reasoning."""
    visible = _without_code(text)
    folds = list(_closed_folds(visible))
    for tag in _FOLD_TAG.finditer(_blanked(visible, (fold[:2] for fold in folds))):
        is_first = not folds or tag.start() < folds[0].start
        if tag["closes"] and is_first and tag["closed"].lower() != "details":
            # Some chat templates open the reasoning themselves, so only its end is seen.
            folds.insert(0, _Fold(0, tag.end(), slice(0, tag.start())))
        elif _opens(tag) and (not folds or folds[-1].end <= tag.start()):
            folds.append(_Fold(tag.start(), len(text), slice(tag.end(), None)))
    sections: list[Section] = []
    position = 0
    for fold in folds:
        sections += (
            Section(SectionKind.TEXT, text[position : fold.start]),
            _reasoning(text[fold.inside]),
        )
        position = fold.end
    return [*sections, Section(SectionKind.TEXT, text[position:])]


def _reasoning(text: str) -> Section:
    title = ""
    if summary := _SUMMARY.match(text):
        title, text = unescape(re.sub(r"<[^<>]*>", "", summary[1])), text[summary.end() :]
    lines = text.strip().split("\n")
    if all(line.startswith(">") for line in lines if line):
        text = "\n".join(line[1:].removeprefix(" ") for line in lines)
    return Section(SectionKind.REASONING, text, title)


def _opens(tag: re.Match[str]) -> bool:
    """A tag in the middle of a sentence is only being talked about."""
    before = tag.string[max(tag.start() - 8, 0) : tag.start()].rstrip(" \t")
    return bool(tag["opened"]) and before[-1:] in ("", "\n", ":", "：", "*", ">")


def _closed_folds(visible: str) -> Iterator[_Fold]:
    opener, depth = None, 0
    for tag in _FOLD_TAG.finditer(visible):
        name = (tag["opened"] or tag["closed"]).lower()
        if opener and name != opener["opened"].lower():
            continue
        if opener and tag["closes"]:
            depth -= 1
            if not depth:
                yield _Fold(opener.start(), tag.end(), slice(opener.end(), tag.start()))
                opener = None
        elif _opens(tag):
            # Reasoning does not nest: the earlier one was cut off.
            opener, depth = (opener, depth + 1) if opener and name == "details" else (tag, 1)


def _without_code(text: str) -> str:
    spans, opener = [], None
    for fence in _FENCE.finditer(text):
        if opener is None:
            opener = fence
        elif fence["marks"].startswith(opener["marks"]) and not fence["info"].strip():
            spans.append((opener.start(), fence.end()))
            opener = None
    text = _blanked(text, spans)
    return _blanked(text, (span.span() for span in _CODE_SPAN.finditer(text)))


def _blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Of the same length, so that offsets hold."""
    parts: list[str] = []
    position = 0
    for start, end in spans:
        parts += text[position:start], "\0" * (end - start)
        position = end
    return "".join(parts) + text[position:]
