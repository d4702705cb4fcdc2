from collections.abc import AsyncGenerator

from tabloc import Block, Part, Parts, SetTarget, ToolContext, write_as


class Ellipses:
    """Turns three dots into one character, in what a machine wrote."""

    def __init__(self, context: ToolContext) -> None:
        self.locales = context.locales

    async def process(self, parts: Parts) -> AsyncGenerator[Part, None]:
        async for part in parts:
            if isinstance(part, Block):
                for locale in self.locales:
                    self.tidy(part, locale)
            yield part

    def tidy(self, block: Block, locale: str) -> None:
        target = block.targets.get(locale)
        if target and not target.by_person:
            runs = tuple(r.replace("...", "…") if isinstance(r, str) else r for r in target.runs)
            if runs != target.runs:
                write_as(block, "ellipses", SetTarget(locale, target._replace(runs=runs)))
