"""The protocols of language models."""

import json
from collections.abc import Set
from typing import Any
from urllib.parse import unquote, urlsplit

from testkit.providers.wire import (
    Answer,
    Call,
    Dialect,
    Entries,
    bearer,
    compact,
    require,
    require_fields,
)

_BYTES_A_TOKEN = 4


def _read_prompt(call: Call, model: Any, system: Any, user: Any, limit: Any) -> None:
    require(isinstance(model, str) and model, "no name given")
    require(isinstance(system, str) and "JSON" in system, "the prompt must mention JSON")
    require(type(limit) is int and limit > 0, "an output limit is required")
    data = json.loads(user)
    hints = {"file", "examples", "machine_examples", "address"}
    require_fields(data, {"source_language", "target_language", "items"}, hints)
    call.model, call.system, call.items = model, system, data["items"]
    call.hints = {name: data[name] for name in hints & data.keys()}
    call.source, call.target = data["source_language"], data["target_language"]
    require(len({item["id"] for item in call.items}) == len(call.texts) > 0, "ids must differ")
    call.input_tokens = len((system + user).encode()) // _BYTES_A_TOKEN + 1


def _write(call: Call, entries: Entries, cut_off: bool, limit: int) -> tuple[str, bool]:
    """The model's words, which end where the output limit does, and whether they were cut."""
    if call.is_review:
        listed = ",".join(f'{{"id":{id_},"errors":{errors}}}' for id_, errors in entries)
        whole = f'{{"items":[{listed}]}}'.encode()
    else:
        whole = compact({"translations": [{"id": n, "text": text} for n, text in entries]}).encode()
    kept = whole[: min(len(whole) * 2 // 3 if cut_off else len(whole), limit * _BYTES_A_TOKEN)]
    call.output_tokens = -(-len(kept) // _BYTES_A_TOKEN)
    return kept.decode(errors="ignore"), kept != whole


def _require_strict(schema: Any) -> None:
    if schema["type"] == "array":
        _require_strict(schema["items"])
    elif schema["type"] == "object":
        require(schema.get("additionalProperties") is False, "the schema must be closed")
        require(set(schema["required"]) == set(schema["properties"]), "all must be required")
        for child in schema["properties"].values():
            _require_strict(child)


class Chat(Dialect):
    path = "/chat/completions"
    models_path = "/models"
    prefix = "/v1"
    has_ids = True
    always_needs_key = False
    formats = frozenset({"json_schema", "json_object"})
    extras = frozenset({"reasoning_effort", "store"})

    def limit_names(self, model: str) -> set[str]:
        return {"max_completion_tokens", "max_tokens"}

    def key(self, call: Call) -> str:
        return bearer(call)

    def read(self, call: Call) -> None:
        body = call.body
        limits = self.limit_names(body["model"])
        require_fields(body, {"model", "messages"}, {"response_format", *limits, *self.extras})
        require(len(limits & body.keys()) == 1, "give one output limit")
        if "response_format" in body:
            wanted = body["response_format"]
            require(wanted["type"] in self.formats, "this response_format is unavailable")
            if wanted["type"] == "json_schema":
                require_fields(wanted["json_schema"], {"name", "schema"}, {"strict"})
                _require_strict(wanted["json_schema"]["schema"])
        system, user = body["messages"]
        require((system["role"], user["role"]) == ("system", "user"), "unexpected roles")
        _read_prompt(call, body["model"], system["content"], user["content"], self._limit(call))

    def _limit(self, call: Call) -> Any:
        return call.body.get("max_tokens", call.body.get("max_completion_tokens"))

    def answer(self, call: Call, entries: Entries, cut_off: bool) -> Answer:
        content, cut = _write(call, entries, cut_off, self._limit(call))
        message = {"role": "assistant", "content": content, "refusal": None}
        choice = {"index": 0, "message": message, "finish_reason": "length" if cut else "stop"}
        usage = {
            "prompt_tokens": call.input_tokens,
            "completion_tokens": call.output_tokens,
            "total_tokens": call.input_tokens + call.output_tokens,
        }
        return Answer(200, {"model": call.model, "choices": [choice], "usage": usage})

    def models(self, call: Call, names: list[str]) -> Answer:
        return Answer(200, {"object": "list", "data": [{"id": name} for name in names]})


class OlderChat(Chat):
    def limit_names(self, model: str) -> set[str]:
        return {"max_tokens"}


class Ollama(OlderChat):
    extras = frozenset({"reasoning_effort"})
    allowed_headers = "Authorization, Content-Type, User-Agent, Accept, X-Requested-With"

    def allows(self, origin: str, headers: Set[str]) -> bool:
        return urlsplit(origin).hostname in ("localhost", "127.0.0.1")


class LlamaCpp(OlderChat):
    extras = frozenset({"reasoning_effort", "chat_template_kwargs"})


class LmStudio(OlderChat):
    formats = frozenset({"json_schema"})
    extras = frozenset({"reasoning_effort"})

    def allows(self, origin: str, headers: Set[str]) -> bool:
        return False


class DeepSeek(OlderChat):
    prefix = ""
    always_needs_key = True
    formats = frozenset({"json_object"})
    extras = frozenset({"reasoning_effort", "thinking"})


class Mistral(OlderChat):
    always_needs_key = True
    extras = frozenset({"reasoning_effort"})


class AzureOpenAI(Chat):
    prefix = "/openai/v1"
    always_needs_key = True

    def limit_names(self, model: str) -> set[str]:
        return {"max_completion_tokens"}


class OpenRouter(Chat):
    prefix = "/api/v1"
    always_needs_key = True
    extras = frozenset({"reasoning", "provider"})

    def answer(self, call: Call, entries: Entries, cut_off: bool) -> Answer:
        answer = super().answer(call, entries, cut_off)
        answer.body["usage"]["cost"] = (call.input_tokens + 2 * call.output_tokens) / 1e6
        return answer


class Anthropic(Dialect):
    path = "/v1/messages"
    models_path = "/v1/models"
    has_ids = True
    exposed_headers = "*"

    def key(self, call: Call) -> str:
        older = call.headers.get("anthropic-version") == "2023-06-01"
        return call.headers.get("x-api-key", "") if older else bearer(call)

    def allows(self, origin: str, headers: Set[str]) -> bool:
        return "anthropic-dangerous-direct-browser-access" in headers

    def read(self, call: Call) -> None:
        body = call.body
        require(call.headers.get("anthropic-version"), "anthropic-version: header is required")
        require_fields(
            body, {"model", "max_tokens", "messages"}, {"system", "output_config", "thinking"}
        )
        if "output_config" in body:
            require_fields(body["output_config"]["format"], {"type", "schema"})
            _require_strict(body["output_config"]["format"]["schema"])
        (user,) = body["messages"]
        require(user["role"] == "user", "unexpected role")
        _read_prompt(call, body["model"], body["system"], user["content"], body["max_tokens"])

    def answer(self, call: Call, entries: Entries, cut_off: bool) -> Answer:
        text, cut = _write(call, entries, cut_off, call.body["max_tokens"])
        cached = call.input_tokens // 2
        message = {
            "type": "message",
            "content": [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}],
            "stop_reason": "max_tokens" if cut else "end_turn",
            "usage": {
                "input_tokens": call.input_tokens - cached,
                "cache_read_input_tokens": cached,
                "output_tokens": call.output_tokens,
            },
        }
        return Answer(200, message)

    def models(self, call: Call, names: list[str]) -> Answer:
        at = names.index(call.query["after_id"]) + 1 if "after_id" in call.query else 0
        page = {"data": [{"id": names[at]}], "has_more": at + 1 < len(names), "last_id": names[at]}
        return Answer(200, page)


class Gemini(Dialect):
    path = "/v1beta/models/([^/]+):generateContent"
    models_path = "/v1beta/models"
    has_ids = True

    def key(self, call: Call) -> str:
        return call.headers.get("x-goog-api-key", "")

    def read(self, call: Call) -> None:
        body = call.body
        require_fields(body, {"contents", "systemInstruction", "generationConfig"})
        config = body["generationConfig"]
        optional = {"responseJsonSchema", "thinkingConfig"}
        require_fields(config, {"maxOutputTokens", "responseMimeType"}, optional)
        require(config["responseMimeType"] == "application/json", "unexpected MIME type")
        (user,) = body["contents"]
        require(user["role"] == "user", "unexpected role")
        model = unquote(call.path.split("/")[-1].removesuffix(":generateContent"))
        system = body["systemInstruction"]["parts"][0]["text"]
        _read_prompt(call, model, system, user["parts"][0]["text"], config["maxOutputTokens"])

    def answer(self, call: Call, entries: Entries, cut_off: bool) -> Answer:
        text, cut = _write(call, entries, cut_off, call.body["generationConfig"]["maxOutputTokens"])
        draft = compact({"translations": [{"id": id_, "text": "draft"} for id_, _ in entries]})
        parts = [{"text": draft, "thought": True}, {"text": text[:20]}, {"text": text[20:]}]
        candidate = {"content": {"parts": parts}, "finishReason": "MAX_TOKENS" if cut else "STOP"}
        usage = {
            "promptTokenCount": call.input_tokens,
            "candidatesTokenCount": call.output_tokens - 1,
            "thoughtsTokenCount": 1,
        }
        return Answer(200, {"candidates": [candidate], "usageMetadata": usage})

    def models(self, call: Call, names: list[str]) -> Answer:
        at = int(call.query.get("pageToken", "at+0=").removeprefix("at+").removesuffix("="))
        models = [
            {"name": f"models/{names[at]}", "supportedGenerationMethods": ["generateContent"]},
            {"name": f"models/embedding-{at}", "supportedGenerationMethods": ["embedContent"]},
        ]
        more = {"nextPageToken": f"at+{at + 1}="} if at + 1 < len(names) else {}
        return Answer(200, {"models": models, **more})
