"""The Hatch build hook that puts the generated data and the built site into the wheel."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# Each script that writes a data file into the package, and the package that it reads.
_DATA = {
    "tooling.cldr": "babel",
    "tooling.prices": "genai-prices",
    "tooling.protos": "grpcio-tools",
}
# The site needs Node.js and most of the build's time, and only `serve` and `build` use it.
# pre-commit sets its variable itself: a hook has no way to set one for its install.
_WANTS_SITE = not (os.environ.get("TABLOC_NO_SITE") or os.environ.get("PRE_COMMIT"))


class SiteHook(BuildHookInterface):  # type: ignore[type-arg]
    def dependencies(self) -> list[str]:
        """The build copies the tab's libraries, and its data, out of its own environment."""
        wanted = [*_DATA.values(), "protobuf"]
        data = [pin for pin in self._pins("dev.txt") if pin.partition("==")[0] in wanted]
        return [*self._pins("tab.txt"), *data, "pip"] if _WANTS_SITE else data

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install serves from the checkout, where `make site` builds.
        modules = [*_DATA, "tooling.site"] if _WANTS_SITE and version != "editable" else [*_DATA]
        for module in modules:
            subprocess.run([sys.executable, "-m", module], cwd=self.root, check=True)

    def _pins(self, name: str) -> list[str]:
        lines = Path(self.root, "requirements", name).read_text(encoding="utf-8").splitlines()
        return [line for line in lines if line and not line.startswith("#")]
