"""PowerPoint decks of any size, made with python-pptx."""

from io import BytesIO

from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Pt


def saved(presentation) -> bytes:
    packed = BytesIO()
    presentation.save(packed)
    return packed.getvalue()


def add_chart(slide, categories=("Northern shops", "Southern shops"), series="Fees paid"):
    data = CategoryChartData()
    data.categories = categories
    data.add_series(series, range(1, len(categories) + 1))
    place = Pt(400), Pt(330), Pt(280), Pt(170)
    return slide.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *place, data)


def deck(slides: int) -> bytes:
    """Nine texts on each slide, no two alike, and a chart on every twentieth."""
    presentation = Presentation()
    for number in range(1, slides + 1):
        slide = presentation.slides.add_slide(presentation.slide_layouts[1])
        slide.shapes.title.text = f"Results of week {number}"
        body = slide.placeholders[1]
        body.left, body.top, body.width, body.height = Pt(36), Pt(126), Pt(648), Pt(190)
        body.text = "\n".join(
            f"{what} rose again in week {number}." for what in ("Sales", "Costs", "Our profit")
        )
        table = slide.shapes.add_table(2, 2, Pt(36), Pt(340), Pt(340), Pt(80)).table
        for cell, word in zip(table.iter_cells(), ("Shop", "Town", "Stall", "Port"), strict=True):
            cell.text = f"{word} number {number}"
        slide.notes_slide.notes_text_frame.text = f"Thank the team for week {number}."
        if number % 20 == 1:
            add_chart(slide)
    return saved(presentation)
