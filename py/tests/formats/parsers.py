"""Each parser that we wrote: a sample of what it reads, and all that is then done with it."""

import asyncio
from collections.abc import Callable
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from tabloc.errors import FormatError, TablocError
from tabloc.formats.base import Shape
from tabloc.formats.registry import find_format
from tabloc.handoff.detection import looks_handed_off
from tabloc.handoff.receiving import OtherProjectError, take_back
from tabloc.handoff.sending import hand_off
from tabloc.hosts.substrate import grpc_web
from tabloc.inline.kinds import GENERAL, Tokens
from tabloc.inline.pseudo import pseudo
from tabloc.inline.segments import layout
from tabloc.inline.sentences import sentences
from tabloc.inline.strings import detect, parse, render
from tabloc.inline.validate import problems
from tabloc.inline.wire import mask, reply_problem, tidy_reply
from tabloc.project.configuring import configure
from tabloc.project.exporting.files import export_files
from tabloc.project.importing.adding import Incoming, add_files
from tabloc.project.project import Project
from tabloc.project.runs.running import Access, run
from tabloc.providers.base import ProviderSettings
from tabloc.providers.http import HttpResponse
from tabloc.repository.config import read_config
from tabloc.repository.config_writing import config_data
from tabloc.repository.lock import lock_data, read_lock
from tabloc.store.storage import ScratchStorage
from tabloc.terms import table, tbx
from tabloc.terms.files import read_terms
from tests.formats.case import FIXTURES, all_cases
from tests.formats.translating import pseudo_outputs
from tests.support import add

CONFIG = """version = 1
source_locale = "en"
locales = ["de", "pt-BR"]
ignore = ["legal.*"]
exclude = ["drafts/"]
glossary = "terms.csv"
budget = 2.5
flow = ["recycle", "translate", { step = "checks", skip = ["length"] }]

[provider]
name = "openai"
model = "model-a"
base_url = "https://example.test/v1"
options = { reasoning_effort = "low" }

[[files]]
source = "docs/en/**/*.md"
target = "docs/{locale}/**/*.md"

[[files]]
source = "texts.csv"
format = "csv"
columns = { key = "id", source = 2 }
"""
LOCK = """version 1
de.json\tde\tsave\t0a1b2c3d\t4e5f6a7b\t8c9d-0e1f\tmachine:openai:model-a
de.json\tde\t"tab\\tkey"\t0a1b2c3d\t4e5f6a7b\t-\tperson\tconfirmed moved
version 2
@u3KA48e\tpublic/locales/*/part0.json\tde pt-BR=pt_BR
u3KA48e\topen\tjn$zP,0R,m7?0XctEpY,000,machine:openai:m,ngrjwlGB@P:m7?0X 6y&G^,0s,,,person,','draft
"""
TERMS = "source,target,language,rule,note\nfolder,Ordner,de,required,A noun\nTabloc,,,keep,\n"
STRINGS = {
    "general": (
        GENERAL,
        "Hi <b>{name}</b>, %1$s has {{count}} of %{all}. See $t(a) or @:b &amp; c",
    ),
    "icu": (
        Tokens.ICU | Tokens.TAGS,
        "{g, select, f {She} other {They}} had {n, plural, offset:1 =0 {none} one {# '{'cat'}'}"
        " other {# <i>cats</i>}} on {d, date, ::yMd}",
    ),
    "java": (Tokens.JAVA, "It''s {0,choice,0#no files|1#one file|1<{0,number} files} in '{'{1}"),
    "pipes": (GENERAL | Tokens.PIPES | Tokens.SYMFONY, "{0} None|]0,1] One %name%|[2,*] %count% x"),
    "others": (GENERAL | Tokens.QT | Tokens.DOLLAR, "Copy %1 of %L2, %n to $PLACE$ for $$5 or $1"),
}


class Parser(NamedTuple):
    sample: str
    use: Callable[[str], object]
    """May raise a `FormatError` that names the file, and nothing else."""


def _bytes(text):
    return text.encode(errors="surrogatepass")


@contextmanager
def _must_read(original):
    try:
        yield
    except FormatError as error:
        # Zero bytes make a short file look like UTF-16.
        assert "\0" in original, f"what was written cannot be read: {error}"


def _as_source(case, name, text):
    data = case.packed(text)
    find_format("unnamed.xml", data)
    document = case.read(data, name)
    assert len({block.id for block in document.blocks}) == len(document.blocks)
    with suppress(FormatError):
        written = document.write("pl", pseudo_outputs(document, "pl")).data
        with _must_read(text):
            case.read(written, name)


def _as_translation(document, text):
    outputs = pseudo_outputs(document, "pl")
    with suppress(FormatError):
        assert document.read_translation(_bytes(text), "pl").keys() <= outputs.keys()
        written = document.write("pl", outputs, _bytes(text), prune=len(text) % 2 == 0).data
        with _must_read(text):
            document.read_translation(written, "pl")


async def _project():
    project = await Project.open(ScratchStorage())
    await configure(project, provider=ProviderSettings("pseudo"), locales=("pl",))
    return project


async def _in_a_project(case, name, text):
    project = await _project()
    added = await add_files(project, [Incoming(name, case.packed(text), case.format)])
    assert all(error.path for error in added.errors)
    await run(project, Access())
    await export_files(project)
    with suppress(TablocError):  # It may have no texts.
        await hand_off(project, "pl")
    await project.close()


def _inline(allowed, sample, text):
    syntax = detect(text, allowed)
    runs = parse(text, syntax)
    render(pseudo(runs, "pl"), syntax)
    sentences(runs)
    source = parse(sample, detect(sample, allowed))
    problems(source, runs, "pl")
    problems(runs, source, "pl")
    layout(source, "pl", runs).split(runs)
    for segment in layout(runs, "pl").segments:
        masked = mask(segment)
        masked.restore(masked.text)


def _reply(text):
    (segment,) = layout(parse("Open <b>%s</b> for {name}", GENERAL), "de").segments
    masked = mask(segment)
    reply = tidy_reply(masked.text, text)
    if not reply_problem(masked.text, reply, masked.optional, masked.ordered):
        masked.restore(reply)


def _config(text):
    config = read_config(_bytes(text))
    changed = replace(config, locales=(*config.locales, "yo"))
    assert read_config(config_data(changed, _bytes(text))).locales[-1] == "yo"


def _lock(text):
    lock = read_lock(_bytes(text))
    for lines in lock.values():
        for line in lines:
            assert line.is_fallback or line.as_target(("text",))
    read_lock(lock_data(lock))


def _terms(name, text):
    terms = read_terms(_bytes(text), name, "en", ["de"])
    table.write(terms)
    tbx.write(terms, "en")


async def _handed_off():
    project = await _project()
    texts = {"a": "Read <b>this</b>, {name}", "b": "{n, plural, one {# cat} other {# cats}}"}
    await add(project, {"en.json": texts, "pl.json": {"a": "Czytaj <b>to</b>, {name}"}})
    return project


async def _hand_off():
    text = (await hand_off(await _handed_off(), "pl")).data.decode()
    return text.replace("Czytaj", "Przeczytaj")


async def _hand_back(text):
    looks_handed_off(_bytes(text))
    project = await _handed_off()
    with suppress(OtherProjectError):
        await take_back(project, "back.xlf", _bytes(text))
    await export_files(project)
    await project.close()


def _frames(text):
    body = text.encode("latin-1", "replace")
    with suppress(grpc_web.StatusError):
        grpc_web.read_request(body)
    with suppress(grpc_web.StatusError):
        grpc_web.read_reply(HttpResponse(200, body, {"content-type": grpc_web.CONTENT_TYPE}))


def _run(work, *arguments):
    return asyncio.run(work(*arguments))


def _of_formats():
    for case in all_cases():
        for name in case.fixtures:
            text = case.sample(name)
            label, document = f"{case.format}-{name}", case.document(name)
            yield f"source-{label}", Parser(text, partial(_as_source, case, name))
            in_project = partial(_run, _in_a_project, case, name)
            yield f"project-{label}", Parser(text, in_project)
            if case.is_text and document.shape is not Shape.KEYLESS:
                sample = document.write("pl", pseudo_outputs(document, "pl")).data.decode()
                yield f"translation-{label}", Parser(sample, partial(_as_translation, document))


@cache
def all_parsers():
    frames = grpc_web.message_frame(b"actor") + grpc_web.status_frame(grpc_web.GrpcCode.OK, "é")
    glossary = (FIXTURES / "tbx/martif.tbx").read_text("utf-8")
    return {
        **dict(_of_formats()),
        **{
            f"inline-{name}": Parser(sample, partial(_inline, allowed, sample))
            for name, (allowed, sample) in STRINGS.items()
        },
        "reply": Parser("Öffne <1><2/></1> für <3/>", _reply),
        "config": Parser(CONFIG, _config),
        "lock": Parser(LOCK, _lock),
        "terms-csv": Parser(TERMS, partial(_terms, "terms.csv")),
        "terms-tbx": Parser(glossary, partial(_terms, "terms.tbx")),
        "project-hand-back": Parser(_run(_hand_off), partial(_run, _hand_back)),
        "grpc-web": Parser(frames.decode("latin-1"), _frames),
    }
