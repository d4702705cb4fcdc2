"""The stand-in as a whole: a real gRPC server in front of `Control`, and ways to make it fail."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

import grpc

from tabloc.hosts.server import ProxyOptions
from tabloc.hosts.server.proxy import with_proxy
from testkit.sites import AppServer
from testkit.substrate import wire
from testkit.substrate.certificates import PROXY_ID, ROUTER_NAME, Signer
from testkit.substrate.control import Control, Refusal
from testkit.substrate.network import Gateway, Router
from testkit.substrate.sandbox import Sandbox

ATESPACE = "team"
TEMPLATE = "tabloc-worker"
PROVIDER_HOST = "models.cluster.test:8000"
"""Only the gateway knows it. Nothing ever looks the name up."""


class StandIn:
    """Use it as a context manager."""

    def __init__(self, folder, version="v0.5", *, workers=True, tls=None, router_tls=None):
        self.folder = folder
        self.calls = []
        """The method and request of each call that got as far as its handler."""
        self.refused = []
        """The method of each call that had an unknown field."""
        self.token = None
        """If set, the only bearer token that is accepted."""
        self.role = "editor"
        """What the atespace's access policy grants the caller. Only v1 enforces it."""
        self._is_v1 = version == "v1"
        self.control = Control(version, ATESPACE, TEMPLATE, folder / "snapshots", self._sandbox)
        self.actors, self.tags = self.control.actors, self.control.tags
        self._has_workers = workers
        self._hooks = []
        self._stack = ExitStack()
        self._to_router = {}
        if self._is_v1 and not router_tls:
            self.signer = Signer(folder / "certificates")
            self.router = Router(self.control, self.signer.router_tls())
            self.router.allowed = {PROXY_ID}
            self._to_router = {
                "router_ca_file": self.signer.ca_file,
                "router_server_name": ROUTER_NAME,
                "router_identity_file": self.signer.pod_file(PROXY_ID),
            }
        else:
            self.router = Router(self.control, router_tls)
        self.gateway = Gateway(self.control)
        handlers = {
            method: grpc.unary_unary_rpc_method_handler(partial(self._serve, method, *messages))
            for method, messages in wire.rpcs(version).items()
        }
        generic = grpc.method_handlers_generic_handler(wire.service(version), handlers)
        self._server = grpc.server(ThreadPoolExecutor(8), [generic])
        if tls:
            self.address = f"127.0.0.1:{self._server.add_secure_port('127.0.0.1:0', tls)}"
        else:
            self.address = f"127.0.0.1:{self._server.add_insecure_port('127.0.0.1:0')}"

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *_):
        self._server.stop(0).wait()
        for actor in list(self.actors.values()):
            actor.sandbox.kill()
        self._stack.close()
        self.router.stop()
        self.gateway.stop()

    def proxy_options(self, **others):
        return ProxyOptions(
            self.address,
            self.router.address,
            ATESPACE,
            **{"plaintext": True, **self._to_router, **others},
        )

    def serve_proxy(self, site=None, **options):
        """Start Tabloc's own proxy to this cluster, beside the app if `site` is one."""
        server = AppServer(with_proxy(site, self.proxy_options(**options)))
        self._stack.callback(server.stop)
        return server.url.rstrip("/")

    def provider_url(self, server, provider="openai"):
        """Put a `ProviderServer` behind the gateway, and return its base URL in the cluster."""
        self.gateway.routes[PROVIDER_HOST] = server.port
        return server.base_url(provider).replace(server.origin, f"http://{PROVIDER_HOST}")

    def ref(self, name):
        return {"atespace": ATESPACE, "name": name}

    def methods(self):
        return [method for method, _ in self.calls]

    def on(self, method, act, *, after=False, skip=0, times=1):
        """Call `act` before the handler, or after it, once `skip` calls have gone by."""
        self._hooks.append([method, after, act, skip, times])

    def fail(self, method, code, **when):
        """With `after`, the call takes effect and only its reply is lost."""

        def refuse():
            raise Refusal(grpc.StatusCode[code], "a fault")

        self.on(method, refuse, **when)

    def _sandbox(self, name, uid):
        gateway = self.gateway.url_for(name)
        return Sandbox(self.folder / "volumes" / uid, gateway, is_empty=not self._has_workers)

    def _serve(self, method, request_type, reply_type, data, context):
        given = dict(context.invocation_metadata()).get("authorization")
        if self.token and given != f"Bearer {self.token}":
            context.abort(grpc.StatusCode.UNAUTHENTICATED, "bad token")
        try:
            request = wire.decode(request_type, data)
        except wire.UnknownField as error:
            self.refused.append(method)
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, str(error))
        roles = ("owner", "editor", "viewer") if method == "GetActor" else ("owner", "editor")
        if self._is_v1 and self.role not in roles:
            context.abort(grpc.StatusCode.PERMISSION_DENIED, f"user:proxy may not call {method}")
        self.calls.append((method, request))
        try:
            self._run_hooks(method, after=False)
            reply = getattr(self.control, method)(**request)
            self._run_hooks(method, after=True)
        except Refusal as refusal:
            context.abort(refusal.code, str(refusal))
        return wire.encode(reply_type, reply)

    def _run_hooks(self, method, after):
        for hook in self._hooks:
            if hook[:2] == [method, after]:
                hook[3] -= 1
                if -hook[4] <= hook[3] < 0:
                    hook[2]()
