"""A lost code goes back only where nothing else could be meant."""

import pytest

from tabloc.inline.mending import mended


@pytest.mark.parametrize(
    ("text", "reply", "meanings", "expected"),
    [
        ("<1>Take care</1>", "Vorsicht", {}, "<1>Vorsicht</1>"),
        ("Use <1/> here", "ここでlsを使う", {"1": "`ls`"}, "ここで<1/>を使う"),
        ("Use <1/> here", "Nimm `ls` dafür", {"1": "`ls`"}, "Nimm <1/> dafür"),
        ("<1/> of <2/>", "%d von <2/>", {"1": "%d", "2": "%s"}, "<1/> von <2/>"),
        ("Use <1/> here", "Nimm das als Hilfe", {"1": "`ls`"}, None),
        ("Use <1/> to make it", "Nimm make dafür", {"1": "`make`"}, None),
        ("See <1/>", "Siehe link", {"1": "link"}, None),
        ("<1/> of <2/>", "%s von %s", {"1": "%s", "2": "%s"}, None),
        ("Hi <1/>", "Hallo {{name}}", {"1": "{name}"}, None),
        ("Hi <1/>", "Hallo :names", {"1": ":name"}, None),
        ("<1/> or <2/>", "<1/> oder", {"2": "`1`"}, None),
        ("Please read <1>this</1> now", "[de] Please read this now", {}, None),
        ("Ada met <1>Ada</1>", "Sie traf Ada", {}, None),
    ],
)
def test_mending(text, reply, meanings, expected):
    assert mended(text, reply, meanings.items()) == (expected or reply)
