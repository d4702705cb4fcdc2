"""One loopback server that stands in for every provider, each under its own path."""

import json
import re
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qsl, urlsplit
from xml.etree.ElementTree import ParseError

from testkit.providers import llms, machines
from testkit.providers.failures import FAILURES
from testkit.providers.mischief import MISCHIEF, Mischief, spoil
from testkit.providers.translation import translated
from testkit.providers.wire import Answer, Call, Dialect, ShapeError, require

DIALECTS: dict[str, Dialect] = {
    "openai": llms.Chat(),
    "ollama": llms.Ollama(),
    "llamacpp": llms.LlamaCpp(),
    "lmstudio": llms.LmStudio(),
    "openrouter": llms.OpenRouter(),
    "deepseek": llms.DeepSeek(),
    "mistral": llms.Mistral(),
    "azure-openai": llms.AzureOpenAI(),
    "anthropic": llms.Anthropic(),
    "gemini": llms.Gemini(),
    "libretranslate": machines.LibreTranslate(),
    "deepl": machines.DeepL(),
    "google": machines.Google(),
    "azure": machines.Azure(),
}
_PLAYED_AS = {"429": "rate-limit", "500": "server-error"}


class ProviderServer:
    """Use it as a context manager. Its public attributes may be changed at any time."""

    def __init__(
        self,
        *,
        translate: Callable[[str, str, str], str] = translated,
        key: str = "",
        delay: float = 0.0,
        port: int = 0,
    ) -> None:
        self.translate = translate
        """Takes the text, the target language and the model."""
        self.answer_item: Callable[[dict[str, Any]], str] | None = None
        """If set, it answers in place of `translate`, and is given all that an item says."""
        self.review: Callable[[dict[str, Any]], Any] = lambda _: []
        """Takes an item that is to be reviewed, and gives its errors."""
        self.key = key
        """The only key accepted. While "", any will do, and none where the provider needs none."""
        self.delay = delay
        self.cors: bool | None = None
        """None does as each provider does by default: DeepL and LM Studio refuse pages."""
        self.retry_after = ""
        """Sent as Retry-After with each 429."""
        self.models = ["model-a", "model-b"]
        self.calls: list[Call] = []
        """Every well-formed call, from the moment that it arrives, however it ends."""
        self.violations: list[str] = []
        """Why each malformed call was refused."""
        self.peak = 0
        """The most calls that were in progress at once."""
        self.held = 0
        """The calls that wait at the gate now."""
        self._active = 0
        self._passes: int | None = None
        self._failures: list[str] = []
        self._lasting_failure = ""
        self._mischief: Mischief | None = None
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._http = _Http(port, self)
        self.port = self._http.server_port
        self.origin = f"http://127.0.0.1:{self.port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        if not self._closed.is_set():
            self._closed.set()
            self.release()
            self._http.shutdown()
            self._http.server_close()

    def base_url(self, provider_id: str = "openai") -> str:
        return f"{self.origin}/{provider_id}{DIALECTS[provider_id].prefix}"

    @property
    def texts(self) -> list[str]:
        return [text for call in list(self.calls) for text in call.texts]

    def reset(self) -> None:
        """Forget what was recorded. Behaviour stays as it was set."""
        with self._changed:
            self.calls, self.violations, self.peak = [], [], self._active

    def hold(self, after: int = 0) -> None:
        """Let this many more calls through, and hold the rest at the gate."""
        with self._changed:
            self._passes = after
            self._changed.notify_all()

    def release(self) -> None:
        with self._changed:
            self._passes = None
            self._changed.notify_all()

    def wait_for(self, *, calls: int = 0, held: int = 0, timeout: float = 30.0) -> None:
        """Block until so many calls have come and so many are held. In asyncio, use a thread."""
        with self._changed:
            if not self._changed.wait_for(
                lambda: len(self.calls) >= calls and self.held >= held, timeout
            ):
                raise TimeoutError(f"{len(self.calls)} calls came, and {self.held} are held")

    def fail(self, name: str, times: int | None = 1) -> None:
        """Play a failure from `FAILURES` or a kind of mischief; with None, until `behave`."""
        if name not in {*MISCHIEF, "hang"}.union(*FAILURES.values()):
            raise ValueError(f"No such failure: {name}")
        with self._changed:
            if times is None:
                self._lasting_failure = name
            else:
                self._failures += [name] * times

    def play(self, names: Sequence[str]) -> None:
        """Answer the next calls in these ways, in order; "" answers well."""
        with self._changed:
            self._failures += names

    def misbehave(self, seed: int, rate: float = 0.3, kinds: Sequence[str] = MISCHIEF) -> None:
        self._mischief = Mischief(seed, rate, kinds)

    def behave(self) -> None:
        """End all failures and mischief."""
        with self._changed:
            self._failures, self._lasting_failure, self._mischief = [], "", None

    def respond(self, method: str, call: Call) -> Answer | None:
        """None closes the connection without a word."""
        dialect = DIALECTS[call.provider]
        if self._closed.is_set():
            return None
        if method == "GET" and call.path == dialect.models_path:
            known = self._knows_key(call)
            return dialect.models(call, self.models) if known else self._failure(call, "bad-key")
        if method != "POST" or not re.fullmatch(dialect.path, call.path):
            return Answer(404, {"error": {"message": "Not found"}})
        try:
            require(call.headers.get("content-type", "").startswith("application/json"), "not JSON")
            call.body = json.loads(call.body)
            dialect.read(call)
        except (ShapeError, LookupError, TypeError, ValueError, ParseError) as error:
            self.violations.append(f"{call.provider}: {error!r}")
            return Answer(400, {"error": {"message": f"Malformed request: {error!r}"}})
        self._arrive(call)
        try:
            self._closed.wait(self.delay)
            return self._answer(call)
        finally:
            with self._changed:
                self._active -= 1

    def _arrive(self, call: Call) -> None:
        with self._changed:
            self.calls.append(call)
            self._active += 1
            self.peak = max(self.peak, self._active)
            self.held += 1
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._passes != 0)
            self.held -= 1
            if self._passes:
                self._passes -= 1

    def _answer(self, call: Call) -> Answer | None:
        dialect = DIALECTS[call.provider]
        with self._changed:
            kind, chance = (self._mischief or Mischief(0, 0, ())).choose(call, dialect.has_ids)
            if not self._knows_key(call):
                kind = "bad-key"
            else:
                kind = self._failures.pop(0) if self._failures else self._lasting_failure or kind
        call.outcome = kind or "ok"
        if kind == "hang":
            self._closed.wait()
        if kind in ("hang", "no-answer"):
            return None
        if kind in _PLAYED_AS or (kind and kind not in MISCHIEF):
            return self._failure(call, _PLAYED_AS.get(kind, kind))
        entries = [(item["id"], self._entry(call, item)) for item in call.items]
        return dialect.answer(call, spoil(kind, entries, chance), kind == "cut-off")

    def _entry(self, call: Call, item: dict[str, Any]) -> str:
        if call.is_review:
            return json.dumps(self.review(item))
        if self.answer_item:
            return self.answer_item(item)
        # Each alternative, and each wish, reads as if another model had written it.
        voice = f"{call.model}{item.get('alternative', '')}{item.get('wish', '')}"
        return self.translate(item["text"], call.target, voice)

    def _knows_key(self, call: Call) -> bool:
        dialect = DIALECTS[call.provider]
        given = dialect.key(call)
        return given == self.key if self.key else bool(given) or not dialect.always_needs_key

    def _failure(self, call: Call, name: str) -> Answer:
        status, body, headers = FAILURES[call.provider][name]
        if not isinstance(body, bytes):
            key = json.dumps(DIALECTS[call.provider].key(call))[1:-1]
            body = json.dumps(body).replace("{key}", key).encode()
        if status == 429 and self.retry_after:
            headers = {**headers, "Retry-After": self.retry_after}
        return Answer(status, body, headers)


class _Http(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, port: int, owner: ProviderServer) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.owner = owner

    def handle_error(self, request: Any, client_address: Any) -> None:
        # Tests kill browsers in mid-call.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Http

    def _serve(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        url = urlsplit(self.path)
        provider = url.path.split("/")[1]
        dialect = DIALECTS.get(provider)
        if dialect is None or not url.path.startswith(f"/{provider}{dialect.prefix}/"):
            return self._send(Answer(404, b""), {})
        headers = {name.lower(): value for name, value in self.headers.items()}
        cors = self._cors(dialect, headers)
        if cors is None:
            return self._send(Answer(403, b""), {})
        if self.command == "OPTIONS":
            return self._send(Answer(204, b""), cors)
        path = url.path.removeprefix(f"/{provider}{dialect.prefix}")
        call = Call(provider, path, dict(parse_qsl(url.query)), headers, body)
        answer = self.server.owner.respond(self.command, call)
        if answer is None:
            self.close_connection = True
            return None
        return self._send(answer, cors)

    do_GET = do_POST = do_OPTIONS = _serve

    def _cors(self, dialect: Dialect, headers: dict[str, str]) -> dict[str, str] | None:
        """The headers that let a page read the answer, or None if its origin is refused."""
        if "origin" not in headers:
            return {}
        asked = headers.get("access-control-request-headers", "")
        names = {*headers, *(name.strip() for name in asked.lower().split(","))}
        setting = self.server.owner.cors
        if not (dialect.allows(headers["origin"], names) if setting is None else setting):
            return None
        cors = {
            "Access-Control-Allow-Origin": headers["origin"],
            "Access-Control-Allow-Methods": "GET, POST",
            "Access-Control-Allow-Headers": dialect.allowed_headers or asked,
            "Access-Control-Expose-Headers": dialect.exposed_headers,
        }
        return {name: value for name, value in cors.items() if value}

    def _send(self, answer: Answer, cors: dict[str, str]) -> None:
        body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        kind = "text/html" if body.startswith(b"<") else "application/json"
        own = {"Content-Type": kind, "Content-Length": str(len(body))}
        with suppress(ConnectionError):
            self.send_response(answer.status)
            for name, value in {**own, **cors, **answer.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass
