"""Each version's messages, as tables of field numbers, and protobuf's encoding of dictionaries.

Written by hand so that a wrong number in the adapter's .proto files cannot be wrong here too.
"""

VERSIONS = ("v0.5", "v0.6", "v1")


class UnknownField(Exception):
    pass


# A field is (name, type). A type is str, int, a message, a list of one of those, or the names of
# an enum's values by number.
def _enum(*names):
    return tuple(enumerate(names, 1))


_REF = {1: ("atespace", str), 2: ("name", str)}
_META = {**_REF, 3: ("uid", str), 4: ("version", int), 5: ("create_time", {1: ("seconds", int)})}
_SNAPSHOT = {
    1: ("uuid", str),
    2: ("generation", int),
    3: ("owner", _enum("ACTOR", "TAG")),
    4: ("fidelity", _enum("VOLUMES", "ROOTFS", "MEMORY")),
    7: (
        "durable_snapshot",
        {1: ("status", _enum("PENDING", "COMPLETED")), 2: ("object", {1: ("snapshot_uri", str)})},
    ),
}
_TAG = {
    1: ("metadata", _META),
    2: ("status", {1: ("snapshot", _SNAPSHOT)}),
    3: ("scope", _enum("ATESPACE", "PUBLISHED")),
    4: ("source_actor", _REF),
}
_GUARD = {1: ("version", int), 2: ("uid", str)}
_DESTINATION = {1: ("hostnames", [str]), 2: ("ports", {2: ("numbers", [int])})}
_RULE = {
    1: ("http", _DESTINATION),
    2: ("https", _DESTINATION),
    3: ("tls_passthrough", _DESTINATION),
}
_POLICY = {1: ("metadata", _META), 2: ("rules", [_RULE])}
_ON_ACTOR = {1: ("actor", _REF)}


def service(version):
    return "substrate.ateapi.v1.Control" if version == "v1" else "ateapi.Control"


def rpcs(version):
    """Each method's request and reply."""
    is_v1 = version == "v1"
    states = _enum("RESUMING", "RUNNING", "SUSPENDING", "SUSPENDED")
    states += tuple(enumerate(("CRASHED", "DELETING", "REVERTING"), 5 if is_v1 else 7))
    crash, snapshots, last = (4, 6, 7) if is_v1 else (9, 11, 12)
    status = {
        1: ("state", states),
        2: ("worker_assignment", {3: ("worker_pod", str)}),
        crash: ("crash", {1: ("message", str)}),
        snapshots: ("snapshots", [_SNAPSHOT]),
        last: ("last_assigned_generation", int),
    }
    template, tag, its_status = (2, 4, 5) if is_v1 else (4, 6, 7)
    actor = {
        1: ("metadata", _META),
        template: ("actor_template", _REF),
        tag: ("source_tag", _REF),
        its_status: ("status", status),
    }
    mode = {2: ("options", {1: ("mode", _enum("SYNCHRONOUS", "ASYNCHRONOUS"))})}
    delete = {2: ("options", _GUARD)} if is_v1 else {2: ("any_state", int), 3: ("options", _GUARD)}
    return {
        "CreateActor": ({1: ("actor", actor)}, actor),
        "GetActor": (_ON_ACTOR, actor),
        "ResumeActor": (_ON_ACTOR, {1: ("actor", actor), 2: ("resumed", int)}),
        "SuspendActor": (_ON_ACTOR | ({} if version == "v0.5" else mode), {1: ("actor", actor)}),
        "RevertActor": (_ON_ACTOR, {1: ("actor", actor)}),
        "DeleteActor": (_ON_ACTOR | delete, actor),
        "CreateTag": ({1: ("tag", _TAG)}, _TAG),
        "DeleteTag": ({1: ("tag", _REF), 2: ("options", _GUARD)}, _TAG),
        "CreateActorEgressPolicy": (_ON_ACTOR | {2: ("egress_policy", _POLICY)}, _POLICY),
        "ListActors": ({1: ("atespace", str)}, {1: ("actors", [actor])}),
    }


def encode(message, values):
    data = b""
    for number, (name, kind) in message.items():
        if name in values:
            many = isinstance(kind, list)
            for value in values[name] if many else [values[name]]:
                data += _field(number, kind[0] if many else kind, value)
    return data


def _field(number, kind, value):
    if isinstance(kind, tuple):
        kind, value = int, next(n for n, name in kind if name == value)
    if kind is int:
        return _varint(number << 3) + _varint(int(value))
    content = value.encode() if kind is str else encode(kind, value)
    return _varint(number << 3 | 2) + _varint(len(content)) + content


def _varint(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)


def decode(message, data):
    """Raises `UnknownField`, at any depth."""
    values, rest = {}, iter(data)
    for key in _varints(rest):
        number, is_sized = key >> 3, key & 7 == 2
        name, kind = message.get(number, ("", None))
        many = isinstance(kind, list)
        kind = kind[0] if many else kind
        is_number = kind is int or isinstance(kind, tuple)
        # Protobuf also files a known number with the wrong wire type under unknown fields.
        if not name or (is_sized == is_number and not many):
            raise UnknownField(f"unknown field with protobuf tag {number}")
        value = next(_varints(rest))
        if is_sized:
            content = bytes(next(rest) for _ in range(value))
            if is_number:
                values.setdefault(name, []).extend(_varints(iter(content)))
                continue
            value = content.decode() if kind is str else decode(kind, content)
        elif kind is not int:
            value = dict(kind)[value]
        values[name] = [*values.get(name, []), value] if many else value
    return values


def _varints(stream):
    value = shift = 0
    for byte in stream:
        value |= (byte & 127) << shift
        shift += 7
        if byte < 128:
            yield value
            value = shift = 0
