import pytest

from tabloc.project.configuring import configure
from tabloc.project.terms import change_terms
from tabloc.providers.base import ProviderSettings
from tabloc.terms.glossary import Rule, Term
from tabloc.tools.term_lookup import TERM_HITS
from tests.support import add, downloads, edit, states

FOLDER = Term(Rule.REQUIRED, "folder", "Ablage", "de")
TEXTS = {
    "has": "Open the folder now",
    "inside": "Unfolder is not a word",
    "lacks": "Close the window now",
    "persons": "Delete this Folder today",
}


async def test_a_new_term_resends_only_the_machine_texts_that_hold_it(project, translate):
    await configure(project, locales=("de", "fr"))
    await add(project, {"en.json": TEXTS})
    await translate()
    await edit(project, "persons", "Ordner löschen")

    await change_terms(project, [FOLDER, Term(Rule.REQUIRED, "printer", "Drucker", "de")])
    assert await translate() == [TEXTS["has"]]
    assert (await states(project))["persons"] == "review"
    assert await translate() == []

    await change_terms(project, remove=[FOLDER])
    assert await translate() == []
    assert (await states(project))["persons"] == "human"


async def test_a_provider_is_told_only_the_terms_that_occur(project, translate, server):
    await change_terms(project, [FOLDER, Term(Rule.REQUIRED, "printer", "Drucker", "de")])
    await add(project, {"en.json": TEXTS})
    await translate()
    sent = "".join(str(call.body) for call in server.calls)
    assert ("Ablage" in sent, "Drucker" in sent) == (True, False)


@pytest.mark.parametrize("name", ["openai", "anthropic", "deepl", "google", "libretranslate"])
async def test_a_kept_term_survives_every_provider(project, translate, server, name):
    model = "m" if name in ("openai", "anthropic") else ""
    await configure(project, provider=ProviderSettings(name, model, server.base_url(name)))
    await change_terms(project, [Term(Rule.KEEP, "Acme Cloud")])
    await add(project, {"en.json": {"a": "Sign in to Acme Cloud today"}})
    (sent,) = await translate()
    assert "Acme" not in sent
    assert "Acme Cloud" in (await downloads(project))["de.json"]


async def test_a_run_annotates_hits_and_clears_them(project, translate):
    def annotated():
        found = project.store.begin().list_overlays(TERM_HITS)
        return {key.split("\x1f")[1]: payload["terms"] for key, payload in found.items()}

    await change_terms(project, [FOLDER])
    await add(project, {"en.json": TEXTS})
    await translate()
    hit = {"de": [{"rule": "required", "source": "folder", "target": "Ablage"}]}
    assert annotated() == {"has": hit, "persons": hit}
    await change_terms(project, remove=[FOLDER])
    await translate()
    assert annotated() == {}
