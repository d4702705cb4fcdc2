"""Joins the adapter to the backend. Importing this imports protobuf."""

from tabloc.hosts.substrate.adapter import SubstrateClient
from tabloc.remote.backend import ActorBackend
from tabloc.remote.jobs import Link
from tabloc.remote.proxy import Proxy


def link_through(proxy: Proxy) -> Link:
    client = SubstrateClient(proxy)
    return Link(proxy, ActorBackend(client, client))
