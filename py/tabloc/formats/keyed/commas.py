"""Adds and removes members where commas part them: JSON, and YAML's flow style."""

import re
from collections.abc import Callable, Iterator

from tabloc.formats.keyed.tree import Key, MemberChanges, Members, Node, Value
from tabloc.formats.text import Splice, indent_at, space_before

_SPACES = re.compile(r"[ \t]*")


class CommaLayout:
    def __init__(self, text: str, newline: str, comment: str, space: str) -> None:
        """`comment` is a pattern, and `space` is what follows a comma within a line."""
        self._text = text
        self._newline = newline
        self._space = space
        self._comma = re.compile(rf"(?:\s|{comment})*+,")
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
