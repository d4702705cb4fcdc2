"""Local stand-ins for the translation providers, written from their documentation."""

from testkit.providers.failures import FAILURES
from testkit.providers.mischief import MISCHIEF
from testkit.providers.server import ProviderServer
from testkit.providers.translation import translated
from testkit.providers.wire import Call

__all__ = ["FAILURES", "MISCHIEF", "Call", "ProviderServer", "translated"]
