"""People's translated pages as a provider's answers: `python -m e2e.trial.paragraphs CLONES`.

`CLONES` is the path of each clone, with its history, and with `{name}` for `owner+name`.
"""

import subprocess
import sys
from collections import Counter

from e2e.trial.copies import expression
from e2e.trial.gate import sampled
from tabloc.checks.answers.gate import Gate
from tabloc.errors import TablocError
from tabloc.formats.base import ReadOptions
from tabloc.formats.registry import read_document
from tabloc.hints.places import code_meanings
from tabloc.inline.italics import without_lost_ids
from tabloc.inline.mending import mended
from tabloc.inline.segments import Segment
from tabloc.inline.tags import partners
from tabloc.inline.wire import mask, reply_problem, tidy_reply
from tabloc.model.locales import checked
from tabloc.model.runs import Code, joined, spelled

PAGES = """
 conventional-commits+conventionalcommits.org 7d293dc5 content/v1.0.0/index.md */v1.0.0/index.@.md
 semver+semver.org 7b7a9796 spec/v2.0.0.md lang/@/spec/v2.0.0.md
 heroku+12factor 468c7ac0 content/en/config.md content/@/config.md
 heroku+12factor 468c7ac0 content/en/logs.md content/@/logs.md
 heroku+12factor 468c7ac0 content/en/codebase.md content/@/codebase.md
 github+opensource.guide ebc9678e _articles/metrics.md _articles/@/metrics.md
 github+opensource.guide ebc9678e _articles/code-of-conduct.md _articles/@/code-of-conduct.md
 EthicalSource+contributor_covenant c104cdff content/version/2/1/code_of_conduct.md **/2/1/*.@.md
 jlevy+the-art-of-command-line 6b50745d README.md README-@.md
 vuejs+vitepress ed2bfb26 docs/en/guide/what-is-vitepress.md docs/@/guide/what-is-vitepress.md
 vuejs+vitepress ed2bfb26 docs/en/guide/getting-started.md docs/@/guide/getting-started.md
 vuejs+vitepress ed2bfb26 docs/en/guide/deploy.md docs/@/guide/deploy.md
 ruby+www.ruby-lang.org 76ac6593 en/about/index.md @/about/index.md
 ruby+www.ruby-lang.org 76ac6593 en/documentation/quickstart/index.md
   @/documentation/quickstart/index.md
 ruby+www.ruby-lang.org 76ac6593 en/community/index.md @/community/index.md
 ruby+www.ruby-lang.org 76ac6593 en/libraries/index.md @/libraries/index.md
 cncf+glossary ca1dc403 content/en/container.md content/@/container.md
 cncf+glossary ca1dc403 content/en/devops.md content/@/devops.md
 cncf+glossary ca1dc403 content/en/kubernetes.md content/@/kubernetes.md
 cncf+glossary ca1dc403 content/en/observability.md content/@/observability.md
 ziishaned+learn-regex 5a5252eb README.md translations/README-@.md
"""
MISNAMED = {"index.si.md", "index.pr.md", "index.gr.md"}
"""Their codes are not those of their languages."""


def sections(blocks):
    found = [[]]
    for block in blocks:
        if block.kind == "heading":
            found.append([])
        found[-1].append(block)
    return found


def outline(section):
    return [block.kind for block in section]


def sound_pairs(source, first_source, translation):
    """By place and history alone, so that nothing which the gate judges has a say.

    `first_source` is the source as it was when the translation was added.
    """
    ours, theirs = sections(source), sections(translation)
    unchanged = {block.source for block in first_source}
    for our, their in zip(ours, theirs, strict=True) if len(ours) == len(theirs) else ():
        if outline(our) == outline(their):
            pairs = zip(our, their, strict=True)
            yield from ((a, b.source) for a, b in pairs if a.source in unchanged)


def texts_of(clone, commit, source_path, pattern):
    def git(*arguments):
        return subprocess.run(["git", "-C", clone, *arguments], capture_output=True).stdout

    def blocks(revision, path):
        return read_document(git("show", f"{revision}:{path}"), ReadOptions(path)).blocks

    source = blocks(commit, source_path)
    for path in git("ls-tree", "-r", "--name-only", commit).decode().splitlines():
        if not (named := expression(pattern).fullmatch(path)) or path.split("/")[-1] in MISNAMED:
            continue
        history = git("log", "--format=%H", commit, "--", path).decode().split()
        try:
            locale = checked(named[1])
            pairs = list(
                sound_pairs(source, blocks(history[-1], source_path), blocks(commit, path))
            )
        except TablocError:
            continue
        yield from sampled(pairs, locale)


def kind_of(code):
    if code.data[0] in "*_":
        return "emphasis"
    return "code span" if code.data[0] == "`" else code.label.partition(" ")[0]


def groups(runs):
    """The places of each code and its partner."""
    pairs = partners(runs)
    starts = (i for i, run in enumerate(runs) if isinstance(run, Code) and run.role != "close")
    return [(i, pairs[i]) if i in pairs else (i,) for i in starts]


def as_sent(source, runs):
    """A provider has only a number for each code, so it cannot change what one holds.

    Nor has it a number for emphasis or a code span that the source lacks, and writes their words.
    """
    spare = [tuple(source[i] for i in places) for places in groups(source)]
    result, changed = list(runs), []
    for places in groups(runs):
        if (codes := tuple(runs[i] for i in places)) in spare:
            spare.remove(codes)
        else:
            changed.append(places)
    for places in changed:
        kind = kind_of(runs[places[0]])
        if like := [c for c in spare if kind_of(c[0]) == kind and len(c) == len(places)]:
            spare.remove(like[0])
            for place, code in zip(places, like[0], strict=True):
                result[place] = code
        elif kind in ("emphasis", "code span"):
            for place in places:
                result[place] = runs[place].data.strip("`") if kind == "code span" else ""
    return joined(result), {kind_of(codes[0]) for codes in spare}


def refusal(gate, block, runs, locale):
    runs, lost = as_sent(block.source, runs)
    masked = mask(Segment(block.source))
    answer = tidy_reply(masked.text, masked.express(runs))
    answer = mended(masked.text, answer, code_meanings(masked))
    text = without_lost_ids(masked, answer)
    if problem := reply_problem(text, answer, masked.optional, masked.ordered):
        return (f"lost {min(sorted(lost), key='emphasis'.__eq__)}" if lost else "other"), problem
    cause = gate.text(block, masked.restore(answer), "en", locale)
    return cause and ("other", cause)


def main(clones):
    gate = Gate()
    for name, commit, source, pattern in zip(*[iter(PAGES.split())] * 4, strict=True):
        counts = Counter()
        for block, runs, locale in texts_of(clones.format(name=name), commit, source, pattern):
            counts["pairs"] += 1
            if refused := refusal(gate, block, runs, locale):
                counts[refused[0]] += 1
                print(locale, *refused, spelled(block.source), spelled(runs), sep=" | ")
        print(name, source, dict(counts))


if __name__ == "__main__":
    main(sys.argv[1])
