"""The pull request's branch. Commits are only ever added to it, until it has been merged."""

import asyncio
import tempfile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tabloc.errors import TablocError
from tabloc.hosts.cli.opening import default_store, load_config, project_at, settings_of
from tabloc.hosts.github.git import BOT, Git
from tabloc.hosts.native.folder import DiskFolder
from tabloc.project.configuring import configure
from tabloc.repository.folder import LOCK
from tabloc.repository.reading import read_repository

_TRAILER = "Tabloc-Run"


class Spent(NamedTuple):
    texts: int = 0
    cost: float = 0.0
    unpriced_calls: int = 0


class Branch:
    def __init__(self, git: Git, name: str, base: str) -> None:
        if name == base or not git.succeeds("check-ref-format", f"refs/heads/{name}"):
            raise TablocError(f"{name!r} cannot be the branch of a pull request into {base}.")
        self._git, self.name, self.base = git, name, base
        self._ref = f"refs/heads/{name}"
        listed = (line.split("\t") for line in git("ls-remote", "origin", self._ref).splitlines())
        self.tip = next((commit for commit, ref in listed if ref == self._ref), "")
        self._start = self._lease = ""
        self._needs_push = False

    def take_up(self, *, was_merged: bool) -> None:
        """Brings the checkout to the newest base, with all that the branch holds."""
        git = self._git
        git("checkout", "--quiet", "--detach")
        is_wanted = self.tip and not was_merged
        is_shallow = git("rev-parse", "--is-shallow-repository") == "true"
        # A run may have waited its turn while the last pull request was merged.
        newest = self._fetch(f"refs/heads/{self.base}", whole=bool(is_wanted and is_shallow))
        git("merge", "--quiet", "--no-edit", newest)
        self._start = git("rev-parse", "HEAD")
        if is_wanted:
            self.tip = self._fetch(self._ref)
            self._merge()
        else:
            self._lease = self.tip

    def _fetch(self, ref: str, *, whole: bool = False) -> str:
        depth = ["--unshallow"] if whole else []
        self._git("fetch", "--no-tags", "--no-recurse-submodules", *depth, "origin", ref)
        return self._git("rev-parse", "FETCH_HEAD")

    def _merge(self) -> None:
        git = self._git
        changed = ("diff", "--name-only", "--no-renames")
        in_both = git.paths(*changed, f"HEAD...{self.tip}")
        in_both &= git.paths(*changed, f"{self.tip}...HEAD")
        if not in_both:
            git("merge", "--quiet", "-m", f"Merge {self.base} into {self.name}", self.tip)
            return
        # Tabloc reads both sides of a conflict in the lock, and writes it afresh.
        locks = {path for path in in_both if PurePosixPath(path).name == LOCK}
        # Even a clean merge of lines could put a machine's text beside a person's for one key.
        # So the base's file is taken, and the run fills it again from the database.
        refilled = in_both - locks - self._changed_by_people()
        if refilled:
            self._learn_texts()
        git.succeeds("merge", "--no-commit", "--no-ff", self.tip)
        if not git.succeeds("rev-parse", "--verify", "MERGE_HEAD"):
            raise TablocError(f"Cannot merge {self.name}. Commit what earlier steps have changed.")
        if stuck := git.paths("diff", "--name-only", "--diff-filter=U") - locks - refilled:
            git("merge", "--abort")
            raise TablocError(
                f"People changed {', '.join(sorted(stuck))} both on {self.name} and on {self.base}."
                " Resolve the conflict in the pull request, and run again. Nothing was sent."
            )
        git.on_paths("add", paths=locks & git.paths("ls-files"))
        git.on_paths("rm", "--force", "--ignore-unmatch", paths=refilled)
        in_base = git.paths("ls-tree", "-r", "--name-only", "HEAD")
        git.on_paths("checkout", "HEAD", paths=refilled & in_base)
        git("commit", "--quiet", "-m", f"Merge {self.base} into {self.name}")
        self._needs_push = True

    def _changed_by_people(self) -> set[str]:
        paths: set[str] = set()
        for line in self._git("log", "--format=%H %ae %ce", f"HEAD..{self.tip}").splitlines():
            commit, *emails = line.split(" ")
            if set(emails) != {BOT}:
                listing = ("-r", "-c", "--name-only", "--no-commit-id", commit)
                paths |= self._git.paths("diff-tree", *listing)
        return paths

    def _learn_texts(self) -> None:
        """The cache may be gone, and then only the branch has what was paid for."""
        with tempfile.TemporaryDirectory() as folder:
            self._git("worktree", "add", "--detach", folder, self.tip)
            try:
                asyncio.run(_read_into_store(Path(folder, self._git.prefix)))
            finally:
                self._git("worktree", "remove", "--force", folder)

    def commit(self, paths: list[str], spent: Spent) -> None:
        """Only what Tabloc wrote; other steps may have left files too."""
        git = self._git
        changed = git.paths("ls-files", "--modified", "--others", "--exclude-standard")
        if written := changed & {git.prefix + path for path in paths}:
            git.on_paths("add", paths=written)
            message = f"Update translations\n\n{_TRAILER}: {' '.join(map(str, spent))}"
            git.on_paths("commit", "--quiet", "--only", "-m", message, paths=written)
            self._needs_push = True

    def has_changes(self) -> bool:
        return not self._git.succeeds("diff", "--quiet", self._start, "HEAD")

    def push(self) -> None:
        if not self._needs_push:
            return
        # Only the very commit that was merged is replaced, never one that came after it.
        lease = [f"--force-with-lease={self._ref}:{self._lease}"] if self._lease else []
        try:
            self._git("push", *lease, "origin", f"HEAD:{self._ref}")
        except TablocError as error:
            raise TablocError(
                f"{error}\nIf somebody pushed to {self.name} meanwhile, run again: the results are"
                " cached. Otherwise give the job the permission `contents: write`."
            ) from None

    def spent(self) -> Spent:
        """By all the runs whose commits the base lacks."""
        trailers = f"--format=%(trailers:key={_TRAILER},valueonly)"
        own = ("--fixed-strings", f"--author={BOT}")
        lines = self._git("log", trailers, *own, f"{self._start}..HEAD").splitlines()
        runs = [line.split() for line in lines if line]
        return Spent(
            sum(int(texts) for texts, _, _ in runs),
            sum(float(cost) for _, cost, _ in runs),
            sum(int(unpriced) for _, _, unpriced in runs),
        )


async def _read_into_store(root: Path) -> None:
    config = await load_config(root)
    async with project_at(root, default_store(Path.cwd())) as project:
        await configure(project, **settings_of(config))
        await read_repository(project, DiskFolder(root), config)
