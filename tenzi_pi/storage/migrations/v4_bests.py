"""Version 4 adds an index of the regulars' bests, and says whether a party has a host."""

import sqlite3

from tenzi_pi.storage import bests

TABLES = """
CREATE TABLE bests (                           -- each attempt that beat all before it
    round INTEGER NOT NULL,
    person INTEGER NOT NULL REFERENCES people,
    variant TEXT NOT NULL,                     -- JSON: a `Variant`
    time_ns INTEGER,
    stars INTEGER NOT NULL,
    UNIQUE (round, person)
);
CREATE INDEX own_bests ON bests (person, variant);
CREATE INDEX heats ON rounds (party) WHERE heat;
"""


def migrate(db: sqlite3.Connection) -> None:
    db.executescript(f"""
        {TABLES}
        UPDATE parties SET state = json_set(state, '$.is_hosted', json('true'))
        WHERE CASE WHEN json_valid(state) THEN json_array_length(state, '$.people') END;
    """)
    bests.rebuild(db)
