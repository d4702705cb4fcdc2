"""Joins the adapter to the backend. Importing this imports protobuf."""

from tabloc.hosts.substrate.adapter import SubstrateClient
from tabloc.remote.backend import ActorBackend
from tabloc.remote.jobs import ClusterConnection
from tabloc.remote.proxy import Proxy


def link_through(proxy: Proxy) -> ClusterConnection:
    client = SubstrateClient(proxy)
    return ClusterConnection(proxy, ActorBackend(client, client))
