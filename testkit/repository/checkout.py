import os
import subprocess

_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{role}_NAME": "Test" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "test@example.com" for role in ("AUTHOR", "COMMITTER")},
}


class Checkout:
    def __init__(self, root):
        self.root = root

    @classmethod
    def create(cls, root, files):
        root.mkdir(exist_ok=True)
        checkout = cls(root)
        checkout.git("init", "-b", "main")
        checkout.write(files)
        checkout.commit()
        return checkout

    def git(self, *arguments):
        inherited = {name: v for name, v in os.environ.items() if not name.startswith("GIT_")}
        ran = subprocess.run(
            ["git", *arguments],
            cwd=self.root,
            env=inherited | _ENVIRONMENT,
            capture_output=True,
            encoding="utf-8",
        )
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout

    def clone(self, name):
        self.git("clone", ".", str(self.root.parent / name))
        return Checkout(self.root.parent / name)

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", "Change")

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def write(self, files):
        for path, data in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_bytes(data.encode() if isinstance(data, str) else data)

    def edit(self, path, old, new):
        text = self.read(path)
        assert text.count(old) == 1, f"{old!r} in:\n{text}"
        self.write({path: text.replace(old, new)})

    def diff(self):
        """The lines that `git diff` adds and removes, new files included, by path."""
        self.git("add", "--intent-to-add", ".")
        changed, lines = {}, []
        for line in self.git("diff", "--no-renames", "--unified=0").split("\n"):
            if line.startswith("diff --git"):
                lines = changed[line.rpartition(" b/")[2]] = []
            elif line.startswith(("+", "-")) and not line.startswith(("+++ ", "--- ")):
                lines.append(line)
        return changed
