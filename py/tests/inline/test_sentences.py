import pytest

from tabloc.formats.base import ReadOptions
from tabloc.formats.registry import read_document
from tabloc.inline.sentences import sentences, split_text
from tabloc.model.runs import MARKUP, Code, plain_text


@pytest.mark.parametrize(
    "marked",
    [
        "It works. |Does it? |Yes!",
        "Ask Dr. Smith, e.g. at 5 p.m. today.",
        "Fees are set out in Section 12. |Taxes are extra.",
        "Prices are listed in Exhibit A. |Delivery is free.",
        "See Clause 4.2. |Notices go to John F. Kennedy and J. A. Smith.",
        "The term is extended by 12. |Fees rise.",
        "It is sold by Acme Inc. |The buyer is Beta Ltd. London, under Art. 5 and No. 7.",
        "See Roe v. Wade, 410 U.S. 113. |It binds the U.S. Government.",
        "Install the gem. |Bundler does the rest.",
        "1. Scope of the work",
        "It is due in May.[3] |Interest accrues.² |Costs too.",
        "Am 3. Mai geht es los.",
        "Im 19. Jahrhundert kam der 100. Gast, am 1.2. Abends.",
        "Es gilt gem. Ziff. 3 Abs. 2 S. 1 die Frist. |§ 5 bleibt unberührt.",
        "Das folgt aus Ziff. 12. |Steuern trägt er, z. B. Zölle, i.V.m. Anlage B. |Er zahlt.",
        "Die vertragl. Pflichten gelten lt. Angebot in der Hauptstr. 5 usw. |Das ist alles.",
        "M. Dupont cite l’art. 3. |Il a raison.",
        "Véase la pág. 4. |¿Lo vio la Sra. Ruiz?",
        "См. рис. 2 и ст. 5. |Автор — А. С. Пушкин.",
        "قال د. أحمد ذلك عام 2010 م. |هل وافق؟ |نعم.",
        "保存しました。|続けますか？",
        "「はい。」と言った。",
        "已保存。[1]|继续吗?|好．|是。",
    ],
)
def test_where_sentences_end(marked):
    assert split_text(marked.replace("|", "")) == marked.split("|")


@pytest.mark.parametrize(
    ("path", "text", "first"),
    [
        ("a.md", "Pay in 30 days.[^1] Late fees apply.\n\n[^1]: A note.", "Pay in 30 days. "),
        ("a.html", "<p>Pay in May.<sup><a href='#n'>1</a></sup> Fees apply.</p>", "Pay in May.1 "),
    ],
)
def test_a_footnote_mark_stays_with_its_sentence(path, text, first):
    block = read_document(text.encode(), ReadOptions(path)).blocks[0]
    assert [plain_text(runs) for runs in sentences(block.source)][:-1] == [first]


@pytest.mark.parametrize(
    ("first", "gap", "second"), [("Pay.", " ", "Now."), ("払う。", "", "今。")]
)
def test_so_does_word_s(first, gap, second):
    note = Code("placeholder", MARKUP, "<note/>")
    assert sentences((first, note, gap + second))[1:] == [(second,)]
