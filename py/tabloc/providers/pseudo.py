"""The pseudo-translation provider. It makes no calls: a tool does its work."""

from tabloc.providers.base import Limits, Provider


class PseudoProvider(Provider):
    id = "pseudo"
    label = "Pseudo-translation"
    limits = Limits(items=1000, tokens=100_000, concurrency=1)
    base_url = ""
    needs_key = False

    def recipe(self) -> dict[str, str]:
        return {}
