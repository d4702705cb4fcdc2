from hypothesis import given
from hypothesis import strategies as st

from tabloc.model.runs import Choice, Code, dump_runs, joined, load_runs, runs_hash

text = st.text('a \x00\x01\x02\x1e\x1f"é', max_size=4)
codes = st.builds(Code, st.sampled_from(["placeholder", "open", "close"]), text, text, text)
flat = st.lists(text | codes, max_size=4).map(joined)
choices = st.builds(Choice, st.just("plural"), text, st.tuples(st.tuples(text, flat)))
runs = st.lists(text | codes | choices, max_size=4).map(joined)


@given(flat | runs)
def test_any_runs_survive_storage(value):
    assert load_runs(dump_runs(value)) == value


def test_the_stored_form_and_its_hash_are_fixed():
    """Databases and lock files hold these, so they may never change."""
    greeting = ("Hi ", Code("placeholder", "printf", "%s"))
    assert dump_runs(("Hi",)) == "Hi"
    assert dump_runs(greeting) == "\x02Hi \x1e\x1fpprintf\x1f%s\x1f"
    assert runs_hash(("Hi",)) == "cd410cebb45ccbcd"
