"""Find or install the programs that the tests run: browsers, and independent file checkers."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

# Debian package -> where its program may be. Tests that need a missing one skip, and say why.
CHECKERS = {
    "gettext": ["msgfmt"],
    "aapt": ["aapt2"],
    "qt6-l10n-tools": ["lrelease", "/usr/lib/qt6/bin/lrelease"],
    "default-jdk-headless": ["javac"],
}
# For `make test-wide`. apt leaves alone those that are there.
FRAMEWORKS = (
    "hugo",
    "libreoffice-calc",
    "libreoffice-impress",
    "libreoffice-writer",
    "php-cli",
    "php-illuminate-translation",
    "php-symfony-translation",
    "ruby",
    "ruby-i18n",
)


_SHELL = "chromium-headless-shell"
"""The same Chromium without its window and toolbars, which starts with far less work."""


def find_chromium(*, or_its_shell: bool = False) -> str | None:
    """The browser named by TABLOC_CHROMIUM or on PATH. None stands for Playwright's own."""
    names = [*([_SHELL] if or_its_shell else []), "chromium", "chromium-browser"]
    return os.environ.get("TABLOC_CHROMIUM") or _find(names)


def find_firefox() -> str | None:
    """Never `firefox` on PATH, which on Ubuntu is a snap that cannot read a test's profile."""
    return os.environ.get("TABLOC_FIREFOX") or _find(["firefox-esr"])


def find_libreoffice() -> str | None:
    return _find(["soffice", "/Applications/LibreOffice.app/Contents/MacOS/soffice"])


def find_webkit_driver() -> list[str] | None:
    """The command, with the virtual screen that WebKitGTK cannot do without."""
    screen, driver = _find(["xvfb-run"]), _find(["WebKitWebDriver"])
    return [screen, "--auto-servernum", driver] if screen and driver else None


def install_packages(*, wide: bool = False) -> None:
    """Needs only the standard library, so it can run while the environment is being made."""
    missing = [package for package, names in CHECKERS.items() if not _find(names)]
    missing += FRAMEWORKS if wide else ()
    missing += ["webkit2gtk-driver", "xvfb", "xauth"] if wide and not find_webkit_driver() else []
    # Ubuntu's packages of browsers are only pointers to snaps.
    if _is_debian():
        missing += [] if find_chromium() else ["chromium", _SHELL]
        missing += ["firefox-esr"] if wide and not find_firefox() else []
    if missing and (apt := _apt_command()):
        subprocess.run([*apt, "update"])
        # One at a time, so that a package unknown to this release does not stop the others.
        for package in missing:
            subprocess.run([*apt, "install", "--yes", "--no-install-recommends", package])


def install_playwrights_chromium() -> None:
    if not find_chromium():
        dependencies = ["--with-deps"] if _apt_command() else []
        playwright = [sys.executable, "-m", "playwright"]
        subprocess.run([*playwright, "install", *dependencies, "chromium"], check=True)


def _find(names: list[str]) -> str | None:
    return next(filter(None, map(shutil.which, names)), None)


def _is_debian() -> bool:
    release = Path("/etc/os-release")
    return release.exists() and "ID=debian" in release.read_text().splitlines()


def _apt_command() -> list[str] | None:
    """How to run apt without asking for a password, if that is possible."""
    if not shutil.which("apt-get"):
        return None
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-oDPkg::Lock::Timeout=120"]
    if os.geteuid() == 0:
        return apt
    sudo = ["sudo", "--non-interactive"]
    if shutil.which("sudo") and not subprocess.run([*sudo, "true"], capture_output=True).returncode:
        return [*sudo, *apt]
    return None


if __name__ == "__main__":
    if sys.argv[1] == "chromium":
        install_playwrights_chromium()
    else:
        install_packages(wide=sys.argv[1] == "wide")
