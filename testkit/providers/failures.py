"""Each provider's documented failures, by name. "{key}" echoes the caller's key.

Every provider has "bad-key", "rate-limit", "server-error", "gateway" and "bad-request".
"""

from typing import Any

from testkit.providers.wire import Answer


def _error(status: int, message: str, code: Any = None, /, **more: Any) -> Answer:
    return Answer(status, {"error": {"message": message, "code": code, **more}})


def _finish(reason: str, refusal: str | None = None) -> Answer:
    choice = {"message": {"content": None, "refusal": refusal}, "finish_reason": reason}
    usage = {"prompt_tokens": 11, "completion_tokens": 7}
    return Answer(200, {"choices": [choice], "usage": usage})


def _anthropic(status: int, kind: str, message: str) -> Answer:
    return Answer(status, {"type": "error", "error": {"type": kind, "message": message}})


def _stop(reason: str) -> Answer:
    usage = {"input_tokens": 11, "output_tokens": 7}
    return Answer(200, {"type": "message", "content": [], "stop_reason": reason, "usage": usage})


def _candidate(reason: str) -> Answer:
    usage = {"promptTokenCount": 11, "thoughtsTokenCount": 7}
    return Answer(200, {"candidates": [{"finishReason": reason}], "usageMetadata": usage})


def _exhausted(quota: str) -> Answer:
    details = [{"violations": [{"quotaId": quota}]}, {"retryDelay": "0.05s"}]
    return _error(429, "Quota exceeded", 429, status="RESOURCE_EXHAUSTED", details=details)


_ANY = {
    "gateway": Answer(502, b"<html><h1>Bad Gateway</h1></html>"),
    "timeout": Answer(408, b""),
    "not-json": Answer(200, b"<!doctype html><title>Sign in</title>"),
    "redirect": Answer(307, b"", {"Location": "/moved"}),
}
_CHAT = {
    **_ANY,
    "bad-key": _error(401, "Incorrect API key provided: {key}", "invalid_api_key"),
    "bad-request": _error(400, "Invalid request from {key}"),
    "rate-limit": _error(429, "Rate limit reached for {key}", "rate_limit_exceeded"),
    "server-error": _error(500, "The server had an error"),
    "no-model": _error(404, "No such model", "model_not_found"),
    "only-thought": _finish("length"),
    "filtered": _finish("content_filter"),
    "refusal": _finish("stop", "I cannot help with that."),
}
_GOOGLE_KEY = _error(400, "API key not valid: {key}", 400, details=[{"reason": "API_KEY_INVALID"}])

FAILURES: dict[str, dict[str, Answer]] = {
    "openai": {
        **_CHAT,
        "quota": _error(429, "You exceeded your current quota", "insufficient_quota"),
        "too-large": _error(400, "Reduce the messages", "context_length_exceeded"),
        "bad-setting": _error(400, "Not supported", "unsupported_value"),
        "older-limit": _error(
            400,
            "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
            "unsupported_parameter",
        ),
    },
    "ollama": {**_CHAT, "overloaded": _error(503, "server busy"), "origin": Answer(403, b"")},
    "llamacpp": {
        **_CHAT,
        "overloaded": _error(503, "Loading model", 503, type="unavailable_error"),
        "too-large": _error(400, "Try increasing it", 400, type="exceed_context_size_error"),
    },
    "lmstudio": {
        **_CHAT,
        "bad-setting": Answer(400, {"error": "'response_format.type' must be 'json_schema'"}),
        "too-large": Answer(400, {"error": "The model is loaded with a smaller context length"}),
    },
    "openrouter": {
        **_CHAT,
        "quota": _error(402, "Insufficient credits", 402),
        "in-flight": _error(402, "Wait", 402, metadata={"reason": "in_flight_budget_exhausted"}),
        "moderation": _error(403, "Not allowed", 403, metadata={"reasons": ["violence"]}),
        "overloaded": _error(503, "No available provider", 503),
        "error-in-200": _error(200, "Provider disconnected", 502),
        "rate-limit-in-200": _error(200, "Rate limited upstream", 429),
        "interrupted": _finish("error"),
    },
    "deepseek": {
        **_CHAT,
        "quota": _error(402, "Insufficient Balance"),
        "bad-setting": _error(422, "Invalid parameters"),
        "overloaded": _error(503, "Server overloaded"),
        "interrupted": _finish("aborted"),
        "no-resources": _finish("insufficient_system_resource"),
    },
    "mistral": {
        **_CHAT,
        "no-model": Answer(400, {"message": "Invalid model: x", "type": "invalid_model"}),
        "bad-setting": Answer(422, {"message": {"detail": [{"type": "extra_forbidden"}]}}),
        "context-full": _finish("model_length"),
    },
    "azure-openai": {
        **_CHAT,
        "no-model": _error(404, "The deployment does not exist", "DeploymentNotFound"),
        "moderation": _error(400, "The prompt was filtered", "content_filter"),
    },
    "libretranslate": {
        **_ANY,
        "bad-key": Answer(403, {"error": "Invalid API key {key}"}),
        "bad-request": Answer(400, {"error": "Invalid request from {key}"}),
        "no-key": Answer(400, {"error": "Please contact the server operator to get an API key"}),
        "banned": Answer(403, {"error": "Too many request limits violations"}),
        "rate-limit": Answer(429, {"error": "Slowdown: 30 per 1 minute"}),
        "server-error": Answer(500, {"error": "Cannot translate text"}),
        "language": Answer(400, {"error": "xx is not supported"}),
        "too-large": Answer(400, {"error": "Invalid request: request (9) exceeds text limit (5)"}),
    },
    "anthropic": {
        **_ANY,
        "bad-key": _anthropic(401, "authentication_error", "invalid key {key}"),
        "bad-request": _anthropic(400, "invalid_request_error", "Invalid request from {key}"),
        "bad-setting": _anthropic(400, "invalid_request_error", "output_config: not supported"),
        "quota": _anthropic(402, "billing_error", "Check your billing"),
        "origin": _anthropic(
            401, "authentication_error", "CORS requests are not allowed for this Organization"
        ),
        "spend-limit": _error(
            429, "Over the threshold", details={"error_code": "enforced_spend_limit_reached"}
        ),
        "no-credit": _anthropic(400, "invalid_request_error", "Your credit balance is too low"),
        "no-model": _anthropic(404, "not_found_error", "model: x"),
        "conflict": _anthropic(409, "api_error", "Conflict"),
        "too-large": _anthropic(413, "request_too_large", "Request exceeds the maximum size"),
        "rate-limit": _anthropic(429, "rate_limit_error", "Slow down"),
        "server-error": _anthropic(500, "api_error", "Internal error"),
        "overloaded": _anthropic(529, "overloaded_error", "Overloaded"),
        "told-to-retry": Answer(400, b"", {"x-should-retry": "true"}),
        "told-to-stop": Answer(429, b"", {"x-should-retry": "false"}),
        "only-thought": _stop("max_tokens"),
        "context-full": _stop("model_context_window_exceeded"),
        "refusal": _stop("refusal"),
        "off-schema": _stop("schema_enforcement_failed"),
    },
    "gemini": {
        **_ANY,
        "bad-key": _GOOGLE_KEY,
        "bad-request": _error(400, "Invalid request from {key}", 400),
        "bad-setting": _error(400, "Thinking level is not supported", 400),
        "region": _error(400, "Location not supported", 400, status="FAILED_PRECONDITION"),
        "no-model": _error(404, "Not found", 404),
        "rate-limit": _exhausted("GenerateRequestsPerMinutePerProjectPerModel"),
        "quota": _exhausted("GenerateRequestsPerDayPerProjectPerModel"),
        "server-error": _error(500, "Internal error", 500),
        "overloaded": _error(503, "The model is overloaded", 503),
        "only-thought": _candidate("MAX_TOKENS"),
        "refusal": _candidate("SAFETY"),
        "recitation": _candidate("RECITATION"),
        "filtered": Answer(200, {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}),
    },
    "deepl": {
        **_ANY,
        "bad-key": Answer(403, {"message": "Authorization failed for {key}"}),
        "bad-request": Answer(400, {"message": "Invalid request from {key}"}),
        "language": Answer(400, {"message": "Value for 'target_lang' not supported."}),
        "unknown-language": Answer(400, {"Message": "Value for 'source_lang' not supported."}),
        "too-large": Answer(413, {"message": "Request Entity Too Large"}),
        "rate-limit": Answer(429, {"message": "Too many requests"}),
        "quota": Answer(456, {"message": "Quota exceeded"}),
        "server-error": Answer(500, {"message": "Internal error"}),
        "busy": Answer(529, {"message": "Too many requests"}),
    },
    "google": {
        **_ANY,
        "bad-key": _GOOGLE_KEY,
        "bad-request": _error(400, "Invalid request from {key}", 400),
        "language": _error(400, "Bad language pair: en|xx", 400),
        "unknown-language": _error(400, "Invalid Value", 400),
        "too-large": _error(400, "Request payload size exceeds the limit: 204800 bytes.", 400),
        "rate-limit": _error(403, "User Rate Limit Exceeded", 403),
        "quota": _error(403, "Daily Limit Exceeded", 403),
        "disabled": _error(403, "Cloud Translation API is disabled", 403),
        "server-error": _error(500, "Internal error", 500),
    },
    "azure": {
        **_ANY,
        "bad-key": _error(401, "Credentials {key} are invalid", 401000),
        "bad-request": _error(400, "Invalid request from {key}", 400000),
        "language": _error(400, "The target language is not valid", 400036),
        "unknown-language": _error(400, "The source language is not valid", 400035),
        "too-long": _error(400, "See the limits", 400050),
        "too-many": _error(400, "See the limits", 400072),
        "too-large": _error(400, "See the limits", 400077),
        "quota": _error(403, "The free quota is used up", 403001),
        "rate-limit": _error(429, "Request limits exceeded", 429001),
        "server-error": _error(500, "Unexpected error", 500000),
    },
}
