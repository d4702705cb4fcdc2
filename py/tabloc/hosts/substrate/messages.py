"""The methods of the .proto files beside this, from the descriptors that the build compiles."""

import pkgutil
from functools import cache
from typing import Any, NamedTuple

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

V0 = "ateapi.Control"
V1 = "substrate.ateapi.v1.Control"


class Method(NamedTuple):
    request: Any
    reply: Any


@cache
def methods() -> dict[str, Method]:
    """By path."""
    pool = descriptor_pool.DescriptorPool()
    compiled = pkgutil.get_data("tabloc.hosts.substrate", "control.binpb") or b""
    for file in descriptor_pb2.FileDescriptorSet.FromString(compiled).file:
        pool.AddSerializedFile(file.SerializeToString())
    return {
        f"/{service}/{method.name}": Method(
            message_factory.GetMessageClass(method.input_type),
            message_factory.GetMessageClass(method.output_type),
        )
        for service in (V0, V1)
        for method in pool.FindServiceByName(service).methods
    }
