"""A light copy of a repository: its locale files, its manifests and some decoys."""

import random
import re
import subprocess
import tempfile

from tabloc.repository.manifests import is_manifest
from testkit.repository.checkout import Checkout

DECOYS = 300
_NAMES_A_LANGUAGE = re.compile(r"(^|[/._-])(en|de|ru|Base)([_-][A-Z]{2})?[/.]|(^|/)\.gitignore$")


def expression(pattern):
    parts = {"@": r"([A-Za-z]{2,3}(?:[-_+@]\w+)*|b\+[\w+]+)", "**/": "(?:.*/)?", "*": "[^/]*"}
    tokens = re.split(r"(@|\*\*/|\*)", pattern)
    return re.compile("".join(parts.get(token) or re.escape(token) for token in tokens))


def light_copy(repository, origin, root):
    """`origin` is a clone's folder or a URL."""
    if "://" not in origin:
        return _copy(repository, origin, root)
    with tempfile.TemporaryDirectory() as clone:
        _git(clone, "init", "--bare")
        _git(clone, "fetch", "--depth=1", origin, repository.commit)
        return _copy(repository, clone, root)


def _git(clone, *arguments, given=None):
    command = ["git", "-C", clone, *arguments]
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout


def _copy(repository, clone, root):
    listed = _git(clone, "ls-tree", "-rz", repository.commit).decode().split("\0")
    blobs = {line.partition("\t")[2]: line.split()[2] for line in listed if line.startswith("100")}
    own = [expression(pattern) for e in repository.entries for pattern in (e.target, e.source)]
    paths = {
        path
        for path in blobs
        if any(one.fullmatch(path) for one in own)
        or is_manifest(path)
        or _NAMES_A_LANGUAGE.search(path)
    }
    others = sorted(blobs.keys() - paths)
    paths |= set(random.Random(0).sample(others, min(DECOYS, len(others))))
    paths = sorted(path for path in paths if not re.search(r"\.(png|jpg|gif|mp4)$", path))
    stream = _git(clone, "cat-file", "--batch", given="\n".join(map(blobs.get, paths)).encode())
    files, at = {}, 0
    for path in paths:
        end = stream.index(b"\n", at)
        size, at = stream[at:end].split()[-1], end + 1
        if size != b"missing":
            files[path] = stream[at : at + int(size)]
            at += int(size) + 1
    return Checkout.create(root, files)
