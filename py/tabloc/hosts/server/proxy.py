"""The thin proxy between a page and agent-substrate: gRPC-web to gRPC, and job traffic to actors.

It holds the cluster's credentials, so that the page never does, and keeps no state.
"""

import re
import ssl
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import grpc
import httpx
from google.protobuf.message import DecodeError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from tabloc.errors import TablocError
from tabloc.hosts.server.proxy_guard import guarded
from tabloc.hosts.server.proxy_options import ProxyOptions
from tabloc.hosts.substrate import grpc_web
from tabloc.hosts.substrate.grpc_web import GrpcCode, StatusError
from tabloc.hosts.substrate.messages import V0, V1, methods
from tabloc.remote.control import is_name
from tabloc.remote.messages import SECRET_HEADER, Verb

_PATHS = (f"/{V0}/", f"/{V1}/", "/substrate/")
_LONGEST_SECONDS = 600.0
_JOB_SECONDS = 60
_TIMEOUT = re.compile(r"([0-9]{1,8})([HMSmun])")
_UNITS = {"H": 3600, "M": 60, "S": 1, "m": 1e-3, "u": 1e-6, "n": 1e-9}


def with_proxy(others: ASGIApp | None, options: ProxyOptions) -> ASGIApp:
    proxy = _Proxy(options)
    routes = [
        Route("/substrate/about", proxy.about, methods=["POST"]),
        Route("/substrate/actors/{atespace}/{name}/job/{verb}", proxy.to_actor, methods=["POST"]),
        Route("/{service}/{method}", proxy.to_control, methods=["POST"]),
    ]
    app = guarded(Starlette(routes=routes), options.origins, options.access_token)

    async def dispatch(scope: Scope, receive: Receive, send: Send) -> None:
        chosen = app if others is None or scope["path"].startswith(_PATHS) else others
        await chosen(scope, receive, send)

    return dispatch


class _Proxy:
    def __init__(self, options: ProxyOptions) -> None:
        self._options = options
        self._channel = _channel(options)
        _router_tls(options)  # So that a bad file is reported at the start.

    async def about(self, request: Request) -> Response:
        return JSONResponse({"atespace": self._options.atespace})

    async def to_control(self, request: Request) -> Response:
        content_type = request.headers.get("content-type", "").partition(";")[0]
        if content_type not in (grpc_web.CONTENT_TYPE, "application/grpc-web"):
            return PlainTextResponse(f"The proxy takes {grpc_web.CONTENT_TYPE}.", 415)
        path = request.scope["path"]
        timeout = _seconds(request.headers.get("grpc-timeout", ""))
        try:
            message = grpc_web.read_request(await request.body())
            self._check(path, message)
            reply = await run_in_threadpool(self._call, path, message, timeout)
            body = grpc_web.message_frame(reply) + grpc_web.status_frame(GrpcCode.OK)
        except StatusError as error:
            body = grpc_web.status_frame(error.code, str(error))
        return Response(body, media_type=grpc_web.CONTENT_TYPE)

    def _check(self, path: str, message: bytes) -> None:
        """A cluster's own authorization is optional, so the proxy keeps to its atespace."""
        if path not in methods():
            raise StatusError(GrpcCode.PERMISSION_DENIED, "The proxy does not pass on this method.")
        try:
            atespaces = set(_atespaces(methods()[path].request.FromString(message)))
        except DecodeError:
            raise StatusError(GrpcCode.INVALID_ARGUMENT, "The request could not be read.") from None
        if atespaces != {self._options.atespace}:
            raise StatusError(GrpcCode.PERMISSION_DENIED, self._confined)

    @property
    def _confined(self) -> str:
        return f"The proxy serves only the atespace {self._options.atespace}."

    def _call(self, path: str, message: bytes, timeout: float) -> bytes:
        metadata = []
        if token_file := self._options.token_file:
            # Read each time, because a projected token is replaced while the proxy runs.
            try:
                metadata.append(("authorization", f"Bearer {token_file.read_text().strip()}"))
            except (OSError, UnicodeError):
                raise StatusError(
                    GrpcCode.UNAUTHENTICATED, "The token file is unreadable."
                ) from None
        call: grpc.UnaryUnaryMultiCallable[bytes, bytes] = self._channel.unary_unary(path)
        try:
            return call(message, timeout=timeout, metadata=tuple(metadata))
        except grpc.RpcError as error:
            code, cause = GrpcCode[error.code().name], error.details() or ""
            if code is GrpcCode.PERMISSION_DENIED:
                cause = (
                    "The proxy's identity needs the role editor in the access policy of the"
                    f" atespace {self._options.atespace}. The cluster said: {cause}"
                )
            raise StatusError(code, cause) from None

    async def to_actor(self, request: Request) -> Response:
        atespace, name, verb = (request.path_params[part] for part in ("atespace", "name", "verb"))
        if atespace != self._options.atespace:
            return PlainTextResponse(self._confined, 403)
        if not is_name(name) or verb not in list(Verb):
            return PlainTextResponse("There is no such actor or request.", 404)
        headers = [(b"ate-target-actor", f"{atespace}/{name}".encode())]
        headers += [pair for pair in request.headers.raw if pair[0] == SECRET_HEADER.encode()]
        try:
            reply = await self._ask_router(verb, headers, await request.body())
        except (httpx.HTTPError, ssl.SSLError, TablocError) as error:
            return PlainTextResponse(_router_failure(self._options, error), 502)
        # Whatever an actor calls its reply, it is never to be shown as a page of this origin.
        return PlainTextResponse(
            reply.content, reply.status_code, {"x-content-type-options": "nosniff"}
        )

    async def _ask_router(
        self, verb: str, headers: list[tuple[bytes, bytes]], body: bytes
    ) -> httpx.Response:
        options = self._options
        url = f"{'https' if options.router_has_tls else 'http'}://{options.router}/job/{verb}"
        name = {"sni_hostname": options.router_server_name} if options.router_server_name else {}
        tls = _router_tls(options)
        async with httpx.AsyncClient(verify=tls, trust_env=False, timeout=_JOB_SECONDS) as client:
            return await client.post(url, headers=headers, content=body, extensions=name)


def _router_failure(options: ProxyOptions, error: Exception) -> str:
    """A router that refuses a client only hangs up, so the cause has to be inferred."""
    if isinstance(error, TablocError):
        advice = "Its certificate files cannot be read."
    elif isinstance(error, httpx.TimeoutException):
        advice = "It gave no answer in time."
    elif not options.router_has_tls:
        advice = (
            "It tried plain HTTP. From v0.6, a router takes only TLS on port 443, with a client"
            " certificate: see --substrate-router-cert."
        )
    elif "CERTIFICATE_VERIFY_FAILED" in str(error):
        advice = (
            "The router's certificate was not accepted: see --substrate-router-ca and"
            " --substrate-router-name."
        )
    else:
        advice = (
            "Check its address, and that the SPIFFE ID in --substrate-router-cert is among the"
            " router's --ingress-allowed-spiffe-ids."
        )
    return f"The proxy cannot reach the cluster's router. {advice}"


def _router_tls(options: ProxyOptions) -> ssl.SSLContext:
    """Made for each call, because a pod's certificate is replaced while the proxy runs."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    for path, load in (
        (options.router_ca_file or options.ca_file, context.load_verify_locations),
        (options.router_identity_file, context.load_cert_chain),
    ):
        try:
            if path:
                load(path)
        except OSError as error:
            raise TablocError(f"{path} cannot be used for TLS: {error.strerror}.") from None
    return context


def _channel(options: ProxyOptions) -> grpc.Channel:
    settings: list[tuple[str, Any]] = [
        ("grpc.enable_http_proxy", 0),
        ("grpc.max_reconnect_backoff_ms", 2000),
    ]
    if options.plaintext:
        return grpc.insecure_channel(options.control, settings)
    if options.server_name:
        settings.append(("grpc.ssl_target_name_override", options.server_name))
    authority = _read(options.ca_file) if options.ca_file else None
    return grpc.secure_channel(options.control, grpc.ssl_channel_credentials(authority), settings)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise TablocError(f"{path}: {error.strerror}.") from None


def _atespaces(message: Any) -> Iterator[str]:
    if "atespace" in message.DESCRIPTOR.fields_by_name:
        yield message.atespace
    for field, value in message.ListFields():
        if field.message_type:
            for part in value if field.is_repeated else [value]:
                yield from _atespaces(part)


def _seconds(header: str) -> float:
    match = _TIMEOUT.fullmatch(header)
    return min(int(match[1]) * _UNITS[match[2]], _LONGEST_SECONDS) if match else _LONGEST_SECONDS
