"""gRPC-web's binary framing, for unary calls: both the client's side and the proxy's."""

import struct
from collections.abc import Iterator
from enum import IntEnum
from urllib.parse import quote, unquote

from tabloc.providers.http import HttpResponse

CONTENT_TYPE = "application/grpc-web+proto"
_HEADER = struct.Struct(">BI")
_MESSAGE, _TRAILERS = 0x00, 0x80


class GrpcCode(IntEnum):
    OK = 0
    CANCELLED = 1
    UNKNOWN = 2
    INVALID_ARGUMENT = 3
    DEADLINE_EXCEEDED = 4
    NOT_FOUND = 5
    ALREADY_EXISTS = 6
    PERMISSION_DENIED = 7
    RESOURCE_EXHAUSTED = 8
    FAILED_PRECONDITION = 9
    ABORTED = 10
    OUT_OF_RANGE = 11
    UNIMPLEMENTED = 12
    INTERNAL = 13
    UNAVAILABLE = 14
    DATA_LOSS = 15
    UNAUTHENTICATED = 16


_CODES = {str(code.value): code for code in GrpcCode}
# For a reply with no status. A 404 must never be taken for a missing actor.
_HTTP_CODES = {
    401: GrpcCode.UNAUTHENTICATED,
    403: GrpcCode.PERMISSION_DENIED,
    404: GrpcCode.UNIMPLEMENTED,
    405: GrpcCode.UNIMPLEMENTED,
    **dict.fromkeys((429, 502, 503, 504), GrpcCode.UNAVAILABLE),
}


class StatusError(Exception):
    def __init__(self, code: GrpcCode, message: str) -> None:
        super().__init__(message)
        self.code = code


def message_frame(message: bytes) -> bytes:
    return _HEADER.pack(_MESSAGE, len(message)) + message


def status_frame(code: GrpcCode, message: str = "") -> bytes:
    trailers = f"grpc-status: {code.value}\r\ngrpc-message: {quote(message)}\r\n".encode()
    return _HEADER.pack(_TRAILERS, len(trailers)) + trailers


def read_request(body: bytes) -> bytes:
    match list(_frames(body)):
        case [(flags, message)] if flags == _MESSAGE:
            return message
    raise StatusError(GrpcCode.INVALID_ARGUMENT, "A request must be one uncompressed message.")


def read_reply(response: HttpResponse) -> bytes:
    """The status may be in the headers, the trailers, or the headers before empty trailers."""
    fields = dict(response.headers)
    messages = []
    if response.status == 200 and fields.get("content-type", "").startswith("application/grpc"):
        for flags, content in _frames(response.body):
            if flags == _TRAILERS:
                lines = (line.partition(":") for line in content.decode("latin-1").split("\r\n"))
                fields |= {name.strip().lower(): value.strip() for name, _, value in lines}
            else:
                messages.append((flags, content))
    if "grpc-status" not in fields:
        is_plain = fields.get("content-type", "").startswith("text/plain")
        detail = response.body[:300].decode(errors="replace").strip() if is_plain else ""
        code = _HTTP_CODES.get(response.status, GrpcCode.UNKNOWN)
        raise StatusError(code, detail or f"HTTP {response.status}, with no gRPC status")
    code = _CODES.get(fields["grpc-status"], GrpcCode.UNKNOWN)
    if code is not GrpcCode.OK:
        raise StatusError(code, unquote(fields.get("grpc-message", "")))
    if [flags for flags, _ in messages] != [_MESSAGE]:
        raise StatusError(GrpcCode.INTERNAL, "The reply is not one uncompressed message.")
    return messages[0][1]


def _frames(body: bytes) -> Iterator[tuple[int, bytes]]:
    start = 0
    while start + _HEADER.size <= len(body):
        flags, length = _HEADER.unpack_from(body, start)
        start += _HEADER.size + length
        if start <= len(body):
            yield flags, body[start - length : start]
    if start != len(body):
        raise StatusError(GrpcCode.INTERNAL, "A gRPC-web frame was cut short.")
