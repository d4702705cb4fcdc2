import re

import yaml

from tests.formats.case import FormatCase
from tests.formats.cases._prose import (
    MARKDOWN,
    MDX,
    html_texts,
    html_without_text,
    one_line,
    structure,
)
from tests.formats.independent import decoded


def errors(data):
    tokens = MARKDOWN.parse(decoded(data))
    try:
        for token in tokens:
            if token.type == "front_matter":
                yaml.safe_load(token.content)
    except yaml.YAMLError as error:
        return [str(error)]
    return []


def blank(data, parser=MARKDOWN):
    """Lines of prose are cut down to their markers and line end; all other lines stay whole."""
    text = decoded(data)
    lines = text.splitlines(keepends=True)
    for token in parser.parse(text):
        first, end = token.map or (0, 0)
        source = "".join(lines[first:end])
        if token.type == "front_matter":
            blanked = re.sub(
                r"(?m)^(title|description|summary|abstract):.*(\n  .*)*", r"\1", source
            )
        elif token.type == "html_block":
            blanked = html_without_text(source)
        elif token.type == "inline" and source.startswith("|"):
            blanked = re.sub(r"(?<=\| )[^|]*[^| ]", "", source)
        elif token.type == "inline" and not source.startswith(("import ", "export ", "$$")):
            blanked = re.match(r"[-#>*\d. ]*", source)[0] + source[len(source.rstrip()) :]
        else:
            continue
        lines[first:end] = [blanked] + [""] * (end - first - 1)
    return structure(text, parser), re.sub(r"(?m)^(\[.*\]: \S+) '.*'", r"\1", "".join(lines))


def texts(data):
    return html_texts(MARKDOWN.render(decoded(data)))


SHARED = {"errors": errors, "texts": texts, "normalise": one_line}

CASES = [
    FormatCase(
        format="markdown",
        fixtures=("guide.md",),
        corpus=("markdown/*.md",),
        blank=blank,
        nested=lambda depth: b">" * depth + b" Deep words\n",
        **SHARED,
    ),
    FormatCase(
        format="mdx",
        fixtures=("page.mdx",),
        corpus=("markdown/*.mdx",),
        blank=lambda data: blank(data, MDX),
        nested=lambda depth: b"<Box>\n" * depth + b"Deep words\n" + b"</Box>\n" * depth,
        **SHARED,
    ),
]
