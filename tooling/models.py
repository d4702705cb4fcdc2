"""Make the models and programs that `make test-models` runs, once, outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tooling.node import ROOT

FOLDER = Path(os.environ.get("TABLOC_MODELS") or Path.home() / ".cache" / "tabloc-models")
PYTHON = FOLDER / "venv" / "bin" / "python"
T5 = FOLDER / "t5-small"
SMOLLM = FOLDER / "smollm2-135m"
_LLAMA = FOLDER / "llama.cpp"
_REQUIREMENTS = ROOT / "requirements" / "models.txt"
_CONVERTERS = {T5: "t5_onnx.py", SMOLLM: "smollm_gguf.py"}


def find_llama_server() -> str | None:
    return shutil.which("llama-server") or shutil.which("llama-server", path=_LLAMA / "bin")


def prepare() -> None:
    if not find_llama_server():
        if not shutil.which("micromamba"):
            raise SystemExit("Put llama.cpp's llama-server on PATH, or micromamba to install it.")
        _run("micromamba", "create", "-qy", "-p", _LLAMA, "-c", "conda-forge", "llama.cpp=*=cpu*")
    _install_converters()
    for folder, script in _CONVERTERS.items():
        if not folder.exists():
            unfinished = folder.with_name(f"{folder.name}.part")
            shutil.rmtree(unfinished, ignore_errors=True)
            _run(PYTHON, ROOT / "e2e" / "models" / "prepare" / script, unfinished)
            unfinished.rename(folder)


def _install_converters() -> None:
    installed = FOLDER / "venv" / _REQUIREMENTS.name
    if not installed.exists() or installed.read_bytes() != _REQUIREMENTS.read_bytes():
        _run(sys.executable, "-m", "venv", FOLDER / "venv")
        _run(PYTHON, "-m", "pip", "install", "--quiet", "-r", _REQUIREMENTS)
        shutil.copyfile(_REQUIREMENTS, installed)


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


if __name__ == "__main__":
    prepare()
