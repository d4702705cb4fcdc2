"""Local stand-ins for the translation providers, written from their documentation."""

from e2e.servers.failures import FAILURES
from e2e.servers.mischief import MISCHIEF
from e2e.servers.server import ProviderServer
from e2e.servers.translation import translated
from e2e.servers.wire import Call

__all__ = ["FAILURES", "MISCHIEF", "Call", "ProviderServer", "translated"]
