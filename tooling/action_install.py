"""The GitHub Action's first step: installs the command line, in an environment of its own."""

import os
import subprocess
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def main() -> None:
    folder = Path(os.environ["RUNNER_TEMP"], "tabloc")
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    venv.create(folder, clear=True, with_pip=True, symlinks=os.name != "nt")
    plugins = filter(None, map(str.strip, os.environ.get("INPUT_PLUGINS", "").splitlines()))
    pins = ["--constraint", str(ROOT / "requirements/dev.txt")]
    subprocess.run(
        [str(python), "-P", "-m", "pip", "install", "--quiet", *pins, "--", str(ROOT), *plugins],
        env=os.environ | {"TABLOC_NO_SITE": "1"},
        check=True,
    )
    with Path(os.environ["GITHUB_OUTPUT"]).open("a", encoding="utf-8") as outputs:
        outputs.write(f"python={python}\n")


if __name__ == "__main__":
    main()
