import pytest

from tabloc.checks.address import forms_used, other_address, prevailing
from tabloc.checks.base import Translation, language_of
from tabloc.model.blocks import Block


def text(locale, source, target, address="", origin="en", **more):
    block = Block(id="k", source=(source,), **more)
    return Translation(block, (target,), language_of(origin), language_of(locale), address=address)


@pytest.mark.parametrize(
    ("locale", "source", "target", "form"),
    [
        ("de", "Pick a jar", "Wählen Sie ein Glas", "formal"),
        ("de", "Your jars", "Ihre Gläser", "formal"),
        ("de", "Your jars", "Deine Gläser", "informal"),
        ("de", "They are full", "Sie sind voll", None),
        ("de", "You have jars. They are full.", "Du hast Gläser. Sie sind voll.", "informal"),
        ("de", "Run dir first", "Zuerst dir ausführen", None),
        ("de", "Type “thank you”", "„Ich danke Ihnen“ eingeben", None),
        ("fr", "Pick a jar", "Choisissez un pot", "formal"),
        ("fr", "You two share a jar", "Vous partagez un pot", None),
        ("fr", "New appointment", "Nouveau rendez-vous", None),
        ("fr", "Tone", "Le ton", None),
        ("fr", "This guest", "Cet·te invité·e", None),
        ("fr", "Your jar", "Ton pot", "informal"),
        ("es", "Your jar", "Su tarro", "formal"),
        ("es", "Your jar and its lid", "El tarro y su tapa", None),
        ("nl", "Please wait", "Wacht a.u.b. even", None),
        ("nl", "2 h", "2 u", None),
        ("ru", "Your jar", "Твоя банка", "informal"),
        ("zh", "Mini jar", "迷你罐", None),
        ("zh-TW", "Your jar", "您的罐子", "formal"),
        ("pt-BR", "Your jar", "Seu pote", None),
        ("pt-PT", "Your jar", "O seu frasco", "formal"),
    ],
)
def test_the_form_that_a_text_uses(locale, source, target, form):
    assert list(forms_used(text(locale, source, target))) == [form] * bool(form)


def test_a_form_prevails_only_by_a_clear_majority():
    assert prevailing(["formal"] * 7 + ["informal"] * 3) == "formal"
    assert prevailing(["formal"] * 6 + ["informal"] * 4) == ""
    assert prevailing(["formal"] * 3) == ""


def test_only_a_departure_is_flagged():
    pair = ("de", "Your jars", "Deine Gläser")
    assert "“Deine” is informal" in other_address(text(*pair, "formal")).message
    assert not other_address(text(*pair, "informal"))
    assert not other_address(text(*pair))
    assert not other_address(text(*pair, "formal", kind="cue"))
    assert not other_address(text("de", "Tes pots", "Deine Gläser", "formal", origin="fr"))
