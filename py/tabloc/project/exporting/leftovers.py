"""What a download with pruning would remove from the files that were dropped."""

from collections.abc import Collection

from tabloc.pace import breathe
from tabloc.project.exporting.files import planned_exports
from tabloc.project.importing.sources import stored_source
from tabloc.project.ledgers import stored_translation
from tabloc.project.project import Project
from tabloc.tracking.deciding import Tracker
from tabloc.tracking.pruning import Prunable, prunable
from tabloc.tracking.texts import Source, TranslationFile


async def leftovers(
    project: Project, file_ids: Collection[int] = (), locales: Collection[str] = ()
) -> list[Prunable]:
    """Empty filters mean all. A file that Tabloc generates is written afresh, and has none."""
    sources: dict[int, Source] = {}
    translations: list[TranslationFile] = []
    async with project.reading():
        for export in planned_exports(project, file_ids, locales):
            for locale in export.locales:
                record = project.files.translation(export.source, locale, export.path)
                if record and not record.generated:
                    if export.source.id not in sources:
                        sources[export.source.id] = stored_source(project, export.source)
                    source = sources[export.source.id]
                    translations.append(stored_translation(project, source, locale, export.path))
            await breathe()
    tracker = Tracker(translations, {}, {one.path: one.data for one in translations})
    readable = []
    for translation in translations:
        if not tracker.identify(translation):
            readable.append(translation)
        await breathe()
    tracker.hold_back_homeless()
    return prunable(readable)
