from tests.formats.xml_steps import fixture, opened, sources, written


def resx(*entries):
    return "<root>" + "".join(f"\r\n  {entry}" for entry in entries) + "\r\n</root>"


def data(name, value, rest=""):
    return f'<data name="{name}"><value>{value}</value>{rest}</data>'


def test_only_a_forms_texts_are_blocks():
    document = fixture("resx/Form.resx")
    assert list(sources(document)) == ["$this.Text", "order.Text", "order.ToolTip"]
    assert document.blocks[0].note == "The name above the menu"


def test_comments_lock_and_limit():
    locked = data("a", "Moka", "<comment>{Locked}</comment>")
    limited = data("b", "Tea", "<comment>{MaxLength=9}</comment>")
    document = opened("a.resx", resx(locked, limited))
    assert [(block.id, block.max_length) for block in document.blocks] == [("b", 9)]


def test_an_untranslated_string_is_left_out_and_edge_spaces_are_preserved():
    document = opened("a.resx", resx(data("a", "Tea"), data("b", "Milk")))
    expected = resx(data("a", "Tee ")).replace('"a"', '"a" xml:space="preserve"')
    assert written(document, "de", {"a": "Tee "}) == expected


def test_pruning_keeps_the_layout_that_a_translation_has_of_its_own():
    document = opened("a.resx", resx(data("a", "Tea")))
    size = '<data name="ok.Size" type="System.Drawing.Size"><value>9, 9</value></data>'
    existing = resx(size, data("old", "Alt"))
    assert written(document, "de", {"a": "Tee"}, existing, prune=True) == resx(
        size, data("a", "Tee")
    )
