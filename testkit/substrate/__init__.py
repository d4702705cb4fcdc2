"""A stand-in for agent-substrate: its Control service, router, egress gateway and sandboxes.

It is written from a reading of substrate's source, and shares no code or .proto with the adapter.
"""

from testkit.substrate.cluster import ATESPACE, PROVIDER_HOST, TEMPLATE, StandIn

__all__ = ["ATESPACE", "PROVIDER_HOST", "TEMPLATE", "StandIn"]
