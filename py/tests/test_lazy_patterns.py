import re

import pytest

from tabloc.lazy_patterns import lazy_pattern


def test_a_kept_method_answers_alike_before_and_after_compiling():
    search = lazy_pattern("b+", re.IGNORECASE).search
    assert [search("aBBab", pos=start).span() for start in (0, 3, 0)] == [(1, 3), (4, 5), (1, 3)]


def test_nothing_is_compiled_until_it_is_used():
    match = lazy_pattern("(").match
    with pytest.raises(re.error):
        match("")
