"""What a step of GitHub Actions can do: run Tabloc, write to the log, and leave outputs."""

import json
import os
import secrets
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tabloc.hosts.cli.terminal import say


class CommandResult(NamedTuple):
    status: int
    report: dict[str, Any]
    """The command's JSON; empty if it ended without any."""
    messages: str


def run_tabloc(command: str, arguments: Sequence[str] = ()) -> CommandResult:
    line = [sys.executable, "-P", "-m", "tabloc", command, "--json", *arguments]
    with subprocess.Popen(
        line,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as child:
        try:
            output, messages = child.communicate()
        except KeyboardInterrupt:
            # A cancelled job signals only this process. The child saves the answers on their way,
            # until the runner insists: nothing may write to the database while it is cached.
            signal.signal(signal.SIGTERM, lambda *_: child.kill())
            child.terminate()
            log(child.communicate()[1])
            raise
    log(messages)
    report = json.loads(output) if output.startswith("{") else {}
    return CommandResult(child.returncode, report, messages.strip())


def log(text: str) -> None:
    """The runner would obey a line of users' text that looks like one of its commands."""
    if text.strip():
        token = secrets.token_hex(16)
        say(f"::stop-commands::{token}\n{text.rstrip()}\n::{token}::")


def set_output(name: str, value: str) -> None:
    _append("GITHUB_OUTPUT", f"{name}={value}")


def add_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown)


def _append(variable: str, text: str) -> None:
    with Path(os.environ[variable]).open("a", encoding="utf-8", errors="replace") as file:
        file.write(f"{text}\n")
