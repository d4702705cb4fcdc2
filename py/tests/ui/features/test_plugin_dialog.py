"""Installing and switching plug-ins, with an installer that only unpacks."""

import io
import zipfile
from dataclasses import replace

import pytest

from tabloc.errors import TablocError
from tabloc.plugins.tools import SWITCHED_OFF
from tabloc.project.runs.flows import check_installed
from tabloc.tools.steps import flow_from_json
from tabloc.ui.features.plugins.stored import load_stored
from testkit.wheels import small_wheel


class Unpacker:
    def __init__(self, folder):
        self.folder, self.asked = folder, []

    async def install(self, wanted, wheel, index):
        self.asked.append(wanted)
        self.restore(wheel)
        return wanted.partition("-")[0], wheel

    def restore(self, bundle):
        zipfile.ZipFile(io.BytesIO(bundle)).extractall(self.folder)


async def test_a_renamed_wheel_is_installed_switched_off_and_removed(tab, tmp_path, monkeypatch):
    installer = Unpacker(tmp_path / "site")
    monkeypatch.syspath_prepend(installer.folder)
    tab.app.host = replace(tab.app.host, installer=installer)
    points = "[tabloc.tools]\nshout = loud:make"
    path = small_wheel(tmp_path, "loud", "def make(context): pass", points)
    wheel, name, flow = path.read_bytes(), f"{path.stem} (1).whl", flow_from_json(["shout"])
    with pytest.raises(TablocError, match=r"Both .* and the name other"):
        await tab.do("plugins.install", [wheel], wheel=name, package="other")
    with pytest.raises(TablocError, match="is not a Python wheel"):
        await tab.do("plugins.install", [b"<html>"], wheel=name)
    await tab.do("plugins.install", [wheel], wheel=name)
    assert installer.asked == [path.name]
    check_installed(flow)

    await tab.do("plugins.switch")
    for _ in ("now", "after a reload"):
        with pytest.raises(TablocError, match="whose plug-in loud is switched off"):
            check_installed(flow)
        SWITCHED_OFF.clear()
        await load_stored(tab.app)
    await tab.do("plugins.remove", plugin="loud")
    with pytest.raises(TablocError, match="no installed plug-in"):
        check_installed(flow)
