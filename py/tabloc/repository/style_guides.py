"""The style guides that a config names."""

from tabloc.errors import FormatError
from tabloc.project.configuring import configure
from tabloc.project.guidance import read_guide
from tabloc.project.project import Project
from tabloc.repository.config import Config
from tabloc.repository.folder import CONFIG, Folder


async def take_style_guides(project: Project, folder: Folder, config: Config) -> None:
    paths = {locale: own.style_guide for locale, own in config.locale_settings.items()}
    guides = {}
    for locale, path in {"": config.style_guide, **paths}.items():
        if path:
            data = await folder.read(path)
            if data is None:
                cause = f"there is no such file; correct the style guide's path in {CONFIG}"
                raise FormatError(cause, path=path)
            guides[locale] = read_guide(data, path)
    if guides != project.settings.guides:
        await configure(project, guides=guides)
