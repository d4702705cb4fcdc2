"""What the released version stored. make.py has that version make it."""

import zipfile
from pathlib import Path


def unpack_released(name, folder):
    """Puts the files of one sample into `folder`, and returns that."""
    with zipfile.ZipFile(Path(__file__).with_name("version-1.zip")) as archive:
        for member in archive.infolist():
            sample, _, member.filename = member.filename.partition("/")
            if sample == name and member.filename:
                archive.extract(member, folder)
    return folder
