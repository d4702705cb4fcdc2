from io import BytesIO
from pathlib import Path

from pptx import Presentation

from testkit.decks import deck, saved


def test_the_summary_names_the_slide_of_a_text_that_may_not_fit(tabloc, llm):
    slides = Presentation(BytesIO(deck(2)))
    slides.slides[1].shapes.title.text = "What we learned from our shops"
    Path("en.pptx").write_bytes(saved(slides))
    result = tabloc("translate", "en.pptx", "--to", "de", *llm)
    assert result.status == 0
    assert "en.pptx (de), Slide 2: What we learned" in result.out
