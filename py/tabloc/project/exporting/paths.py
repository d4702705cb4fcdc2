"""Where a translation's file goes."""

import re

from tabloc.formats.base import Shape
from tabloc.project.naming import own_mark, relocated, target_path
from tabloc.project.project import Project
from tabloc.store.files import FileRecord


def output_path(project: Project, source: FileRecord, locale: str) -> str:
    """Where the project has seen this translation, or else where its siblings suggest."""
    if source.shape == Shape.MULTILINGUAL:
        return default_path(source, locale)
    if known := project.files.translation(source, locale):
        return known.path
    if locale in source.held_locales:
        return source.path
    for sibling in project.files.translations(source):
        if not sibling.generated and (mark := own_mark(sibling.path, [sibling.locale])):
            return relocated(mark, locale, source.format)
    return default_path(source, locale)


def default_path(source: FileRecord, locale: str) -> str:
    if source.shape == Shape.MULTILINGUAL:
        # A Trados package goes back as a return package.
        return re.sub(r"(?i)\.sdlppx$", ".sdlrpx", source.path)
    if locale in source.held_locales and own_mark(source.path, [locale]):
        return source.path
    return target_path(source.path, [*source.held_locales, source.locale], locale, source.format)
