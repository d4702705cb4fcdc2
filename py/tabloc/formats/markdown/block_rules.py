"""The block syntax that CommonMark lacks: maths, directives, imports and JSX on its own lines."""

import re
from bisect import bisect_left

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, lheading, paragraph
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.footnote import footnote_plugin

from tabloc.formats.markdown.jsx import jsx_of
from tabloc.formats.prose.templates import VERBATIM

_MATHS = re.compile(r"\$\$(?!.*\$\$)")
_ENVIRONMENT = re.compile(r"\\begin\{(\w+\*?)\}")
_SHORTCODE = re.compile(r"\{\{[<%]\s*(highlight|mermaid|katex|math|code)\b")
_CODE_ELEMENT = re.compile(r"<(pre|script|style)[\s>]")
_FILE_TREE = re.compile(r"<FileTree(?:\s[^<>]*+)?(?<!/)>")
MODULE = re.compile(r"(?:import|export)[ {*]")
_MODULE_TOKEN = re.compile(r"""[{(\[\])}]|\n[ \t]*(?=\n)|"[^"\n]*"|'[^'\n]*'|`[^`]*`""")
_INCLUSION = re.compile(r"""(?:-+8<-+ +["']|<<< +[@./]|\{!.+!\}$)""")
# Docusaurus reads `.md` as MDX. Only a whole statement is told from a sentence.
_IMPORT = re.compile(r"""import (?:[\w{}*, ]+ from )?(["'])[^"']+\1;? *$""")
_TAB = re.compile(r'===[+!]{0,2} +".+" *$')
_SLASHES = re.compile(r"/{3,}(?: *[\w-]+ *(?:\|(?!.*///).*)?)? *$")
# A shortcode whose `>}}` would start a quote, or a file that markdown-include-variants brings in.
_OWN_LINES = re.compile(r"(?:\{\{<[^{}]{1,2000}?\n[ \t]*>\}\}|\{\* .+ \*\}) *$", re.MULTILINE)
_END_ABOVE_DEFINITION = re.compile(r"</\w+> *(?=\n {0,3}\[[^\]\n]+\]: +\S)")
_DEFINITION = re.compile(r":   (?=\S)")
_UNDERLINE = re.compile(r"(?:=++|-++)[ \t]*+$")
_BLANKS = re.compile(r"[ \t]*")


def _start(state: StateBlock, line: int) -> int:
    return state.bMarks[line] + state.tShift[line]


def _take(state: StateBlock, kind: str, line: int, offset: int, silent: bool) -> bool:
    """Make one token of the lines up to the one that holds `offset`."""
    if not silent:
        last = min(bisect_left(state.eMarks, offset, line), state.lineMax - 1)
        token = state.push(kind, "", 0)
        token.map = [line, last + 1]
        token.content = state.getLines(line, last + 1, state.blkIndent, False)
        state.line = last + 1
    return True


def _verbatim(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    text = state.src[_start(state, line) : state.eMarks[line]]
    if _INCLUSION.match(text) or (not state.env["mdx"] and _IMPORT.match(text)):
        is_own_line = not state.is_code_block(line)
        return is_own_line and _take(state, "verbatim", line, _start(state, line), silent)
    if opener := _MATHS.match(text):
        closer = r"\$\$"
    elif opener := _ENVIRONMENT.match(text):
        closer = re.escape(rf"\end{{{opener[1]}}}")
    elif opener := VERBATIM.match(text):
        closer = rf"\{{%-?\s*end{opener[1]}"
    elif opener := _SHORTCODE.match(text):
        closer = rf"\{{\{{[<%]\s*/\s*{opener[1]}"
    elif state.env["mdx"] and (opener := _CODE_ELEMENT.match(text)):
        closer = f"</{opener[1]}>"
    else:
        return False
    unclosed = state.env.setdefault("unclosed", set())
    if closer in unclosed or state.is_code_block(line):
        return False
    found = re.compile(closer).search(state.src, _start(state, line) + opener.end())
    if found is None:
        unclosed.add(closer)
        return False
    fits = found.end() <= state.eMarks[end_line - 1]
    return fits and _take(state, "verbatim", line, found.end(), silent)


def _directive(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    start = _start(state, line)
    is_directive = state.src.startswith(":::", start) and not state.is_code_block(line)
    return is_directive and _take(state, "directive", line, start, silent)


def _whole_tag(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """A generator's tag, or an end tag that takes no link definition with it."""
    for kind, pattern in (("verbatim", _OWN_LINES), ("html_block", _END_ABOVE_DEFINITION)):
        found = pattern.match(state.src, _start(state, line), state.eMarks[end_line - 1])
        if found and not state.is_code_block(line):
            return _take(state, kind, line, found.end(), silent)
    return False


def _slashes(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """A line of PyMdown's `/// name | Title` blocks, with the indented options below it."""
    found = _SLASHES.match(state.src, _start(state, line), state.eMarks[line])
    if found is None or state.is_code_block(line):
        return False
    last, indent = line, state.sCount[line] + 4
    while found[0].strip("/ ") and last + 1 < end_line and state.sCount[last + 1] >= indent:
        last += 1
    return _take(state, "directive", line, state.eMarks[last], silent)


def _tab(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """MkDocs' `=== "Title"`, whose content is indented as a code block would be."""
    if state.is_code_block(line) or not _TAB.match(
        state.src, _start(state, line), state.eMarks[line]
    ):
        return False
    if not silent:
        indent, end = state.sCount[line] + 4, line + 1
        while end < end_line and (state.isEmpty(end) or state.sCount[end] >= indent):
            end += 1
        state.push("admonition_open", "div", 1).map = [line, end]
        outer = state.blkIndent, state.lineMax
        state.blkIndent, state.lineMax = indent, end
        state.md.block.tokenize(state, line + 1, end)
        state.blkIndent, state.lineMax = outer
        state.push("admonition_close", "div", -1)
        state.line = end
    return True


def _definition(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """What follows a term in a definition list. Its further blocks are indented, and no code."""
    found = _DEFINITION.match(state.src, _start(state, line), state.eMarks[line])
    if found is None or state.is_code_block(line):
        return False
    if not silent:
        state.push("dd_open", "dd", 1).map = [line, line + 1]
        outer = state.blkIndent, state.tShift[line], state.sCount[line]
        state.tShift[line] += len(found[0])
        state.blkIndent = state.sCount[line] = state.sCount[line] + len(found[0])
        state.md.block.tokenize(state, line, end_line)
        state.blkIndent, state.tShift[line], state.sCount[line] = outer
        state.push("dd_close", "dd", -1)
    return True


def _module(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    if state.level or not MODULE.match(state.src, state.bMarks[line]):
        return False
    depth, end = 0, len(state.src)
    for token in _MODULE_TOKEN.finditer(state.src, state.bMarks[line]):
        depth += (token[0] in "{([") - (token[0] in "})]")
        if token[0].startswith("\n") and depth <= 0:
            end = token.start()
            break
    return _take(state, "verbatim", line, end, silent)


def _jsx_lines(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    position = _start(state, line)
    if not state.src.startswith(("<", "{"), position):
        return False
    jsx = jsx_of(state.src, state.env.setdefault("jsx", {}))
    while piece := jsx.piece(position):
        blanks = _BLANKS.match(state.src, piece.end)
        position = blanks.end() if blanks else piece.end
        if state.src[position : position + 1] in ("\n", ""):
            fits = position <= state.eMarks[end_line - 1]
            return fits and _take(state, "jsx", line, position, silent)
    return False


def _file_tree(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """Its list is of files' names."""
    limit = state.eMarks[end_line - 1]
    if state.env.get("is_tree_open") or not _FILE_TREE.match(state.src, _start(state, line), limit):
        return False
    end = state.src.find("</FileTree>", _start(state, line))
    state.env["is_tree_open"] = end < 0
    return 0 <= end < limit and _take(state, "verbatim", line, end, silent)


def _mdx_paragraph(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """MDX has no indented code, so a block ends a paragraph however far it is indented."""
    enders, outer = state.md.block.ruler.getRules("paragraph"), (state.lineMax, state.parentType)
    end, state.parentType = line + 1, "paragraph"
    while end < state.lineMax and not state.isEmpty(end):
        if _UNDERLINE.match(state.src, _start(state, end), state.eMarks[end]):
            end += 1
            break
        if state.sCount[end] >= 0 and any(rule(state, end, state.lineMax, True) for rule in enders):
            break
        end += 1
    state.lineMax = end
    if not lheading(state, line, min(end, end_line), silent):
        paragraph(state, line, end, silent)
    state.lineMax, state.parentType = outer
    return True


def add_block_rules(parser: MarkdownIt, mdx: bool, as_version_1: bool = False) -> None:
    parser.use(admon_plugin).use(footnote_plugin, inline=False, move_to_end=False)
    rules = [_verbatim, _directive, _tab]
    if mdx:
        parser.disable(["code", "html_block"])
        parser.block.ruler.before("table", "module", _module)
        if not as_version_1:
            parser.block.ruler.before("lheading", "mdx_paragraph", _mdx_paragraph)
            rules.append(_file_tree)
        rules.append(_jsx_lines)
    elif not as_version_1:
        rules += [_slashes, _whole_tag, _definition]
    for rule in rules:
        interrupts = ["paragraph", "reference", "blockquote", "list"]
        parser.block.ruler.before("table", rule.__name__, rule, {"alt": interrupts})
