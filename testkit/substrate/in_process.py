import httpx

from tabloc.hosts.server.proxy import with_proxy
from tabloc.providers.http import HttpResponse


class InProcessTransport:
    """A transport that hands each request to the proxy in this process, which is quick to start.

    From the proxy to the stand-in it is real gRPC.
    """

    def __init__(self, cluster, **options):
        app = with_proxy(None, cluster.proxy_options(**options))
        self.http = httpx.AsyncClient(
            transport=httpx.ASGITransport(app), base_url="http://127.0.0.1", trust_env=False
        )

    async def send(self, request, timeout):
        reply = await self.http.post(request.url, headers=request.headers, content=request.body)
        return HttpResponse(reply.status_code, reply.content, dict(reply.headers))
