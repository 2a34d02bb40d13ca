"""Version 1 is one table of rounds."""

import sqlite3


def migrate(db: sqlite3.Connection) -> None:
    db.execute(
        "CREATE TABLE rounds (number INTEGER PRIMARY KEY AUTOINCREMENT, ended NOT NULL,"
        " round_of_match NOT NULL, match_length NOT NULL, names NOT NULL, result NOT NULL,"
        " round_file NOT NULL)"
    )
