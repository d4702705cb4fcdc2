"""The five promises, over random lives of a project and over some that are played by hand."""

from contextlib import ExitStack

import pytest
from hypothesis import Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from tabloc.providers.presets import Ollama
from tests.effort import EFFORT, SEED
from tests.promises.desks import Checkout, Downloads, NamedFiles
from tests.promises.life import Life

LIVES = 30 * EFFORT


@pytest.fixture
def server(server, monkeypatch):
    monkeypatch.setattr(Ollama, "limits", Ollama.limits._replace(items=2))
    return server


@pytest.mark.parametrize("desk", [Downloads, Checkout, NamedFiles])
def test_the_five_promises_hold(server, desk):
    @seed(SEED)
    def life():
        return Life(server, desk)

    # Shrinking a failure would take minutes, and its forty steps are printed anyway.
    effort = settings(max_examples=LIVES, stateful_step_count=40, phases=[Phase.generate])
    run_state_machine_as_test(life, settings=effort)


@pytest.fixture
def lives(server):
    """Starts a life of two texts, k0 and k2, to be played by hand."""
    with ExitStack() as stack:

        def begin(desk, extension="json"):
            life = Life(server, desk)
            stack.callback(life.teardown)
            life.begin(extension, 2)
            return life

        yield begin


def test_a_crash_before_the_lock_is_tidied_leaves_a_machines_text_a_machines(lives):
    life = lives(Checkout)
    life.translate_everything()
    life.crash_while_writing(writes=2)
    life.change_settings("model-b", confidential=False)
    life.translate_everything()
    life.export()
    assert [by_person for _, by_person in life.shown().values()] == [False, False]


@pytest.mark.parametrize("writes", [1, 2, 3])
def test_a_write_that_was_cut_short_does_not_displace_a_later_edit(lives, writes):
    life = lives(Checkout)
    life.edit(0, breaks_it=False)
    life.crash_while_writing(writes)
    life.edit(0, breaks_it=False)
    life.export()
    assert life.handed_over["k0"] == life.persons["k0"].text


@pytest.mark.parametrize("extension", ["json", "xlf"])
def test_a_key_that_leaves_after_a_crash_keeps_its_maker(lives, extension):
    life = lives(Checkout, extension)
    life.translate_everything()
    life.crash_while_writing(writes=2)
    life.remove(0)
    life.export()
    ((key, text),) = life.removed
    life.clone_afresh()
    life.source[key] = text
    life.save_source()
    assert [by_person for _, by_person in life.shown().values()] == [False, False]


def test_a_machines_text_is_known_after_a_rename_a_lost_lock_and_a_rewording(lives):
    life = lives(Checkout, "xlf")
    life.translate_everything()
    life.export()
    life.rename(1)
    life.lose_the_lock()
    life.reword(1)
    assert [by_person for _, by_person in life.shown().values()] == [False, False]
