"""Prints each regular's best in each game, for people or for programs."""

import json

import click

from tenzi_pi.cli.report import plain_console, plain_table
from tenzi_pi.party.record_book import box_records, series_of
from tenzi_pi.storage.history import History
from tenzi_pi.text import printable
from tenzi_pi.ui.records import seconds, star_row, variant_names


def print_bests(store: History, as_json: bool) -> None:
    past = store.bests()
    names = {one.attempt.person: one.name for one in past}
    series = series_of(one.attempt for one in past)
    games, records = variant_names(one.variant for one in series), box_records(series)
    series.sort(key=lambda one: (names[one.person].casefold(), games[one.variant].casefold()))
    table = plain_table("Regular", "Game", "Best", "Round", "Stars", "")
    for one in series:
        name, game, best = names[one.person], games[one.variant], one.best
        if not as_json:
            when = (seconds(best.time_ns), str(best.round)) if best else ("-", "-")
            stars = star_row(one.stars) if one.stars else ""
            honour = "box record" if best and one.person in records[one.variant][1] else ""
            table.add_row(printable(name), printable(game), *when, stars, honour)
        elif best:
            click.echo(json.dumps({"name": name, "game": game, **best._asdict()}))
    if table.rows:
        plain_console().print(table)
    elif not as_json:
        click.echo(f"No bests yet in {store.path}. Only regulars have them.")
        click.echo("To make one, hold ROLL at a seat, and choose Players and then New regular.")
