"""A transport straight into the provider's stand-in, so that a test decides when it answers."""

import asyncio
import json
from urllib.parse import urlsplit

from tabloc.providers.http import HttpResponse
from tabloc.translator.transport import TransportError, Unreached
from testkit.providers import Call

PREFIX = "/v1"


class HeldLine:
    def __init__(self, server):
        self._server = server
        self.calls = []
        """Each with its host, from the moment that it is sent."""
        self.waiting = []

    async def send(self, request, timeout):
        url = urlsplit(request.url)
        headers = {name.lower(): value for name, value in request.headers.items()}
        call = Call("ollama", url.path.removeprefix(PREFIX), {}, headers, request.body)
        answer = self._server.respond(request.method, call)
        self.calls.append((url.hostname, call))
        turn = asyncio.get_running_loop().create_future()
        self.waiting.append(turn)
        await turn
        if answer is None:
            raise TransportError(Unreached.DROPPED)
        body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        return HttpResponse(answer.status, body)

    def answer_one(self):
        self.waiting.pop(0).set_result(None)
