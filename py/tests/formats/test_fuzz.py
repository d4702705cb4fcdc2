"""Whatever is done to a file, it gives blocks or a located error: no traceback, and no hang."""

import random

import pytest

from tabloc.errors import FormatError
from tests.effort import EFFORT, SEED
from tests.formats.mutating import mutated, no_hang, stretched
from tests.formats.parsers import all_parsers

PARSERS = all_parsers()
ALONE = [name for name in PARSERS if not name.startswith("project")]


def survives(parser, text):
    try:
        with no_hang():
            parser.use(text)
    except FormatError as error:
        assert error.cause and error.path
    except BaseException as error:
        error.add_note(f"The input was {text[:5000]!r}")
        raise


@pytest.mark.parametrize("name", PARSERS)
def test_damage_gives_blocks_or_a_located_error(name):
    parser, chance = PARSERS[name], random.Random(f"{SEED} {name}")
    parser.use(parser.sample)
    for _ in range(EFFORT * (50 if name in ALONE else 4)):
        survives(parser, mutated(parser.sample, chance))


@pytest.mark.parametrize("name", ALONE)
def test_a_long_repetition_does_not_hang(name):
    parser, chance = PARSERS[name], random.Random(f"{SEED} {name}")
    for _ in range(EFFORT * 2):
        survives(parser, stretched(parser.sample, chance, 6000))
