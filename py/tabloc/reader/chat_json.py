"""Reads conversations in OpenAI's and Anthropic's JSON or JSON Lines."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tabloc.errors import FormatError
from tabloc.reader.account_messages import exported_messages, is_exported
from tabloc.reader.conversation import (
    ASSISTANT,
    SYSTEM,
    TOOL,
    USER,
    Conversation,
    Message,
    Section,
    SectionKind,
    joined,
    message_of,
)
from tabloc.reader.transcript import sections_of

_BLANKS = re.compile(r"\s*")
_ROLES = {"developer": SYSTEM, "human": USER, "ai": ASSISTANT, "model": ASSISTANT, "function": TOOL}
_LISTS = ("messages", "input", "output")
_WRAPPERS = ("request", "body", "response", "result", "message")
_ITEMS = {"reasoning": ASSISTANT, "function_call": ASSISTANT, "function_call_output": TOOL}
_REDACTED = Section(SectionKind.OMITTED, "", "Reasoning that the provider withheld")
_ANOTHER = Message("", (Section(SectionKind.OMITTED, "", "Another conversation starts here"),))
_ATTACHMENTS = {"image": "An image", "audio": "A recording", "file": "A file", "document": "A file"}
_JSON_TYPES = {dict: "an object", list: "a list", str: "a string", bool: "true or false"}


def read_json(text: str) -> Conversation:
    """A log repeats the conversation in each request, so such lines are joined."""
    earlier: list[Message] = []
    messages: list[Message] = []
    title = ""
    for start, value in _values(text):
        try:
            found = [message for message in _messages(value, "") if message.sections]
        except (FormatError, RecursionError) as error:
            cause = error.cause if isinstance(error, FormatError) else "this is nested too deeply"
            raise FormatError(cause, text.count("\n", 0, start) + 1) from None
        title = title or title_in(value)
        if not (messages and len(found) > 1 and found[0].role in (SYSTEM, USER)):
            messages += found
        elif both := joined(tuple(messages), tuple(found)):
            messages = list(both)
        else:
            earlier += *messages, _ANOTHER
            messages = found
    return Conversation((*earlier, *messages), title)


def title_in(value: object) -> str:
    title = isinstance(value, dict) and value.get("name" if "chat_messages" in value else "title")
    return title if isinstance(title, str) else ""


def _values(text: str) -> Iterator[tuple[int, Any]]:
    decoder, end = json.JSONDecoder(strict=False), 0
    while (blanks := _BLANKS.match(text, end)) and (start := blanks.end()) < len(text):
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = f"this is not valid JSON: {error.msg.removesuffix(' at')} at column"
            raise FormatError(f"{cause} {error.colno}", error.lineno) from None
        except (RecursionError, ValueError):
            line = text.count("\n", 0, start) + 1
            raise FormatError("this is nested too deeply, or has a huge number", line) from None
        yield start, value


def _wrong(where: str, value: object, wanted: str) -> FormatError:
    found = "null" if value is None else _JSON_TYPES.get(type(value), "a number")
    return FormatError(f"{where.lstrip('.') or 'this'} is {found}, and should be {wanted}")


def _messages(value: Any, where: str) -> Iterator[Message]:
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _messages(item, f"{where}[{index}]")
    elif not isinstance(value, dict):
        raise _wrong(where, value, "a message, with a role and content")
    elif is_exported(value):
        try:
            said = exported_messages(value)
        except (AttributeError, KeyError, TypeError):
            raise FormatError("this conversation is not as ChatGPT or Claude export one") from None
        yield from _messages(said, where)
    elif "role" in value:
        yield _message(value, where)
    elif role := _ITEMS.get(str(value.get("type"))):
        yield message_of(role, _part(value, where))
    else:
        yield from _unwrapped(value, where)


def _unwrapped(value: dict[str, Any], where: str) -> Iterator[Message]:
    inner = [name for name in (*_LISTS, "choices") if isinstance(value.get(name), list)]
    inner += [name for name in _WRAPPERS if isinstance(value.get(name), dict)]
    if not inner:
        if "type" in value and "content" not in value:
            return  # An event in a log.
        cause = 'has no "messages", "choices" or "role", so it is not part of a conversation'
        if "delta" in value:
            cause = "is a piece of a stream. Save the whole response instead"
        raise FormatError(f"{where.lstrip('.') or 'this'} {cause}")
    for name in ("system", "instructions"):
        yield message_of(SYSTEM, _content(value.get(name), f"{where}.{name}"))
    if isinstance(value.get("input"), str):
        yield message_of(USER, _content(value["input"], where))
    for name in inner:
        yield from _messages(value[name], f"{where}.{name}")


def _message(value: dict[str, Any], where: str) -> Message:
    role = _string(value, "role", where).lower()
    role = _ROLES.get(role, role)
    if not {"content", "tool_calls", "function_call", "reasoning", "reasoning_content"} & {*value}:
        raise FormatError(f'{where.lstrip(".") or "this message"} has a role, but no "content"')
    name = value["name"] if isinstance(value.get("name"), str) else ""
    if role == TOOL:
        return message_of(TOOL, [_result(value.get("content"), where)], name)
    sections = _reasoning(value, where)
    for section in _content(value.get("content"), f"{where}.content"):
        is_answer = role == ASSISTANT and section.kind is SectionKind.TEXT
        sections += sections_of(section.text) if is_answer else [section]
    sections.append(Section(SectionKind.TEXT, _string(value, "refusal", where)))
    calls = value.get("tool_calls") or value.get("function_call") or []
    for index, call in enumerate(calls if isinstance(calls, list) else [calls]):
        sections.append(_call(call, f"{where}.tool_calls[{index}]"))
    only_results = role == USER and {section.kind for section in sections if section.text} == {
        SectionKind.DATA
    }
    return message_of(TOOL if only_results else role, sections, name)


def _reasoning(message: dict[str, Any], where: str) -> list[Section]:
    """Routers give the same reasoning under several names."""
    for name in ("reasoning_content", "reasoning", "thinking", "reasoning_details"):
        if sections := _content(message.get(name) or None, f"{where}.{name}"):
            return [_as_reasoning(section) for section in sections]
    return []


def _as_reasoning(section: Section) -> Section:
    return (
        section._replace(kind=SectionKind.REASONING)
        if section.kind is SectionKind.TEXT
        else section
    )


def _content(value: Any, where: str) -> list[Section]:
    if value is None:
        return []
    if isinstance(value, str):
        return [Section(SectionKind.TEXT, value)]
    if isinstance(value, dict):
        return _part(value, where)
    if not isinstance(value, list):
        raise _wrong(where, value, "text or a list of parts")
    return [s for index, part in enumerate(value) for s in _content(part, f"{where}[{index}]")]


def _part(part: dict[str, Any], where: str) -> list[Section]:
    kind = _string(part, "type", where)
    if kind in ("redacted_thinking", "reasoning.encrypted"):
        return [_REDACTED]
    if kind.startswith(("thinking", "reasoning")):
        name = next((n for n in ("thinking", "text", "content", "summary") if part.get(n)), "")
        sections = _content(part.get(name), f"{where}.{name}")
        return [_as_reasoning(section) for section in sections] or [_REDACTED]
    if kind.endswith(("tool_use", "function_call")):
        return [_call(part, where)]
    if kind.endswith(("tool_result", "function_call_output")):
        return [_result(part.get("content", part.get("output")), where)]
    for name in ("text", "refusal"):
        if name in part:
            return [Section(SectionKind.TEXT, _string(part, name, where))]
    for word, title in _ATTACHMENTS.items():
        if word in kind:
            return [Section(SectionKind.OMITTED, "", f"{title}, not shown")]
    return [Section(SectionKind.DATA, _pretty(part), kind or "Data")]


def _call(call: Any, where: str) -> Section:
    function = call.get("function", call) if isinstance(call, dict) else call
    if not isinstance(function, dict):
        raise _wrong(where, function, "an object")
    arguments = function.get("arguments", function.get("input", {}))
    if isinstance(arguments, str):
        with suppress(ValueError):  # A model may write arguments that are not JSON.
            arguments = json.loads(arguments)
    title = f"Call to {_string(function, 'name', where) or 'a tool'}"
    return Section(SectionKind.DATA, _pretty(arguments) or "{}", title)


def _result(content: Any, where: str) -> Section:
    if isinstance(content, list) and all(isinstance(p, dict) and "type" in p for p in content):
        parts = _content(content, f"{where}.content")
        content = "\n".join(part.text or f"[{part.title}]" for part in parts)
    return Section(SectionKind.DATA, "" if content is None else _pretty(content), "Result")


def _pretty(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)


def _string(holder: dict[str, Any], name: str, where: str) -> str:
    value = holder.get(name)
    if value is not None and not isinstance(value, str):
        raise _wrong(f"{where}.{name}", value, "a string")
    return value or ""
