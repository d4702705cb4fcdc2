"""One conversation of a ChatGPT or Claude data export, in the shape that `chat_json` reads.

Both keep every branch of a chat that was edited. The one that was last on screen is read.
"""

import re
from collections.abc import Iterator
from typing import Any

from tabloc.reader.conversation import ASSISTANT, SYSTEM, TOOL

Json = dict[str, Any]
_CITATION = re.compile("\ue200([^\ue200\ue201]*)\ue201|[\ue203\ue204\ue206]")
_ENTITY = re.compile('entity\ue202\\["[^"]*", ?"([^"]*)"')
_NOT_SHOWN = ("user_editable_context", "model_editable_context", "reasoning_recap")


def is_exported(value: object) -> bool:
    return isinstance(value, dict) and (
        isinstance(value.get("mapping"), dict) or isinstance(value.get("chat_messages"), list)
    )


def exported_messages(chat: Json) -> list[Json]:
    return _chatgpt(chat) if "mapping" in chat else _claude(chat)


def _branch(nodes: dict[str, Json], leaf: str | None, parent: str) -> list[Json]:
    path: dict[str, Json] = {}
    key = leaf if leaf in nodes else next(reversed(nodes), None)
    while key is not None and key in nodes and key not in path:
        path[key] = nodes[key]
        key = nodes[key].get(parent)
    return list(path.values())[::-1]


def _chatgpt(chat: Json) -> list[Json]:
    """A turn's thoughts, calls and answer are nodes of their own, and become one message."""
    messages: list[Json] = []
    for node in _branch(chat["mapping"], chat.get("current_node"), "parent"):
        message = node.get("message")
        if not message or (message.get("metadata") or {}).get(
            "is_visually_hidden_from_conversation"
        ):
            continue
        role, parts = message["author"]["role"], list(_chatgpt_parts(message.get("content") or {}))
        recipient = message.get("recipient") or "all"
        if role == SYSTEM or not parts:
            continue
        if role == TOOL:
            role, parts = ASSISTANT, [{"type": "tool_result", "content": parts}]
        elif recipient != "all":
            sent = "\n".join(part.get("text", "") for part in parts)
            parts = [{"type": "tool_use", "name": recipient, "input": sent}]
        if messages and messages[-1]["role"] == role == ASSISTANT:
            messages[-1]["content"] += parts
        else:
            messages.append({"role": role, "content": parts})
    return messages


def _chatgpt_parts(content: Json) -> Iterator[Json]:
    kind = content.get("content_type")
    if kind in _NOT_SHOWN:
        return
    if kind == "thoughts":
        thoughts = content.get("thoughts") or ()
        if said := [
            one[name] for one in thoughts for name in ("summary", "content") if one.get(name)
        ]:
            yield {"type": "thinking", "thinking": "\n\n".join(said)}
        return
    for part in content.get("parts") or [content.get("text") or content.get("result") or ""]:
        text = part if isinstance(part, str) else (part or {}).get("text")
        if text:
            yield {"type": "text", "text": _CITATION.sub(_shown_for, text)}
        elif part:
            yield {"type": part.get("content_type") or "file"}


def _shown_for(citation: re.Match[str]) -> str:
    """A source is a button in ChatGPT, but a name is part of the sentence."""
    entity = _ENTITY.match(citation[1] or "")
    return entity[1] if entity else ""


def _claude(chat: Json) -> list[Json]:
    said = chat["chat_messages"]
    nodes = {message.get("uuid"): message for message in said}
    if any(message.get("parent_message_uuid") in nodes.keys() - {None} for message in said[1:2]):
        said = _branch(nodes, chat.get("current_leaf_message_uuid"), "parent_message_uuid")
    return [{"role": message["sender"], "content": _claude_parts(message)} for message in said]


def _claude_parts(message: Json) -> list[Json]:
    parts = message.get("content") or [{"type": "text", "text": message.get("text")}]
    files = message.get("files") or message.get("attachments") or ()
    return [
        *({"type": "file"} for _ in files),
        *(p for p in parts if p.get("type") != "token_budget"),
    ]
