"""Running git in the checkout."""

import os
import subprocess
from base64 import b64encode

from tabloc.errors import TablocError

BOT = "41898282+github-actions[bot]@users.noreply.github.com"


class Git:
    """It works from the top of the checkout, so every path is relative to that."""

    def __init__(self, server: str, token: str) -> None:
        header = f"http.{server}/.extraheader"
        credentials = b64encode(f"x-access-token:{token}".encode()).decode()
        settings = [
            (header, ""),  # Drops the token that actions/checkout left.
            (header, f"AUTHORIZATION: basic {credentials}"),
            ("core.hooksPath", os.devnull),
            ("commit.gpgSign", "false"),
        ]
        self._environment = os.environ | {"GIT_LITERAL_PATHSPECS": "1", "GIT_TERMINAL_PROMPT": "0"}
        first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
        for number, (key, value) in enumerate(settings, first):
            self._environment[f"GIT_CONFIG_KEY_{number}"] = key
            self._environment[f"GIT_CONFIG_VALUE_{number}"] = value
        self._environment["GIT_CONFIG_COUNT"] = str(first + len(settings))
        for role in ("AUTHOR", "COMMITTER"):
            self._environment[f"GIT_{role}_NAME"] = "github-actions[bot]"
            self._environment[f"GIT_{role}_EMAIL"] = BOT
        self._top = "."
        self.prefix = self("rev-parse", "--show-prefix")
        """The way from the top to the working directory: empty, or ending in a slash."""
        self._top = self("rev-parse", "--show-toplevel")

    def __call__(self, *arguments: str, given: str = "") -> str:
        ran = self._run(arguments, given)
        if ran.returncode:
            raise TablocError(f"git {arguments[0]} failed: {(ran.stderr or ran.stdout).strip()}")
        return ran.stdout.removesuffix("\n")

    def succeeds(self, *arguments: str) -> bool:
        return self._run(arguments, "").returncode == 0

    def paths(self, command: str, *arguments: str) -> set[str]:
        return set(self(command, "-z", *arguments).split("\0")) - {""}

    def on_paths(self, *arguments: str, paths: set[str]) -> None:
        if paths:  # Without any, git would take them all.
            self(
                *arguments, "--pathspec-from-file=-", "--pathspec-file-nul", given="\0".join(paths)
            )

    def _run(self, arguments: tuple[str, ...], given: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["git", *arguments],
            cwd=self._top,
            env=self._environment,
            input=given,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
        )
