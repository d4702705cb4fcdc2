"""What a project remembers of each translation file's texts. `tracking.ledger` reads it."""

import json
import zlib
from typing import Any

from tabloc.store.database import Database


def load_ledger(database: Database, file_id: int, locale: str) -> Any:
    query = "SELECT data FROM ledgers WHERE file = ? AND locale = ?"
    row = database.connection.execute(query, (file_id, locale)).fetchone()
    return json.loads(zlib.decompress(row[0])) if row else None


def save_ledger(database: Database, file_id: int, locale: str, value: object) -> None:
    text = json.dumps(value, separators=(",", ":"), check_circular=False)
    packed = zlib.compress(text.encode(), level=1)
    with database.transaction() as connection:
        connection.execute("REPLACE INTO ledgers VALUES (?, ?, ?)", (file_id, locale, packed))
