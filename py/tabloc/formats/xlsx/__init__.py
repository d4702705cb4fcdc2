"""Excel workbooks."""

from tabloc.formats.base import Document, ReadOptions


def read(data: bytes, options: ReadOptions) -> Document:
    # Glossaries and hand-offs use `sheets` without these.
    from tabloc.formats.xlsx.contents import WorkbookContents
    from tabloc.formats.xlsx.document import WorkbookDocument
    from tabloc.formats.xlsx.keyed import KeyedWorkbook, SheetGrid

    contents = WorkbookContents(data, options)
    grid = SheetGrid(contents, options)
    return KeyedWorkbook(grid, options) if grid.sheets else WorkbookDocument(contents, options)
