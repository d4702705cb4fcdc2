"""Every real file, through the whole command."""

import json
from pathlib import Path

from tests.formats.case import PSEUDO_LOCALE
from tests.formats.test_shared_corpus import as_announced, counts, covers
from tests.formats.translating import each_case


@each_case(lambda case: case.corpus)
def test_only_the_text_changes_and_a_second_run_changes_nothing(case, corpus, tabloc, subtests):
    for name in (name for name in counts(corpus) if covers(case, name)):
        with subtests.test(name):
            original = (corpus / name).read_bytes()
            source = Path(name)
            source.parent.mkdir(exist_ok=True)
            source.write_bytes(original)
            command = ("translate", source, "--to", PSEUDO_LOCALE, "--provider", "pseudo", "--json")
            command += ("--from", case.corpus_locales.get(name, "en"), "-o", f"out/{name}")

            ran = tabloc(*command)
            assert ran.status == 0, ran.err
            (file,) = json.loads(ran.out)["files"]
            assert file["translated"] and not file["missing"]
            written = Path(file["path"]).read_bytes()
            assert case.blank(written) == case.blank(as_announced(case, original, file["notices"]))

            again = json.loads(tabloc(*command).out)
            assert (again["translated"], again["adopted"]) == (0, 0)
            assert (Path(file["path"]).read_bytes(), source.read_bytes()) == (written, original)
