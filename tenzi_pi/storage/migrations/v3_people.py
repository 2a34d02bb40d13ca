"""Version 3 gives people ids, and makes the rounds the only record of results."""

import json
import re
import sqlite3
import zlib
from collections import Counter
from contextlib import suppress
from typing import Any

from tenzi_pi.storage.migrations.v2_parties import DAMAGE

Json = dict[str, Any]

TABLES = """
CREATE TABLE people (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,                        -- the only place where a person's name is stored
    details TEXT NOT NULL                      -- JSON: the rest of a `Person`
);
CREATE TABLE rounds (
    number INTEGER PRIMARY KEY AUTOINCREMENT,  -- the only order: most Pis have no clock battery
    ended TEXT,                                -- UTC, by whatever the clock said
    round_of_match INTEGER,
    match_length INTEGER,
    result TEXT,                               -- JSON, as `--json` prints it
    checksum INTEGER,                          -- the result's CRC-32
    players TEXT,                              -- JSON, by seat: a `StoredPlayer`
    rules TEXT,                                -- JSON, from which the game's title follows
    title TEXT,                                -- in their place, for a round of an older version
    cut_short INTEGER NOT NULL DEFAULT 0,
    party INTEGER REFERENCES parties,
    match INTEGER,                             -- the same for each round of a match
    heat INTEGER,                              -- its number in the party's state
    stage TEXT,                                -- "heat", "play-off" or "final"
    struck INTEGER NOT NULL DEFAULT 0          -- it no longer counts
);
CREATE INDEX party_rounds ON rounds (number) WHERE party OR match;
"""


def migrate(db: sqlite3.Connection) -> None:
    db.create_function("players", 2, _players)
    db.executescript(f"""
        PRAGMA legacy_alter_table = ON;
        ALTER TABLE rounds RENAME TO old;
        {TABLES}
        UPDATE sqlite_sequence SET name = 'rounds';
        INSERT INTO rounds SELECT
            number, ended, round_of_match, match_length, result, checksum,
            players(CAST(names AS BLOB), CAST(players AS BLOB)), NULL, title, cut_short IS TRUE,
            party, NULL, heat, stage, void IS TRUE
        FROM old;
        DROP TABLE old;
    """)
    for party, state in db.execute("SELECT id, state FROM parties ORDER BY id").fetchall():
        with suppress(*DAMAGE):
            _convert_party(db, party, json.loads(state))


def _players(names: bytes, players: bytes) -> str | None:
    with suppress(*DAMAGE):
        more = json.loads(players)
        return json.dumps({s: more.get(s, {}) | {"name": n} for s, n in json.loads(names).items()})
    return None


def _convert_party(db: sqlite3.Connection, party: int, old: Json) -> None:
    (first,) = db.execute("SELECT coalesce(max(id), 0) FROM people").fetchone()
    people = {first + int(number): one for number, one in old.get("people", {}).items()}
    rounds = _read_rounds(db, "party = ?", party)
    (is_latest,) = db.execute("SELECT max(id) = ? FROM parties", [party]).fetchone()
    if is_latest and old["match_rounds"]:
        rounds = _read_rounds(db, "party IS NULL ORDER BY number DESC LIMIT ?", 200) | rounds
        _find_match(rounds, old["match_rounds"], old["match_length"])
    rounds = {number: one for number, one in sorted(rounds.items()) if one["party"] or one["match"]}
    tournaments = _convert_tournament(old, rounds, people, first)
    _find_people([one for one in rounds.values() if one["party"]], people, old.get("places", {}))
    (last,) = db.execute("SELECT coalesce(max(number), 0) FROM rounds").fetchone()
    seating = {} if old.get("tournament") else old.get("seating", {})
    state = {
        "people": list(people),
        "seated": {seat: first + person for seat, person in seating.items()},
        "tournaments": tournaments,
        "match_id": next((one["match"] for one in rounds.values() if one["match"]), last + 1),
        "match_length": old["match_length"] or 1,
        "kept_from": min([*rounds, last + 1]),
        "tickets": old.get("tickets", 0),
    }
    db.execute("UPDATE parties SET state = ? WHERE id = ?", [json.dumps(state), party])
    for number, person in people.items():
        name = person.pop("name")
        db.execute("INSERT INTO people VALUES (?, ?, ?)", [number, name, json.dumps(person)])
    for number, one in rounds.items():
        changes = [json.dumps(one["players"]), one["match"], one["struck"], number]
        db.execute("UPDATE rounds SET players = ?, match = ?, struck = ? WHERE number = ?", changes)
        with suppress(*DAMAGE):
            _take_names_from_round_file(db, number)


def _read_rounds(db: sqlite3.Connection, clause: str, value: int) -> dict[int, Json]:
    cursor, rounds = db.execute(f"SELECT * FROM rounds WHERE {clause}", [value]), {}
    for row in cursor:
        one = dict(zip((column[0] for column in cursor.description), row, strict=True))
        with suppress(*DAMAGE):
            places = {str(s["seat"]): s["place"] for s in json.loads(one["result"])["seats"]}
            players = {seat: dict(json.loads(one["players"])[seat]) for seat in places}
            rounds[one["number"]] = one | {"players": players, "places": places}
    return rounds


def _find_match(rounds: dict[int, Json], played: list[Json], length: int) -> None:
    """Mark the rounds of the unfinished match, and strike any that the power cut off among them."""
    wanted, found = list(played), []
    for _, one in sorted(rounds.items(), reverse=True):
        if wanted and one["match_length"] == length:
            places = {seat: place for seat, place in one["places"].items() if place}
            if (one["round_of_match"], places) == (len(wanted), wanted[-1]["places"]):
                for seat, team in wanted.pop()["teams"].items():
                    one["players"][seat]["team"] = min(team)
                found.append(one)
            elif one["cut_short"]:
                one["struck"] = 1
                found.append(one)
    for one in found:
        one["match"] = found[-1]["number"]


def _convert_tournament(
    old: Json, rounds: dict[int, Json], people: dict[int, Json], first: int
) -> list[Json]:
    """The party's tournaments. Heats that had no part in the running one's results are struck."""
    earlier = old.get("heats_drawn", 0)
    if not (tournament := old.get("tournament")):
        ended = {"at_once": 2, "heats_each": 1, "seed": 0, "drawn": earlier, "ended_after": 0}
        return [ended] if earlier else []
    counted = {heat["number"]: heat for heat in tournament["heats"] if heat["places"] is not None}
    for one in reversed(rounds.values()):
        if (one["heat"] or 0) > earlier and not one["struck"]:
            one["struck"] = one["heat"] not in counted
            if heat := counted.pop(one["heat"], None):
                _place_people(one, heat, people, first)
    up = next((heat for heat in tournament["heats"] if heat["places"] is None), None)
    for heat in tournament["heats"]:
        heat["people"] = [first + person for person in heat["people"]]
        heat["called"] = heat.pop("again") | (heat.pop("places") is not None) | (heat is up)
    return [tournament | {"entrants": [first + person for person in tournament["entrants"]]}]


def _place_people(one: Json, heat: Json, people: dict[int, Json], first: int) -> None:
    """Find a heat's people in its round by their places, since names may have changed."""
    for number in heat["people"]:
        name, place = people[first + number]["name"], heat["places"].get(str(number))
        free = [p for p in _unmatched(one) if one["places"][p[0]] == place]
        if free:
            max(free, key=lambda pair: pair[1]["name"] == name)[1]["person"] = first + number


def _find_people(rounds: list[Json], people: dict[int, Json], counts: Json) -> None:
    """Put ids in the place of names. A former name goes to whoever was credited with its places."""
    ids = {person["name"]: number for number, person in people.items()}
    players = [(one, seat, p) for one in rounds for seat, p in one["players"].items()]
    ids = {p["name"]: p["person"] for _, _, p in players if "person" in p} | ids
    taken: dict[int | str, Counter[int]] = {}
    for one, seat, player in players:
        places = taken.setdefault(ids.get(player["name"], player["name"]), Counter())
        places.update([one["places"][seat]] if one["places"][seat] and not one["struck"] else [])
    unexplained = {
        number: Counter(dict(enumerate(counts.get(person["name"], ()), 1)))
        - taken.get(number, Counter())
        for number, person in people.items()
    }
    bots = {p["name"] for _, _, p in players if p.get("bot")}
    for name, places in taken.items():
        if isinstance(name, str) and name not in {*counts, *bots} and places:
            owners = (number for number, left in unexplained.items() if left >= places)
            if owner := min(owners, key=lambda number: unexplained[number].total(), default=None):
                ids[name], unexplained[owner] = owner, unexplained[owner] - places
    for one in rounds:
        for _, player in _unmatched(one):
            person = ids.get(player["name"])
            if person and all(other.get("person") != person for other in one["players"].values()):
                player["person"] = person
        for player in one["players"].values():
            if "person" in player:
                del player["name"]


def _unmatched(one: Json) -> list[tuple[str, Json]]:
    players = one["players"].items()
    return [(seat, p) for seat, p in players if not ("person" in p or p.get("bot"))]


def _take_names_from_round_file(db: sqlite3.Connection, number: int) -> None:
    (packed,) = db.execute("SELECT text FROM round_files WHERE round = ?", [number]).fetchone()
    text = re.sub(rb"(?m)^\[names\]\n(.+\n)*", b"[names]\n", zlib.decompress(packed))
    db.execute("UPDATE round_files SET text = ? WHERE round = ?", [zlib.compress(text), number])
