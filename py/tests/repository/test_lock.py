import json
import random
from string import ascii_lowercase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabloc.errors import FormatError
from tabloc.model.runs import fingerprint
from tabloc.repository.lock import lock_data, read_lock
from tabloc.tracking.ledger import LedgerEntry
from testkit.repository.checkout import Checkout

LOCALES = [a + b for a in "bcdfg" for b in ascii_lowercase[:9]]
LOCALES += ["pt-BR", "zh-Hans", "zh-Hant", "es-419", "sr-Latn"]
MACHINE = "machine:openai:gpt-6-luna"


def entry(key, locale, maker="person", source="", text=""):
    recipe = "" if maker == "person" else f"{fingerprint(maker)}-{fingerprint(key)[:8]}"
    stamp = fingerprint(f"{key}{locale}{maker}{source}{text}")[:8]
    return LedgerEntry(key, fingerprint(key + source), stamp, recipe, maker, details="0000")


def ledger(keys=2000, locales=LOCALES, files=1, maker="person"):
    return {
        (f"public/locales/{locale.replace('-', '_')}/part{file}.json", locale): [
            entry(f"app.key{n}", locale, maker) for n in range(file, keys, files)
        ]
        for locale in locales
        for file in range(files)
    }


def pairs(lock):
    return {(place, entry) for place, entries in lock.items() for entry in entries}


def with_entries(lock, key, locales=None, **how):
    """The key is added, or made anew, in those languages."""
    return {
        (path, locale): [*(n for n in entries if n.key != key), entry(key, locale, **how)]
        if locales is None or locale in locales
        else entries
        for (path, locale), entries in lock.items()
    }


def changed_lines(before, after):
    return set(before.splitlines()) ^ set(after.splitlines())


def version_1(lock):
    lines = (
        "\t".join([*place, n.key, n.source, n.target * 2, n.recipe or "-", n.maker])
        for place, n in pairs(lock)
    )
    return "\n".join(["# Written by Tabloc.", "version 1", *sorted(lines), ""]).encode()


AWKWARD = ["-", '"a"', "#", " a ", "a\r", "*", "'", "a,b", "=", "%41", "\ud800", "\u2028", "de"]
WORDS = st.text(min_size=1, max_size=6) | st.sampled_from(AWKWARD)
STAMPS = st.sampled_from(["0a1b2c3d", "ffffffff", "00000000", "0a1b2c3d" * 2, "0a-1b", "1"]) | WORDS
ENTRIES = st.builds(
    LedgerEntry,
    key=st.sampled_from(["a", ""]) | WORDS,
    source=STAMPS,
    target=STAMPS,
    recipe=st.just("") | STAMPS,
    maker=st.sampled_from(["person", "source", "machine:ollama:qwen:7b", "machine:a, b'"]),
    flags=st.lists(WORDS | st.just("text=%1F,a"), max_size=2).map(tuple),
    details=st.sampled_from(["", "0000", "a1b2"]),
)
PATHS = st.sampled_from(["de.json", "fr.json", "de/de.po", "pt_BR.json", "*/de", "a.xcstrings"])
PLACES = st.tuples(PATHS | WORDS, st.sampled_from(["de", "fr", "pt-BR"]))


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.dictionaries(PLACES, st.lists(ENTRIES, max_size=4), max_size=4))
def test_every_entry_comes_back_whatever_its_order(lock):
    data = lock_data(lock)
    assert pairs(read_lock(data)) == pairs(lock)
    assert lock_data({place: lock[place][::-1] * 2 for place in reversed(lock)}) == data
    with_crlf = data.replace(b"\n", b"\r\n")
    assert lock_data(read_lock(b"\xef\xbb\xbf" + with_crlf), with_crlf) == with_crlf


def test_several_stamps_for_one_text_stay_distinct():
    lock = ledger(3, LOCALES[:3])
    for place in list(lock)[1:]:
        lock[place] += [entry("app.key1", place[1], text=text) for text in "ab"]
    assert pairs(read_lock(lock_data(lock))) == pairs(lock)


def test_the_format_stays_as_it_is():
    lock = with_entries(ledger(2, ["de", "pt-BR"]), "app.key1", ["de"], maker=MACHINE)
    assert lock_data(lock).decode().splitlines() == [
        "# Written by Tabloc; commit it.",
        "version 2",
        "@u3KA48e\tpublic/locales/*/part0.json\tde pt-BR=pt_BR",
        "u3KA48e\tapp.key0\t90+JLx&$w&,,7aZS+DuQwY,000",
        "u3KA48e\tapp.key1\tjn$zP,0R,m7?0XctEpY,000,machine:openai:gpt-6-luna,ngrjwlGB@P:m7?0X"
        " 6y&G^,0s,,,person,'",
    ]


def test_lines_may_stand_in_any_order():
    lock = ledger(40, LOCALES[:3], files=2)
    lines = lock_data(lock).splitlines()
    assert pairs(read_lock(b"\n".join(reversed(lines)))) == pairs(lock)


@pytest.mark.parametrize(
    "paths",
    [
        {"de": "values-de/s.xml", "he": "values-iw/s.xml", "pt-BR": "values-pt-rBR/s.xml"},
        {"de": "values-de/s.xml", "sr-Latn": "values-b+sr+Latn/s.xml"},
        {"de": "it/de/make-it.md", "it": "it/it/make-it.md", "pt-BR": "it/pt-br/make-it.md"},
        {"de": "de/app.de.po", "fr": "fr/app.fr.po"},
        {"de": "ios/App.xcstrings", "fr": "ios/App.xcstrings"},
    ],
)
def test_the_translations_of_one_source_share_their_lines(paths):
    lock = {(path, locale): [entry("a", locale)] for locale, path in paths.items()}
    assert lock_data(lock).count(b"\n") == 4 and read_lock(lock_data(lock)) == lock


@pytest.mark.parametrize(("files", "maker"), [(1, "person"), (20, "person"), (1, MACHINE)])
def test_the_lock_is_at_most_a_fifth_of_files_with_short_texts(files, maker):
    in_file = len(json.dumps({"app.key1000": "Save the changes"}, indent=2)) - 2
    assert in_file == 37
    assert len(lock_data(ledger(files=files, maker=maker))) <= 2000 * 50 * in_file / 5


@pytest.mark.parametrize(
    "change",
    [
        {"key": "app.key70", "locales": ["bb"], "text": "edited"},
        {"key": "app.key70b", "maker": MACHINE},
        {"key": "app.key70", "source": "reworded"},
    ],
)
def test_a_small_change_touches_one_line(change):
    lock = ledger(200)
    before = lock_data(lock)
    changed = changed_lines(before, lock_data(with_entries(lock, **change), before))
    assert len(changed) <= 2 and sum(map(len, changed)) < 700


def test_a_new_language_leaves_the_lines_of_the_others():
    before = lock_data(ledger(200, LOCALES[:49]))
    after = lock_data(ledger(200), before)
    assert set(before.splitlines()) < set(after.splitlines())
    assert len(after) - len(before) < 200 * 50 and len(after) < 200 * 50 * 7
    assert lock_data(read_lock(after), after) == after


def test_new_languages_join_the_others_once_they_are_many():
    data = lock_data(ledger(5, LOCALES[:8]))
    for count in (9, 10, 11):
        data = lock_data(ledger(5, LOCALES[:count]), data)
    assert data == lock_data(ledger(5, LOCALES[:11]))


def test_version_1_is_read_with_its_stamps_cut():
    data = (
        b"version 1\n"
        b'de.json\tde\t"a\\tb"\t0123456789abcdef\tfedcba9876543210\t-\tperson\tconfirmed moved\n'
        b"de.md\tde\t~x\tfedcba9876543210\tfedcba9876543210\t-\tsource\tafter=y\n"
    )
    flags = ("confirmed", "moved")
    assert read_lock(data) == {
        ("de.json", "de"): [
            LedgerEntry("a\tb", "0123456789abcdef", "fedcba98", "", "person", flags)
        ],
        ("de.md", "de"): [LedgerEntry("~x", "fedcba98", "fedcba98", "", "source", ("after=y",))],
    }


@pytest.mark.parametrize(
    ("number", "damage"),
    [
        (4, lambda line: line[:20]),
        (4, lambda line: line.replace("\t", " ")),
        (4, lambda line: line.replace(",,", "00000,,")),
        (4, lambda line: line.replace(",,", ",~~,")),
        (4, lambda line: line + ",robot"),
        (4, lambda line: line + ",,,,more"),
        (4, lambda line: line.partition(",")[0]),
        (4, lambda line: "x" + line),
        (3, lambda line: line.replace("bb", "")),
        (3, lambda line: line[:20]),
        (5, lambda line: "de.json\tde"),
    ],
)
def test_a_damaged_line_is_located(number, damage):
    lines = lock_data(ledger(2, LOCALES[:2])).decode().splitlines()
    lines[number - 1] = damage(lines[number - 1])
    with pytest.raises(FormatError, match=f"line {number}: this line is damaged"):
        read_lock("\n".join(lines).encode())


def test_a_newer_lock_is_refused_before_its_lines_are_judged():
    with pytest.raises(FormatError, match="line 2: a newer Tabloc"):
        read_lock(b"?\r\nversion 3\r\n")


class LockRepository(Checkout):
    union = True

    @property
    def held(self):
        return pairs(read_lock(self.read("tabloc.lock").encode()))

    def save(self, lock, write=None):
        data = write(lock) if write else lock_data(lock, self.read("tabloc.lock").encode())
        self.write({"tabloc.lock": data})
        self.commit()

    def join(self, *command):
        """Without `merge=union`, a conflict may be left in the file."""
        try:
            self.git(*command)
        except AssertionError as error:
            assert not self.union and "CONFLICT" in str(error)

    def merged(self, base, ours, theirs, write_base=None, write_theirs=None):
        self.save(base, write_base)
        self.git("checkout", "-B", "topic")
        self.save(theirs, write_theirs)
        self.git("checkout", "main")
        self.save(ours)
        self.join("merge", "topic", "-m", "Merge")
        held = self.held
        self.git("reset", "--hard")
        return held


@pytest.fixture(params=[True, False], ids=["union", "conflict markers"])
def git(request, tmp_path):
    files = {"tabloc.lock": "", ".gitattributes": "tabloc.lock merge=union\n" * request.param}
    repository = LockRepository.create(tmp_path, files)
    repository.union = request.param
    return repository


def assert_merged(merged, base, ours, theirs):
    """Nothing that either side added or both kept is lost, and nothing is made up."""
    base, ours, theirs = map(pairs, (base, ours, theirs))
    assert (ours - base) | (theirs - base) | (ours & theirs) <= merged <= ours | theirs


def random_change(lock, rng):
    key = f"app.key{rng.randrange(45)}"
    locale, new = rng.choice(sorted({locale for _, locale in lock})), rng.choice(LOCALES[10:])
    gone = {f"app.key{n}" for n in range(rng.randrange(45), rng.randrange(45))}
    return rng.choice(
        [
            with_entries(lock, key, [locale], text=str(rng.random())),
            with_entries(lock, key, maker=rng.choice([MACHINE, "machine:deepl"])),
            with_entries(lock, key, source=str(rng.random())),
            lock | ledger(40, [new], maker=MACHINE),
            {place: entries for place, entries in lock.items() if place[1] != locale} or lock,
            {place: [n for n in lock[place] if n.key not in gone] for place in lock},
        ]
    )


@pytest.mark.parametrize("languages", [2, 8])
def test_branches_merge(git, languages):
    locales = LOCALES[:languages]
    base = ledger(60, locales)
    added = base | ledger(60, ["fr"], maker=MACHINE)
    for ours, theirs in [
        (added, base | ledger(60, ["it"])),
        *((added, with_entries(base, key)) for key in ("a first key", "app.key7b", "the last")),
        (ledger(60, locales[1:]), with_entries(base, "app.key7b")),
        (ledger(0, locales), with_entries(base, "app.key7", text="x")),
        tuple(with_entries(base, "app.key7", [locale], text="x") for locale in locales[:2]),
        tuple(ledger(60, locales, maker=maker) for maker in (MACHINE, "machine:deepl")),
    ]:
        assert_merged(git.merged(base, ours, theirs), base, ours, theirs)


def test_branches_merge_whatever_they_did(git):
    rng = random.Random(git.union)
    for _ in range(10):
        ours = theirs = base = ledger(40, LOCALES[: rng.choice([2, 5])])
        for _ in range(3):
            ours, theirs = random_change(ours, rng), random_change(theirs, rng)
        assert_merged(git.merged(base, ours, theirs), base, ours, theirs)


def test_a_branch_that_still_has_version_1_merges(git):
    old = {p: [n._replace(details="") for n in e] for p, e in ledger(60, LOCALES[:3]).items()}
    ours = with_entries(old, "app.key7", text="x")
    theirs = {p: [*e, entry("new", p[1])._replace(details="")] for p, e in old.items()}
    assert_merged(git.merged(old, ours, theirs, version_1, version_1), old, ours, theirs)


def test_a_commit_can_be_picked_onto_a_branch_with_other_languages(git):
    base, later = ledger(60, LOCALES[:2]), ledger(60, LOCALES[:3])
    git.save(base)
    git.git("branch", "release")
    git.save(later)
    git.save(picked := with_entries(later, "app.key7b"))
    git.git("checkout", "release")
    git.join("cherry-pick", "main")
    assert pairs(base) | (pairs(picked) - pairs(later)) <= git.held


def test_changes_to_keys_that_are_not_neighbours_do_not_conflict(git):
    base = ledger(200, LOCALES[:3])
    ours, theirs = (with_entries(base, key, text="x") for key in ("app.key10", "app.key101"))
    assert git.merged(base, ours, theirs) == pairs(with_entries(ours, "app.key101", text="x"))
    assert git.git("log", "-1", "--format=%s") == "Merge\n"
