"""Files as agencies send them. They were written by hand, not by Trados or memoQ."""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile


def sample(name):
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


def zipped(members):
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return packed.getvalue()


def unzipped(data):
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def trados_package():
    """Its members. "Units ordered" is locked in French alone, and only German has the review."""
    figures = sample("figures.sdlxliff")
    directions = "".join(
        f'<LanguageDirection SourceLanguageCode="en-US" TargetLanguageCode="{code}"/>'
        for code in ("de-DE", "fr-FR")
    )
    return {
        "Job.sdlproj": '<PackageProject PackageType="ProjectPackage">'
        f"<LanguageDirections>{directions}</LanguageDirections></PackageProject>",
        "en-US/a.docx.sdlxliff": figures.replace(' target-language="de-DE"', ""),
        "de-DE/a.docx.sdlxliff": figures,
        "de-DE/Manuals/Pumps/b.docx.sdlxliff": sample("review.sdlxliff"),
        "fr-FR/a.docx.sdlxliff": figures.replace("de-DE", "fr-FR").replace(
            '<sdl:seg id="1" />', '<sdl:seg id="1" locked="true" />'
        ),
        "Tm/Client.sdltm": "a database",
    }
