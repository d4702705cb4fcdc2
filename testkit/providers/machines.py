"""The protocols of machine-translation services."""

import html
import re
from collections.abc import Set
from typing import Any
from xml.etree import ElementTree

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

_ELEMENT = re.compile(
    r'(<span (?:translate="no"|class="notranslate")[^<>]*>[^<>]*</span>|<[^<>]*>)'
)


def _read_texts(call: Call, texts: Any, source: Any, target: Any, code: str) -> None:
    """Take the markup apart as a service does: tags are set aside, and white space collapses."""
    require(isinstance(texts, list) and texts, "expected a list of texts")
    require(re.fullmatch(code, source) and re.fullmatch(code, target), "malformed locale code")
    call.source, call.target = source, target
    for index, markup in enumerate(texts):
        call.characters += len(markup)
        tags: dict[str, str] = {}
        text = ""
        stack: list[str] = []
        for position, piece in enumerate(_ELEMENT.split(markup)):
            if position % 2 == 0:
                require("<" not in piece, "unescaped markup")
                text += html.unescape(re.sub(r"[ \t\r\n]+", " ", piece))
                continue
            if piece.startswith("</"):
                name = f"</{stack.pop()}>"
            elif piece.endswith(("/>", "</span>")) or piece.startswith("<br"):
                name = f"<{_id(piece)}/>"
            else:
                stack.append(_id(piece))
                name = f"<{stack[-1]}>"
            tags[name] = piece
            text += name
        require(not stack, "unclosed element")
        call.items.append({"id": index, "text": text, "tags": tags})


def _id(tag: str) -> str:
    (number,) = re.findall(r' id="(\d+)"', tag)
    return str(number)


def _write_texts(call: Call, entries: Entries, cut_off: bool) -> list[str]:
    written = []
    for index, text in entries[: len(entries) // 2] if cut_off else entries:
        if (tags := call.items[index].get("tags")) is None:
            written.append(text)
            continue
        pieces = re.split(r"(</?\d+/?>)", text)
        written.append("".join(tags.get(piece) or html.escape(piece) for piece in pieces))
    return written


class LibreTranslate(Dialect):
    path = "/translate"
    always_needs_key = False
    allowed_headers = "Authorization, Content-Type"

    def key(self, call: Call) -> str:
        return str(call.body.get("api_key", ""))

    def read(self, call: Call) -> None:
        body = call.body
        require_fields(body, {"q", "source", "target", "format"}, {"api_key"})
        require(body["format"] == "html", "tags need the html format")
        code = "(?!zh$)[a-z]{2,3}|zh-Han[st]|pt-BR"
        _read_texts(call, body["q"], body["source"], body["target"], code)

    def answer(self, call: Call, entries: Entries, cut_off: bool) -> Answer:
        # Its `translate()` unescapes the whole answer, markup and all.
        texts = [html.unescape(text) for text in _write_texts(call, entries, cut_off)]
        return Answer(200, {"translatedText": texts})


class DeepL(Dialect):
    path = "/v2/translate"
    models_path = "/v3/languages"
    without_tags = ("SW", "KMR", "HI")

    def models(self, call: Call, names: list[str]) -> Answer:
        if call.query.get("resource") != "translate_text":
            return Answer(400, {"message": "The resource is required"})
        tags = {"tag_handling": {"status": "stable"}}
        listed = [{"lang": code, "features": tags} for code in ("en", "de", "de-CH", "fr")]
        return Answer(
            200, listed + [{"lang": c.lower(), "features": {}} for c in self.without_tags]
        )

    def key(self, call: Call) -> str:
        return bearer(call, "DeepL-Auth-Key")

    def allows(self, origin: str, headers: Set[str]) -> bool:
        return False

    def read(self, call: Call) -> None:
        body = call.body
        optional = {"context", "formality", "show_billed_characters", "ignore_tags"}
        optional |= {"tag_handling_version", "outline_detection", "preserve_formatting"}
        require_fields(body, {"text", "source_lang", "target_lang"}, {*optional, "tag_handling"})
        require(len(body["text"]) <= 50, "more than 50 texts")
        require(len(compact(body).encode()) <= 128 * 1024, "more than 128 KiB")
        require("-" not in body["source_lang"], "a variant cannot be a source")
        require(body.get("formality") in (None, "prefer_more", "prefer_less"), "bad formality")
        code = "[A-Z]{2,3}|EN-(GB|US)|PT-(BR|PT)|ZH-HAN[ST]|ES-419|DE-CH|FR-CA"
        pair = body["source_lang"], body["target_lang"]
        if "tag_handling" not in body:
            require(all(re.fullmatch(code, one) for one in pair), "malformed locale code")
            call.source, call.target = pair
            call.items = [{"id": index, "text": text} for index, text in enumerate(body["text"])]
            return
        require(body["tag_handling"] == "xml", "unexpected tag_handling")
        require(not set(pair) & set(self.without_tags), "no tag handling for this language")
        for text in body["text"]:
            ElementTree.fromstring(f"<text>{text}</text>")
        _read_texts(call, body["text"], *pair, code)

    def answer(self, call: Call, entries: Entries, cut_off: bool) -> Answer:
        billed = [len(re.sub(r"</?\d+/?>", "", text)) for text in call.texts]
        call.characters = sum(billed)
        texts = _write_texts(call, entries, cut_off)
        translations: list[dict[str, Any]] = [{"text": text} for text in texts]
        if call.body.get("show_billed_characters"):
            for translation, count in zip(translations, billed, strict=False):
                translation["billed_characters"] = count
        return Answer(200, {"translations": translations})


class Google(Dialect):
    path = "/language/translate/v2"

    def key(self, call: Call) -> str:
        return call.headers.get("x-goog-api-key") or call.query.get("key", "")

    def read(self, call: Call) -> None:
        body = call.body
        require_fields(body, {"q", "source", "target"}, {"format"})
        require(body.get("format", "html") == "html", "tags need the html format")
        require(len(body["q"]) <= 128, "more than 128 texts")
        code = "(?!nb$)[a-z]{2,3}(-[A-Z]{2}|-(?!Han)[A-Z][a-z]{3})?"
        _read_texts(call, body["q"], body["source"], body["target"], code)

    def answer(self, call: Call, entries: Entries, cut_off: bool) -> Answer:
        texts = [re.sub("<br[^>]*>", r" \g<0> ", t) for t in _write_texts(call, entries, cut_off)]
        return Answer(200, {"data": {"translations": [{"translatedText": t} for t in texts]}})


class Azure(Dialect):
    path = "/translate"

    def key(self, call: Call) -> str:
        return call.headers.get("ocp-apim-subscription-key", "")

    def read(self, call: Call) -> None:
        query = call.query
        require_fields(query, {"api-version", "from", "to", "textType"})
        require((query["api-version"], query["textType"]) == ("3.0", "html"), "unexpected query")
        require(isinstance(call.body, list) and len(call.body) <= 1000, "expected 1,000 at most")
        texts = [item["Text"] for item in call.body]
        require(sum(map(len, texts)) <= 50_000, "more than 50,000 characters")
        code = "(?!zh$|sr$)[a-z]{2,3}(-[A-Z][a-z]{3}|-ca|-pt)?"
        _read_texts(call, texts, query["from"], query["to"], code)

    def answer(self, call: Call, entries: Entries, cut_off: bool) -> Answer:
        texts = _write_texts(call, entries, cut_off)
        body = [{"translations": [{"text": text, "to": call.target}]} for text in texts]
        return Answer(200, body, {"X-metered-usage": str(call.characters)})
