"""The Action's two commands."""

import os
import shlex
import signal
import sys
from pathlib import Path

from tabloc.errors import TablocError
from tabloc.hosts.cli.annotations import annotation
from tabloc.hosts.cli.terminal import Exit, say
from tabloc.hosts.github import summary
from tabloc.hosts.github.branch import Branch, Spent
from tabloc.hosts.github.git import Git
from tabloc.hosts.github.pulls import PullRequests
from tabloc.hosts.github.runner import add_summary, run_tabloc, set_output
from tabloc.repository.folder import CONFIG, LOCK


def check(arguments: list[str], *, frozen: bool) -> int:
    checked = run_tabloc("check", arguments)
    for error in checked.report.get("unreadable", ()):
        say(annotation("error", error["cause"], error["file"], error["line"]))
    for each in summary.worst_first(checked.report):
        message = f"{each['message']} ({each['locale']}: {summary.one_line(each['source'])})"
        say(annotation(each["severity"], message, each["file"], each["line"], each["check"]))
    add_summary(summary.of_check(checked))
    if frozen and (status := run_tabloc("status", ["--frozen"])).status:
        say(annotation("error", "Translations are missing or outdated. Run `tabloc translate`."))
        add_summary(summary.of_status(status))
        return checked.status or status.status
    return checked.status


def translate(arguments: list[str], token: str) -> int:
    ref = os.environ["GITHUB_REF"]
    if not ref.startswith("refs/heads/") or os.environ.get("GITHUB_HEAD_REF"):
        raise TablocError("`translate` runs on a branch, not on a pull request or a tag.")
    if not Path(CONFIG).exists():
        raise TablocError(f"There is no {CONFIG} here. Set working-directory to its folder.")
    base = ref.removeprefix("refs/heads/")
    git = Git(os.environ["GITHUB_SERVER_URL"], token)
    usual = "-".join([f"tabloc/{base}", *git.prefix.replace("/", " ").split()])
    branch = Branch(git, os.environ["INPUT_BRANCH"] or usual, base)
    api, repository = os.environ["GITHUB_API_URL"], os.environ["GITHUB_REPOSITORY"]
    pulls = PullRequests(api, repository, token, branch.name, base)
    branch.take_up(was_merged=pulls.has_merged(branch.tip))

    run = run_tabloc("translate", arguments)
    if "files" not in (report := run.report):
        add_summary(summary.of_failure(run))
        return run.status
    spent = Spent(report["translated"], report["cost"] or 0.0, report["unpriced_calls"])
    branch.commit([LOCK, *(file["path"] for file in report["files"])], spent)
    text = f"{summary.of_run(run, branch.spent())}\n\n{summary.of_check(run_tabloc('check'))}"
    add_summary(text)
    branch.push()
    if address := pulls.describe(text, has_changes=branch.has_changes()):
        set_output("pull-request", address)
        say(address)
    if run.status:
        say(annotation("error", "Not everything was translated. The summary says why."))
    return run.status


def main() -> int:
    token = os.environ.pop("INPUT_TOKEN")
    command, frozen = os.environ["INPUT_COMMAND"], os.environ["INPUT_FROZEN"].lower()
    if command not in ("check", "translate"):
        raise TablocError(f"`command` is check or translate, not {command!r}.")
    if frozen not in ("true", "false"):
        raise TablocError(f"`frozen` is true or false, not {frozen!r}.")
    try:
        arguments = shlex.split(os.environ["INPUT_ARGUMENTS"])
    except ValueError as error:
        raise TablocError(f"`arguments` cannot be read: {error}.") from None
    if command == "check":
        return check(arguments, frozen=frozen == "true")
    return translate(arguments, token)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell may have turned it off.
    try:
        sys.exit(main())
    except TablocError as error:
        say(annotation("error", str(error)))
        sys.exit(Exit.BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(Exit.INTERRUPTED)
