import subprocess
import sys

LIST_MODULES = """
import sys
from tabloc.ui.core.registry import module_of
for feature in ("frame", "home", "reader_home", "refusals", "space"):
    module_of(feature)
print(*sys.modules)
"""


def test_the_first_screen_does_not_wait_for_the_engine():
    command = [sys.executable, "-c", LIST_MODULES]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "tabloc.ui.core.app" in loaded
    assert not {"tabloc.project.project", "tabloc.flow.tool", "chardet"}.intersection(loaded)
