"""The picture of its first page that a file keeps. In a translation it would show the source."""

from tabloc.formats.ooxml.package import Package

# The parts that list others, each with the attribute that names one.
_LISTINGS = {
    "_rels/.rels": "Target",
    "[content_types].xml": "PartName",
    "meta-inf/manifest.xml": "manifest:full-path",
}


def thumbnails_of(package: Package) -> set[str]:
    """Office names its own in a relationship, and OpenDocument has a folder for it."""
    related = {name for name, kind in package.related("").items() if kind == "thumbnail"}
    return related | {name for name in package.names() if name.startswith("thumbnails/")}


def listings_without(package: Package, names: set[str]) -> dict[str, bytes]:
    """A program takes a listed part that is missing for damage."""
    replaced = {}
    for listing, attribute in _LISTINGS.items():
        if names and listing in package:
            xml = package.xml(listing)
            removals = [
                xml.remove(entry)
                for entry in xml.root.children
                for name in [
                    package.name_of(entry.attributes.get(attribute, "")).removeprefix("./")
                ]
                if name in names or name == "thumbnails/"
            ]
            if removals:
                replaced[listing] = xml.written(removals).data
    return replaced
