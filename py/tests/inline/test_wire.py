import pytest

from tabloc.inline.segments import Segment
from tabloc.inline.strings import GENERAL, parse
from tabloc.inline.wire import mask, reply_problem, tidy_reply


def read(text):
    return parse(text, GENERAL)


def test_codes_and_edges_come_back():
    masked = mask(Segment(read(" %s has <b>%d</b>\n")))
    assert (masked.text, masked.ordered) == ("<1/> has <2><3/></2>", (1, 3))
    assert masked.restore("<2><1/></2> hat <3/>") == read(" <b>%s</b> hat %d\n")


def test_text_that_looks_like_an_id_is_masked():
    masked = mask(Segment(("Type <2/> or < 1>",)))
    assert masked.text == "Type <1/> or <2/>"
    assert masked.restore(masked.text) == ("Type <2/> or < 1>",)


def test_express_finds_equivalent_codes():
    masked = mask(Segment(read("{{a}} <b>and</b> {{b}}")))
    assert masked.express(read("<b>{{ b }}</b> und {{a}}")) == "<2><3/></2> und <1/>"


@pytest.mark.parametrize(
    "target",
    ['%2$d <a href="/de">von</a>&nbsp;%1$s', '%s <a href="/en">x</a> %d <a href="/en">y</a>'],
)
def test_editing_a_target_keeps_its_own_codes(target):
    masked = mask(Segment(read('%s <a href="/en">has</a> %d')), like=read(target))
    assert masked.restore(masked.express(read(target))) == read(target)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (" ", "empty"),
        ("<1/><2></2><3/>", "no words"),
        ("a <2>b</2> <3/>", "loses <1/>"),
        ("<1/> <1/> <2>b</2> <3/>", "repeats <1/>"),
        ("<1/> <2>b</2> <3/> <4/>", "invents <4/>"),
        ("<1/> </2>b<2> <3/>", "nested"),
        ("<3/> <2>b</2> <1/>", "reorders"),
        ("<1/> <2>b</2> <3/> %s", "invents %s"),
        ("<1/> <2>b</2> <3/> {name}", "invents {name}"),
        ("<1/> <2>b</2> <3/> <img src=x onerror=y>", "invents <img"),
        ("<1/> <2>b</2> <3/>\x00", "control"),
        ("<1/> <2>b</2> <3/>\ud800", "control"),
    ],
)
def test_bad_replies(reply, cause):
    assert cause in reply_problem("<1/> has <2>got</2> <3/>", reply, (), (1, 3))


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("<1/> files", "ملفان"),
        ("<1/> percent", "%<1/> a < b"),
        ("Use {x}", "Nimm {x}"),
        ("a", "5% b"),
    ],
)
def test_good_replies(text, reply):
    assert reply_problem(text, reply, (1,), ()) is None


def test_bold_marks_that_a_model_adds_are_dropped():
    assert tidy_reply("You MUST go", "Du **musst** gehen") == "Du musst gehen"
    assert tidy_reply("Type **a**", "Tippe **a**") == "Tippe **a**"
    assert tidy_reply("Hidden", "****1234****") == "****1234****"


def test_tidy_reply():
    text = "<1/> <2>a</2> <3/> <4/>"
    assert tidy_reply(text, " <1 /> &lt;2&gt;a< /2> <3></3> <4>\n") == text
