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
from tabloc.repository.manifests import is_manifest

SEED = 18
FILES_OF_EACH = 12
ERRORS_OF_EACH = 10
FILES = """
 d4rken-org+sdmaid-se c36628be app/src/main/res/values/strings.xml
   app/src/main/res/values-@/strings.xml
 bookwyrm-social+bookwyrm db40a61c locale/en_US/LC_MESSAGES/django.po locale/@/LC_MESSAGES/django.po
 sysadminsmedia+homebox 8222a88d frontend/locales/en.json frontend/locales/@.json
 cheeaun+phanpy 03400504 src/locales/en.po src/locales/@.po
 jeffvli+feishin 98b84095 src/i18n/locales/en.json src/i18n/locales/@.json
 jmshrv+finamp 34d696b0 lib/l10n/app_en.arb lib/l10n/app_@.arb
 openfoodfoundation+openfoodnetwork d4f0a99e config/locales/en.yml config/locales/@.yml
 manyfold3d+manyfold b14858c8 config/locales/en.yml config/locales/@.yml
 strawberrymusicplayer+strawberry 56c61a66 src/translations/strawberry_en_US.ts
   src/translations/strawberry_@.ts
 ajayyy+ExtensionTranslations a1700205 en/messages.json @/messages.json
 Bubka+2FAuth b823160b resources/lang/en.json resources/lang/@.json
 karakeep-app+karakeep 7ca5ee23 apps/web/lib/i18n/locales/en/translation.json
   apps/web/lib/i18n/locales/@/translation.json
 lukevella+rallly c629b314 apps/web/public/locales/en/app.json apps/web/public/locales/@/app.json
 nicotine-plus+nicotine-plus a2dfc418 po/nicotine.pot po/@.po
 gotson+komga cba53ed3 komga-webui/src/locales/en.json komga-webui/src/locales/@.json
 hotosm+tasking-manager 5a4da866 frontend/src/locales/en.json frontend/src/locales/@.json
 Leantime+leantime 9a9f49f1 app/Language/en-US.ini app/Language/@.ini
"""


def errors_in(clone, commit, source, pattern):
    def git(*arguments):
        return subprocess.check_output(["git", "-C", clone, *arguments])

    paths = git("ls-tree", "-r", "--name-only", commit).decode().splitlines()
    theirs = [path for path in paths if expression(pattern).fullmatch(path) and path != source]
    theirs = random.Random(SEED).sample(theirs, min(FILES_OF_EACH, len(theirs)))
    above = [path for path in paths if Path(path).parent in Path(source).parents]
    with tempfile.TemporaryDirectory() as root:
        for path in (source, *theirs, *filter(is_manifest, above)):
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
