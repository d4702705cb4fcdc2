"""`make trial`, or `python -m e2e.trial`: public repositories, tried as a new user would."""

import argparse
import json
import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

from e2e.trial.copies import light_copy
from e2e.trial.repositories import REPOSITORIES
from e2e.trial.trying import Trial
from testkit.providers import ProviderServer

SAMPLED, SEED = 5, 3
MAY_FAIL = 2 / 25


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only repositories with one of these in the name")
    parser.add_argument(
        "--clones",
        default="https://github.com/{owner}/{name}",
        help="a URL or a clone's folder, with {owner} and {name} (default: %(default)s)",
    )
    parser.add_argument("--into", type=Path, help="where to leave the copies; each is replaced")
    given = parser.parse_args()
    into = given.into or Path(tempfile.mkdtemp(prefix="tabloc-trial-"))
    into.mkdir(parents=True, exist_ok=True)
    os.environ["OPENAI_API_KEY"] = "stand-in"
    chosen = [r for r in REPOSITORIES if any(name in r.name for name in given.names or [""])]
    right = sum(is_right(repository, given.clones, into) for repository in chosen)
    print(f"{right} of {len(chosen)} are right. In {into}, see `git show translate` and `week`.")
    return len(chosen) - right > MAY_FAIL * len(chosen)


def is_right(repository, clones, into):
    owner, name = repository.name.split("/")
    root = into / f"{owner}+{name}"
    shutil.rmtree(root, ignore_errors=True)
    checkout = light_copy(repository, clones.format(owner=owner, name=name), root)
    with ProviderServer() as server:
        trial = Trial(repository, checkout, server)
        trial.run()
    root.with_name(f"{root.name}.errors.json").write_text(json.dumps(trial.errors))
    verdict = "WRONG" if trial.faults else "right"
    print(f"{verdict}  {repository.name} ({repository.framework}), {len(trial.errors)} errors")
    for fault in trial.faults:
        print(f"  fault: {fault}")
    for note in trial.notes:
        print(f"  said: {note}")
    for error in random.Random(SEED).sample(trial.errors, min(SAMPLED, len(trial.errors))):
        shown = [error[name] for name in ("locale", "id", "message", "source", "target")]
        print(f"  error: {json.dumps(shown, ensure_ascii=False)}")
    sys.stdout.flush()
    return not trial.faults


if __name__ == "__main__":
    sys.exit(main())
