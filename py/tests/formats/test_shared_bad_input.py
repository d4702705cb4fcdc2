"""Bad input gives a `FormatError`, and never another exception."""

import random
from contextlib import suppress

import pytest

from tabloc.errors import FormatError
from tabloc.formats.base import MAX_NESTING, Shape
from tabloc.formats.sizes import MAX_FILE_BYTES
from tests.formats.case import all_cases
from tests.formats.translating import each_case, each_fixture, pseudo_outputs

MUTATIONS = 60
SYNTAX = [bytes([byte]) for byte in b"<>&\"'\\{}[]:=,#%*-|\n\r\t \0\xff0"]


def mutated(data, rng):
    start = rng.randrange(len(data))
    end = start + rng.choice([1, 1, 3, 20])
    lines = data.splitlines(keepends=True)
    line = rng.randrange(len(lines))
    return rng.choice(
        [
            data[:start],
            data[:start] + data[end:],
            data[:start] + rng.choice(SYNTAX) + data[start:],
            data[:start] + rng.choice(SYNTAX) + data[start + 1 :],
            b"".join(lines[:line] + lines[line + 1 :]),
            b"".join([*lines[:line], rng.choice(lines), *lines[line:]]),
        ]
    )


@each_fixture()
def test_a_damaged_file_is_translated_or_refused(case, name):
    rng = random.Random(name)
    data = case.fixture(name)
    for damaged in [b"", b"\n", b"\0\1\2\xff", *(mutated(data, rng) for _ in range(MUTATIONS))]:
        try:
            document = case.read(damaged, name)
        except FormatError as error:
            assert error.cause and error.path == name
            continue
        assert len({block.id for block in document.blocks}) == len(document.blocks), damaged
        with suppress(FormatError):
            document.write("pl", pseudo_outputs(document, "pl"))


@each_case(lambda case: case.document().shape is not Shape.KEYLESS)
def test_a_damaged_translation_is_merged_into_or_refused(case):
    rng = random.Random(case.format)
    document = case.document()
    outputs = pseudo_outputs(document, "pl")
    existing = document.write("pl", outputs).data
    for damaged in [b"", *(mutated(existing, rng) for _ in range(MUTATIONS))]:
        with suppress(FormatError):
            assert document.read_translation(damaged, "pl").keys() <= outputs.keys()
            document.write("pl", outputs, damaged, prune=rng.random() < 0.5)


@each_case()
def test_a_file_over_the_size_limit_is_refused(case):
    with pytest.raises(FormatError, match="50 MB"):
        case.read(bytes(MAX_FILE_BYTES + 1))


@each_case(lambda case: case.nested)
def test_nesting_is_limited(case):
    assert case.read(case.nested(20)).blocks
    for depth in (MAX_NESTING + 1, 5000):
        with pytest.raises(FormatError, match=str(MAX_NESTING)):
            case.read(case.nested(depth))


@pytest.mark.parametrize(
    ("case", "build"),
    [
        pytest.param(case, build, id=f"{case.format}-{name}")
        for case in all_cases()
        for name, build in case.blow_ups.items()
    ],
)
def test_a_blow_up_is_refused(case, build):
    with pytest.raises(FormatError, match=r"(?i)limit|entit|alias"):
        case.read(build())
