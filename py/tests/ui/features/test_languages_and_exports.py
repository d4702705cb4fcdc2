import json

import pytest

from tabloc.errors import FormatError
from tabloc.reader.languages import ForeignTexts
from tabloc.reader.stored import messages_of
from tabloc.repository.archive import zip_of

GERMAN = (
    "Öffnen Sie zuerst die Klappe und legen Sie dann das Papier ein."
    " Danach schalten Sie das Gerät wieder ein."
)
ENGLISH = (
    "First open the cover and then put in the paper."
    " After that, switch the printer on again and wait for the light."
)


@pytest.mark.parametrize(
    ("name", "text", "locale"),
    [
        ("anleitung.md", GERMAN, "de"),
        ("in.md", ENGLISH, "en"),
        ("to.md", ENGLISH, "en"),
        ("guide.html", f'<html lang="en"><p>{GERMAN}</p></html>', "de"),
        ("strings.json", {"a": GERMAN}, "de"),
        ("de.json", {"a": ENGLISH}, "de"),
        ("short.md", "Kontakt", "en"),
    ],
)
async def test_a_source_is_in_the_language_of_its_text(tab, name, text, locale):
    await tab.add({name: text})
    assert [source.locale for source in tab.app.workspace.sources] == [locale]


async def test_a_foreign_page_is_a_source_and_a_copy_keeps_its_name(tab):
    await tab.add({"guide.md": ENGLISH, "guide.fr.md": ENGLISH, "anleitung.md": GERMAN})
    sources = {source.path: source.locale for source in tab.app.workspace.sources}
    assert sources == {"guide.md": "en", "anleitung.md": "de"}
    assert "taken to be in German" in tab.text("frame.notices")


def test_what_the_reader_can_read_is_not_foreign():
    own = ForeignTexts(f"Danke!\n\n{GERMAN * 4}\n\n{ENGLISH}", "en", "de")
    assert [own.includes(text) for text in ("Danke!", GERMAN, ENGLISH)] == [False, False, True]
    other = ForeignTexts(f"Thanks!\n\n{ENGLISH * 4}\n\n{GERMAN}", "en", "de")
    assert [other.includes(text) for text in ("Thanks!", GERMAN, ENGLISH)] == [True, False, True]


def node(parent, role, **content):
    return {"parent": parent, "message": {"author": {"role": role}, "content": content}}


CHATGPT = {
    "title": "Printer",
    "update_time": 1_800_000_000.5,
    "current_node": "answer",
    "mapping": {
        "root": {"message": None},
        "ask": node("root", "user", parts=["How?"]),
        "think": node("ask", "assistant", content_type="thoughts", thoughts=[{"content": "Hm."}]),
        "answer": node("think", "assistant", parts=["So.\ue200cite\ue202turn0search1\ue201"]),
        "dropped": node("ask", "assistant", parts=["Not so."]),
    },
}
ANSWER = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "So."}]
CLAUDE = {
    "name": "Printer",
    "updated_at": "2027-01-15T08:00:00Z",
    "chat_messages": [
        {"uuid": "a", "sender": "human", "text": "How?", "content": []},
        {"uuid": "b", "parent_message_uuid": "a", "sender": "assistant", "text": "Not so."},
        {"uuid": "c", "parent_message_uuid": "a", "sender": "assistant", "content": ANSWER},
    ],
}


@pytest.mark.parametrize("chat", [CHATGPT, CLAUDE])
@pytest.mark.parametrize("is_zipped", [False, True])
async def test_one_conversation_of_an_export_is_opened(tab, chat, is_zipped):
    older = {"name": "Older", "chat_messages": [{"sender": "human", "text": "Hello"}]}
    files = {"conversations.json": json.dumps([older, chat]).encode(), "user.json": b"{}"}
    await tab.add({"export.zip": zip_of(files)} if is_zipped else files)
    await tab.do("reader_opening.search", phrase="print")
    assert "2027-01-15" in tab.pushed["patch"]
    assert "Older" not in tab.pushed["patch"]
    await tab.do("reader_opening.choose", chat=0)
    messages = messages_of(tab.app.workspace.project)
    assert tab.app.workspace.settings.name == "Printer"
    assert [[(s.kind, s.text) for s in message.sections] for message in messages] == [
        [("text", "How?")],
        [("reasoning", "Hm."), ("text", "So.")],
    ]


async def test_an_export_that_was_cut_off_says_so(tab):
    with pytest.raises(FormatError, match="cut off"):
        await tab.add({"conversations.json": json.dumps([CLAUDE, CLAUDE])[:-30]})


async def test_a_message_in_the_readers_language_has_nothing_to_translate(tab):
    chat = [{"role": "user", "content": GERMAN}, {"role": "assistant", "content": ENGLISH}]
    await tab.do("reader_opening.paste", text=json.dumps(chat))
    await tab.do("reader.set_language", locale="de")
    await tab.do("reader.set_language", source_locale="en")
    assert 'id="act-0"' not in tab.regions["reader.screen"]
    assert 'id="act-1"' in tab.regions["reader.screen"]
