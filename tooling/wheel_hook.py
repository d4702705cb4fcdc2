"""The Hatch build hook that puts the language data and the built site into the wheel."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class SiteHook(BuildHookInterface):  # type: ignore[type-arg]
    def dependencies(self) -> list[str]:
        """The build copies the tab's libraries, and Babel's data, out of its own environment."""
        pins = self._pins("tab.txt")
        return pins + [pin for pin in self._pins("dev.txt") if pin.startswith("babel==")]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install serves from the checkout, where `make site` builds.
        modules = ["tooling.cldr"] if version == "editable" else ["tooling.cldr", "tooling.site"]
        for module in modules:
            subprocess.run([sys.executable, "-m", module], cwd=self.root, check=True)

    def _pins(self, name: str) -> list[str]:
        lines = Path(self.root, "requirements", name).read_text(encoding="utf-8").splitlines()
        return [line for line in lines if line and not line.startswith("#")]
