"""Adds and removes members where commas part them: JSON, and YAML's flow style."""

import re
from collections.abc import Callable, Iterator, Sequence

from tabloc.formats.keyed.tree import Key, MemberChanges, Members, Node, Value
from tabloc.formats.text import LINE_END, Splice, indent_at, space_before
from tabloc.lazy_patterns import lazy_pattern

_SPACES = lazy_pattern(r"[ \t]*")


class CommaLayout:
    def __init__(self, text: str, newline: str, comment: str, space: str) -> None:
        """`comment` is a pattern, and `space` is what follows a comma within a line."""
        self._text = text
        self._newline = newline
        self._space = space
        self._comma = re.compile(rf"(?:\s|{comment})*+,")
        self._line_comments = re.compile(rf"(?:[ \t]*+(?:{comment}))++(?=[ \t]*[\r\n])")
        self._rest_of_line = re.compile(rf"[ \t]*+,?(?:[ \t]|{comment})*+(?=(\r\n|\r|\n))")

    def splices(
        self,
        container: Node,
        changes: MemberChanges,
        spell: Callable[[Key, Value, str | None], str],
    ) -> Iterator[Splice]:
        """For a container that has members. `spell` is given the indentation, or None in a line."""
        text, members, removed = self._text, container.members, changes.removed
        indent = indent_at(text, members[-1].head)
        gap = self._space if indent is None else self._newline + indent

        def joined(new: Members) -> str:
            return f",{gap}".join([spell(key, value, indent) for key, value in new])

        staying = [
            m for m in members if m.key not in removed or m in changes.before or m in changes.after
        ]
        first, last = (staying[0], staying[-1]) if staying else (None, None)
        trailing = bool(self._comma.match(text, members[-1].end))
        if changes.first:
            new = joined(changes.first) + "," * (bool(staying) or trailing)
            if rest := self._rest_of_line.match(text, container.start + 1):
                own_line = self._newline + (indent_at(text, members[0].head) or indent or "")
                yield Splice(rest.end(), rest.end(), own_line + new)
            else:
                yield Splice(members[0].head, members[0].head, new + gap)
        for member in members:
            before, after = changes.before.get(member, []), changes.after.get(member, [])
            if member.key in removed:
                if not (before or after):
                    yield self._removal(member, bool(first and first.head < member.head))
                    continue
                yield Splice(member.head, member.end, joined(before + after))
                after = []
            elif before:
                yield Splice(member.head, member.head, f"{joined(before)},{gap}")
            if after or member is last:
                needs_comma = trailing or member is not last
                yield from self._ending(member, gap + joined(after) if after else "", needs_comma)

    def reordered(
        self, container: Node, items: Sequence[int | Node], spell: Callable[[Node, str | None], str]
    ) -> Splice:
        """For a list that has members. Comments go with their item, and white space stays."""
        text, members = self._text, container.members
        starts = [container.start + 1, *(member.end for member in members)]
        ends = [*(member.head for member in members), container.end - 1]
        # Each gap has the comments that end a line, white space, and those above the next item.
        after, spaces, above = [], [], []
        for start, end in zip(starts, ends, strict=True):
            comma = self._comma.match(text, start, end)
            gap = (
                text[start : comma.end() - 1] + text[comma.end() : end]
                if comma
                else text[start:end]
            )
            ending = self._line_comments.match(gap)
            rest = gap[ending.end() :] if ending else gap
            after.append(ending[0] if ending else "")
            above.append(rest.lstrip())
            spaces.append(rest[: len(rest) - len(above[-1])])
        indent = indent_at(text, members[-1].head)
        usual = self._space if indent is None else self._newline + indent
        places = [*spaces[:-1], *[usual] * len(items)][: len(items)]
        pieces, ending_comment = [], after[0]
        for place, (space, item) in enumerate(zip(places, items, strict=True)):
            pieces.append(self._ended(ending_comment, space))
            if isinstance(item, int):
                pieces += (above[item], text[members[item].head : members[item].end])
            else:
                pieces.append(spell(item, indent))
            pieces.append("," * (place < len(items) - 1 or bool(comma)))
            ending_comment = after[item + 1] if isinstance(item, int) else ""
        pieces += (self._ended(ending_comment, spaces[-1]), above[-1])
        return Splice(starts[0], ends[-1], "".join(pieces))

    def _ended(self, comment: str, space: str) -> str:
        needs_line_end = comment and not LINE_END.search(space)
        return comment + self._newline * bool(needs_line_end) + space

    def _ending(self, member: Node, new: str, needs_comma: bool) -> Iterator[Splice]:
        comma = self._comma.match(self._text, member.end)
        rest = self._rest_of_line.match(self._text, member.end)
        if new.startswith(self._newline) and rest and (not comma or comma.end() <= rest.end()):
            # A comment at the end of the line stays with its own member.
            if not comma:
                yield Splice(member.end, member.end, ",")
            yield Splice(rest.end(), rest.end(), new + "," * needs_comma)
            return
        if new:
            yield Splice(member.end, member.end, f",{new}")
        if comma and not needs_comma:
            yield Splice(comma.end() - 1, comma.end(), "")

    def _removal(self, member: Node, follows_another: bool) -> Splice:
        text = self._text
        comma = self._comma.match(text, member.end)
        end = comma.end() if comma else member.end
        rest = self._rest_of_line.match(text, end)
        starts_line = indent_at(text, member.head) is not None
        if rest and starts_line:
            return Splice(space_before(text, member.head), rest.end(1), "")
        if follows_another:
            return Splice(space_before(text, member.head), end, "")
        spaces = _SPACES.match(text, end)
        return Splice(member.head, spaces.end() if spaces else end, "")
