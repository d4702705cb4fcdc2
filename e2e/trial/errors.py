"""Draws a sample of `check`'s errors, to be labelled: `python -m e2e.trial.errors CLONES`.

`CLONES` is the path of each clone, with `{name}` for `owner+name`.
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from e2e.trial.copies import expression

SEED = 18
FILES_OF_EACH = 12
ERRORS_OF_EACH = 10
MANIFESTS = ("package.json", "composer.json", "pubspec.yaml", "l10n.yaml", "Gemfile")
FILES = """
 iv-org+invidious eff609d0 locales/en-US.json locales/@.json
 go-vikunja+frontend 652d3c73 src/i18n/lang/en.json src/i18n/lang/@.json
 mastodon+mastodon-android 24ab4a0c mastodon/src/main/res/values/strings.xml **/values-@/strings.xml
 tuskyapp+Tusky 43ae0bb4 app/src/main/res/values/strings.xml app/src/main/res/values-@/strings.xml
 krille-chan+fluffychat 76c4ec48 lib/l10n/intl_en.arb lib/l10n/intl_@.arb
 kimai+kimai 1f421c27 translations/messages.en.xlf translations/messages.@.xlf
 janeczku+calibre-web 7ec475e1 messages.pot cps/translations/@/LC_MESSAGES/messages.po
 sct+overseerr 46a9b244 src/i18n/locale/en.json src/i18n/locale/@.json
 ether+etherpad-lite b827f5b3 src/locales/en.json src/locales/@.json
 monicahq+monica e08e9173 lang/en.json lang/@.json
 keepassxreboot+keepassxc-browser bfbb3174 keepassxc-browser/_locales/en/messages.json
   **/@/messages.json
 fatfreecrm+fat_free_crm 6c7f4eee config/locales/fat_free_crm.en-US.yml **/fat_free_crm.@.yml
 hedgedoc+react-client c7bb7bb7 locales/en.json locales/@.json
 redmine+redmine 890812e4 config/locales/en.yml config/locales/@.yml
 TandoorRecipes+recipes d206eddb vue3/src/locales/en.json vue3/src/locales/@.json
 AdguardTeam+AdGuardHome 75e43ab5 client/src/__locales/en.json client/src/__locales/@.json
 spiral-project+ihatemoney 52e5720e ihatemoney/messages.pot **/@/LC_MESSAGES/messages.po
"""


def errors_in(clone, commit, source, pattern):
    def git(*arguments):
        return subprocess.check_output(["git", "-C", clone, *arguments])

    paths = git("ls-tree", "-r", "--name-only", commit).decode().splitlines()
    theirs = [path for path in paths if expression(pattern).fullmatch(path) and path != source]
    theirs = random.Random(SEED).sample(theirs, min(FILES_OF_EACH, len(theirs)))
    with tempfile.TemporaryDirectory() as root:
        for path in (source, *theirs, *(path for path in paths if path in MANIFESTS)):
            Path(root, path).parent.mkdir(parents=True, exist_ok=True)
            Path(root, path).write_bytes(git("show", f"{commit}:{path}"))
        tabloc = [sys.executable, "-m", "tabloc"]
        subprocess.run([*tabloc, "init"], cwd=root, stdout=subprocess.DEVNULL, check=True)
        report = subprocess.run([*tabloc, "check", "--json"], cwd=root, stdout=subprocess.PIPE)
    return [f for f in json.loads(report.stdout)["findings"] if f["severity"] == "error"]


def main(clones):
    for name, commit, source, pattern in zip(*[iter(FILES.split())] * 4, strict=True):
        errors = errors_in(clones.format(name=name), commit, source, pattern)
        print(f"{name}: {len(errors)} errors")
        for error in random.Random(SEED).sample(errors, min(ERRORS_OF_EACH, len(errors))):
            print(*(error[k] for k in ("locale", "id", "message", "source", "target")), sep=" | ")


if __name__ == "__main__":
    main(sys.argv[1])
