"""Compile the substrate adapter's .proto files into the descriptors that it loads."""

import sys

from grpc_tools import protoc  # type: ignore[import-untyped]

from tooling.node import ROOT

FOLDER = ROOT / "py" / "tabloc" / "hosts" / "substrate"

if __name__ == "__main__":
    out = f"--descriptor_set_out={FOLDER / 'control.binpb'}"
    arguments = [f"-I{FOLDER}", out, "--include_imports", "v0.proto", "v1.proto"]
    sys.exit(protoc.main(["protoc", *arguments]))
