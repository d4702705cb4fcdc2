"""One HTTP exchange whose reply is cut off at a size, for the transport and the relay."""

import zlib
from contextlib import aclosing

import httpx

from tabloc.providers.http import HttpResponse
from tabloc.translator import transport
from tabloc.translator.transport import TransportError, Unreached

_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32


async def exchange(client: httpx.AsyncClient, request: httpx.Request) -> HttpResponse:
    """It sets no limit of time."""
    try:
        async with aclosing(await client.send(request, stream=True)) as response:
            if response.has_redirect_location:
                raise TransportError(Unreached.REDIRECT)
            return HttpResponse(response.status_code, await _body(response), dict(response.headers))
    except (httpx.ConnectError, httpx.ProxyError, httpx.UnsupportedProtocol):
        raise TransportError(Unreached.NO_CONNECTION) from None
    except (httpx.HTTPError, zlib.error):
        raise TransportError(Unreached.DROPPED) from None


async def _body(response: httpx.Response) -> bytes:
    # httpx would unpack a whole chunk at once, however much it holds.
    is_packed = response.headers.get("content-encoding", "").lower() in ("gzip", "deflate")
    unpacker, body, received = zlib.decompressobj(_GZIP_OR_ZLIB), bytearray(), 0
    most = transport.MAX_REPLY_BYTES
    async for chunk in response.aiter_raw():
        received += len(chunk)
        body += unpacker.decompress(chunk, most + 1 - len(body)) if is_packed else chunk
        if max(len(body), received) > most:
            raise TransportError(Unreached.TOO_LARGE)
    return bytes(body)
