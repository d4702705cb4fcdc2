"""The project database's tables, and the migrations that bring an older file up to them.

The database lives in the tab's memory, so rows are compact: every text is stored once in `texts`,
every locale, kind and recipe once in `labels`, and the rest refer to them by integer. No index is
keyed by a hash, which would scatter each flush over the whole file. A target is the newest entry of
its own history, and moves to `history` only when it is replaced.
"""

import sqlite3
from contextlib import closing

from tabloc.errors import StorageError

APPLICATION_ID = int.from_bytes(b"TBLC", "big")
LACKS_LEDGERS = "lacks ledgers"

# Never change a released entry: append one. SQLite 3.39, which Pyodide has, must accept it.
MIGRATIONS: tuple[str, ...] = (
    """
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE texts (id INTEGER PRIMARY KEY, text TEXT NOT NULL);
    CREATE TABLE labels (id INTEGER PRIMARY KEY, label TEXT NOT NULL);

    CREATE TABLE files (
        id INTEGER PRIMARY KEY, path TEXT NOT NULL, role TEXT NOT NULL, locale TEXT NOT NULL,
        format TEXT NOT NULL, source INTEGER, details TEXT NOT NULL
    );
    CREATE TABLE contents (file INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE blocks (
        id INTEGER PRIMARY KEY, file INTEGER NOT NULL, name TEXT NOT NULL, position INTEGER,
        text INTEGER, hash TEXT, skip TEXT NOT NULL DEFAULT '', details TEXT
    );
    CREATE INDEX blocks_in_order ON blocks (file, position);

    CREATE TABLE targets (
        locale INTEGER, block INTEGER, text INTEGER NOT NULL, source TEXT NOT NULL,
        maker TEXT NOT NULL, status TEXT NOT NULL, author INTEGER NOT NULL, context TEXT NOT NULL,
        config TEXT NOT NULL, review TEXT, alternative INTEGER, number INTEGER NOT NULL,
        time INTEGER NOT NULL, PRIMARY KEY (locale, block)
    ) WITHOUT ROWID;
    CREATE TABLE history (
        locale INTEGER, block INTEGER, number INTEGER, time INTEGER NOT NULL, text INTEGER,
        source TEXT NOT NULL, maker TEXT NOT NULL, status TEXT NOT NULL, author INTEGER NOT NULL,
        context TEXT NOT NULL, PRIMARY KEY (locale, block, number)
    ) WITHOUT ROWID;
    CREATE TABLE past_sources (
        block INTEGER, hash TEXT, text INTEGER NOT NULL, PRIMARY KEY (block, hash)
    ) WITHOUT ROWID;
    CREATE TABLE overlays (
        kind INTEGER, block INTEGER, payload NOT NULL, PRIMARY KEY (kind, block)
    ) WITHOUT ROWID;

    CREATE TABLE terms (
        rule TEXT, source TEXT, target TEXT, locale TEXT, note TEXT NOT NULL,
        PRIMARY KEY (source, locale, rule, target)
    ) WITHOUT ROWID;

    CREATE TABLE memory_files (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, source_locale TEXT NOT NULL,
        counts TEXT NOT NULL
    );
    CREATE TABLE memory_units (
        id INTEGER PRIMARY KEY, file INTEGER NOT NULL, source TEXT NOT NULL, key TEXT NOT NULL,
        note TEXT NOT NULL
    );
    CREATE TABLE memory_targets (
        unit INTEGER, locale INTEGER, text TEXT NOT NULL, PRIMARY KEY (unit, locale)
    ) WITHOUT ROWID;

    CREATE TABLE requests (
        number INTEGER PRIMARY KEY, channel INTEGER NOT NULL, text INTEGER NOT NULL,
        context INTEGER NOT NULL, metadata TEXT
    );
    CREATE TABLE results (
        number INTEGER PRIMARY KEY, request INTEGER NOT NULL, text INTEGER NOT NULL, review TEXT
    );
    CREATE TABLE outcomes (
        number INTEGER PRIMARY KEY, first INTEGER NOT NULL, count INTEGER NOT NULL,
        time INTEGER NOT NULL, ended TEXT NOT NULL, cause TEXT NOT NULL,
        input_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL,
        characters INTEGER NOT NULL, cost REAL
    );
    CREATE TABLE open_calls (first INTEGER PRIMARY KEY, count INTEGER NOT NULL);
    CREATE TABLE newest_results (
        channel INTEGER, text INTEGER, context INTEGER, result INTEGER NOT NULL,
        PRIMARY KEY (channel, text, context)
    ) WITHOUT ROWID
    """,
    # Files that are in a project already must not be refused for an unsure encoding.
    # `project.importing.upgrade` fills the ledgers, which takes parsing the stored files.
    """
    UPDATE files SET details = json_set(details, '$.settings.encoding', 'guess') WHERE role != '';
    CREATE TABLE ledgers (
        file INTEGER, locale TEXT, data BLOB NOT NULL, PRIMARY KEY (file, locale)
    );
    DELETE FROM overlays WHERE kind IN (SELECT id FROM labels WHERE label LIKE 'repository/%');
    DELETE FROM settings WHERE name = 'repository unfinished';
    INSERT INTO settings SELECT 'lacks ledgers', 'true' FROM files LIMIT 1
    """,
)


def stored_version(connection: sqlite3.Connection) -> int:
    """0 for an empty database. Refuses one that this release must not touch."""
    try:
        (application,) = connection.execute("PRAGMA application_id").fetchone()
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        (tables,) = connection.execute("SELECT count(*) FROM sqlite_master").fetchone()
    except sqlite3.DatabaseError as error:
        raise StorageError(f"This is not a Tabloc project, or it is damaged: {error}.") from None
    if application != APPLICATION_ID and (tables or version):
        raise StorageError("This database is not a Tabloc project.")
    if version > len(MIGRATIONS):
        raise StorageError("This project was saved by a newer Tabloc. Update Tabloc to open it.")
    return int(version)


def check_sound(connection: sqlite3.Connection) -> None:
    """For a file from elsewhere: its pages are whole, and its tables are those of its version."""
    version = stored_version(connection)
    try:
        (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
        found = _definitions(connection)
    except sqlite3.DatabaseError as error:
        verdict = str(error)
    if verdict != "ok":
        raise StorageError(f"This project is damaged: {verdict.splitlines()[-1]}.")
    with closing(sqlite3.connect(":memory:")) as blank:
        blank.executescript(";".join(MIGRATIONS[:version]))
        expected = _definitions(blank)
    if expected - found or any(kind in ("trigger", "view") for kind, _ in found):
        raise StorageError("This project is damaged: its tables are not Tabloc's.")


def _definitions(connection: sqlite3.Connection) -> set[tuple[str, str]]:
    rows = connection.execute("SELECT type, coalesce(sql, '') FROM sqlite_master")
    return {(kind, " ".join(sql.split())) for kind, sql in rows}


def migrate(connection: sqlite3.Connection) -> None:
    """Run inside a transaction, so that a crash leaves the old version whole."""
    for migration in MIGRATIONS[stored_version(connection) :]:
        for statement in migration.split(";"):
            connection.execute(statement)
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
